"""What goes in the panes for a session as it stands now."""

from passdown.catalog.model import SessionEntry
from passdown.focus.advice import Advice
from passdown.focus.model import Item
from passdown.services.overview import Overview
from passdown.text.display import counted, shorten
from passdown.text.excerpts import quotable, shortened
from passdown.text.times import age, seconds
from passdown.transcript.events import Place
from passdown.ui.draw.markdown import inline
from passdown.ui.draw.panes import PaneContent, most_that_fits
from passdown.ui.draw.spans import Block, Line, Span, note, paragraph

_LAST_WORDS = 280
_MOST_FILES = 6
_MOST_DOUBTFUL = 4
_DOUBTFUL_LENGTH = 110


def age_of(at: Place | None) -> str:
    return age(seconds(at.timestamp) if at else 0)


def now_panes(overview: Overview, brief_key: str) -> list[PaneContent]:
    """Open and Recent. You said goes between them."""
    tasks, recent = overview.open_items, _recent(overview)
    open_blocks = [advice_block(overview.advice, brief_key)] if overview.advice.clear else list(map(_task, tasks))
    open_blocks = open_blocks or _perhaps_open(overview)
    open_text = "\n".join(f"- {item.text}" for item in tasks)
    contents = [PaneContent("1", "Open", "Open", open_blocks, open_text, len(tasks), leading=True)]
    if recent:
        blocks = [paragraph(*inline(text), first=[(f"{label:7}", "muted")]) for label, text in recent]
        text = "\n".join(f"{label}: {text}" for label, text in recent)
        contents.append(PaneContent("3", "Recent", "Recent", blocks, text, leading=True))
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


def _perhaps_open(overview: Overview) -> list[Block]:
    """With no task surely open, what the other pages list: tasks that have gone quiet, and uncommitted files."""
    quiet = [item for item in overview.drafted.draft.items if item.kind == "task"][:_MOST_DOUBTFUL]
    blocks = [note("No task is known to be open." + (" These were, and may be done by now:" if quiet else ""))]
    blocks += [paragraph((shorten(item.text, _DOUBTFUL_LENGTH), "muted"), first=[("? ", "muted")]) for item in quiet]
    if count := len(overview.drafted.session.uncommitted):
        blocks.append(note(f"No commit was seen for {counted(count, 'edited file')}."))
    return blocks


def _task(item: Item) -> Block:
    if item.kind == "problem":
        failed = f" failed · {age_of(item.at)}".rstrip(" ·")
        return paragraph((item.text, "code"), (failed, "muted"), first=[("✗ ", "bad")])
    return paragraph(*inline(item.text), first=[("• ", "accent")])


def _recent(overview: Overview) -> list[tuple[str, str]]:
    """Each row's label and text: the heading, the goal, the last words of each side, and the files last edited."""
    session, items = overview.drafted.session, overview.drafted.draft.items
    last = [(message.at, "You", message.text) for message in session.messages[-1:]]
    last += [(reply.at, "Claude", reply.text) for reply in session.replies[-1:]]
    places = {at for at, _, _ in last}
    rows = [("Next", item.text) for item in items if item.kind == "heading"]
    rows += [("Goal", item.text) for item in items if item.kind == "goal" and item.ticked and item.at not in places]
    rows += [(who, shortened(quotable(text), _LAST_WORDS)) for _, who, text in sorted(last)]
    rows.append(("Edited", ", ".join(f"`{edit.path}`" for edit in session.files[::-1][:_MOST_FILES])))
    return [row for row in rows if row[1]]
