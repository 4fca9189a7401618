"""What goes in the panes for a session as it stands now."""

from collections.abc import Iterable
from dataclasses import replace

from passdown.catalog.model import SessionEntry
from passdown.focus.advice import Advice
from passdown.focus.model import Item
from passdown.services.overview import Overview
from passdown.text.display import counted, shorten
from passdown.text.times import age, seconds
from passdown.transcript.events import Place
from passdown.ui.draw.markdown import inline
from passdown.ui.draw.panes import PaneContent, most_that_fits
from passdown.ui.draw.spans import Block, Line, Span, note, paragraph

_LABELS = {"heading": "Next", "goal": "Goal", "latest": "You", "state": "Claude"}
_MOST_FILES = 6


def age_of(at: Place | None) -> str:
    return age(seconds(at.timestamp) if at else 0)


def now_panes(overview: Overview, brief_key: str) -> list[PaneContent]:
    """Open and Recent. You said goes between them."""
    items, tasks = overview.drafted.draft.items, overview.open_items
    story = [item for kind in _LABELS for item in items if item.kind == kind and _is_recent(item)]
    if not any(item.kind in ("goal", "latest") for item in story):
        story += [replace(item, kind="latest") for item in items if item.kind == "goal"]
    # The agent's open question is also the end of its last words.
    story = [a for a in story if not any(a.at == b.at and a.text in b.text and a.text != b.text for b in story)]
    story.sort(key=lambda item: item.at.line if item.at and item.kind in ("latest", "state") else 0)
    files = [item for item in items if item.kind == "file"][:_MOST_FILES]
    open_blocks = list(map(task_block, tasks))
    if overview.advice.clear:
        open_blocks = [advice_block(overview.advice, brief_key)]
    recent_blocks = [paragraph(*inline(item.text), first=[(f"{_LABELS[item.kind]:7}", "muted")]) for item in story]
    if files:
        paths = [span for item in files for span in ((", ", "muted"), (item.text, "code"))][1:]
        recent_blocks.append(paragraph(*paths, first=[("Edited ", "muted")]))
    open_text, recent_text = _listed(item.text for item in tasks), _listed(item.text for item in (*story, *files))
    open_blocks = open_blocks or [note("No task is known to be open.")]
    contents = [PaneContent("1", "Open", "Open", open_blocks, open_text, len(tasks), leading=True)]
    if recent_blocks:
        contents.append(PaneContent("3", "Recent", "Recent", recent_blocks, recent_text, leading=True))
    return contents


def now_heading(entry: SessionEntry, overview: Overview, is_target: bool, width: int) -> list[Line]:
    session = overview.drafted.session
    skipped = session.damaged + session.oversized
    unsummarized = "forked after a handoff" if session.summary else "no handoff yet"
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


def advice_block(advice: Advice, brief_key: str) -> Block:
    offer = f"{brief_key} carries a brief across."
    return paragraph(
        ("/clear", "good bold"), (" may serve better", "bold"), f": {', '.join(advice.reasons)}. ", (offer, "muted")
    )


def task_block(item: Item) -> Block:
    if item.kind == "problem":
        failed = f" failed · {age_of(item.at)}".rstrip(" ·")
        return paragraph((item.text, "code"), (failed, "muted"), first=[("✗ ", "bad")])
    return paragraph(*inline(item.text), first=[("• ", "accent")])


def _is_recent(item: Item) -> bool:
    """The heading has the branch. A goal or a long message that is not sure is for the composer to offer."""
    return item.source != "git" and (item.ticked or (item.kind != "goal" and item.source != "long message"))


def _listed(texts: Iterable[str]) -> str:
    return "\n".join(f"- {text}" for text in texts)
