"""Sharing a large first scan with child processes, since threads would wait for the interpreter's lock."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress

from passdown.catalog.files import TranscriptFile
from passdown.host.children import in_child, usable_cores

# A file costs about as much as reading this many more bytes. Less work than a share is not worth a process.
_FILE_COST, _LEAST_SHARE = 1 << 20, 48 << 20
_MOST_PROCESSES = 4


@contextmanager
def shared_scan(sizes: Mapping[str, int]) -> Iterator[tuple[set[str], Iterator[TranscriptFile]]]:
    """The paths that children have begun to scan, which leaves the caller a share, and an iterator that waits for
    their files. It lacks any that a child could not read."""
    work = sum(sizes.values()) + _FILE_COST * len(sizes)
    wanted = min(usable_cores(), _MOST_PROCESSES, work // _LEAST_SHARE, len(sizes))
    with ExitStack() as stack:
        taken, children = set(), []
        with suppress(OSError):
            for share in _shares(sizes, max(1, wanted))[1:]:
                children.append(stack.enter_context(in_child(_all_scanned(share))))
                taken.update(share)
        yield taken, (file for child in children for files in child for file in files)


def _shares(sizes: Mapping[str, int], number: int) -> list[list[str]]:
    shares: list[list[str]] = [[] for _ in range(number)]
    loads = [0] * number
    for path in sorted(sizes, key=sizes.__getitem__, reverse=True):
        least = loads.index(min(loads))
        shares[least].append(path)
        loads[least] += sizes[path] + _FILE_COST
    return shares


def _all_scanned(paths: list[str]) -> Iterator[list[TranscriptFile]]:
    """In one piece, since the parent is busy with its own share and a full pipe would hold the child up."""
    yield [file for path in paths if (file := _scanned(path))]


def _scanned(path: str) -> TranscriptFile | None:
    with suppress(Exception):  # The parent tries again, and reports it.
        file = TranscriptFile(path)
        while not file.scanned:
            file.update()
        return file
    return None
