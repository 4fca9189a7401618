"""Telling by their bytes alone which lines of a transcript cannot hold a wanted message, so that few are parsed."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, product
from typing import Literal

import orjson

from passdown.text.patterns import lazy
from passdown.text.words import fold
from passdown.transcript.jsonl.byte_search import count, find, translate

Speaker = Literal["user", "assistant"]

# Folded text, and the other ways in which JSON or a typesetter writes it.
_SPELLINGS = {
    "ss": ("ss", "ß", "ẞ"),
    "ff": ("ff", "ﬀ"),
    "fi": ("fi", "ﬁ"),
    "fl": ("fl", "ﬂ"),
    "'": ("'", "’"),
    "/": ("/", "\\/"),
}
_SPELLED = lazy(f"({'|'.join(_SPELLINGS)})")
# No needle goes over these, which have too many spellings: a space, a quotation mark, "sss", "ffi".
_BREAK = lazy(r"""[\s"\\\x00-\x1f\ud800-\udfff\ufffd]+|s{3,}|f{2,}[fil]|i\u0307""")
# Small letters that fold to another.
_TWINS = {"σ": "ς", "μ": "µ"}
_MOST_SPELLINGS = 6
_MOST_NEEDLES = 8
_LONGEST_NEEDLE = 32
# \u00e9, but not \u001b: Claude Code escapes only control characters so, and another writer may escape anything.
_ESCAPE = lazy(r"\\u(?!00[01])")
# orjson asks for 12 times a line's size.
_LONGEST_PARSED = 1 << 20

# Quotation marks are escaped inside a text, so each of these is a whole JSON string: a key, or a type.
_RECORDS_OF_USER = (b'"user"', b'"queued_command"', b'"queue-operation"', b'"local_command"')
_RESULT = b'"toolUseResult":{'
# The results of Bash, Read and Write, Edit, Grep and Glob open with these keys.
_PLAIN_RESULTS = (b'"stdout":', b'"type":', b'"filePath":', b'"mode":', b'"filenames":')


class Prefilter:
    """Passes every line that can hold a message of the speaker's with all the words, and few others.

    The words are given folded, and are found in any case, Unicode form or JSON escaping.
    """

    def __init__(self, words: Iterable[str], speaker: Speaker | None = None) -> None:
        self._only_user = speaker == "user"
        pieces = {piece[:_LONGEST_NEEDLE] for word in words for piece in _BREAK.split(word) if piece}
        longest_first = sorted(pieces, key=lambda piece: (-len(piece.encode()), piece))
        spelled = [_spellings(piece) for piece in longest_first[:_MOST_NEEDLES]]
        self._table = _case_table({letter for spellings in spelled for text in spellings for letter in text})
        # A line must hold one needle of each set.
        self._needles = [{text.encode().translate(self._table) for text in spellings} for spellings in spelled]
        # Blocks must overlap by this many bytes.
        self.reach = max(map(len, chain(_RECORDS_OF_USER, *self._needles[:1])))

    def in_block(self, block: bytes) -> Iterator[int]:
        """A position in each line that may pass, and perhaps in others. They are not in order."""
        if self._needles:
            folded = translate(block, self._table)
            for needle in self._needles[0]:
                yield from one_a_line(folded, needle)
            yield from one_a_line(block, b"\\u")
        else:
            for needle in _RECORDS_OF_USER if self._only_user else (b"",):
                yield from one_a_line(block, needle)

    def in_line(self, line: bytes) -> bool:
        if self._only_user and not _may_be_users(line):
            return False
        if not self._needles or self._has_needles(line):
            return True
        if b"\\u" not in line or not _ESCAPE.search(line.decode("latin-1")):
            return False
        try:
            return len(line) > _LONGEST_PARSED or self._has_needles(orjson.dumps(orjson.loads(line)))
        except (orjson.JSONDecodeError, orjson.JSONEncodeError):
            return True

    def _has_needles(self, line: bytes) -> bool:
        folded = translate(line, self._table)
        return all(any(not needle or find(folded, needle) >= 0 for needle in needles) for needles in self._needles)


def _may_be_users(line: bytes) -> bool:
    """False for the agent's records, and for the result of a command or a file tool with no text beside it."""
    result = find(line, _RESULT)
    if result >= 0 and line.startswith(_PLAIN_RESULTS, result + len(_RESULT)):
        # A damaged line can hold a second record.
        return find(line, b'"text":') >= 0 or count(line, b'"role":') > 1
    return any(find(line, kind) >= 0 for kind in _RECORDS_OF_USER)


def one_a_line(block: bytes, needle: bytes) -> Iterator[int]:
    """Where the needle first occurs in each line that has it. Every line has the empty one."""
    start = 0
    while start < len(block) and (hit := find(block, needle, start) if needle else start) >= 0:
        yield hit
        start = block.find(b"\n", hit) + 1 or len(block)


def _spellings(piece: str) -> set[str]:
    """The ways to write the piece, or to write as much of its start as has only a few."""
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
