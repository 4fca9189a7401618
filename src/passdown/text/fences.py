"""Finds the code fences in a text. Messages, summaries and the screen all use this one reading."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from passdown.text.patterns import lazy

# A fence's line, as its indent, its marks and its label: "  ```python".
# A pattern that begins with a newline is searched for ten times as fast as one that begins with ^.
_MARK = lazy(r"\n([ \t]*+(?:[-*+] ++)?)(`{3,}+|~{3,}+)([^`\n]*+)(?=\n|\Z)")
# The piece of a word that a cut leaves: the " expo" of "to expo", and the "rt " of "rt it".
_CUT_LAST_WORD = lazy(r" \S{0,40}\Z")
_CUT_FIRST_WORD = lazy(r"\A\S{0,40} ")
# People nest fences of one length in these, though Markdown asks for a longer one outside.
_MAY_NEST = ("", "md", "mdx", "markdown", "text", "txt")


class Fence(NamedTuple):
    """A fenced block, from its opening line to its closing one, or to the end of the text if it is not `closed`.

    It is `regular` if it is closed and no other fence opens inside it, so that its end is certain.
    """

    start: int
    end: int
    indent: int
    marks: str
    label: str
    code: str
    closed: bool
    regular: bool


def fences(text: str) -> list[Fence]:
    found: list[Fence] = []
    opened, depth, regular, nests = None, 0, True, False
    for mark in _MARK.finditer(f"\n{text}"):
        if opened is None:
            opened, depth, regular, nests = mark, 0, True, mark[3].strip() in _MAY_NEST
        elif not mark[2].startswith(opened[2]):
            continue
        elif mark[3].strip() and not (mark[3][0] == " " and " " in mark[3].strip()):  # Words may follow a close.
            depth, regular = depth + nests, False
        elif depth:
            depth -= 1
        else:
            code = text[opened.end() : max(opened.end(), mark.start() - 1)]
            found.append(Fence(opened.start(), mark.end() - 1, *_opening(opened), code, True, regular))
            opened = None
    if opened:
        found.append(Fence(opened.start(), len(text), *_opening(opened), text[opened.end() :], False, False))
    return found


def _opening(mark: re.Match[str]) -> tuple[int, str, str]:
    return len(mark[1]), mark[2], mark[3].strip()


def lines_and_fences(text: str) -> Iterator[str | Fence]:
    """Each line outside the fences, and each fence in its place."""
    position = 0
    for fence in fences(text):
        yield from text[position : fence.start].split("\n")[:-1]
        yield fence
        position = fence.end + 1
    if position <= len(text):
        yield from text[position:].split("\n")


def both_ends(text: str, length: int) -> str:
    """A long text's start and end, cut between lines, or else between words. Code stays inside a fence."""
    if len(text) <= length:
        return text
    half = length // 2
    head = text[:half].rpartition("\n")[0] or _CUT_LAST_WORD.sub("", text[:half])
    tail = text[-half:].partition("\n")[2] or _CUT_FIRST_WORD.sub("", text[-half:])
    closing = opening = ""
    for fence in fences(text):
        if fence.start < len(head) < fence.end:
            closing = f"\n{fence.marks}"
        if fence.start < len(text) - len(tail) < fence.end:
            opening = fence.marks
    return f"{head}{closing}\n{opening}\n{tail}"
