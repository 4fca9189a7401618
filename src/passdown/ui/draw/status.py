"""A session's status, gauge and context chart."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from passdown.ledger.gauge import Gauge
from passdown.text.display import thousands
from passdown.ui.draw.spans import Line, Span

if TYPE_CHECKING:
    from passdown.audit.model import Audit
    from passdown.ledger.chart import Sample
    from passdown.services.live.status import SessionStatus

_STATUSES = {"idle": ("●", "good"), "busy": ("◐", "accent"), "waiting": ("◆", "warn"), "asking": ("?", "warn")}
_EIGHTHS = " ▁▂▃▄▅▆▇█"


def status(row: "SessionStatus") -> Span:
    """A session with a shell running in the background is idle."""
    if row.wants.stopped:
        return "■ stopped", "bad"
    word = "idle" if row.status == "shell" else row.status
    sign, role = _STATUSES.get(word, ("●", "muted"))
    return f"{sign} {word}", role


def audit_verdict(audit: "Audit | None") -> Span:
    """Empty when there is no audit, or it could check nothing."""
    if audit is None or not audit.gaps:
        return audit.headline if audit else "", "muted"
    if any(finding.verdict == "broken" for finding in audit.findings):
        return audit.headline, "bad"
    return audit.headline, "good" if audit.given_back == audit.gaps else "warn"


def gauge_share(gauge: Gauge, near: bool) -> Span:
    """`74%`, and never more than all."""
    if gauge.over:
        return "! full", "warn"
    return (f"{'! ' * near}{gauge.share:.0%}" if gauge.share else ""), "warn" if near else "muted"


def gauge_bar(gauge: Gauge, near: bool, cells: int) -> Line:
    full = min(cells, round((gauge.share or 0) * cells))
    return [("▰" * full, "warn" if near or gauge.over else "accent"), ("▱" * (cells - full), "muted"), (" ", "")]


def gauge_line(gauge: Gauge, warn_percent: int, cells: int) -> Line:
    """`▰▰▰▱▱ 201k of ~367k`. The tilde marks the estimate."""
    if gauge.tokens is None:
        return [("context unknown", "muted")]
    if gauge.limit is None or gauge.share is None:
        return [(thousands(gauge.tokens), ""), (", no auto-compact", "muted")]
    near = gauge.near(warn_percent) or gauge.over
    used: Span = (f"{'! ' if near else ''}{thousands(gauge.tokens)}", "warn bold" if near else "")
    limit: Span = (f"{', past' if gauge.over else ' of'} ~{thousands(gauge.limit)}", "muted")
    return [*(gauge_bar(gauge, near, cells) if cells else []), used, limit]


def chart(samples: Sequence["Sample"], limit: int | None, rows: int, width: int) -> list[Line]:
    """Growth over the session, with a mark under each compaction."""
    count = min(width, len(samples) * 3)
    starts = [column * len(samples) // count for column in range(count + 1)]
    columns = [samples[start : max(start + 1, end)] for start, end in pairwise(starts)]
    marked = [
        any(sample.compacted for sample in column) and (index == 0 or starts[index] != starts[index - 1])
        for index, column in enumerate(columns)
    ]
    top = max(limit or 0, *(sample.tokens for sample in samples))
    heights = [max(1, round(column[-1].tokens / top * rows * 8)) for column in columns]
    lines: list[Line] = [
        [("".join(_EIGHTHS[max(0, min(8, height - row * 8))] for height in heights), "accent")]
        for row in reversed(range(rows))
    ]
    return [*lines, [("".join("▴" if mark else " " for mark in marked), "warn")]] if any(marked) else lines
