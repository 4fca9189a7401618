"""What goes in the panes for a handoff."""

import re

from passdown.audit.model import Audit
from passdown.catalog.model import SessionEntry
from passdown.handoff.lists import list_entries
from passdown.handoff.model import Handoff
from passdown.handoff.pending import pending_items, says_nothing
from passdown.handoff.sections import KEYS, STANDING, Section, split_sections
from passdown.services.export import token_change
from passdown.text.display import harmless
from passdown.text.times import when
from passdown.ui import keys
from passdown.ui.draw.markdown import Marks, markdown, verbatim
from passdown.ui.draw.panes import PaneContent, message_pane, most_that_fits
from passdown.ui.draw.spans import BLANK, Block, Line, Span, note, paragraph
from passdown.ui.draw.status import audit_verdict

# The forward-looking three come first, since they are what a person came for.
_ORDER = ("pending", "current", "next", STANDING, *KEYS, "other")
# A section that says "None" in no more characters than this has nothing else to say.
_LONGEST_NONE = 60
_NAMES = {
    "intent": ("Request", "Request"),
    "concepts": ("Concepts", "Concepts"),
    "files": ("Files", "Files"),
    "errors": ("Errors", "Errors"),
    "solving": ("Problem Solving", "Solving"),
    "messages": ("Your Messages", "Messages"),
    "pending": ("Pending Tasks", "Pending"),
    "current": ("Current Work", "Current"),
    "next": ("Next Step", "Next"),
    STANDING: ("Standing", "Standing"),
}
_USUAL_TITLE = re.compile(r"(?!work completed|context for)[a-z &-]+", re.IGNORECASE)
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
    marks = _marks(pattern, audit)
    sections = sorted(enumerate(split_sections(text)), key=lambda pair: _ORDER.index(pair[1].key))
    digits = {**dict(zip(KEYS, keys.DIGITS, strict=False)), STANDING: keys.STANDING}
    taken = {digits.get(section.key) for _, section in sections}
    free = [digit for digit in "123456789" if digit not in taken]
    contents = []
    for position, section in sections:
        digit = digits.get(section.key) or (free.pop(0) if free else "›")
        title, tab = _NAMES.get(section.key, (section.title, section.title[:12]))
        title = title if _USUAL_TITLE.fullmatch(section.title) else section.title
        empty = len(section.body) <= _LONGEST_NONE and says_nothing(section.body) and "\n" not in section.body.strip()
        blocks = [] if empty and not (pattern and pattern.search(section.body)) else markdown(section.body, marks)
        contents.append(PaneContent(digit, title, tab, blocks, section.body, _count(section), position))
    if not any(content.blocks for content in contents):
        contents.insert(0, message_pane("Summary", "This summary says nothing of its own."))
    if handoff.restored:
        note_text, blocks = handoff.restored, note_blocks(handoff.restored)
        given = PaneContent(keys.GIVEN_BACK, "Given back", "Given back", blocks, note_text, start=2 * (len(blocks) > 2))
        contents.insert(sum(section.key in _ORDER[:3] for _, section in sections), given)
    focuses = [
        (who, focus) for who, focus in (("You typed", handoff.focus), ("The hook gave", handoff.hook_focus)) if focus
    ]
    if focuses:
        blocks = [block for who, focus in focuses for block in (BLANK, note(who), *verbatim(focus, marks))][1:]
        contents.append(PaneContent("0", "Focus", "Focus", blocks, "\n\n".join(focus for _, focus in focuses)))
    return contents


def note_blocks(text: str) -> list[Block]:
    """A note or a brief, whole. What it gives is listed or quoted, and its own wording around that is dimmed."""
    return [
        paragraph(line[2:], first=[(line[:2], "accent")]) if line.startswith(("- ", ">", "  ")) else note(line)
        for line in harmless(text).split("\n")
    ]


def raw_panes(text: str, pattern: re.Pattern[str] | None, audit: Audit | None) -> list[PaneContent]:
    return [PaneContent("", "Raw text", "Raw text", verbatim(text, _marks(pattern, audit)), text)]


def handoff_heading(handoff: Handoff, entry: SessionEntry, audit: Audit | None, width: int) -> list[Line]:
    """`Handoff 3 of 3 · auto · today 14:02 · 367k → 9k tokens · 3 lost, all given back`, less what does not fit."""
    number = next((n for n, other in enumerate(entry.handoffs, 1) if other.id == handoff.id), 1)
    verdict, role = audit_verdict(audit)
    parts: list[tuple[int, Span]] = [
        (0, (f"Handoff {number}{f' of {len(entry.handoffs)}' * (width > len(verdict) + 20)}", "bold")),
        (2, (handoff.kind, "good" if handoff.focus or handoff.hook_focus else "")),
        (1, ("archived" if handoff.archived else "", "warn")),
        (3, (when(handoff.time), "")),
        (4, (token_change(handoff).removesuffix(" tokens" if width < 80 else ""), "")),
        (5, (handoff.version and f"v{handoff.version}", "muted")),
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
