"""Telling language from code, tables and a program's output."""

import re
from collections.abc import Iterator

from passdown.text.fences import Fence, lines_and_fences
from passdown.text.sentences import unbulleted
from passdown.text.words import FIRST_WIDE

_PASTED = re.compile(
    r"```|[>$%|{}<@+⎿●⏺❯✓✗×\u2500-\u259f]|//|/\*|[-=_*~]{3}|\[?\d{2,4}[-/:]\d\d[-/:]\d\d|\[\w{1,20}\] |\"[^\"]{1,40}\":"
    r"|[A-Z][a-z]{2} +\d{1,2} \d\d:|(?:[\w.]{0,40}(?:Error|Exception)|error|warning|fatal|panic|hint|remote|go):"
    r"|(?:FAIL|FAILED|PASS|ERROR|WARN|INFO|DEBUG)\b|Traceback|File \"|at \S{1,200} \(|\S{1,200}:\d{1,6}:"
    r"|npm (?:ERR|WARN)"
    r"|commit [0-9a-f]{7}|diff --git|Author:|Date:|\[\S{1,80} [0-9a-f]{7,12}\]|\d+ files? changed|(?:create"
    r"|delete) mode \d"
)
_WORD = re.compile(r"[(\"'“¿¡*_]*[^\W\d_]+(?:['’/-][^\W\d_]+)*[)\"'”*_.,;:!?…]*|`.*|.*`\W*|[-–—]|\d+\W?")
_TAG = re.compile(r"^<[a-z_]{4,30}>|</[a-z_]{4,30}>$")
_LONGEST_LINE = 2000


def prose_lines(text: str) -> Iterator[str]:
    """The lines written as language, less their bullets. Code, a table, a quotation or output gives an empty line."""
    for whole in lines_and_fences(text):
        if isinstance(whole, Fence):
            yield from ("", "")
        elif line := whole[:_LONGEST_LINE].strip():
            line = _TAG.sub("", line) if line[0] == "<" else line
            bullet, line = unbulleted(line) != line, unbulleted(line)
            # A run of spaces is where a terminal's lines were pasted into a sentence.
            line, pasted, _ = line.partition("   ")
            yield line if line and (bullet or not whole.startswith(("    ", "\t"))) and _is_prose(line) else ""
            if pasted:
                yield ""


def _is_word(word: str) -> bool:
    if word.isalpha() and len(word) < 400:
        return True
    if not word.isascii() and (word[0].isalpha() or max(word) >= FIRST_WIDE):
        return True
    return len(word) < 400 and bool(_WORD.fullmatch(word))


def _is_prose(line: str) -> bool:
    if _PASTED.match(line) and not re.match(r"@[\w./-]+ \w", line):
        return False
    words = line.split()[:40]
    plain = sum(map(_is_word, words))
    return plain * 2 >= len(words) and not line.endswith(("{", "};", ");"))
