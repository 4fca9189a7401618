"""The person's long messages, which a handoff is most apt to reduce to a phrase, and the prose in them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from passdown.ledger.session import Session
from passdown.ledger.turns import between, in_context
from passdown.progress.goal import is_delivered
from passdown.progress.open_work import open_tasks
from passdown.progress.requests import LOOKED_BACK, read, requests_after
from passdown.text.fences import Fence, lines_and_fences
from passdown.text.prose import prose_lines
from passdown.text.words import covered, length_of, terms
from passdown.transcript.events import UserMessage

# The least that a long message has, in characters. Without a list it takes twice that.
LONG = 280
LEFT_OUT = "[output or code left out]"

_ADDRESS = re.compile(r"\s*+(?:[-*•] |\d{1,3}[.)] )?<?https?://\S++\s*+")
_ITEM = re.compile(r"\s*+(?:[-*•]|\d{1,3}[.)]|[a-z][.)]|#{1,6}) ++\S|\s*+\|.*\|\s*+$")
# What only a terminal or a program writes: prompts, frames, gutters, log levels, columns.
_TERMINAL = re.compile(
    r"[⎿●⏺❯✻▎\u2500-\u257f]|^\S{1,40}@\S{1,40}[: ].{0,200}(?:[$#%>] |\)$|[$#%]$)|^\s*+[$%] \w|^={3}"
    r"|^\s*+\d*+ *+\|(?!.*\|)|\b(?:ERROR|WARN|INFO|DEBUG?|FAIL|Traceback)\b(?:[|:\]]| \S*[\[:=(])|\w: {3,}\S"
    r"|^(?:Usage|Error|error|help):|^\s+(?:at \S+(?:$| \()|File \")|^[\w ]{1,40}: /\S{30,}$"
    r"|^\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d"
)
_SPOKEN = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Ll]et['’]?s|[Pp]lease)\b|[?？]|[^\x00-\u024f\u2000-\u2bff]{4}")
# This much code or output inside a specification is a part of it.
_EXAMPLE = 300
_LONGEST_LINE = 2000
# A later message that starts with the same characters is a new version of it.
_SAME_START = 40
# The share of its terms that a task or a request has from the long message that it comes from.
_DRAWN_FROM = 0.7
_MOST_OTHER_REQUESTS = 2


class _Block(NamedTuple):
    """A paragraph or a fence, or the part of one that is prose or is not."""

    is_prose: bool
    text: str


def long_in_context(session: Session) -> list[UserMessage]:
    """The long messages that the next summary's author can see, oldest first. It would have to invent any other."""
    recent = session.messages[-LOOKED_BACK:]
    return [said for said in recent if said.via != "answer" and in_context(session, said.at) and is_long(said.text)]


def still_needed(session: Session) -> list[UserMessage]:
    """The long messages in the context that the work in hand is still built from, oldest first."""
    return [message for message in long_in_context(session) if _is_needed(session, message)]


def _is_needed(session: Session, message: UserMessage) -> bool:
    line, subject = message.at.line, terms(message.text)
    later = requests_after(session, line)
    if session.plan and session.plan.at.line > line:
        return False
    if any(read(other).cancels or other.text.startswith(message.text[:_SAME_START]) for other in later):
        return False
    work = [*(task.text for task in open_tasks(session)), *(said.text for said in between(session.messages, line)[-1:])]
    if any(covered(text, subject) >= _DRAWN_FROM for text in work):
        return True
    others = [other for other in later if other.via != "queue" and covered(other.text, subject) < _DRAWN_FROM]
    return len(others) <= _MOST_OTHER_REQUESTS and not is_delivered(session, line)


def long_messages(session: Session) -> list[UserMessage]:
    """Those with much prose, typed or pasted, oldest first. Those that a brief carried in come before the rest."""
    said = (said for said in session.messages if is_long(said.text))
    return [message for message in said if message.via != "answer"]


def is_long(text: str) -> bool:
    if length_of(text) < LONG:
        return False
    prose = [line for block in _blocks(text) if block.is_prose for line in block.text.split("\n")]
    listed = sum(bool(_ITEM.match(line[:_LONGEST_LINE]) or _ADDRESS.fullmatch(line)) for line in prose) >= 3
    return prose_length(text) >= (LONG if listed else 2 * LONG)


def prose_length(text: str) -> int:
    return sum(length_of(block.text) for block in _blocks(text) if block.is_prose)


def without_output(text: str) -> str:
    """The text as it is, but for each long run of output or code, which gives way to a mark."""
    prose = prose_length(text)
    if length_of(text) - prose <= max(_EXAMPLE, prose // 2) and prose:
        return text
    runs = (
        (is_prose, "\n".join(b.text for b in run)) for is_prose, run in groupby(_blocks(text), lambda b: b.is_prose)
    )
    return "\n".join(run if is_prose or (prose and len(run) <= _EXAMPLE // 2) else LEFT_OUT for is_prose, run in runs)


@lru_cache(maxsize=128)
def _blocks(text: str) -> tuple[_Block, ...]:
    """Older clients do not mark a paste. From a terminal's first line on, only what a person would say is prose."""
    blocks: list[_Block] = []
    pasted = False
    paragraphs = list(_paragraphs(text))
    for paragraph in paragraphs:
        if isinstance(paragraph, Fence):
            blocks.append(_Block(False, text[paragraph.start : paragraph.end]))
            continue
        first = next((n for n, line in enumerate(paragraph) if _is_terminal(line)), len(paragraph))
        if not _reads(paragraph[:first]):
            first = next((n for n, line in enumerate(paragraph[:first]) if not _is_prose(line)), 0)
        lines, rest = paragraph[:first], paragraph[first:]
        if lines:
            whole = "\n".join(lines)
            follows_on = bool(blocks and blocks[-1].is_prose and _ITEM.match(whole[:_LONGEST_LINE]))
            spoken = follows_on or (not whole.startswith((" ", "\t")) and bool(_SPOKEN.search(whole)))
            spoken = spoken and (
                paragraph is paragraphs[-1] or follows_on or len(whole.split()) > 6 or not whole.isascii()
            )
            blocks.append(_Block(spoken or not pasted, whole))
        if rest:
            blocks.append(_Block(False, "\n".join(rest)))
            pasted = pasted or any(map(_is_terminal, rest))
    return tuple(blocks)


def _paragraphs(text: str) -> Iterator[list[str] | Fence]:
    """Each with the empty lines that follow it."""
    lines: list[str] = []
    for line in lines_and_fences(text):
        if lines and (isinstance(line, Fence) or (line.strip() and not lines[-1].strip())):
            yield lines
            lines = []
        if isinstance(line, Fence):
            yield line
        else:
            lines.append(line)
    if lines:
        yield lines


def _reads(lines: list[str]) -> bool:
    return sum(len(line) if _is_prose(line) else -len(line.strip()) for line in lines) >= 0


def _is_terminal(line: str) -> bool:
    """A list or a tree that is drawn in a specification is not."""
    line = line[:_LONGEST_LINE]
    return bool(_TERMINAL.search(line)) and not _ITEM.match(line) and not re.search("[├└]──|^\\s*│ *$", line)


def _is_prose(line: str) -> bool:
    return bool(_ADDRESS.fullmatch(line) or _ITEM.match(line[:_LONGEST_LINE]) or any(prose_lines(line.strip())))
