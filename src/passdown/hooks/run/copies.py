"""Serving an event once, though Claude Code may run several copies of the hook for it: the plugin's and the settings'.

The copies take turns at one locked file. The first serves the event and says so there, and the others find that.
"""

import fcntl
import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from passdown.hooks.run.hook_input import HookInput
from passdown.hooks.run.relay import Relay, size_of

# No copy starts this many seconds after another has answered.
_LATEST_COPY = 10
# Where the start stands in /proc/self/stat, after the program's name.
_START_FIELD = 19


class Served(NamedTuple):
    """An event that was served. `announced` says that an earlier hook saw it coming, so it cannot come twice.
    `unshown` is the person's line, if the copy that served it prints only plain text."""

    event: str = ""
    trigger: str = ""
    prompt: str = ""
    size: int | None = None
    origin: str = ""
    time: float = 0
    announced: bool = False
    unshown: str = ""


class Lock:
    """This copy's turn. `last` is what was served before it, for the same session, process and agent."""

    def __init__(self, given: HookInput, descriptor: int | None) -> None:
        self._descriptor = descriptor
        origin = f"{os.environ.get('CLAUDE_PLUGIN_ROOT', '')} {sys.argv[0]}"
        self._own = Served(given.event, given.trigger, given.prompt, size_of(given.transcript), origin)
        self.last = Served()
        if descriptor is not None:
            with suppress(OSError, ValueError, TypeError):
                self.last = Served(*json.loads(os.pread(descriptor, 1 << 16, 0)))

    def is_copy(self) -> bool:
        """Whether this call's event has been served. The same input can also be a new event, as at a second resume.

        Copies are started together, so this process began before the other answered. A plugin's copy, or another
        program's, may begin later, behind a wrapper.
        """
        last, own = self.last, self._own
        if (last.event, last.trigger, last.prompt) != (own.event, own.trigger, own.prompt):
            return False
        if abs(time.time() - last.time) > _LATEST_COPY:
            return False
        return process_start() < last.time or last.origin != own.origin or (last.announced and last.size == own.size)

    def served(self, unshown: str, *, announced: bool) -> None:
        self._write(self._own._replace(time=time.time(), announced=announced, unshown=unshown))

    def take_unshown(self) -> str:
        self._write(self.last._replace(unshown=""))
        return self.last.unshown

    def _write(self, served: Served) -> None:
        if self._descriptor is not None:
            with suppress(OSError):
                os.ftruncate(self._descriptor, 0)
                os.pwrite(self._descriptor, json.dumps(served).encode(), 0)


@contextmanager
def locked(given: HookInput, relay: Relay) -> Iterator[Lock]:
    """Waits for any other copy. With no file to lock, each copy serves the event: twice is better than never."""
    descriptor = relay.open("served")
    if descriptor is None:
        yield Lock(given, None)
        return
    try:
        with suppress(OSError):
            os.utime(descriptor)  # So that no other call sweeps it away as old.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield Lock(given, descriptor)
    finally:
        os.close(descriptor)


def process_start() -> float:
    """When this process began, by the wall clock. It may err late, never early."""
    # On a busy machine it is far older than its processor time. Linux knows how old, though some sandboxes make it up.
    with suppress(OSError, ValueError, IndexError, AttributeError), open("/proc/self/stat", "rb") as file:
        ticks = int(file.read().rpartition(b")")[2].split()[_START_FIELD]) + 1
        age = time.clock_gettime(time.CLOCK_BOOTTIME) - ticks / os.sysconf("SC_CLK_TCK")
        if 0 < age < _LATEST_COPY:
            return time.time() - age
    return time.time() - time.process_time()
