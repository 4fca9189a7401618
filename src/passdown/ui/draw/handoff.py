"""What goes in the panes for a handoff."""

import re

from passdown.audit.model import Audit
from passdown.catalog.model import SessionEntry
from passdown.handoff.lists import list_entries
from passdown.handoff.model import Handoff
from passdown.handoff.pending import pending_items
from passdown.handoff.sections import KEYS, STANDING, Section, split_sections
from passdown.services.export import token_change
from passdown.text.display import harmless, shorten
from passdown.text.patterns import lazy
from passdown.text.times import when
from passdown.ui import keys
from passdown.ui.draw.markdown import Marks, markdown, verbatim
from passdown.ui.draw.panes import PaneContent, message_pane, most_that_fits
from passdown.ui.draw.spans import BLANK, Block, Line, Span, note, paragraph
from passdown.ui.draw.status import audit_verdict

# Open work comes first, since it is what a person came for.
_OPEN_WORK = ("pending", "current", "next")
_ORDER = (*_OPEN_WORK, STANDING, *KEYS, "other")
_LONGEST_TAB = 16
# Each section's title, and its short title.
_NAMES = {
    "intent": ("Request", "Request"),
    "concepts": ("Concepts", "Concepts"),
    "files": ("Files", "Files"),
    "errors": ("Errors", "Errors"),
    "solving": ("Problem Solving", "Solving"),
    "messages": ("User Messages", "Messages"),
    "pending": ("Pending Tasks", "Pending"),
    "current": ("Current Work", "Current"),
    "next": ("Next Step", "Next"),
    STANDING: ("Standing", "Standing"),
}
# "Optional Next Step", but not a translated title or "Work Completed", which are shown as they are.
_USUAL_TITLE = lazy(r"(?!work completed|context for)[a-z &-]+", re.IGNORECASE)
_SIGNS = {
    ("✓", "good"): ("confirmed", "finished"),
    ("✗", "bad"): ("contradicted", "broken", "unmatched"),
    ("−", "warn"): ("missing", "vanished", "lost"),
    ("+", "accent"): ("new", "gained"),
    ("~", "warn"): ("stale", "ignored"),
    ("?", "muted"): ("unverified",),
}


def verdict_tag(verdict: str) -> Span:
    """For a finding of the audit, or a change in the diff."""
    sign, role = next((mark for mark, verdicts in _SIGNS.items() if verdict in verdicts), ("=", "muted"))
    return f"{sign} {verdict}", role


def handoff_panes(
    handoff: Handoff, text: str, pattern: re.Pattern[str] | None, audit: Audit | None
) -> list[PaneContent]:
    """A pane for each section, open work first, and one each for the focus and the note, if any."""
    marks = _marks(pattern, audit)
    sections = sorted(enumerate(split_sections(text)), key=lambda pair: _ORDER.index(pair[1].key))
    digits = {**dict(zip(KEYS, keys.DIGITS, strict=False)), STANDING: keys.STANDING}
    taken = {digits.get(section.key) for _, section in sections}
    free = [digit for digit in "123456789" if digit not in taken]
    contents = []
    for position, section in sections:
        digit = digits.get(section.key) or (free.pop(0) if free else "")
        title, tab = _NAMES.get(section.key, (section.title, shorten(section.title, _LONGEST_TAB)))
        title = title if _USUAL_TITLE.fullmatch(section.title) else section.title
        blocks = markdown(section.body.rstrip(), marks) or [note("This section is empty.")]
        leading = section.key in _OPEN_WORK
        contents.append(
            PaneContent(digit, title, tab, blocks, section.body, _count(section), position, leading=leading)
        )
    if not contents:
        contents.append(message_pane("Summary", "This summary says nothing of its own."))
    focuses = [
        (who, focus) for who, focus in (("You typed", handoff.focus), ("The hook gave", handoff.hook_focus)) if focus
    ]
    if focuses:
        blocks = [block for who, focus in focuses for block in (BLANK, note(who), *verbatim(focus, marks))][1:]
        contents.append(PaneContent("0", "Focus", "Focus", blocks, "\n\n".join(focus for _, focus in focuses)))
    if given := handoff.restored:
        contents.append(PaneContent(keys.GIVEN_BACK, "Given back", "Note", note_blocks(given), given))
    return contents


def note_blocks(text: str) -> list[Block]:
    """A note or a brief, whole. What it gives is listed or quoted, and its own wording around that is dimmed."""
    return [
        paragraph(line[2:], first=[(line[:2], "accent")]) if line.startswith(("- ", ">", "  ")) else note(line)
        for line in harmless(text).split("\n")
    ]


def raw_panes(text: str, pattern: re.Pattern[str] | None, audit: Audit | None) -> list[PaneContent]:
    return [PaneContent("", "Raw text", "Raw text", verbatim(text, _marks(pattern, audit)), text)]


def handoff_heading(
    handoff: Handoff, entry: SessionEntry, audit: Audit | None, given_back: str, named: bool, width: int
) -> list[Line]:
    """`Handoff 3 of 3 · auto · today 14:02 · 14 messages given back · 2 to check`, less what does not fit.

    It is `named` for its session when the top row names another.
    """
    number = next((n for n, other in enumerate(entry.handoffs, 1) if other.id == handoff.id), 1)
    verdict, role = audit_verdict(audit)
    parts: list[tuple[int, Span]] = [
        (0, (f"Handoff {number} of {len(entry.handoffs)}", "bold")),
        (1, (shorten(entry.title, max(12, width // 3)) if named else "", "warn")),
        (4, (handoff.kind, "")),
        (1, ("archived" if handoff.archived else "", "warn")),
        (3, (when(handoff.time), "")),
        (5, (token_change(handoff), "")),
        (6, (handoff.version and f"v{handoff.version}", "muted")),
        (2, (given_back, "good")),
        (0, (verdict, f"{role} bold @audit")),
    ]
    return [most_that_fits(parts, width)]


def _marks(pattern: re.Pattern[str] | None, audit: Audit | None) -> Marks:
    tags = ((f.quote, *verdict_tag(f.verdict)) for f in (audit.findings if audit else ()) if f.quote)
    return Marks(pattern, tuple((quote, (f"[{tag}]".replace(" ", "\u00a0"), role)) for quote, tag, role in tags))


def _count(section: Section) -> int:
    if section.key == "pending":
        return sum(item.state == "open" for item in pending_items(section.body))
    return sum(entry.bulleted for entry in list_entries(section.body)) if section.key == "files" else 0


def section_name(key: str) -> str:
    return _NAMES[key][0] if key in _NAMES else key.capitalize()
