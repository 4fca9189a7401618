"""Whole records out of a line that is not simply one JSON object."""

import json
from typing import Any

from passdown.text.patterns import lazy

_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_PADDING = lazy(r"(?:[ \t\r\n\x00]+|\xef\xbb\xbf)*+")  # Blank space, NULs, a byte order mark.
_OPENING = lazy(r'\{[ \t]{0,9}"\w{1,40}"[ \t]{0,9}:')  # {"type":
_SURROGATE = lazy(r"[\ud800-\udfff]")  # Half of an emoji, such as U+D83D.
# Each failed attempt can cost the line's length.
_ATTEMPTS = 64


def salvage(line: bytes, *, ended: bool) -> tuple[list[tuple[dict[str, Any], int]], int, int]:
    """The records with their starts, the bytes consumed, and the number of damaged stretches.

    A line that has not `ended` may still be being written, so it is consumed only up to its last whole record.
    """
    text = line.decode("latin-1")  # One character a byte, so that positions are offsets.
    plain = text.isascii()
    found: list[tuple[dict[str, Any], int]] = []
    consumed = damaged = failures = 0
    expected = position = _after_padding(text, 0)
    while position < len(text) and failures < _ATTEMPTS:
        try:
            value, end = _DECODER.raw_decode(text, position)
            whole = isinstance(value, dict) and (position == expected or _stands_alone(value, text, position, end))
            if whole and not plain:
                del value
                value = _DECODER.decode(line[position:end].decode("utf-8", "replace"))
            if whole:
                found.append((_mended(value), position))
        except (ValueError, RecursionError):
            whole, end, failures = False, position + 1, failures + 1
        if whole:
            damaged += position != expected
            consumed = end
            expected = position = _after_padding(text, end)
        else:
            opening = _OPENING.search(text, end)
            position = opening.start() if opening else len(text)
    if ended:
        return found, len(line), damaged + (expected < len(text))
    return found, consumed, damaged


def _after_padding(text: str, position: int) -> int:
    padding = _PADDING.match(text, position)
    return padding.end() if padding else position


def _stands_alone(value: dict[str, Any], text: str, start: int, end: int) -> bool:
    """Whether an object that follows torn bytes is a record, and not a part of the torn one."""
    if "type" not in value or value.keys().isdisjoint(("sessionId", "parentUuid", "leafUuid")):
        return False
    if end == len(text):
        return text[max(0, start - 8) : start].rstrip()[-1:] not in (":", ",", "[")
    return text[end] not in ",]}"


def _mended(value: Any) -> Any:
    """The value without lone surrogates, which can be neither stored nor printed."""
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if isinstance(value, list):
        return [_mended(item) for item in value]
    if isinstance(value, dict):
        return {_mended(key): _mended(item) for key, item in value.items()}
    return value
