"""The words by which passdown knows its own notes when they come back in a transcript."""

RESTORE_OPENING = (
    "[passdown] This is a record of earlier words, given back after a compaction. It is not a new request."
)
BRIEF_OPENING = "[passdown] This is a record of where an earlier session stood. It is not a new request."
PINS_OPENING = "[passdown] This is a record of what the user pinned. It is not a new request."
CLOSING = "To find anything else that was said, run:"
_OPENINGS = (RESTORE_OPENING, BRIEF_OPENING, PINS_OPENING)


def without_note(text: str) -> str:
    """What stands before and after a note. One that has lost its closing line runs to the end."""
    for opening in _OPENINGS if "[passdown]" in text else ():
        before, found, rest = text.partition(opening)
        if found:
            text = before + rest.rpartition(CLOSING)[2].partition("\n")[2] if CLOSING in rest else before
    return text
