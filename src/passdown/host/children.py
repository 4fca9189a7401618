"""Work done in a child process, since a thread would wait for the interpreter's lock."""

import fcntl
import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from typing import Any, BinaryIO, TypeVar

_T = TypeVar("_T")
_U = TypeVar("_U")


def usable_cores() -> int:
    """One, in a process with threads: its child could find a lock held for ever."""
    if threading.active_count() > 1:
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def in_child(values: Iterable[_T]) -> Iterator[Iterator[_T]]:
    """A lazy iterable's values, as a child makes them. They stop early if it fails. Forking raises OSError."""
    reading, writing = os.pipe()
    with suppress(AttributeError, OSError):  # On Linux, room for the child to work ahead.
        fcntl.fcntl(writing, getattr(fcntl, "F_SETPIPE_SZ"), 1 << 20)  # noqa: B009
    with open(reading, "rb") as received, open(writing, "wb") as sent:
        if (child := os.fork()) == 0:
            try:
                received.close()
                for value in values:
                    sent.write(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
                    sent.flush()
            finally:
                os._exit(0)
        sent.close()
        try:
            yield _received(received)
        finally:
            with suppress(OSError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


def shared_map(function: Callable[[_T], _U], items: Sequence[_T], least: int) -> Iterator[_U]:
    """Like `map`. If there are at `least` so many items and a second core, a child does the later half meanwhile."""
    done = 0
    with ExitStack() as stack:
        later: Iterable[_U] = ()
        half = len(items) // 2
        if len(items) >= least and usable_cores() > 1:
            with suppress(OSError):
                later = stack.enter_context(in_child(map(function, items[half:])))
        for value in chain(map(function, items[:half]), later):
            done += 1
            yield value
    yield from map(function, items[done:])


def _received(pipe: BinaryIO) -> Iterator[Any]:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)
