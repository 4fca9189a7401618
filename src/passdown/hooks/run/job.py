"""The child's side of a hook call: the library, the transcript, and what is stored. A failure costs only its step."""

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from functools import cached_property

from passdown.catalog.discovery import session_id_of, signature
from passdown.config import forgiving_config
from passdown.errors import Cancelled, PassdownError
from passdown.hooks.run import archiving, log
from passdown.hooks.run.answer import Answer
from passdown.hooks.run.copies import Served
from passdown.hooks.run.hook_input import HookInput
from passdown.hooks.run.relay import Relay, size_of
from passdown.host.paths import config_file, tilde
from passdown.host.repos import path_parts, project_of
from passdown.services.library import Library


class Job:
    """`previous` is the session's last event, and `cancelled` says when to stop reading the transcript."""

    def __init__(self, given: HookInput, relay: Relay, previous: Served, cancelled: Callable[[], bool]) -> None:
        self.given = given
        self.relay = relay
        self.previous = previous
        self.cancelled = cancelled
        config, self.troubles = forgiving_config(config_file())
        self.library = Library(config, hurried=True)
        self._archived: set[str] = set()

    def find(self, session_id: str, named: str) -> str | None:
        """The real path of a session's transcript. Some clients name the wrong folder, or none."""
        places = [named, None] if session_id_of(named) == session_id else [None, named]
        for place in places:
            path = self.library.find_transcript(session_id) if place is None else place
            if path and signature(path):
                self.library.named[session_id_of(path)] = real = os.path.realpath(path)
                return real
        return None

    @cached_property
    def path(self) -> str | None:
        return self.find(self.given.session, self.given.transcript)

    def transcript(self) -> str:
        """Like `path`, but it raises when there is none."""
        if not self.path:
            named = self.given.transcript
            raise PassdownError(
                f"there is no transcript at {tilde(named)}" if named else "its input names no transcript"
            )
        return self.path

    @contextmanager
    def tolerant(self) -> Iterator[None]:
        try:
            yield
        except Cancelled:
            self.troubles.append("it ran out of time reading the transcript, and will go on from there")
        except Exception as error:
            self.troubles.append(log.explained(error))

    def offer(self, answers: Iterator[Answer]) -> Generator[Answer, None, Answer]:
        """Passes each answer on and then stores it, since any may be the last in time. One of them is final."""
        answer = Answer()
        with self.tolerant():
            for answer in answers:
                yield answer.with_troubles(*self.troubles)
                self._store(answer.text)
        if not answer.final:
            yield (answer := answer._replace(final=True).with_troubles(*self.troubles))
        return answer

    def finish(self) -> None:
        """What nobody waits to hear: the notice and the archive."""
        given, waiting = self.given, self.relay.unarchived()
        if given.has_work:
            if given.event == "PostCompact":
                with self.tolerant():
                    self._notify()
            with self.tolerant():
                self._archive_own()
        # The handoffs of any session that were written after their compaction's last hook.
        with self.tolerant():
            for file, (path, size) in waiting.items():
                self._archive(path)
                self.relay.archived(file, path, size)

    def _store(self, text: str) -> None:
        """An empty text is stored too, so that what a failed compaction was given is not credited to this one."""
        if self.given.trigger == "clear" or not self.path:
            return
        where = session_id_of(self.path), size_of(self.path) or 0
        with self.tolerant():
            if self.given.event == "PreCompact":
                # Output that opens as JSON is the guard's refusal.
                self.library.store.supply(*where, "" if text.startswith("{") else text)
            else:
                self.library.store.give(*where, text)

    def _archive(self, path: str) -> None:
        if path not in self._archived:
            archiving.archive(self.library, path)
            self._archived.add(path)

    def _archive_own(self) -> None:
        """Once for each compaction, and when the session ends."""
        given = self.given
        if not self.path:
            return
        follows_on = self.previous.event == "PreCompact" or self.previous.trigger == "compact"
        if given.event in ("PreCompact", "SessionEnd") or not follows_on:
            self._archive(self.path)
        if given.summary:
            archiving.archive_early(self.library, self.path, given.summary, given.trigger)

    def _notify(self) -> None:
        if not (routes := self.library.config.notify):
            return
        from passdown.host.notify import notify  # It loads subprocess, and a compaction's hooks share a budget.

        how = "Compacted automatically" if self.given.trigger == "auto" else "Compacted"
        project = path_parts(project_of(self.given.cwd))[-1:]
        if failed := notify(": ".join([how, *project]), routes):
            raise PassdownError(f"could not notify through {' or '.join(failed)}")
