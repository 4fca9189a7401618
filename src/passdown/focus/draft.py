"""A session's draft: the best items that the line has room for, or the person's edit of it."""

from collections.abc import Sequence
from dataclasses import replace

from passdown.focus.candidates import ASKING, candidates
from passdown.focus.model import COMMAND, Candidate, Choices, Draft, Item, Pin
from passdown.focus.render import (
    ASK,
    HOOK,
    TYPED,
    Voice,
    addition,
    asks_for_standing,
    followed,
    in_hook_voice,
    pins_in,
    render,
    without_ask,
)
from passdown.ledger.session import Session
from passdown.text.display import PASTE_LIMIT, one_line, shorten, utf16_length
from passdown.text.words import holds_words


def draft(
    session: Session,
    pins: Sequence[Pin] = (),
    choices: Choices | None = None,
    room: int = PASTE_LIMIT,
    *,
    ask: bool = True,
    settled: bool = False,
    voice: Voice = TYPED,
) -> Draft:
    """`room` is in UTF-16 units, and counts the command. `settled` leaves out requests that are finished."""
    choices = choices or Choices()
    room = max(room, len(COMMAND))
    ranked = candidates(session, pins, choices, settled=settled)
    chosen, drafted = _choose(ranked, [ASKING] if ask else [], room, voice)
    items = [chosen.get(candidate.item.key, candidate).item for candidate in (*ranked, ASKING)]
    line, edit = drafted, one_line(choices.edited or "")
    if edit:
        line = _with_new_pins(_fitted(edit, room), ranked, choices.edited_from, room)
        items = [replace(item, included=_holds(line, item)) for item in items]
    else:
        items = [replace(item, included=item.key in chosen) for item in items]
    left_out = sum(item.kind == "pin" and item.ticked and not item.included for item in items)
    has_grown = session.last is not None and session.last.line > choices.edited_at
    moved_on = bool(edit) and has_grown and without_ask(drafted) != without_ask(choices.edited_from)
    return Draft(line, drafted, tuple(items), bool(edit), moved_on, left_out)


def supplied(session: Session, result: Draft, choices: Choices, *, ask: bool, room: int) -> str:
    """A draft as the hook gives it. An edit gains the ask, and the tasks and requests that have opened since."""
    line = result.line
    if result.edited:
        fresh = [one for one in candidates(session, (), choices) if _is_fresh(one, line, choices)]
        line = in_hook_voice(without_ask(line))
        if chosen := list(_choose(fresh, [], room, HOOK)[0].values()):
            more_tasks = sum(one.part == "task" and one not in chosen for one in fresh)
            line = followed(line, addition(chosen, HOOK, more_tasks))
        if ask and not asks_for_standing(line):
            line = followed(line, ASK)
    return line.removeprefix(COMMAND.strip()).lstrip(". ")


def as_command(edit: str) -> str:
    """The person's edit, with the command in front if they took it away."""
    return COMMAND + f"{edit} ".removeprefix(COMMAND).strip()


def _choose(
    ranked: Sequence[Candidate], fixed: Sequence[Candidate], room: int, voice: Voice
) -> tuple[dict[str, Candidate], str]:
    """The items that fit, by key, and their line. But for the heading, an item goes in whole or not at all."""
    ticked = [candidate for candidate in ranked if candidate.item.ticked]
    tasks = sum(candidate.part == "task" for candidate in ticked)

    def line_of(members: Sequence[Candidate], *, spare_room: bool = False) -> str:
        return render(members, voice, tasks - sum(member.part == "task" for member in members), spare_room=spare_room)

    chosen = list(fixed) if utf16_length(line_of(fixed)) <= room else []
    for candidate in ticked:
        over = utf16_length(line_of([*chosen, candidate])) - room
        if over > 0 and candidate.part == "heading":
            item = candidate.item
            if text := _cut(item.text, utf16_length(item.text) - over - 1):
                chosen.append(replace(candidate, item=replace(item, text=text, name=item.text)))
        elif over <= 0:
            chosen.append(candidate)
    # A hook's own opening already speaks of the work in progress.
    line = line_of(chosen, spare_room=voice is TYPED)
    if utf16_length(line) > room:
        line = line_of(chosen)
    return {candidate.item.key: candidate for candidate in chosen}, line if utf16_length(line) <= room else COMMAND


def _fitted(edit: str, room: int) -> str:
    """The edit as a command that has room."""
    focus = as_command(edit).removeprefix(COMMAND)
    # A backslash at the end would swallow the Enter.
    return COMMAND + _cut(focus, room - len(COMMAND)).rstrip("\\ ")


def _with_new_pins(line: str, ranked: Sequence[Candidate], edited_from: str, room: int) -> str:
    """Adds the pins made since the edit. One that the person edited out stays out."""
    held = pins_in(edited_from)
    added: list[Candidate] = []
    for pin in ranked:
        new = pin.part == "pin" and pin.item.ticked and pin.item.text not in line and pin.item.text not in held
        if new and utf16_length(followed(line, addition([*added, pin], TYPED))) <= room:
            added.append(pin)
    return followed(line, addition(added, TYPED)) if added else line


def _holds(line: str, item: Item) -> bool:
    return asks_for_standing(line) if item.fixed else item.text in line


def _is_fresh(candidate: Candidate, line: str, choices: Choices) -> bool:
    """Whether it is a task or a request that opened after the edit. What the person edited out stays out."""
    item = candidate.item
    if candidate.part not in ("task", "latest") or not item.ticked or not item.at or item.at.line <= choices.edited_at:
        return False
    return not holds_words(f"{line} {choices.edited_from}", item.text)


def _cut(text: str, units: int) -> str:
    """The text in at most that many UTF-16 units."""
    if utf16_length(text) <= units:
        return text
    fitting = text.encode("utf-16-le")[: max(units, 0) * 2].decode("utf-16-le", "ignore")
    return shorten(text, len(fitting)) if fitting else ""
