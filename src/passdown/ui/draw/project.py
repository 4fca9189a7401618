"""A project's pane: its sessions by day, newest first."""

from collections.abc import Callable, Collection
from datetime import date, datetime
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from passdown.catalog.model import Project, SessionEntry
from passdown.host.paths import tilde
from passdown.text.display import counted
from passdown.ui.draw.markdown import inline
from passdown.ui.draw.panes import PaneContent
from passdown.ui.draw.spans import BLANK, Block, Line, Span, fit, joined, spread, width_of, wrap

if TYPE_CHECKING:
    from passdown.services.recap import Recap

# Gives a session's recap, or a word on why there is none.
Recaps = Callable[[SessionEntry], "Recap | str"]

# For each outcome: its label, that label's role, and what stands before the words.
_OUTCOMES = {
    "ended": ("Ended", "muted", ""),
    "asked": ("Asked", "warn", ""),
    "stopped": ("Stopped", "warn", ""),
    "unfinished": ("Cut off", "warn", "at work: "),
    "unanswered": ("Cut off", "warn", "after you said: "),
    "archived": ("Gone", "muted", "Claude Code deleted it. Its handoffs are kept"),
}
_LABEL_WIDTH = 8
_TEXT_ROWS = 2
_MOST_TASKS = 3


class SessionKey(NamedTuple):
    """The key of a session's block, which `enter` opens."""

    session_id: str
    path: str


def project_panes(project: Project, recaps: Recaps, running: Collection[str]) -> list[PaneContent]:
    """`recaps` is asked only for the sessions that come into view. `running` are session ids."""
    blocks: list[Block] = []
    for day, entries in groupby(project.sessions, key=_day_of):
        blocks.append(Block(partial(_day_heading, day)))
        for entry in entries:
            draw = partial(_session, entry, recaps, entry.id in running)
            blocks += [Block(draw, SessionKey(entry.id, entry.path)), BLANK]
    return [PaneContent("", "Sessions by day", "Sessions", blocks[:-1], project.path, len(project.sessions))]


def project_heading(project: Project, width: int) -> list[Line]:
    handoffs = counted(sum(len(entry.handoffs) for entry in project.sessions), "handoff")
    return [fit(joined([(project.name, "bold"), (handoffs, ""), (tilde(project.path), "muted")]), width)]


def _day_of(entry: SessionEntry) -> date | None:
    """The day of its last message."""
    return datetime.fromtimestamp(entry.updated).date() if entry.updated else None


def _day_heading(day: date | None, width: int) -> list[Line]:
    if day is None:
        return [[("Undated", "accent bold")]]
    today = date.today()
    name = f"{day:%A} {day.day} {day:%B}" + ("" if day.year == today.year else f" {day.year}")
    lately = {0: "today", 1: "yesterday"}.get((today - day).days, "")
    return [fit(joined([(name, "accent bold"), (lately, "muted")]), width)]


def _session(entry: SessionEntry, recaps: Recaps, running: bool, width: int) -> list[Line]:
    clock = f"{datetime.fromtimestamp(entry.updated):%H:%M}" if entry.updated else ""
    name: Line = [(clock.ljust(_LABEL_WIDTH), "muted"), (entry.title, "bold")]
    facts = joined([(entry.branch, "code"), ("headless" if entry.headless else "", "muted")])
    if facts and width_of(name) + width_of(facts) + 2 > width:
        lines = [fit(name, width), fit([("Branch".ljust(_LABEL_WIDTH), "muted"), *facts], width)]
    else:
        lines = [spread(name, facts, width)]
    recap = recaps(entry) if entry.path else "Nothing has been said yet"
    if isinstance(recap, str):
        return lines + _labelled(("", ""), [(recap, "muted")], width)
    if recap.request and recap.request != entry.title:
        lines += _labelled(("Began", "muted"), [(recap.request, "")], width)
    label, role, lead = _OUTCOMES[recap.outcome]
    if running and recap.outcome in ("ended", "unfinished", "unanswered"):
        label, role = "Running", "good"
    lines += _labelled((label, role), [(lead, "muted"), *inline(recap.words)], width)
    return lines + _open_tasks(recap.open, width)


def _open_tasks(tasks: tuple[str, ...], width: int) -> list[Line]:
    shown = tasks if len(tasks) <= _MOST_TASKS else tasks[: _MOST_TASKS - 1]
    rows: list[Line] = [[("• ", "muted"), *inline(task)] for task in shown]
    if hidden := len(tasks) - len(shown):
        rows.append([(f"and {hidden} more", "muted")])
    return [fit([(("" if n else "Open").ljust(_LABEL_WIDTH), "warn"), *row], width) for n, row in enumerate(rows)]


def _labelled(label: Span, text: Line, width: int) -> list[Line]:
    """The text beside its label, cut after a few rows."""
    lines = wrap(text, width, [(label[0].ljust(_LABEL_WIDTH), label[1])])
    if len(lines) <= _TEXT_ROWS:
        return lines
    return [*lines[: _TEXT_ROWS - 1], fit([*lines[_TEXT_ROWS - 1], ("…", "")], width)]
