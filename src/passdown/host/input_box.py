"""What Claude Code's input box holds, read from a capture of its pane."""

import re
from typing import NamedTuple

_STYLE = re.compile(r"\x1b\[([0-9;:]*)m|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
_PROMPTS, _MODES = ("❯", ">"), ("!", "#", "&")
_RULE = "─"
# The history search and the transcript view replace the box, and the status stays `idle`.
_OVERLAY = re.compile(r"to navigate|to cancel|to toggle|detailed transcript|search prompts")
_FOOTER_ROWS = 4


class _Cell(NamedTuple):
    character: str
    dim: bool
    reverse: bool


def obstacle(capture: str) -> str | None:
    """Why a paste would not be alone in the box, given `capture-pane -e`. A screen of an unknown design has none."""
    rows = _cells(capture)
    lines = ["".join(cell.character for cell in row) for row in rows]
    box = _box(lines)
    footer = [line for line in lines[box.stop if box else 0 :] if line.strip()][-_FOOTER_ROWS:]
    if box is None:
        return "a menu or another view covers its input box" if _OVERLAY.search(" ".join(footer)) else None
    if lines[box.start].startswith(_MODES):
        return "its input box is in shell mode" if lines[box.start][0] == "!" else "its input box holds text"
    if any("search prompts" in line for line in footer):
        return "a menu or another view covers its input box"
    content = [cell for row in rows[box.start : box.stop] for cell in row[2:]]
    # With NO_COLOR nothing is dim, and only its wording gives the opening hint away.
    unstyled_hint = "\x1b[" not in capture and lines[box.start].startswith('Try "', 2)
    if unstyled_hint or _is_hint(content):
        return None
    blank = len(box) == 1 and not "".join(cell.character for cell in content).strip()
    # A space before the cursor is enough to turn the command into a prompt.
    return None if blank and not any(cell.reverse for cell in content[1:]) else "its input box holds text"


def _box(lines: list[str]) -> range | None:
    """The rows between the last two rules that have a prompt under the first."""
    rules = [number for number, line in enumerate(lines) if line.startswith(_RULE) or line.rstrip().endswith(_RULE)]
    for top in reversed(rules):
        if top + 1 < len(lines) and lines[top + 1].startswith(_PROMPTS + _MODES):
            below = (number for number in rules if number > top + 1 and not lines[number].startswith("  "))
            return range(top + 1, next(below, len(lines)))
    return None


def _is_hint(content: list[_Cell]) -> bool:
    """A placeholder or a suggestion is dim, but for its first character, which the cursor covers."""
    visible = [cell for cell in content[bool(content and content[0].reverse) :] if not cell.character.isspace()]
    return bool(visible) and all(cell.dim for cell in visible)


def _cells(capture: str) -> list[list[_Cell]]:
    rows: list[list[_Cell]] = [[]]
    dim = reverse = False
    for index, piece in enumerate(_STYLE.split(capture)):
        if index % 2 == 0:
            for character in piece:
                if character == "\n":
                    rows.append([])
                else:
                    rows[-1].append(_Cell(character, dim, reverse))
        elif piece is not None:
            dim, reverse = _restyled(piece, dim, reverse)
    return rows


def _restyled(parameters: str, dim: bool, reverse: bool) -> tuple[bool, bool]:
    codes = iter(parameters.split(";"))
    for code in codes:
        if code in ("38", "48", "58"):
            # The numbers of a colour are not attributes.
            for _ in range(3 if next(codes, "") == "2" else 1):
                next(codes, "")
        dim = code == "2" or (dim and code not in ("", "0", "22"))
        reverse = code == "7" or (reverse and code not in ("", "0", "27"))
    return dim, reverse
