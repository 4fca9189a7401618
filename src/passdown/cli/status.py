"""The `status` command."""

import click

from passdown.catalog.discovery import storable
from passdown.cli.common import open_library, print_json, reading_options, say, scan, warn
from passdown.ledger.gauge import Gauge
from passdown.services.live.status import SessionStatus, current_statuses
from passdown.text.display import shorten, thousands
from passdown.text.times import age

_NAME = 30
_TITLE = 50
_DETAIL = 80


@click.command()
@reading_options
def status(projects: tuple[str, ...], as_json: bool) -> None:
    """List the running sessions, a line each.

    A line starts with ! when its session needs you, and says what for. The lines are safe to put into tmux's status
    line.

    \b
    Examples:
      passdown status
      passdown status | grep '^!'
      passdown status --json | jq '.[] | select(.status == "waiting") | .pane'
    """
    library = open_library(projects)
    rows = current_statuses(library, scan(library), losses=not as_json)
    if as_json:
        print_json([_json(row) for row in rows])
    elif rows:
        say("\n".join(map(_line, rows)))
    else:
        warn("No session is running")


def _json(row: SessionStatus) -> dict[str, object]:
    return {
        "session_id": row.entry.id,
        "title": row.entry.title,
        "project": storable(row.entry.project),
        "branch": row.entry.branch or None,
        "status": row.status,
        "pane": row.pane.id if row.pane else row.running.pane,
        "tokens": row.gauge.tokens,
        "limit": row.gauge.limit,
        "handoffs": row.handoffs,
        "open_tasks": row.open_tasks or 0,
        "need": row.need or None,
        "need_detail": row.wants.detail or None,
    }


def _line(row: SessionStatus) -> str:
    lasted = age(row.since).replace("now", "")
    branch = shorten(row.entry.branch, _NAME)
    need = "" if row.status == "asking" else shorten(row.need, _NAME)
    fields = (
        f"{shorten(row.window, _NAME)} {shorten(row.project, _NAME)}{branch and f' ({branch})'}",
        f"{row.status} {lasted}".strip() + (need and f": {need}"),
        shorten(row.wants.detail.lstrip("# "), _DETAIL),
        _gauge(row.gauge),
        f"{row.open_tasks} open" if row.open_tasks else "",
        row.lost,
        shorten(row.entry.title, _TITLE),
    )
    line = " · ".join(filter(None, map(str.strip, fields)))
    # tmux reads a format or a style after a #, even in a command's output, and doubling it lasts for one pass only.
    return f"{'!' if row.need else ' '} {line}".replace("#", "＃")


def _gauge(gauge: Gauge) -> str:
    if gauge.tokens is None or gauge.limit is None:
        return "" if gauge.tokens is None else f"{thousands(gauge.tokens)}, no auto-compact"
    return f"{thousands(gauge.tokens)}{', past' if gauge.over else ' of'} ~{thousands(gauge.limit)}"
