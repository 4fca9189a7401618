"""Recognising Claude Code's empty input box in a capture of its pane.

The box is a prompt sign between two horizontal rules. Any other screen, such as an editor's, must get no paste.
"""

from itertools import pairwise
from typing import NamedTuple

from passdown.text.patterns import lazy

# `\x1b[2m`, whose numbers are captured, or a hyperlink such as `\x1b]8;;https://…\x07`.
_STYLE = lazy(r"\x1b\[([0-9;:]*)m|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
# `↑/↓ to navigate`. The history search, the transcript view and the list of agents take the keys while it is `idle`.
_OTHER_VIEW = lazy(r"to navigate|esc to cancel|detailed transcript|search prompts|enter to return")
_PROMPTS = ("❯", ">")
_SHELL_PROMPT = "!"
_RULE = "─"
_PROMPT_WIDTH = 2
_FOOTER_ROWS = 3
_HOLDS_TEXT = "its input box holds text"
_NO_BOX = "no empty input box is in sight"


class TerminalCursor(NamedTuple):
    column: int
    row: int
    visible: bool


class _Cell(NamedTuple):
    character: str
    dim: bool
    reverse: bool


def obstacle(capture: str, cursor: TerminalCursor) -> str | None:
    """Why a paste would not be alone in the input box, given the output of `capture-pane -e`."""
    rows = _cells(capture)
    lines = ["".join(cell.character for cell in cells) for cells in rows]
    rules = [n for n, line in enumerate(lines) if line.startswith(_RULE) or _is_titled_rule(line)]
    footer = [line for line in lines[rules[-1] if rules else 0 :] if line.strip()][-_FOOTER_ROWS:]
    if _OTHER_VIEW.search(" ".join(footer)):
        return "a menu or another view covers its input box"
    boxes = [(a + 1, b) for a, b in pairwise(rules) if lines[a + 1].startswith((*_PROMPTS, _SHELL_PROMPT))]
    if not boxes:  # Text that is too long for the box scrolls its prompt away, too.
        return _NO_BOX
    top, bottom = boxes[-1]
    # Claude Code hides the cursor or keeps it in the box. One that shows elsewhere is another program's.
    if cursor.visible and not top <= cursor.row <= bottom:
        return _NO_BOX
    if lines[top].startswith(_SHELL_PROMPT):
        return "its input box is in shell mode"
    # Even a space before the cursor turns the command into a prompt.
    if top <= cursor.row < bottom and (cursor.row > top or cursor.column > _PROMPT_WIDTH):
        return _HOLDS_TEXT
    content = [cell for cells in rows[top:bottom] for cell in cells[_PROMPT_WIDTH:]]
    # With NO_COLOR nothing is dim, and only its wording gives the opening hint away.
    colourless_hint = "38;" not in capture and lines[top].startswith('Try "', _PROMPT_WIDTH)
    blank = all(cell.character.isspace() for cell in content)
    return None if blank or colourless_hint or _is_hint(content) else _HOLDS_TEXT


def _is_titled_rule(line: str) -> bool:
    """A session's long name can take up the start of the rule. Typed rows are indented further."""
    return line.rstrip().endswith(_RULE) and not line.startswith(" " * _PROMPT_WIDTH) and not line.startswith(_PROMPTS)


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
