"""A running session on the board: one line where there is room for columns, else two or three."""

from passdown.services.live.needs import Need
from passdown.services.live.status import SessionStatus
from passdown.text.display import one_line, shorten
from passdown.text.times import age
from passdown.ui.draw.markdown import inline, markdown, verbatim
from passdown.ui.draw.spans import BLANK, Block, Line, Span, fit, joined, paragraph, spread, width_of
from passdown.ui.draw.status import gauge_bar, gauge_share, status

# The least widths for a row of one line, for one of two, and for naming what a session needs.
_ONE_LINE = 130
_TWO_LINES = 72
_NEED_SHOWS = 50
# Column widths.
_WINDOW = 14
_PROJECT = 18
_STATE = 26
_GAUGE = 14
_OPEN = 9


def board_row(row: SessionStatus, windows: int, width: int) -> list[Line]:
    """`windows` is the width of the longest window name. The height depends on the width alone, so no row moves.

    What a session asks for takes the place of its open tasks and losses.
    """
    mark: Span = ("! " if row.need else "  ", "warn bold")
    window = _cell([(row.window, "code")], min(windows, _WINDOW) + 2) if windows and width >= _TWO_LINES else []
    name: Line = [mark, *window, (row.entry.title, "bold"), (" headless" * row.headless, "muted")]
    project: Span = (shorten(row.project, _PROJECT), "muted")
    place = joined([("" if window else row.window, "code"), project, (row.entry.branch, "muted")])
    share = gauge_share(row.gauge, row.near_limit)
    gauge: Line = [*gauge_bar(row.gauge, row.near_limit, 5), (f"{share[0]:>6}", share[1])] if share[0] else []
    asked = _gist(row.wants)
    tasks: Span = (f"{row.open_tasks} open" if row.open_tasks else "", "")
    lost: Span = (row.lost, "muted" if row.lost.endswith(("found", "given back")) else "warn")
    if width >= _ONE_LINE:
        free = width - _STATE - _GAUGE
        cells = [(name, free * 3 // 8), (place, free // 5), (gauge, _GAUGE), (_state(row, width), _STATE)]
        last = asked or [*_cell([tasks], _OPEN), lost]
        return [fit([*(span for cell, room in cells for span in _cell(cell, room)), *last], width)]
    first, margin = spread(name, _state(row, width), width), ("  ", "")
    if width >= _TWO_LINES and asked:
        return [first, spread([margin, project, (" · ", "muted"), *asked], [margin, *gauge], width)]
    if width >= _TWO_LINES:
        return [first, spread([margin, *place], [(" ", ""), *joined([tasks, lost]), margin, *gauge], width)]
    work = joined([tasks, lost]) or [("" if row.open_tasks is None else "nothing open", "muted")]
    return [first, spread([margin, *place], [(" ", ""), *gauge], width), fit([margin, *(asked or work)], width)]


def need_blocks(need: Need) -> list[Block]:
    """All that a session asks for. A command is shown as it is, and a plan or a question as Markdown."""
    if not need.detail:
        return []
    body = markdown(need.detail) if need.prose else verbatim(need.detail)
    return [paragraph((need.reason[:1].upper() + need.reason[1:], "warn bold")), *body, BLANK]


def _gist(need: Need) -> Line:
    """A plan's title or the first question; of a command or an error, as much as fits."""
    if need.prose and need.detail:
        return inline(need.detail.partition("\n")[0].lstrip("# "))
    return [(one_line(need.detail), "")] if need.detail else []


def _state(row: SessionStatus, width: int) -> Line:
    """What it needs says more than its status, but the gauge already says that it is near compaction."""
    text, role = status(row)
    if row.wants.reason and width >= _NEED_SHOWS:
        text, role = f"{text[0]} {row.wants.reason}", f"{role} bold"
    since = age(row.since)
    return [(text, role), (f" {since}" if since and since != "now" else "", "muted")]


def _cell(spans: Line, width: int) -> Line:
    line = fit(spans, width - 2)
    return [*line, (" " * (width - width_of(line)), "")]
