"""Telling a person's sentences from what they pasted, and what two texts have in common. Any script will do."""

import re
from collections.abc import Iterator
from functools import lru_cache

CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_FIRST_WIDE = CJK[0]

_PASTED = re.compile(
    r"[>$%|{}<@+⎿●⏺❯✓✗×\u2500-\u259f]|//|/\*|[-=_*~]{3}|\[?\d{2,4}[-/:]\d\d[-/:]\d\d|\[\w{1,20}\] |\"[^\"]{1,40}\":"
    r"|[A-Z][a-z]{2} +\d{1,2} \d\d:|(?:[\w.]{0,40}(?:Error|Exception)|error|warning|fatal|panic|hint|remote|go):"
    r"|(?:FAIL|FAILED|PASS|ERROR|WARN|INFO|DEBUG)\b|Traceback|File \"|at \S{1,200} \(|\S{1,200}:\d{1,6}:"
    r"|npm (?:ERR|WARN)"
    r"|commit [0-9a-f]{7}|diff --git|Author:|Date:|\[\S{1,80} [0-9a-f]{7,12}\]|\d+ files? changed|(?:create"
    r"|delete) mode \d"
)
_WORD = re.compile(r"[(\"'“¿¡*_]*[^\W\d_]+(?:['’/-][^\W\d_]+)*[)\"'”*_.,;:!?…]*|`.*|.*`\W*|[-–—]|\d+\W?")
_SENTENCE_END = re.compile(
    r"(?<=[.!?*\"”)。！？।])(?:"  # Rules out most positions at once.
    r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\bcf\.)(?<!\.\.)(?<!\s\d\.)(?<!^\d\.)\s+"
    r"|(?<=[.!?]\*\*)\s+|(?<=[.!?][\"”)])\s+(?=[A-Z])|(?<=[。！？।])(?![」』”）\"。！？])\s*)"
)
_TAG = re.compile(r"^<[a-z_]{4,30}>|</[a-z_]{4,30}>$")
_BULLET = re.compile(r"(?:[-*•]|\d{1,3}[.)])\s+")
_TERM = re.compile(r"[^\W\x00-\u2fff]+|[A-Z]+(?![a-z\u00c0-\u024f])|[A-Z]?[a-z\u00c0-\u1fff]+|\d+(?:\.\d+)*")
_COMMON = frozenset(
    re.findall(
        r"\w+",
        """about actually after again all already also always and any anything are back because been before being both
        but can could did didn does doesn doing don done each else even ever every everything first for from get gets
        going good got great had has have here how into isn its just know let lets like look looking looks make maybe
        might more most much must need needs never new next not now off okay one only other our out over please probably
        quite really right same see seems should some something still sure take than thank thanks that the their them
        then there these they thing things think this those though too try use used using very want was way well were
        what when where whether which while who why will with would yeah yes yet you your""",
    )
)
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
_LONGEST_LINE = 2000


def prose_lines(text: str) -> Iterator[str]:
    """The lines written as language, less their bullets. Code, a table, a quotation or output gives an empty line."""
    fenced = False
    for whole in text.split("\n"):
        line = whole[:_LONGEST_LINE].strip()
        if line.startswith(("```", "~~~")):
            fenced ^= line.count("```") < 2
            yield ""
        elif line and not fenced:
            line = _TAG.sub("", line) if line[0] == "<" else line
            bullet = _BULLET.match(line)
            line = line[bullet.end() :] if bullet else line
            # A run of spaces is where a terminal's lines were pasted into a sentence.
            line, pasted, _ = line.partition("   ")
            yield line if line and (bullet or not whole.startswith(("    ", "\t"))) and _is_prose(line) else ""
            if pasted:
                yield ""


def split_sentences(line: str) -> list[str]:
    """No sentence ends inside a quotation or inline code."""
    found: list[str] = []
    paired = not (line.count('"') % 2 or line.count("`") % 2)
    for piece in filter(None, _SENTENCE_END.split(line)):
        if found and paired and (found[-1].count('"') % 2 or found[-1].count("`") % 2):
            found[-1] += f" {piece}"
        else:
            found.append(piece)
    return found


@lru_cache(maxsize=1024)
def terms(text: str) -> frozenset[str]:
    """The stems that say what a text is about. Identifiers count by their parts, and CJK by pairs of characters."""
    found: set[str] = set()
    for word in set(_TERM.findall(text)):
        if word[0] >= _FIRST_WIDE:
            found.update(word[index : index + 2] for index in range(len(word) - 1))
        elif word[0].isdigit():
            found.add(word)
        elif len(word) > 2 and (word := word.lower()) not in _COMMON:
            found.add(_ENDING.sub("", word[:9])[:6])
    return frozenset(found)


def covered(text: str, by: frozenset[str]) -> float:
    """The share of the text's terms that are among these."""
    own = terms(text)
    return len(own & by) / len(own) if own else 0.0


def _is_word(word: str) -> bool:
    if word.isalpha() and len(word) < 400:
        return True
    if not word.isascii() and (word[0].isalpha() or max(word) >= _FIRST_WIDE):
        return True
    return len(word) < 400 and bool(_WORD.fullmatch(word))


def _is_prose(line: str) -> bool:
    if _PASTED.match(line) and not re.match(r"@[\w./-]+ \w", line):
        return False
    words = line.split()[:40]
    plain = sum(map(_is_word, words))
    return plain * 2 >= len(words) and not line.endswith(("{", "};", ");"))
