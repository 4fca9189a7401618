"""A session's status, gauge and context chart."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from passdown.host.registry import Running
from passdown.ledger.gauge import Gauge
from passdown.text.display import counted, thousands
from passdown.ui.draw.spans import Line, Span

if TYPE_CHECKING:
    from passdown.audit.model import Audit
    from passdown.ledger.chart import Sample

_STATUSES = {"idle": ("●", "good"), "busy": ("◐", "accent"), "waiting": ("◆", "warn")}
_EIGHTHS = " ▁▂▃▄▅▆▇█"


def status(running: Running) -> Span:
    sign, role = _STATUSES.get(running.status, ("●", "muted"))
    return f"{sign} {running.status if running.status in _STATUSES else 'running'}", role


def audit_verdict(audit: "Audit | None") -> Span:
    """Empty when there is no audit, or it could check nothing."""
    if audit is None or not (audit.gaps or audit.checked):
        return "", ""
    if any(finding.verdict == "broken" for finding in audit.findings):
        return "broken summary", "bad"
    return counted(audit.gaps, "gap"), "warn" if audit.gaps else "muted"


def is_near(gauge: Gauge, warn_percent: int) -> bool:
    return bool(warn_percent and gauge.share and gauge.share * 100 >= warn_percent)


def gauge_line(gauge: Gauge, warn_percent: int, cells: int) -> Line:
    """`▰▰▰▱▱ 201k of ~367k`. The tilde marks the estimate."""
    if gauge.tokens is None:
        return [("context unknown", "muted")]
    if gauge.limit is None or gauge.share is None:
        return [(thousands(gauge.tokens), ""), (", no auto-compact", "muted")]
    near = is_near(gauge, warn_percent)
    full = min(cells, round(gauge.share * cells))
    bar: Line = [("▰" * full, "warn" if near else "accent"), ("▱" * (cells - full), "muted"), (" ", "")]
    used: Span = (f"{'! ' if near else ''}{thousands(gauge.tokens)}", "warn bold" if near else "")
    return [*(bar if cells else []), used, (f" of ~{thousands(gauge.limit)}", "muted")]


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
