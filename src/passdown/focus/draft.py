"""A session's draft: the best items that the line has room for, or the person's edit of it."""

from collections.abc import Sequence
from dataclasses import replace

from passdown.focus.candidates import ASKING, candidates
from passdown.focus.model import COMMAND, Candidate, Choices, Draft, Item, Pin
from passdown.focus.render import ASK, addition, asks_for_standing, followed, pins_in, render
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
) -> Draft:
    """`room` is in UTF-16 units, and counts the command. `settled` leaves out a goal on which nothing is open."""
    choices = choices or Choices()
    room = max(room, len(COMMAND))
    ranked = candidates(session, pins, choices, settled=settled)
    chosen, drafted = _choose(ranked, [ASKING] if ask else [], room)
    items = [chosen.get(candidate.item.key, candidate).item for candidate in (*ranked, ASKING)]
    line, edit = drafted, one_line(choices.edited or "")
    if edit:
        line = _with_new_pins(_fitted(edit, room), ranked, choices.edited_from, room)
        items = [replace(item, included=_holds(line, item)) for item in items]
    else:
        items = [replace(item, included=item.key in chosen) for item in items]
    left_out = sum(item.kind == "pin" and item.ticked and not item.included for item in items)
    moved_on = bool(edit and session.last and session.last.line > choices.edited_at and drafted != choices.edited_from)
    return Draft(line, drafted, tuple(items), bool(edit), moved_on, left_out)


def supplied(session: Session, result: Draft, choices: Choices, *, ask: bool, room: int) -> str:
    """A draft as the hook gives it. An edit gains the ask, and the tasks and requests that have opened since."""
    line = result.line
    if result.edited:
        fresh = [one for one in candidates(session, (), choices) if _is_fresh(one, line, choices)]
        if chosen := [*_choose(fresh, [], room)[0].values()]:
            line = followed(line, addition(chosen, sum(one.part == "task" and one not in chosen for one in fresh)))
        line = line if ask else line.replace(ASK, "")
        line = followed(line, ASK) if ask and not asks_for_standing(line) else line
    return line.removeprefix(COMMAND.strip()).strip()


def as_command(edit: str) -> str:
    """The person's edit, with the command in front if they took it away."""
    return COMMAND + f"{edit} ".removeprefix(COMMAND).strip()


def _choose(ranked: Sequence[Candidate], fixed: Sequence[Candidate], room: int) -> tuple[dict[str, Candidate], str]:
    """The items that fit, by key, and their line. But for the heading, an item goes in whole or not at all."""
    ticked = [candidate for candidate in ranked if candidate.item.ticked]
    tasks = sum(candidate.part == "task" for candidate in ticked)

    def line_of(members: Sequence[Candidate], *, spare: bool = False) -> str:
        return render(members, tasks - sum(member.part == "task" for member in members), spare=spare)

    chosen = list(fixed) if utf16_length(line_of(fixed)) <= room else []
    for candidate in ticked:
        over = utf16_length(line_of([*chosen, candidate])) - room
        if over > 0 and candidate.part == "heading":
            item = candidate.item
            if text := _cut(item.text, utf16_length(item.text) - over - 1):
                chosen.append(replace(candidate, item=replace(item, text=text, name=item.text)))
        elif over <= 0:
            chosen.append(candidate)
    fitting = (line for line in (line_of(chosen, spare=True), line_of(chosen)) if utf16_length(line) <= room)
    return {candidate.item.key: candidate for candidate in chosen}, next(fitting, COMMAND)


def _fitted(edit: str, room: int) -> str:
    focus = as_command(edit).removeprefix(COMMAND)
    # A backslash at the end would swallow the Enter.
    return COMMAND + _cut(focus, room - len(COMMAND)).rstrip("\\ ")


def _with_new_pins(line: str, ranked: Sequence[Candidate], edited_from: str, room: int) -> str:
    """A pin that the edited draft already held is as the person left it. Any other is added."""
    held = pins_in(edited_from)
    added: list[Candidate] = []
    for pin in ranked:
        new = pin.part == "pin" and pin.item.ticked and pin.item.text not in line and pin.item.text not in held
        if new and utf16_length(followed(line, addition([*added, pin]))) <= room:
            added.append(pin)
    return followed(line, addition(added)) if added else line


def _holds(line: str, item: Item) -> bool:
    return asks_for_standing(line) if item.fixed else item.text in line


def _is_fresh(candidate: Candidate, line: str, choices: Choices) -> bool:
    """What the person edited out stays out."""
    item = candidate.item
    opened = (
        candidate.part in ("task", "latest", "told") and item.ticked and item.at and item.at.line > choices.edited_at
    )
    return bool(opened) and not holds_words(f"{line} {choices.edited_from}", item.text)


def _cut(text: str, units: int) -> str:
    if utf16_length(text) <= units:
        return text
    fitting = text.encode("utf-16-le")[: max(units, 0) * 2].decode("utf-16-le", "ignore")
    return shorten(text, len(fitting)) if fitting else ""
