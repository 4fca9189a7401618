"""The bytes that a line must hold if its text has some words, in any case, Unicode form or JSON escaping."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import product

import orjson

from passdown.text.words import fold
from passdown.transcript.jsonl.byte_search import find, translate

# Folded text, and the other ways in which JSON or a typesetter writes it.
_SPELLINGS = {
    "ss": ("ss", "ß", "ẞ"),
    "ff": ("ff", "ﬀ"),
    "fi": ("fi", "ﬁ"),
    "fl": ("fl", "ﬂ"),
    "'": ("'", "’"),
    "/": ("/", "\\/"),
}
_SPELLED = re.compile(f"({'|'.join(_SPELLINGS)})")
# No needle goes over these, which have too many spellings.
_BREAK = re.compile(r"""[\s"\\\x00-\x1f\ud800-\udfff\ufffd]+|s{3,}|f{2,}[fil]|i\u0307""")
# Small letters that fold to another.
_TWINS = {"σ": "ς", "μ": "µ"}
_MOST_SPELLINGS, _LONGEST = 6, 32
# Claude Code escapes only control characters so. Another writer may escape anything.
_ESCAPE = re.compile(rb"\\u(?!00[01])")


class Needles:
    """It passes every line that has the words, and few others. Words are given folded."""

    def __init__(self, words: Iterable[str]) -> None:
        pieces = {piece[:_LONGEST] for word in words for piece in _BREAK.split(word) if piece} or {""}
        spelled = [_spellings(piece) for piece in sorted(pieces, key=lambda piece: (-len(piece.encode()), piece))[:8]]
        self._table = _case_table({letter for spellings in spelled for text in spellings for letter in text})
        self._needles = [{text.encode().translate(self._table) for text in spellings} for spellings in spelled]
        # By how much blocks must overlap.
        self.reach = max(6, *map(len, self._needles[0]))

    def in_block(self, block: bytes) -> Iterator[int]:
        """A position in each line that may pass, and perhaps in others. They are not in order."""
        folded = translate(block, self._table)
        for needle in self._needles[0]:
            yield from one_a_line(folded, needle)
        yield from one_a_line(block, b"\\u")

    def in_line(self, line: bytes) -> bool:
        if self._in_plain(line):
            return True
        if b"\\u" not in line or not _ESCAPE.search(line):
            return False
        try:
            return len(line) > 1 << 20 or self._in_plain(orjson.dumps(orjson.loads(line)))
        except (orjson.JSONDecodeError, orjson.JSONEncodeError):
            return True

    def _in_plain(self, line: bytes) -> bool:
        folded = translate(line, self._table)
        return all(any(not needle or find(folded, needle) >= 0 for needle in needles) for needles in self._needles)


def one_a_line(block: bytes, needle: bytes) -> Iterator[int]:
    """Where it first occurs in each line that has it. Every line has the empty one."""
    start = 0
    while start < len(block) and (hit := find(block, needle, start) if needle else start) >= 0:
        yield hit
        start = block.find(b"\n", hit) + 1 or len(block)


def _spellings(piece: str) -> set[str]:
    """Of as much of its start as has only a few."""
    parts: list[tuple[str, ...]] = []
    ways = 1
    for part in _SPELLED.split(piece):
        ways *= len(spellings := _SPELLINGS.get(part, (part,)))
        if ways > _MOST_SPELLINGS:
            break
        parts.append(spellings)
    texts = {"".join(chosen) for chosen in product(*parts)}
    return texts | {unicodedata.normalize(form, text) for text in texts for form in ("NFC", "NFD")}


def _case_table(letters: Iterable[str]) -> bytes:
    """A table under which each of the letters has the same bytes in every case. It joins some other letters too."""
    table = bytes(range(256))
    for letter in letters:
        for other in (letter.upper(), letter.title(), _TWINS.get(letter, letter)):
            if len(other) == 1 and fold(other) == letter and len(other.encode()) == len(letter.encode()):
                for kept, joined in zip(letter.encode(), other.encode(), strict=True):
                    table = table.replace(bytes([table[joined]]), bytes([table[kept]]))
    return table
