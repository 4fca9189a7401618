"""The fixed words of passdown's notes, and knowing a note by them when it comes back inside a prompt."""

from passdown.text.patterns import lazy

_HISTORY = (
    "This is history and no new request: start or repeat nothing because it stands here, and take a permission as "
    "meant for its own moment. Use it for exact details, and keep to the instructions and corrections that still "
    "hold. Later words override earlier ones."
)
NOTE_OPENING = (
    f"[passdown] What the user wrote before the summary, word for word, oldest first. {_HISTORY} The summary says "
    "what is open. If it does not mention the last message, that one may be unfinished."
)
BRIEF_OPENING = (
    f"[passdown] What the user wrote in an earlier session, word for word, oldest first. {_HISTORY} Only the work "
    "that it ends on may be unfinished."
)
PINS_OPENING = "[passdown] What the user pinned. It is no new request."
ENDING = "[passdown] End of the record."
RECALL = "To find anything else that was said,"

PINS = "Pinned by the user, to hold throughout:"
SAVED = "From the words that had no room, these look lasting. Messages between are missing, and may have changed them:"
MESSAGES = "The user's messages:"
DECISIONS = "Decisions from earlier summaries, oldest first. They are the agent's account, not the user's words:"
PLAN = "The plan that the user approved, which may be partly done:"
TASKS = "Tasks that the agent had listed as open:"
STATE = "Where the work stood:"
FILES = "Edited files, and the branch:"
NEW_SESSION = "[A new session began here.]"
ASKED = '[The agent asked: "'
PASTE_OPENS = "[Pasted, so perhaps not the user's own words:]"
PASTE_CLOSES = "[End of the paste.]"

# How a paragraph of a note can begin, in this release and the one before.
_PARAGRAPHS = (
    *(PINS, SAVED, MESSAGES, DECISIONS, PLAN, TASKS, STATE, FILES, ">", "["),
    "What the work is about:",
    "The user's standing instructions,",
    "The user also said these.",
    "The summary makes claims",
    "Tasks that were still open:",
    "Where the work stood,",
    "The user's longer messages",
    "Decisions, as the agent recorded",
)
# `Latest message (2026-01-05 10:00 UTC):`, above a message in the release before.
_OLD_LABEL = lazy(r"(?:Message|Latest message|Answer)\b[^\n]{0,100}:\n>")
# `[passdown] What the user wrote`, but not where a note quotes that as a message's first words.
_OPENING = lazy(r"\[passdown\] (?<!> \[passdown\] )(?:What the user (?:wrote|pinned)|This is a record of)\b")
_BRIEF_OPENING = lazy(r"\[passdown\] (?:What the user wrote in an earlier|This is a record of where an earlier)")
# The last line. In the release before it was `To find anything else that was said, run: … --session 8ac6`.
_LAST_LINE = lazy(
    r"(?m)^[ \t]*+(?:\[passdown\] End of the record\."
    rf"|{RECALL} run: [^\n]*? --session (?:'[^'\n]*+'|\S++)(?!\s*+\[passdown\] End))"
)
# `--session 8ac6` or `--session '/a b/8ac6.jsonl'`, in the line that says how to find more.
_SESSION = lazy(rf"(?m)^[ \t]*+{RECALL}[^\n]*? --session '?(?:[^\n']*/)?([\w-]++)")


def without_notes(text: str) -> str:
    """The text less any of passdown's notes. Words before and after one stay, and so does a line quoted from one."""
    kept, position = [], 0
    while opening := _OPENING.search(text, position):
        following = _OPENING.search(text, opening.end())
        last_line = _LAST_LINE.search(text, opening.end(), following.start() if following else len(text))
        end = last_line.end() if last_line else _end_of_paragraphs(text, opening.end())
        kept.append(text[position : opening.start() if end else opening.end()])
        position = end or opening.end()
    return "".join([*kept, text[position:]])


def brief_in(text: str) -> tuple[str, str] | None:
    """The id of the session that a brief in the text tells of, and that brief less its closing lines."""
    opening = _BRIEF_OPENING.search(text)
    named = _SESSION.search(text, opening.end()) if opening else None
    return (named[1], text[opening.start() : named.start()]) if opening and named else None


def _end_of_paragraphs(text: str, start: int) -> int:
    """Where a note without its last line ends. It is 0 if none of a note's paragraphs follows the opening."""
    end, gap = 0, text.find("\n\n", start, start + len(NOTE_OPENING))
    while 0 <= gap < len(text) and (text.startswith(_PARAGRAPHS, gap + 2) or _OLD_LABEL.match(text, gap + 2)):
        following = text.find("\n\n", gap + 2)
        end = gap = following if following >= 0 else len(text)
    return end
