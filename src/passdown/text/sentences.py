"""Where a sentence begins and ends, in any script."""

import re
from collections.abc import Iterator

from passdown.text.patterns import lazy

# "- ", "3. ", "3) "
_BULLET = lazy(r"\s*+(?:(?:[-*+•]|\d{1,3}[.)])\s+|\d{1,3}、)")
# A stop that may end a sentence, with what closes after it: the `."` of `Say "no." Then`, or `。`.
_MARK = lazy(r"[.!?](?:\*\*|[\"”)])?(?=\s)|[。！？।](?![」』”）\"。！？])")
# A bracket, a quotation mark or a backtick.
_ENCLOSER = lazy(r"[`\"()\[\]“”（）「」]")
_CLOSERS = {"(": ")", "[": "]", "“": "”", "（": "）", "「": "」", '"': '"', "`": "`"}
# An abbreviation that is seldom a sentence's last word: "e.g."
_ABBREVIATION = lazy(
    r"(?<![\w./-])(?:e\.g|i\.e|eg|ie|vs|cf|incl|excl|approx|esp|resp|viz|w\.r\.t|a\.k\.a|mrs?|dr|prof"
    r"|z\. ?b|z|bzw|ggf|inkl|ca|vgl|d\.h|p\. ?ej|p\. ?ex|т\.е|напр)\.$",
    re.IGNORECASE,
)
# An abbreviation that often is: "etc."
_MAY_END = lazy(
    r"(?:(?<![\w./-])|(?<=/)(?=etc))(?:etc|al|no|nr|min|max|fig|eq|sec|ch|pp?|vol|ver|ref|dept|misc|avg|est|inc|ltd|corp|usw"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|(?:[a-z]\.){1,3}[a-z])\.$",
    re.IGNORECASE,
)
# An ellipsis, or the number of a step: "wait..", "steps: 1."
_NO_END = lazy(r"(?:\.\.|(?:^|[:;] )\d{1,2}\.|\s\d\.)$")
# The characters on either side of a stop that decide whether it ends a sentence.
_CONTEXT = 12
# Two marks that are further apart than this are taken for stray ones, and enclose nothing.
_LONGEST_SPAN = 400


def split_sentences(line: str) -> list[str]:
    """No sentence ends at an abbreviation, or inside brackets, a quotation or inline code."""
    found, start = [], 0
    for end in _ends(line):
        found.append(line[start:end].strip())
        start = end
    return [sentence for sentence in (*found, line[start:].strip()) if sentence]


def unbulleted(line: str) -> str:
    """The line less its bullet or number, if it has one."""
    bullet = _BULLET.match(line)
    return line[bullet.end() :] if bullet else line


def _ends(line: str) -> Iterator[int]:
    spans = None
    for mark in _MARK.finditer(line):
        spans = _enclosed(line) if spans is None else spans
        while spans and spans[-1][1] <= mark.end():
            spans.pop()
        if not (spans and spans[-1][0] < mark.end()) and _is_end(line, mark):
            yield mark.end()


def _is_end(line: str, mark: re.Match[str]) -> bool:
    following = line[mark.end() : mark.end() + _CONTEXT].lstrip()[:1]
    if mark[0][-1] in '"”)':
        return following.isupper()
    if mark[0] != ".":
        return True
    start, end = max(0, mark.start() - _CONTEXT), mark.end()
    if _NO_END.search(line, start, end) or _ABBREVIATION.search(line, start, end):
        return False
    # A dot on its own is a folder, as in `git add . and commit`.
    doubtful = line[mark.start() - 1 : mark.start()] == " " or _MAY_END.search(line, start, end)
    return following.isupper() or not doubtful


def _enclosed(line: str) -> list[tuple[int, int]]:
    """The outermost spans between a mark and the one that closes it, last first."""
    spans: list[tuple[int, int]] = []
    opened: dict[str, list[int]] = {closer: [] for closer in _CLOSERS.values()}
    paired = {mark: line.count(mark) % 2 == 0 for mark in '"`'}
    for mark in _ENCLOSER.finditer(line):
        character = mark[0]
        if (opened["`"] and character != "`") or not paired.get(character, True):
            continue
        if opened.get(character):
            start = opened[character].pop()
            if mark.end() - start <= _LONGEST_SPAN:
                while spans and spans[-1][0] > start:
                    spans.pop()
                spans.append((start, mark.end()))
        elif character in _CLOSERS:
            opened[_CLOSERS[character]].append(mark.start())
    return spans[::-1]
