"""A running session on the board: one line where there is room for columns, else two or three."""

from passdown.services.live.status import SessionStatus
from passdown.text.display import one_line
from passdown.text.times import age
from passdown.ui.draw.spans import Line, Span, fit, joined, spread, width_of
from passdown.ui.draw.status import gauge_bar, gauge_share, status

_ONE_LINE, _TWO_LINES, _TIGHT = 130, 72, 50
_WINDOW, _STATE, _GAUGE, _OPEN = 14, 26, 14, 9


def board_row(row: SessionStatus, windows: int, width: int) -> list[Line]:
    """`windows` is the width of the longest window name. The height depends on the width alone, so no row moves."""
    mark: Span = ("! " if row.need else "  ", "warn bold")
    window = _cell([(row.window, "code")], min(windows, _WINDOW) + 2) if windows else []
    name: Line = [mark, *window, (row.entry.title, "bold"), (" headless" * row.headless, "muted")]
    place = joined([(row.project, "muted"), (row.entry.branch, "muted")])
    share = gauge_share(row.gauge, row.near_limit)
    gauge: Line = [*gauge_bar(row.gauge, row.near_limit, 5), (f"{share[0]:>6}", share[1])] if share[0] else []
    tasks: Span = (f"{row.open_tasks} open" if row.open_tasks else "", "")
    lost: Span = (row.lost, "muted" if row.lost.endswith(("found", "all given back", ", given back")) else "warn")
    if width >= _ONE_LINE:
        free = width - _STATE - _GAUGE - _OPEN
        cells = [(name, free * 2 // 5), (place, free // 4), (_state(row, width), _STATE), (gauge, _GAUGE)]
        last = (one_line(row.question), "") if row.question and not row.lost else lost
        return [fit([*(span for cell, room in (*cells, ([tasks], _OPEN)) for span in _cell(cell, room)), last], width)]
    first, margin = spread(name, _state(row, width), width), ("  ", "")
    if width >= _TWO_LINES:
        return [first, spread([margin, *place], [(" ", ""), *joined([tasks, lost]), ("  ", ""), *gauge], width)]
    work = joined([tasks, lost]) or [("" if row.open_tasks is None else "nothing open", "muted")]
    return [first, spread([margin, *place], gauge, width), fit([margin, *work], width)]


def _state(row: SessionStatus, width: int) -> Line:
    """What it needs says more than its status, but the gauge already says that it is near compaction."""
    text, role = status(row)
    if row.status in ("waiting", "asking") and width >= _TIGHT:
        text, role = f"{text[0]} {row.need}", "warn bold"
    since = age(row.since)
    return [(text, role), (f" {since}" if since and since != "now" else "", "muted")]


def _cell(spans: Line, width: int) -> Line:
    line = fit(spans, width - 2)
    return [*line, (" " * (width - width_of(line)), "")]
