"""The one way into a transcript: it goes on where it stopped, unless the file was truncated, rewritten or replaced."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple

from passdown.transcript.jsonl.records import Cursor, open_transcript

_SAMPLES = 8
_SAMPLE_SIZE = 2048


class Signature(NamedTuple):
    """Changes whenever the file does."""

    inode: int
    size: int
    modified: int
    changed: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Signature":
        return cls(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class Reader:
    """`cursor` is how far the file has been read. It is new, and `restarted` is set, whenever reading starts over."""

    def __init__(self, path: str) -> None:
        self.path, self.cursor, self.restarted = path, Cursor(), True
        self.signature: Signature | None = None
        self.subagent, self._checksum = is_subagent(path), 0

    @contextmanager
    def open(self, *, skipping: bool = False) -> Iterator[tuple[BinaryIO, int]]:
        """The file and its size. Raises OSError. After any error inside, the next reading starts over."""
        with open_transcript(self.path, skipping=skipping) as file:
            now = Signature.of(os.fstat(file.fileno()))
            self.restarted, self.signature = not self._has_only_grown(file, now), None
            if self.restarted:
                self.cursor = Cursor()
            yield file, now.size
            self.signature, self._checksum = now, _checksum(file, self.cursor.offset)

    def _has_only_grown(self, file: BinaryIO, now: Signature) -> bool:
        """A change that added no bytes is a rewrite."""
        if self.signature is None or now == self.signature:
            return now == self.signature
        grown = now.inode == self.signature.inode and now.size > self.signature.size
        return grown and _checksum(file, self.cursor.offset) == self._checksum


def is_subagent(path: str) -> bool:
    return os.path.basename(path).startswith("agent-")


def _checksum(file: BinaryIO, end: int) -> int:
    """Over all of a small file; over both ends and even samples of a large one."""
    if end <= _SAMPLES * _SAMPLE_SIZE:
        return zlib.crc32(os.pread(file.fileno(), end, 0))
    checksum = 0
    for sample in range(_SAMPLES):
        start = (end - _SAMPLE_SIZE) * sample // (_SAMPLES - 1)
        checksum = zlib.crc32(os.pread(file.fileno(), _SAMPLE_SIZE, start), checksum)
    return checksum
