"""Finding a quotation in its source, give or take white space, quotation marks and case."""

import unicodedata
from bisect import bisect
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import accumulate

from passdown.text.patterns import lazy
from passdown.text.words import fold

_IGNORED = dict.fromkeys(map(ord, "\"'`“”„‘’‚«»「」『』*\\"))
# "...", "[…]"
_ELISION = lazy(r"\[?(?:\.{3}|…)\]?")
_STOPS = ".,;:!?。，；：！？"
_LONGEST_ELISION = 300
_MOST_MISSES = 20
# Up to 200 characters, with the accents that belong to the last of them.
_RUN = lazy(r"(?s).{1,200}[\u0300-\u036f\u1160-\u11ff\u3099\u309a]*")


def essence(text: str) -> str:
    """The text without case, white space and quotation marks. Two texts with one essence are the same words."""
    return "".join(fold(text).translate(_IGNORED).split())


def pieces_of(quotation: str) -> tuple[str, ...]:
    """The essence of each part between ellipses, less the stops that a quoter adds or drops at its ends."""
    return tuple(filter(None, (essence(part).strip(_STOPS) for part in _ELISION.split(quotation))))


def spans_of(quotation: str, source: str) -> Iterator[tuple[int, int]]:
    """Where the source holds the quotation, in whole words. A span includes whatever an ellipsis stands for."""
    pieces, (bare, place) = pieces_of(quotation), _indexed(source)
    start = misses = 0
    while pieces and misses < _MOST_MISSES and (start := bare.find(pieces[0], start)) >= 0:
        end = start + len(pieces[0])
        for piece in pieces[1:]:
            found = bare.find(piece, end, end + _LONGEST_ELISION + len(piece)) if end else -1
            end = found + len(piece) if found >= 0 else 0
        if end and _is_edge(source, place(start)) and _is_edge(source, place(end - 1) + 1):
            yield _with_marks(source, place(start), place(end - 1) + 1)
            start = end
        else:
            start, misses = start + 1, misses + 1


@lru_cache(maxsize=8)
def _indexed(source: str) -> tuple[str, Callable[[int], int]]:
    """The source's essence, and a function from an index in it to the index in the source.

    That mapping is slow to make, so it is made only for the runs that are asked about.
    """
    runs = list(_RUN.finditer(source))
    essences = [essence(run[0]) for run in runs]
    starts = [0, *accumulate(map(len, essences))]
    places = cache(_places)

    def place(index: int) -> int:
        number = bisect(starts, index) - 1
        within = places(runs[number][0])
        return runs[number].start() + within[min(index - starts[number], len(within) - 1)]

    return "".join(essences), place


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
    """Whether that index does not fall inside a word."""
    pair = source[max(0, at - 1) : at + 1]
    return not (len(pair) == 2 and pair.isascii() and pair.isalnum())


def _with_marks(source: str, start: int, end: int) -> tuple[int, int]:
    """Widens the span by a character where that closes a backtick or quotation mark inside it."""
    for mark in '`"':
        if source.count(mark, start, end) % 2:
            if source[end : end + 1] == mark:
                end += 1
            elif source[max(0, start - 1) : start] == mark:
                start -= 1
    return start, end
