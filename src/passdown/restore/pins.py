"""Pins as the agent gets them. A hook gives these at every start, so this imports next to nothing."""

from passdown.text.display import HOOK_LIMIT, utf16_length
from passdown.text.notes import ENDING, PINS, PINS_OPENING

_NO_ROOM = "[Further pins had no room here. To read them: passdown pin list]"


def bullet(text: str) -> str:
    """An entry of a list. Its further lines are indented, so that none can pass for a heading."""
    return "- " + text.replace("\n", "\n  ")


def pins_paragraph(texts: list[str], room: int) -> tuple[str, dict[str, str]]:
    """The pins that fit under their heading, and each one's line by its text. A pin is given whole or not at all."""
    lines = {}
    room -= len(PINS) + len(_NO_ROOM) + 1
    for text in dict.fromkeys(texts):
        if (length := utf16_length(bullet(text)) + 1) <= room:
            lines[text] = bullet(text)
            room -= length
    rows = [PINS, *lines.values(), *([_NO_ROOM] if len(lines) < len(set(texts)) else [])]
    return "\n".join(rows) if texts else "", lines


def pins_alone(texts: list[str]) -> tuple[str, dict[str, str]]:
    """A note that holds only the pins, and the lines that it has for them. With no pins it is empty."""
    paragraph, lines = pins_paragraph(texts, HOOK_LIMIT - len(f"{PINS_OPENING}\n\n\n\n{ENDING}"))
    return paragraph and f"{PINS_OPENING}\n\n{paragraph}\n\n{ENDING}", lines
