"""Finding a quotation in its source, give or take white space, quotation marks and case."""

import re
import unicodedata

from passdown.text.words import fold

_IGNORED = dict.fromkeys(map(ord, "\"'`“”„‘’‚«»「」『』*\\"))
_ELISION = re.compile(r"\[?(?:\.{3}|…)\]?")
_STOPS = ".,;:!?。，；：！？"
_LONGEST_ELISION = 300


def essence(text: str) -> str:
    """What has to agree for two texts to be the same words."""
    return "".join(fold(text).translate(_IGNORED).split())


def pieces_of(quotation: str) -> tuple[str, ...]:
    """The essence of each part between ellipses, less the stops that a quoter adds or drops at its ends."""
    return tuple(filter(None, (essence(part).strip(_STOPS) for part in _ELISION.split(quotation))))


def locate(quotation: str, source: str) -> tuple[int, int] | None:
    """Its span in the source, in whole words and with whatever an ellipsis stands for."""
    pieces, bare = pieces_of(quotation), essence(source)
    if not pieces or pieces[0] not in bare:
        return None
    places = _places(source)
    start = -1
    for _ in range(20 if len(places) == len(bare) else 0):
        if (start := bare.find(pieces[0], start + 1)) < 0:
            break
        end = start + len(pieces[0])
        for piece in pieces[1:]:
            found = bare.find(piece, end, end + _LONGEST_ELISION + len(piece)) if end else -1
            end = found + len(piece) if found >= 0 else 0
        if end and _is_edge(source, places[start]) and _is_edge(source, places[end - 1] + 1):
            return _with_marks(source, places[start], places[end - 1] + 1)
    return None


def _places(source: str) -> list[int]:
    """For each character of the essence, its place in the source. An accent goes with its letter."""
    places: list[int] = []
    start = 0
    for end in range(1, len(source) + 1):
        joins = end < len(source) and (unicodedata.combining(source[end]) or "\u1160" <= source[end] <= "\u11ff")
        if not joins:
            if size := len(essence(source[start:end])):
                places += [*[start] * (size - 1), start if end - start == 1 else end - 1]
            start = end
    return places


def _is_edge(source: str, at: int) -> bool:
    pair = source[max(0, at - 1) : at + 1]
    return not (len(pair) == 2 and pair.isascii() and pair.isalnum())


def _with_marks(source: str, start: int, end: int) -> tuple[int, int]:
    """A backtick or quotation mark that opens inside the span closes inside it."""
    for mark in '`"':
        if source.count(mark, start, end) % 2:
            if source[end : end + 1] == mark:
                end += 1
            elif source[max(0, start - 1) : start] == mark:
                start -= 1
    return start, end
