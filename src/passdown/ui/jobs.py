"""Work off the UI thread."""

import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple, TypeVar

from passdown.errors import Cancelled, PassdownError, describe_crash

_Result = TypeVar("_Result")
_Job = tuple[Callable[[], Any], Callable[[Any], object], Callable[[str], object], bool]


def ignore(*_: object) -> None:
    """For an outcome or a failure that nobody needs to hear of."""


class JobQueue:
    """A thread that does jobs in order and hands each outcome to `deliver`, which runs it on the UI thread.

    Textual's thread workers would not do: they keep no order, and quitting waits for them.
    """

    def __init__(self, deliver: Callable[[Callable[[], object]], object], complain: Callable[[str], object]) -> None:
        self._deliver, self._complain = deliver, complain
        self._waiting: dict[Hashable, _Job] = {}
        self._changed = threading.Condition()
        self._working = False
        # The jobs without a key whose outcome the UI thread has yet to see.
        self.owed = 0

    def submit(
        self,
        work: Callable[[], _Result],
        then: Callable[[_Result], object] = ignore,
        *,
        key: Hashable = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """A job with a `key` replaces a waiting one with the same key. An error's message goes to `failed`."""
        self.owed += key is None
        with self._changed:
            self._waiting.pop(key, None)
            self._waiting[key or object()] = (work, then, failed or self._complain, key is None)
            if not self._working:
                self._working = True
                threading.Thread(target=self._run, daemon=True).start()

    def finish(self, seconds: float) -> None:
        """Wait for the jobs, but not for ever."""
        with self._changed:
            self._changed.wait_for(lambda: not self._working, seconds)

    def _run(self) -> None:
        while job := self._next():
            work, then, failed, owed = job
            try:
                outcome: Callable[[], object] = partial(then, work())
            except Cancelled:
                outcome = ignore
            except PassdownError as error:
                outcome = partial(failed, str(error))
            except Exception as error:
                outcome = partial(failed, f"A bug stopped that: {describe_crash(error)}")
            self._deliver(partial(self._conclude, outcome, owed))

    def _conclude(self, outcome: Callable[[], object], owed: bool) -> None:
        self.owed -= owed
        outcome()

    def _next(self) -> _Job | None:
        with self._changed:
            if self._waiting:
                return self._waiting.pop(next(iter(self._waiting)))
            self._working = False
            self._changed.notify_all()
            return None


class Queues(NamedTuple):
    """One for each kind of work, so that slow work of one kind never delays another."""

    target: JobQueue  # Drafts for the target, and changes to the store, in the order asked for.
    selected: JobQueue
    outside: JobQueue  # The clipboard, tmux and Claude Code's settings.
    texts: JobQueue  # Notes, briefs and other text that is slow to make.
    handoff: JobQueue
    ahead: JobQueue
    audit: JobQueue
    recap: JobQueue
    search: JobQueue
    recall: JobQueue
    transcript: JobQueue
