"""One call that has something to do: its answer, and what is stored afterwards. A failure costs only its own step."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

from passdown.catalog.discovery import session_id_of, signature
from passdown.config import Config, load_config
from passdown.errors import PassdownError
from passdown.hooks.run import archiving, log
from passdown.hooks.run.relay import Relay, size_of
from passdown.hooks.run.request import Request
from passdown.hooks.run.summary import as_stored
from passdown.host.paths import config_file, tilde
from passdown.host.repos import path_parts, project_of
from passdown.services.library import Library


class Call:
    """`cancelled` says when to stop reading the transcript. `detail` and `troubles` are for the log."""

    def __init__(self, request: Request, relay: Relay, cancelled: Callable[[], bool]) -> None:
        self.request, self.relay, self.cancelled = request, relay, cancelled
        self.detail = ""
        self.troubles: list[str] = []
        self._size = size_of(request.transcript)
        self._config = None
        with self.tolerant():
            self._config = load_config(config_file())
        # With a broken config, nothing says that text may be stored.
        self.library = Library(self._config or Config(archive=False), hurried=True)

    @cached_property
    def path(self) -> str:
        """The transcript's real path, which checkpoints are kept under."""
        if not signature(given := self.request.transcript):
            raise PassdownError(
                f"there is no transcript at {tilde(given)}" if given else "its input names no transcript"
            )
        path = os.path.realpath(given)
        self.library.named[session_id_of(path)] = path
        return path

    @contextmanager
    def tolerant(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.troubles.append(log.explained(error))

    def answer(self, offer: Callable[[str], None]) -> str:
        """The best answer that can be had. Each one on the way there is offered, in case time runs out."""
        output = ""
        if self._config and self.request.event in ("PreCompact", "SessionStart"):
            with self.tolerant():
                from passdown.hooks.run.answers import answers

                for output in answers(self):
                    offer(output)
        return output

    def record(self, output: str) -> None:
        """Nothing is recorded too, so that what a failed compaction was given is not credited to this one."""
        request, store = self.request, self.library.store
        with self.tolerant():
            if request.event == "PreCompact":
                store.supply(session_id_of(self.path), self._size or 0, "" if output.startswith("{") else output)
            elif request.event == "SessionStart" and request.trigger == "compact":
                store.give(session_id_of(self.path), self._size or 0, output)

    def finish(self, output: str, *, needed: bool) -> None:
        event, troubles = self.request.event, self.troubles
        if needed:
            self.record(output)
            if event == "PostCompact":
                with self.tolerant():
                    self._notify()
            with self.tolerant():
                self._archive()
        if self._config:
            with self.tolerant():
                archiving.archive_waiting(self.library, self.relay)
        detail = "; ".join(dict.fromkeys(troubles)) or self.detail or "archived what was new"
        log.record(event, detail, ok=not troubles)

    def _archive(self) -> None:
        """Once for each compaction, and when the session ends."""
        request = self.request
        if self._size is None:
            return
        if request.event in ("PreCompact", "SessionEnd") or not self.relay.follows_on:
            archiving.archive(self.library, self.path)
        if summary := as_stored(request.summary):
            archiving.archive_early(self.library, self.path, self._size, summary, request.trigger)

    def _notify(self) -> None:
        how = "Compacted automatically" if self.request.trigger == "auto" else "Compacted"
        self.detail = how.lower()
        if routes := self.library.config.notify:
            from passdown.host.notify import notify

            name = path_parts(project_of(self.request.cwd))[-1:]
            if failed := notify(": ".join([how, *name]), routes):
                raise PassdownError(f"could not notify through {' or '.join(failed)}")
