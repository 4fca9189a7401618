"""Passing over the lines that a listing has no use for, a block at a time."""

import io
import os
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import BinaryIO, NamedTuple

from passdown.transcript.records import Cursor
from passdown.transcript.scanning import BLOCK, rfind

_SHORT_LINE = 512


class Markers(NamedTuple):
    """Bytes that make a line worth parsing. Each one that counts `anywhere` costs a pass over the file."""

    anywhere: tuple[bytes, ...]
    in_short_lines: tuple[bytes, ...]

    def mark(self, line: bytes) -> bool:
        return _holds(line, self.anywhere) or (len(line) < _SHORT_LINE and _holds(line, self.in_short_lines))


TITLES = Markers((), (b'-title"', b'"summary"'))


def skim(file: BinaryIO, cursor: Cursor, until: int, markers: Markers) -> Iterator[None]:
    """Move the cursor to each marked line in turn. There the caller reads on, for as many lines as it likes.

    A line that has no end within a block is left to the caller too.
    """
    while cursor.offset < until:
        start, first = cursor.offset, cursor.line
        block = os.pread(file.fileno(), min(BLOCK, until - start), start)
        end = block.rfind(b"\n") + 1
        if not end:
            yield
            if cursor.offset == start:
                return
            continue
        lines = io.BytesIO(block).readlines()
        if end < len(block):
            lines.pop()
        for index, offset in _marked(block, lines, markers):
            if start + offset >= cursor.offset:
                cursor.offset, cursor.line = start + offset, first + index
                yield
        if start + end > cursor.offset:
            cursor.offset, cursor.line = start + end, first + len(lines)


def uuids_in(file: BinaryIO, start: int, end: int, wanted: Iterable[str]) -> set[str]:
    """Those of the uuids that a record between the offsets has for its own."""
    needles, found = {uuid.encode(): uuid for uuid in wanted}, set()
    for offset in range(start, end, BLOCK):
        block = os.pread(file.fileno(), BLOCK + _SHORT_LINE, offset)
        for needle, uuid in needles.items():
            hit = len(block)
            while uuid not in found and (hit := rfind(block, needle, 0, hit)) >= 0:
                if block[max(0, hit - 12) : hit].rstrip(b'": ').endswith(b'"uuid'):
                    found.add(uuid)
    return found


def _marked(block: bytes, lines: list[bytes], markers: Markers) -> list[tuple[int, int]]:
    """The index and offset of each marked line."""
    short = [line for line in lines if len(line) < _SHORT_LINE]
    joined = b"".join(short)
    present = [marker for marker in markers.in_short_lines if rfind(joined, marker) >= 0]
    hits = []
    for marker in markers.anywhere:
        end = len(block)
        while (hit := rfind(block, marker, 0, end)) >= 0:
            hits.append(hit)
            end = block.rfind(b"\n", 0, hit) + 1
    if not (hits or present):
        return []
    offsets = list(accumulate(map(len, lines), initial=0))
    indexes = {bisect_right(offsets, hit) - 1 for hit in hits} - {len(lines)}
    # The client repeats these records, and only the last copy counts.
    for line in {line for marker in present for line in short if rfind(line, marker) >= 0}:
        indexes.add(len(lines) - 1 - lines[::-1].index(line))
    return [(index, offsets[index]) for index in sorted(indexes)]


def _holds(data: bytes, markers: tuple[bytes, ...]) -> bool:
    return any(rfind(data, marker) >= 0 for marker in markers)
