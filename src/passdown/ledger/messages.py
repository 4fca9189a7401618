"""The person's long messages, which a handoff is most apt to reduce to a phrase."""

import re
from functools import lru_cache
from itertools import groupby

from passdown.ledger.session import Session
from passdown.text.fences import Fence, lines_and_fences
from passdown.text.prose import prose_lines
from passdown.transcript.events import UserMessage

# In characters of prose.
LONG = 400
LEFT_OUT = "[output or code left out]"

_ADDRESS = re.compile(r"\s*(?:[-*•] |\d{1,3}[.)] )?<?https?://\S+\s*")
_ITEM = re.compile(r"\s*(?:[-*•]|\d{1,3}[.)]|[a-z][.)]|#{1,6}) +\S|\s*\|.*\|\s*$")
# A few lines of code or output inside a specification are a part of it.
_EXAMPLE = 300


def long_messages(session: Session) -> list[UserMessage]:
    """Those with much prose, typed or pasted, oldest first. Those that a brief carried in come before the rest."""
    messages = (*session.inherited, *session.messages)
    return [message for message in messages if _weight(message.text) >= LONG and prose_length(message.text) >= LONG]


def prose_length(text: str) -> int:
    return sum(_weight(run) for is_prose, run in _runs(text) if is_prose)


def without_output(text: str) -> str:
    """The text as it is, but for each long run of output or code, which gives way to a mark."""
    runs = _runs(text)
    room = max(_EXAMPLE, prose_length(text) // 2)
    if sum(len(run) for is_prose, run in runs if not is_prose) <= room:
        return text
    return "\n".join(run if is_prose or len(run) <= _EXAMPLE // 2 else LEFT_OUT for is_prose, run in runs)


@lru_cache(maxsize=256)
def _runs(text: str) -> tuple[tuple[bool, str], ...]:
    """The text in runs of prose and of the rest. Amid output, a lone line that reads well is the program's too."""
    rows: list[tuple[bool, str]] = []
    for line in lines_and_fences(text):
        if isinstance(line, Fence):
            rows.append((False, text[line.start : line.end]))
        elif line.strip() or not rows:
            rows.append((_is_prose(line), line))
        else:
            rows.append((rows[-1][0], line))
    runs = [(is_prose, [line for _, line in group]) for is_prose, group in groupby(rows, lambda row: row[0])]
    for index in range(1, len(runs) - 1):
        is_prose, lines = runs[index]
        apart = not lines[-1].strip() or not runs[index - 1][1][-1].strip()
        if is_prose and not apart and len(lines) < 3 and len(runs[index - 1][1]) + len(runs[index + 1][1]) > 3:
            runs[index] = (False, lines)
    joined = groupby(runs, lambda run: run[0])
    return tuple((is_prose, "\n".join(line for _, lines in group for line in lines)) for is_prose, group in joined)


def _is_prose(line: str) -> bool:
    return bool(_ADDRESS.fullmatch(line) or _ITEM.match(line[:2000]) or any(prose_lines(line)))


def _weight(text: str) -> int:
    """About its length in English: a character of CJK says as much as three letters."""
    return len(text.encode(errors="replace"))
