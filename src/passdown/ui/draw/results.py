"""The results of a search: a handoff, a session or a message."""

import re

from passdown.catalog.model import SessionEntry
from passdown.host.repos import path_parts
from passdown.services.search.handoffs import Excerpt, Match
from passdown.services.search.hits import Hit
from passdown.text.display import one_line
from passdown.text.times import seconds, when
from passdown.ui.draw.spans import Line, fit, highlighted, spread, wrap

# A snippet starts about this many characters before its match.
_BEFORE = 20
# The width of the column that says who spoke, and when.
_MARGIN = 10


def match_lines(match: Match, excerpt: Excerpt | None, pattern: re.Pattern[str] | None, width: int) -> list[Line]:
    session, handoff = match.session, match.handoff
    facts = "no handoff"
    if handoff:
        number = session.handoffs.index(handoff) + 1
        facts = f"{'archived · ' if handoff.archived else ''}#{number} · {when(handoff.time, brief=True)}"
    first = spread(highlighted(_name(session), pattern), [(facts, "muted")], width)
    if handoff is None or pattern is None:
        return [first]
    return [first, fit([("  ", ""), *highlighted([(excerpt.snippet if excerpt else "", "")], pattern)], width)]


def hit_lines(hit: Hit, pattern: re.Pattern[str] | None, width: int) -> list[Line]:
    """Two lines of the message around its match, beside who said it and when."""
    found = pattern and pattern.search(hit.text)
    start = found.start() - _BEFORE if found and found.start() > 2 * _BEFORE else 0
    start = hit.text.rfind(" ", max(0, start - _BEFORE), start) + 1 or start
    snippet = ("…" if start else "") + one_line(hit.text[start : start + 3 * width])
    lines = wrap(highlighted([(snippet, "")], pattern), width - _MARGIN)
    second = fit([*lines[1], (" …" if lines[2:] else "", "")], width - _MARGIN) if lines[1:] else []
    who = ("You", "accent bold") if hit.speaker == "user" else ("Claude", "muted")
    date = (when(seconds(hit.at.timestamp), brief=True), "muted")
    return [[*spread([("  ", ""), label], [], _MARGIN), *text] for label, text in ((who, lines[0]), (date, second))]


def session_line(hit: Hit, width: int) -> list[Line]:
    """The heading over one session's hits."""
    mark = "from history" if hit.from_history else "headless" if hit.session.headless else ""
    return [spread(_name(hit.session), [(mark, "muted")] if mark else [], width)]


def _name(session: SessionEntry) -> Line:
    return [(f"{''.join(path_parts(session.project)[-1:])} › ", "muted"), (session.title, "bold")]
