"""What goes in the panes for a session's present."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from passdown.catalog.model import SessionEntry
from passdown.focus.advice import Advice
from passdown.focus.model import Item
from passdown.host.paths import tilde
from passdown.services.now import Present
from passdown.text.display import counted, shorten
from passdown.text.times import age, seconds
from passdown.transcript.records import skipped_lines
from passdown.ui.draw.markdown import inline
from passdown.ui.draw.panes import PaneContent, most_that_fits
from passdown.ui.draw.spans import Block, Line, Span, note, paragraph, spread, wrap
from passdown.ui.draw.status import chart, gauge_line

_LABELS = {"heading": "Next", "goal": "Goal", "latest": "Latest", "state": "State", "pin": "Pin", "rule": "Rule"}


def item_age(item: Item) -> str:
    return age(item.pin.created if item.pin else seconds(item.at.timestamp) if item.at else 0)


def now_panes(present: Present, warn_percent: int) -> list[PaneContent]:
    items, session = present.drafted.draft.items, present.drafted.session
    tasks = present.open_items
    story = [item for kind in _LABELS for item in items if item.kind == kind and item.ticked]
    files = [item for item in items if item.kind == "file"]
    task_blocks = [_task(item) for item in tasks] or [note("Nothing is open.")]
    if present.advice.clear:
        task_blocks = [advice_block(present.advice, "In the composer you can copy it.")]
    story_blocks = [
        paragraph(*inline(item.text), first=[(f"{'     ·' if number else _LABELS[kind]:7}", "muted")])
        for kind, group in groupby(story, lambda item: item.kind)
        for number, item in enumerate(group)
    ]
    file_blocks = [Block(partial(_file, item)) for item in files]
    context = [Block(partial(_context, present, warn_percent))]
    if session.cwd:
        context.append(note(f"In {tilde(session.cwd)}"))
    if skipped := skipped_lines(session.damaged, session.oversized):
        context.append(note(f"Skipped {skipped}."))
    return [
        PaneContent("1", "Open Tasks", "Tasks", task_blocks, _listed(tasks), len(tasks)),
        PaneContent(
            "2", "Goal", "Goal", story_blocks or [note("Nothing has been asked yet.")], _listed(story), least=3
        ),
        PaneContent(
            "3", "Recent Files", "Files", file_blocks or [note("No edits lately.")], _listed(files), len(files), least=2
        ),
        PaneContent("4", "Context", "Context", context, least=3),
    ]


def now_heading(entry: SessionEntry, present: Present | None, is_target: bool, width: int) -> list[Line]:
    session = present.drafted.session if present else None
    skipped = session.damaged + session.oversized if session else 0
    unsummarized = "forked after a handoff" if session and session.summary else "no handoff yet"
    parts: list[tuple[int, Span]] = [
        (0, ("Now", "bold")),
        # The top row names the target, so another session must not pass for it.
        (0, ("" if is_target else shorten(entry.title, 30), "warn")),
        (2, (entry.branch, "code")),
        (1, (counted(len(entry.handoffs), "handoff") if entry.handoffs else unsummarized, "")),
        (3, (entry.model.removeprefix("claude-"), "muted")),
        (1, (f"{counted(skipped, 'line')} skipped" if skipped else "", "muted")),
    ]
    return [most_that_fits(parts, width)]


def advice_block(advice: Advice, offer: str) -> Block:
    reasons = f": {', '.join(advice.reasons)}." if advice.reasons else "."
    if advice.clear:
        return paragraph(("/clear", "good bold"), (" may serve better", "bold"), f"{reasons} ", (offer, "muted"))
    return paragraph(("Compact", "bold"), f" rather than clear{reasons}")


def _listed(items: Sequence[Item]) -> str:
    return "\n".join(f"- {item.text}" for item in items)


def _task(item: Item) -> Block:
    if item.kind == "problem":
        return paragraph(
            (item.text, "code"), (f" failed · {item_age(item)}".rstrip(" ·"), "muted"), first=[("✗ ", "bad")]
        )
    return paragraph(*inline(item.text), first=[("• ", "accent")])


def _file(item: Item, width: int) -> list[Line]:
    """A path that is too long keeps its end."""
    path, room = item.text, width - 6
    return [
        spread([(path if len(path) <= room else f"…{path[1 - room :]}", "code")], [(item_age(item), "muted")], width)
    ]


def _context(present: Present, warn_percent: int, width: int) -> list[Line]:
    gauge, samples = present.gauge, present.drafted.session.samples
    lines = chart(samples, gauge.limit, 2 if width < 60 else 4, width) if samples else []
    basis = f", an estimate from {gauge.source}" if gauge.limit and gauge.tokens is not None else ""
    return lines + wrap([*gauge_line(gauge, warn_percent, 0), (basis, "muted")], width)
