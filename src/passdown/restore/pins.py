"""Pins as the agent gets them. A hook gives these at every start, so this imports next to nothing."""

from passdown.text.display import HOOK_LIMIT, utf16_length
from passdown.text.notes import ENDING, PINS, PINS_OPENING


def bullet(text: str) -> str:
    """An entry of a list. Its further lines are indented, so that none can pass for a heading."""
    return "- " + text.replace("\n", "\n  ")


def pin_lines(texts: list[str], room: int) -> dict[str, str]:
    """By its text, the line of each pin that has room under the heading. A pin is given whole or not at all."""
    lines = {}
    room -= len(PINS)
    for text in dict.fromkeys(texts):
        if (length := utf16_length(bullet(text)) + 1) <= room:
            lines[text] = bullet(text)
            room -= length
    return lines


def pins_alone(texts: list[str]) -> tuple[str, dict[str, str]]:
    """A note that holds only the pins, and the lines that it has for them. With no pins it is empty."""
    lines = pin_lines(texts, HOOK_LIMIT - len(f"{PINS_OPENING}\n\n\n\n{ENDING}"))
    return "\n\n".join([PINS_OPENING, "\n".join([PINS, *lines.values()]), ENDING]) if lines else "", lines
