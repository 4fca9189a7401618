"""Sharing a large first scan with child processes, since threads would wait for the interpreter's lock."""

import os
import pickle
import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

from passdown.catalog.files import TranscriptFile

# A file costs about as much as reading this many more bytes. Less work than a share is not worth a process.
_FILE_COST, _LEAST_SHARE = 1 << 20, 48 << 20
_MOST_PROCESSES = 4


@contextmanager
def shared_scan(sizes: Mapping[str, int]) -> Iterator[tuple[set[str], Iterator[TranscriptFile]]]:
    """The paths that children have begun to scan, which leaves the caller a share, and an iterator that waits for
    their files. It lacks any that a child could not read."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    work = sum(sizes.values()) + _FILE_COST * len(sizes)
    # A child of a process with threads could find a lock held for ever.
    wanted = min(cores, _MOST_PROCESSES, work // _LEAST_SHARE, len(sizes)) if threading.active_count() == 1 else 1
    with ExitStack() as stack:
        taken, pipes = set(), []
        with suppress(OSError):
            for share in _shares(sizes, max(1, wanted))[1:]:
                pipes.append(stack.enter_context(_child(share)))
                taken.update(share)
        yield taken, (file for pipe in pipes for file in _received(pipe))


def _shares(sizes: Mapping[str, int], number: int) -> list[list[str]]:
    shares: list[list[str]] = [[] for _ in range(number)]
    loads = [0] * number
    for path in sorted(sizes, key=sizes.__getitem__, reverse=True):
        least = loads.index(min(loads))
        shares[least].append(path)
        loads[least] += sizes[path] + _FILE_COST
    return shares


@contextmanager
def _child(paths: list[str]) -> Iterator[BinaryIO]:
    reading, writing = os.pipe()
    with open(reading, "rb") as received, open(writing, "wb") as sent:
        if (child := os.fork()) == 0:
            try:
                received.close()
                pickle.dump([file for path in paths if (file := _scanned(path))], sent, pickle.HIGHEST_PROTOCOL)
                sent.flush()
            finally:
                os._exit(0)
        sent.close()
        try:
            yield received
        finally:
            with suppress(OSError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


def _scanned(path: str) -> TranscriptFile | None:
    with suppress(Exception):  # The parent tries again, and reports it.
        file = TranscriptFile(path)
        while not file.scanned:
            file.update()
        return file
    return None


def _received(pipe: BinaryIO) -> list[TranscriptFile]:
    try:
        files: list[TranscriptFile] = pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        return []
    return files
