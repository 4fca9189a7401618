"""Telling a file that has only grown from one that was truncated, rewritten or replaced."""

import os
import zlib
from typing import BinaryIO, NamedTuple

_SAMPLES, _SAMPLE_SIZE = 8, 2048


class Signature(NamedTuple):
    """Changes whenever the file does."""

    inode: int
    size: int
    modified: int
    changed: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Signature":
        return cls(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class Bookmark(NamedTuple):
    """A file as it was when it had been read up to `offset`."""

    signature: Signature
    offset: int
    checksum: int

    @classmethod
    def at(cls, file: BinaryIO, signature: Signature, offset: int) -> "Bookmark":
        return cls(signature, offset, _checksum(file, offset))

    def holds(self, file: BinaryIO, now: Signature) -> bool:
        """Whether reading can go on from here. A change that added no bytes is a rewrite."""
        if now == self.signature:
            return True
        grown = now.inode == self.signature.inode and now.size > self.signature.size
        return grown and _checksum(file, self.offset) == self.checksum


def _checksum(file: BinaryIO, end: int) -> int:
    """Over all of a small file; over both ends and even samples of a large one."""
    if end <= _SAMPLES * _SAMPLE_SIZE:
        return zlib.crc32(os.pread(file.fileno(), end, 0))
    checksum = 0
    for sample in range(_SAMPLES):
        start = (end - _SAMPLE_SIZE) * sample // (_SAMPLES - 1)
        checksum = zlib.crc32(os.pread(file.fileno(), _SAMPLE_SIZE, start), checksum)
    return checksum
