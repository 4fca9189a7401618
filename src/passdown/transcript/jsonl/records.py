"""Bytes to records: a resumable reader that gets every whole record out of a damaged file."""

import errno
import io
import os
import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

import orjson

from passdown.text.display import counted

Record = dict[str, Any]

LINE_LIMIT = 64 << 20
# Longer lines are measured before they are read, and kept from orjson, which asks for 12 times their size.
_ORDINARY_LINE = 1 << 20
# Reading backwards stops after this many bytes or records.
_FARTHEST_BACK = 16 << 20
_MOST_RECORDS_BACK = 400


@dataclass(slots=True)
class Cursor:
    """How far a file has been read, and what was passed over on the way."""

    offset: int = 0
    line: int = 1
    damaged: int = 0
    oversized: int = 0


def skipped_lines(damaged: int, oversized: int) -> str:
    """In words; empty when there are none."""
    faults = [counted(damaged, "damaged line")] if damaged else []
    faults += [f"{counted(oversized, 'line')} over {LINE_LIMIT >> 20} MB"] if oversized else []
    return " and ".join(faults)


def open_transcript(path: str, *, skipping: bool = False) -> BinaryIO:
    """Open a regular file. A FIFO or a device raises OSError instead of blocking.

    A reader that is `skipping` about gets a small buffer, since each jump fills it anew.
    """
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(errno.EINVAL, "Not a regular file", path)
    return open(descriptor, "rb", buffering=1 << 13 if skipping else 1 << 18)


def read_records(
    file: BinaryIO, cursor: Cursor, *, until: int | None = None, wanted: Callable[[bytes], bool] | None = None
) -> Iterator[tuple[Record, int, int]]:
    """Each record from the cursor on, with its line and offset. The cursor moves as they are taken.

    Reading stops at the first line that starts at or past `until`, and before a half-written last line. Lines
    that `wanted` turns down are not parsed.
    """
    file.seek(cursor.offset)
    readline = file.readline
    while until is None or cursor.offset < until:
        offset, number = cursor.offset, cursor.line
        line = readline(_ORDINARY_LINE)
        if not line:
            return
        ended = line[-1] == 10
        if not ended and len(line) == _ORDINARY_LINE:
            length, ended = _measure(file, offset)
            if length > LINE_LIMIT:
                if not ended:
                    return
                cursor.offset, cursor.line, cursor.oversized = offset + length, number + 1, cursor.oversized + 1
                file.seek(cursor.offset)
                continue
            file.seek(offset)
            line = file.read(length)
            ended = line.endswith(b"\n")  # The file may have been cut meanwhile.
        if ended:
            cursor.offset, cursor.line = offset + len(line), number + 1
        if wanted is not None and not wanted(line):
            if ended:
                continue
            return
        if ended and len(line) <= _ORDINARY_LINE:
            try:
                record = orjson.loads(line)
            except orjson.JSONDecodeError:
                record = None
            if type(record) is dict:
                yield record, number, offset
                continue
        # Few files need it, and the json module would add to every command's start-up.
        from passdown.transcript.jsonl.salvage import salvage

        found, consumed, damaged = salvage(line, ended=ended)
        cursor.offset, cursor.damaged = offset + consumed, cursor.damaged + damaged
        previous = 0
        for record, start in found:
            # Where lines end in a carriage return alone, each still needs a number of its own.
            returns = line.count(b"\r", previous, start)
            number, cursor.line, previous = number + returns, cursor.line + returns, start
            yield record, number, offset + start
        if not ended:
            return


def records_backwards(
    file: BinaryIO, size: int, wanted: Callable[[bytes], bool] | None = None
) -> Iterator[tuple[Record, int]]:
    """The records near the end, last first, each with its offset. Lines that `wanted` turns down are not parsed."""
    end, taken = size, 0
    for start in line_starts(file, size, max(0, size - _FARTHEST_BACK)):
        line, end = os.pread(file.fileno(), end - start, start), start
        if line and (wanted is None or wanted(line)):
            for record, _, offset in reversed(list(read_records(io.BytesIO(line), Cursor()))):
                yield record, start + offset
                taken += 1
        if taken >= _MOST_RECORDS_BACK:
            return


def line_starts(file: BinaryIO, offset: int, floor: int = 0) -> Iterator[int]:
    """Where the line that holds the byte at `offset` begins, then each earlier line, back to about `floor`."""
    while offset > floor:
        start = max(0, offset - (1 << 14))
        block = os.pread(file.fileno(), offset - start, start)
        newline = len(block)
        while (newline := block.rfind(b"\n", 0, newline)) >= 0:
            yield start + newline + 1
        offset = start
    if offset <= 0:
        yield 0


def line_start(file: BinaryIO, offset: int) -> int:
    return next(line_starts(file, offset))


def _measure(file: BinaryIO, offset: int) -> tuple[int, bool]:
    """The length of the line being read, and whether it ends, without holding it."""
    while piece := file.readline(_ORDINARY_LINE):
        if piece[-1] == 10:
            return file.tell() - offset, True
    return file.tell() - offset, False
