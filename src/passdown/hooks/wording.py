"""What the hooks say. Each text opens with fixed words, since Claude Code obeys output that opens as JSON."""

from collections.abc import Sequence

from passdown.focus.model import COMMAND, Draft, Pin
from passdown.text.display import PASTE_LIMIT, counted, harmless, one_line, utf16_length
from passdown.text.words import fold

_ROOM = 2_000
# Claude Code cuts a hook's output near 10,000 characters.
_LONGEST = 9_500
_OPENINGS = {
    "auto": "This compaction interrupts the work: keep all work in progress, in enough detail to carry on mid-step.",
    "manual": "The user chose this moment to compact: be brief on what is finished, and full on what is still open.",
}
_KEEP_PINS = "Also keep these notes, which the user pinned, word for word in the summary:"
_HAND_BACK = "The user pinned these notes, to hold across compactions:"
_PUNCTUATION = ".,;:!?\"'()“”‘’。，；：！？「」"


def room_for_draft(trigger: str, standing: str) -> int:
    """What the opening and the standing instructions leave, and never less than a paste has."""
    return max(PASTE_LIMIT, _ROOM - utf16_length(_opening(trigger) + standing))


def instructions(draft: Draft, trigger: str, standing: str) -> tuple[str, int]:
    """For a compaction with no typed focus; and how many pins had no room."""
    line = one_line(draft.line).removeprefix(COMMAND.strip()).strip()
    text = "\n".join(filter(None, (_opening(trigger), line, harmless(standing).strip())))
    # Only an enormous edit or config gets this far.
    text = text.encode("utf-16-le")[: _LONGEST * 2].decode("utf-16-le", errors="ignore")
    pins, left_out = _listed(_KEEP_PINS, _pins_not_in(line, draft), _LONGEST - utf16_length(text))
    return f"{text}\n{pins}".strip(), left_out


def pins_to_add(draft: Draft, typed: str) -> tuple[str, int]:
    """For a compaction with a typed focus; and how many pins had no room."""
    return _listed(_KEEP_PINS, _pins_not_in(typed, draft), _LONGEST)


def pins_handed_back(pins: Sequence[Pin]) -> tuple[str, int]:
    return _listed(_HAND_BACK, [pin.text for pin in pins], _LONGEST)


def guard_reason(percent: int, guard_percent: int) -> str:
    return (
        f"passdown's guard: the context is at about {percent}%, below your guard_percent of {guard_percent}. "
        "To compact anyway, give any focus, as in: /compact keep the work in progress"
    )


def shortfall(left_out: int) -> str:
    return f"it had no room for {counted(left_out, 'pin')}. Shorten or remove some: passdown pin list"


def _opening(trigger: str) -> str:
    return _OPENINGS.get(trigger, _OPENINGS["auto"])


def _pins_not_in(text: str, draft: Draft) -> list[str]:
    said = _comparable(text)
    return [i.text for i in draft.items if i.kind == "pin" and i.ticked and _comparable(i.text) not in said]


def _comparable(text: str) -> str:
    """Whole words, whatever their case and the punctuation around them."""
    return f" {' '.join(word.strip(_PUNCTUATION) or word for word in fold(one_line(text)).split())} "


def _listed(lead: str, texts: Sequence[str], room: int) -> tuple[str, int]:
    """A pin is given whole or not at all."""
    lines, distinct = [], dict.fromkeys(texts)
    room -= len(lead) + 1
    for text in distinct:
        if (length := utf16_length(text) + len("\n- ")) <= room:
            lines.append(f"- {text}")
            room -= length
    return "\n".join([lead, *lines]) if lines else "", len(distinct) - len(lines)
