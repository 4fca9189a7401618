"""A session's title."""

import re
from collections.abc import Mapping, Sequence

from passdown.text.display import shorten
from passdown.transcript.events import Planned, UserMessage

_LENGTH = 80
_NOISE = re.compile(r"\[(?:Image|Pasted text)[^\]]*\]|<[^<>\n]{1,40}>|\*\*|`|^[#>\s]+")
_NOT_A_TITLE = re.compile(r"[0-9a-f-]{32,36}$|[{\[]\"|/clear\b|API Error|Invalid API key|Implement the following plan")
_PLAN_LABEL = re.compile(r"(?:implementation )?plan\s*[:—–-]\s*", re.IGNORECASE)
_PLAN_PART = re.compile(r"(?:implementation )?plan|context|summary|overview|goal|problem", re.IGNORECASE)


def title_of(titles: Mapping[int, str], openings: Sequence[UserMessage | Planned]) -> str:
    """The best-ranked title that is real, else the first prompt that says something. Empty when there is neither."""
    for _, title in sorted(titles.items(), reverse=True):
        if title.strip() and not _NOT_A_TITLE.match(title.strip()):
            return shorten(title, _LENGTH)
    candidates = [title for title in map(_opening_title, openings) if title and not _NOT_A_TITLE.match(title)]
    telling = (title for title in candidates if " " in title or not title.isascii())
    return next(telling, candidates[0] if candidates else "")


def plan_title(plan: str) -> str:
    """A plan's first line that is more than a label."""
    lines = (_NOISE.sub("", line).strip() for line in plan.split("\n", 20)[:20])
    first = next((line for line in lines if line and not _PLAN_PART.fullmatch(line.rstrip(":"))), "")
    return _PLAN_LABEL.sub("", first, count=1) if _PLAN_LABEL.match(first) else first


def _opening_title(opening: UserMessage | Planned) -> str:
    if isinstance(opening, Planned):
        return shorten(plan_title(opening.text), _LENGTH)
    command = opening.about if opening.via == "command" else ""
    return shorten(f"{command} {_NOISE.sub('', opening.text)}", _LENGTH)
