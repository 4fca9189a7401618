"""Work done in a child process, since a thread would wait for the interpreter's lock."""

import os
import pickle
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, TypeVar

_T = TypeVar("_T")


def usable_cores() -> int:
    """One, in a process with threads: its child could find a lock held for ever."""
    if threading.active_count() > 1:
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def in_child(values: Iterable[_T]) -> Iterator[Iterator[_T]]:
    """A lazy iterable's values, as a child makes them. They stop early if it fails. Forking raises OSError."""
    reading, writing = os.pipe()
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


def _received(pipe: BinaryIO) -> Iterator[Any]:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)
