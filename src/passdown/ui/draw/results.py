"""The results of a search: a handoff, a session or a message."""

import re
from typing import TYPE_CHECKING

from passdown.catalog.model import SessionEntry
from passdown.host.repos import path_parts
from passdown.services.search import Excerpt, Match
from passdown.text.display import one_line
from passdown.text.times import seconds, when
from passdown.ui.draw.spans import Line, fit, highlighted, spread

if TYPE_CHECKING:
    from passdown.services.recall import Hit

_BEFORE = 16


def match_lines(match: Match, excerpt: Excerpt | None, pattern: re.Pattern[str] | None, width: int) -> list[Line]:
    session, handoff = match.session, match.handoff
    facts = "no handoff"
    if handoff:
        number = session.handoffs.index(handoff) + 1
        facts = f"{'archived · ' * handoff.archived}#{number} · {when(handoff.time, brief=True)}"
    first = spread(highlighted(_name(session), pattern), [(facts, "muted")], width)
    if handoff is None or pattern is None:
        return [first]
    return [first, fit([("  ", ""), *highlighted([(excerpt.snippet if excerpt else "", "")], pattern)], width)]


def hit_lines(hit: "Hit", pattern: re.Pattern[str] | None, width: int) -> list[Line]:
    """It says whether the session's last handoff still has the message."""
    fate = ("", "") if not hit.handoffs else ("kept · ", "muted") if hit.handoffs[-1][1] else ("not kept · ", "warn")
    first = spread(_name(hit.session), [fate, (when(seconds(hit.at.timestamp), brief=True), "muted")], width)
    found = pattern and pattern.search(hit.text)
    start = max(0, found.start() - _BEFORE) if found else 0
    snippet = "…" * bool(start) + one_line(hit.text[start : start + 2 * width])
    who = ("  You: ", "accent bold") if hit.speaker == "user" else ("  Claude: ", "muted")
    return [first, fit([who, *highlighted([(snippet, "")], pattern)], width)]


def _name(session: SessionEntry) -> Line:
    return [(f"{''.join(path_parts(session.project)[-1:])} › ", "muted"), (session.title, "bold")]
