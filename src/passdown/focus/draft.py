"""A session's draft: the best items that the line has room for, or the person's edit of it."""

from collections.abc import Sequence
from dataclasses import replace

from passdown.focus.candidates import candidates
from passdown.focus.model import COMMAND, Candidate, Choices, Draft, Item, Pin
from passdown.focus.render import HEADED, PINNED, pins_sentence, render
from passdown.ledger.session import Session
from passdown.text.display import PASTE_LIMIT, one_line, shorten, utf16_length

_MINOR = 34


def draft(session: Session, pins: Sequence[Pin] = (), choices: Choices | None = None, room: int = PASTE_LIMIT) -> Draft:
    """`room` is in UTF-16 units, and counts the command."""
    choices = choices or Choices()
    room = max(room, len(COMMAND))
    ranked = candidates(session, pins, choices)
    chosen = _choose(ranked, room)
    line = drafted = render(list(chosen.values()))
    items = [replace(chosen[i].item, included=True) if i in chosen else c.item for i, c in enumerate(ranked)]
    edit = one_line(choices.edited or "")
    if edit:
        line = _with_new_pins(_fitted(edit, room), ranked, choices.edited_from, room)
        items = [_as_in(line, item) for item in items]
    left_out = sum(item.kind == "pin" and item.ticked and not item.included for item in items)
    moved_on = bool(edit and session.last and session.last.line > choices.edited_at and drafted != choices.edited_from)
    return Draft(line, drafted, tuple(items), bool(edit), moved_on, left_out)


def _choose(ranked: Sequence[Candidate], room: int) -> dict[int, Candidate]:
    """By place in the ranking. An item goes in whole or not at all. Fuller wordings come before minor items."""
    chosen: dict[int, Candidate] = {}
    used = len(COMMAND)

    def offer(place: int, candidate: Candidate) -> None:
        nonlocal used
        if (length := utf16_length(render([*(chosen | {place: candidate}).values()]))) <= room:
            chosen[place], used = candidate, length

    ticked = [(place, candidate) for place, candidate in enumerate(ranked) if candidate.item.ticked]
    for place, candidate in ticked:
        if candidate.part == "heading":
            candidate = _reworded(candidate, _cut(candidate.item.text, room - used - len(HEADED) - 4))
        if candidate.item.text and candidate.weight >= _MINOR:
            offer(place, candidate)
    for place, candidate in list(chosen.items()):
        if len(candidate.fuller) > len(candidate.item.text):
            offer(place, _reworded(candidate, candidate.fuller))
    for place, candidate in ticked:
        if candidate.weight < _MINOR:
            offer(place, candidate)
    return chosen


def _reworded(candidate: Candidate, text: str) -> Candidate:
    item = candidate.item
    return replace(candidate, item=replace(item, text=text, name=item.name or item.text))


def as_command(edit: str) -> str:
    """The person's edit, with the command in front if they took it away."""
    return COMMAND + f"{edit} ".removeprefix(COMMAND).strip()


def _fitted(edit: str, room: int) -> str:
    focus = as_command(edit).removeprefix(COMMAND)
    # A backslash at the end would swallow the Enter.
    return COMMAND + _cut(focus, room - len(COMMAND)).rstrip("\\ ")


def _with_new_pins(line: str, ranked: Sequence[Candidate], edited_from: str, room: int) -> str:
    """A pin that the edited draft already held is as the person left it. Any other is added."""
    held = edited_from.partition(PINNED)[2]
    added: list[Candidate] = []
    for pin in ranked:
        new = pin.part == "pin" and pin.item.ticked and pin.item.text not in line and pin.item.text not in held
        if new and utf16_length(_followed(line, pins_sentence([*added, pin]))) <= room:
            added.append(pin)
    return _followed(line, pins_sentence(added)) if added else line


def _followed(line: str, sentence: str) -> str:
    return f"{line.rstrip()}{'.' if line[-1].isalnum() else ''} {sentence}"


def _as_in(line: str, item: Item) -> Item:
    return replace(item, included=item.text in line)


def _cut(text: str, units: int) -> str:
    if utf16_length(text) <= units:
        return text
    fitting = text.encode("utf-16-le")[: max(units, 0) * 2].decode("utf-16-le", "ignore")
    return shorten(text, len(fitting)) if fitting else ""
