"""The results of a search: a handoff, a session or a message."""

import re
from typing import TYPE_CHECKING

from passdown.catalog.model import SessionEntry
from passdown.host.repos import path_parts
from passdown.services.search.handoffs import Excerpt, Match
from passdown.text.display import one_line
from passdown.text.times import seconds, when
from passdown.ui.draw.spans import Line, fit, highlighted, spread, wrap

if TYPE_CHECKING:
    from passdown.services.search.recall import Hit

_BEFORE, _MARGIN = 20, 12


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
    """Beside it stand who said it and when, or that the session's last handoff lacks what the person said."""
    found = pattern and pattern.search(hit.text)
    start = found.start() - _BEFORE if found and found.start() > 2 * _BEFORE else 0
    start = hit.text.rfind(" ", max(0, start - _BEFORE), start) + 1 or start
    snippet = "…" * bool(start) + one_line(hit.text[start : start + 3 * width])
    lines = wrap(highlighted([(snippet, "")], pattern), width - _MARGIN)
    first, second = lines[0], fit([*lines[1], (" …" * bool(lines[2:]), "")], width - _MARGIN) if lines[1:] else []
    who = ("You", "accent bold") if hit.speaker == "user" else ("Claude", "muted")
    lost = hit.speaker == "user" and hit.handoffs and not hit.handoffs[-1][1]
    under = ("not kept", "warn") if lost else (when(seconds(hit.at.timestamp), brief=True), "muted")
    return [[*spread([("  ", ""), label], [], _MARGIN), *text] for label, text in ((who, first), (under, second))]


def session_line(session: SessionEntry, width: int) -> list[Line]:
    return [fit(_name(session), width)]


def _name(session: SessionEntry) -> Line:
    return [(f"{''.join(path_parts(session.project)[-1:])} › ", "muted"), (session.title, "bold")]
