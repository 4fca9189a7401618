"""Exact quotations from a message: what its author wrote, and how it begins."""

import re
from collections.abc import Sequence

from passdown.text.display import one_line
from passdown.text.fences import Fence, lines_and_fences
from passdown.text.prose import prose_lines
from passdown.text.secrets.masking import masked
from passdown.text.sentences import split_sentences

# Stands for what a quotation leaves out.
GAP = "[…]"

_ATTACHED = re.compile(r"\[(?:Image|Pasted text)[^\[\]]{0,200}\]|\\(?=\r?\n)")
# A line that only hands over what follows it.
_LEADS_IN = r"(?i)\bhere(?:['’]s| is| are) [^.?!]*:$"
_SHORT_LINE = 300


def quotable(text: str) -> str:
    """The text on one line, with secrets masked. Call it before cutting, since half a secret is not recognised."""
    return one_line(masked(text))


def own_words(text: str, pastes: Sequence[str] = (), typed: str = "") -> str:
    """On one line, with a gap for pastes, code and output. People write above and below those, and seldom between."""
    if typed.strip():
        for paste in map(str.strip, pastes):
            text = text.replace(paste, "\n|\n", 1) if paste and paste in text else typed
    text = _ATTACHED.sub("", text).strip()
    if len(text) <= _SHORT_LINE and "\n" not in text:
        return text
    lines = [line for line in lines_and_fences(text) if isinstance(line, Fence) or line.strip()]
    head = _leading_prose(lines)
    if len(head) == len(lines):
        return " ".join(head)
    tail = _leading_prose(lines[::-1])[::-1]
    if len(head) > 1 and re.search(_LEADS_IN, head[-1][-_SHORT_LINE:]):
        head.pop()
    if not (head or tail) and isinstance(lines[0], str):  # It is all output, which its first line names.
        head = [excerpt(lines[0].strip(), _SHORT_LINE // 2)]
    return " ".join([*head, GAP, *tail]) if head or tail else ""


def excerpt(line: str, length: int) -> str:
    """The first sentences that fit. If those say little, the first words and an ellipsis."""
    if len(line) <= length:
        return line
    end = 0
    for sentence in split_sentences(line[: length * 4]):
        if (reach := line.index(sentence, end) + len(sentence)) > length:
            break
        end = reach
    if end >= min(length // 4, 30):
        return line[:end]
    start = line[:length]
    lead, colon, _ = start.partition(": ")
    if colon and len(lead) >= 20:
        return f"{lead}:"
    return (start.rpartition(" ")[0] if " " in start[length // 2 :] else start).rstrip(" ,;") + "…"


def _leading_prose(lines: Sequence[str | Fence]) -> list[str]:
    found: list[str] = []
    for line in lines:
        if isinstance(line, Fence) or not any(prose_lines(line.lstrip() if found else line)):
            break
        found.append(line.strip())
    return found
