"""Finds the lines that hold certain bytes by searching whole blocks, so that the other lines are never parsed."""

import os
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

from passdown.transcript.jsonl.byte_search import BLOCK, count, rfind
from passdown.transcript.jsonl.records import Cursor

_SHORT_LINE = 2048


class Markers(NamedTuple):
    """Bytes that make a line worth parsing. Each one costs a pass over the file."""

    anywhere: tuple[bytes, ...]
    in_short_lines: tuple[bytes, ...]

    def are_in(self, line: bytes) -> bool:
        return _holds(line, self.anywhere) or (len(line) < _SHORT_LINE and _holds(line, self.in_short_lines))


# `"type":"custom-title"`, `"type":"ai-title"` and `"type":"summary"`.
TITLES = Markers(anywhere=(), in_short_lines=(b'-title"', b'"summary"'))


def skim(file: BinaryIO, cursor: Cursor, until: int, markers: Markers) -> Iterator[None]:
    """Moves the cursor to each line that holds a marker, and yields. The caller may then read on from there.

    It also stops at a line that is longer than a block, or not yet ended, since that one was not searched.
    """
    latest: dict[bytes, bytes] = {}
    while cursor.offset < until:
        start = cursor.offset
        block = os.pread(file.fileno(), min(BLOCK, until - start), start)
        end = block.rfind(b"\n") + 1
        if not end:
            latest.clear()
            yield
            if cursor.offset == start:
                return
            continue
        for offset in _marked_lines(block, end, markers, latest):
            if start + offset >= cursor.offset:
                cursor.line += count(block, b"\n", cursor.offset - start, offset)
                cursor.offset = start + offset
                yield
        if cursor.offset > start + end:
            latest.clear()  # The caller has read lines that were not searched.
        else:
            cursor.line += count(block, b"\n", cursor.offset - start, end)
            cursor.offset = start + end


def uuids_in(file: BinaryIO, start: int, end: int, wanted: Iterable[str]) -> set[str]:
    """Which of the wanted uuids is the `uuid` field of a record between the offsets."""
    needles, found = {uuid.encode(): uuid for uuid in wanted}, set()
    for offset in range(start, end, BLOCK):
        block = os.pread(file.fileno(), BLOCK + _SHORT_LINE, offset)
        for needle, uuid in needles.items():
            hit = len(block)
            while uuid not in found and (hit := rfind(block, needle, 0, hit)) >= 0:
                if block[max(0, hit - 12) : hit].rstrip(b'": ').endswith(b'"uuid'):
                    found.add(uuid)
    return found


def _marked_lines(block: bytes, end: int, markers: Markers, latest: dict[bytes, bytes]) -> list[int]:
    """Where each line that holds a marker starts, less the short lines that only repeat the one before.

    `latest` has the last short line that each marker was found in, and is kept up to date.
    """
    starts = set()
    for marker in markers.anywhere:
        start = end
        while start and (hit := rfind(block, marker, 0, start)) >= 0:
            start = block.rfind(b"\n", 0, hit) + 1
            starts.add(start)
    for marker in markers.in_short_lines:
        # The client repeats these records, and only the last copy counts.
        start, found = end, dict[bytes, int]()
        while start and (hit := rfind(block, marker, 0, start)) >= 0:
            start, stop = block.rfind(b"\n", 0, hit) + 1, block.find(b"\n", hit)
            if stop - start < _SHORT_LINE - 1:
                found.setdefault(block[start:stop], start)
        if found and list(found) != [latest.get(marker)]:
            latest[marker] = next(iter(found))
            starts.update(found.values())
    return sorted(starts)


def _holds(data: bytes, markers: tuple[bytes, ...]) -> bool:
    return any(rfind(data, marker) >= 0 for marker in markers)
