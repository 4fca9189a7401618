"""What PreCompact says. Each text opens with fixed words, since Claude Code obeys output that opens as JSON."""

from collections.abc import Sequence

from passdown.hooks.run.request import Request
from passdown.text.display import HOOK_LIMIT, PASTE_LIMIT, counted, harmless, one_line, utf16_length

_ROOM = 2_000
_OPENINGS = {
    "auto": "In the summary, keep all work in progress, in enough detail to carry on mid-step.",
    "manual": "In the summary, be brief on what is finished.",
}
_KEEP_PINS = "Also keep these notes, which the user pinned, word for word in the summary:"


def room_for_draft(trigger: str, standing: str) -> int:
    """What the opening and the standing instructions leave, and never less than a paste has."""
    return max(PASTE_LIMIT, _ROOM - utf16_length(_opening(trigger) + standing))


def focus(request: Request, line: str, standing: str, pins: Sequence[str]) -> tuple[str, int]:
    """What PreCompact prints, and how many pins had no room. A typed focus gets only the line and the pins."""
    parts = (line,) if request.focus else (_opening(request.trigger), one_line(line), harmless(standing).strip())
    # Only an enormous edit or config gets this far.
    text = "\n".join(filter(None, parts)).encode("utf-16-le")[: HOOK_LIMIT * 2].decode("utf-16-le", errors="ignore")
    listed, left_out = _listed(_KEEP_PINS, pins, HOOK_LIMIT - utf16_length(text))
    return f"{text}\n{listed}".strip(), left_out


def guard_reason(percent: int, guard_percent: int) -> str:
    return (
        f"passdown's guard: the context is at about {percent}%, below your guard_percent of {guard_percent}. "
        "To compact anyway, give any focus, as in: /compact keep the work in progress"
    )


def shortfall(left_out: int) -> str:
    return f"it had no room for {counted(left_out, 'pin')}. Shorten or remove some: passdown pin list"


def _opening(trigger: str) -> str:
    return _OPENINGS.get(trigger, _OPENINGS["auto"])


def _listed(lead: str, texts: Sequence[str], room: int) -> tuple[str, int]:
    """A pin is given whole or not at all."""
    lines, distinct = [], dict.fromkeys(texts)
    room -= len(lead) + 1
    for text in distinct:
        if (length := utf16_length(text) + len("\n- ")) <= room:
            lines.append(f"- {text}")
            room -= length
    return "\n".join([lead, *lines]) if lines else "", len(distinct) - len(lines)
