"""A note put together: the opening, the pins, the record, the agent's account, and how to find the rest."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from passdown.focus.model import Pin
from passdown.ledger.left_out import blanked
from passdown.ledger.session import Session
from passdown.ledger.turns import called
from passdown.restore.model import Note, NoteItem, NoteKind, key_of
from passdown.restore.pins import bullet, pins_alone, pins_paragraph
from passdown.restore.record import MessageRecord, paragraph_length
from passdown.text import notes
from passdown.text.display import HOOK_LIMIT, counted, shorten, utf16_length
from passdown.text.secrets.masking import masked
from passdown.transcript.events import Place

# However many pins and lists there are, the record has this much.
_LEAST_RECORD = 2500
_DECISIONS_ROOM = 1200
_STATE_ROOM = 600
_COMMAND_LENGTH = 200


class Listing(NamedTuple):
    """Entries under a heading, after the record. They may take `room` even if the record has to be cut for it.

    Without room the first ones go, and are counted. `command` gives what prints those of a record, by its id.
    """

    heading: str
    items: Sequence[NoteItem]
    room: int
    command: Callable[[str], str] | None = None


def restore_note(record: MessageRecord, pins: Iterable[Pin]) -> Note:
    """What goes back after a compaction. It takes nothing from the summary."""
    state = Listing(notes.STATE, [*failure_items(record.session), *_unanswered(record.session)], _STATE_ROOM)
    return compose(notes.NOTE_OPENING, pins, record, [decisions(record), state])


def pins_note(pins: Iterable[Pin]) -> Note:
    pins = list(pins)
    text, lines = pins_alone([pin.text for pin in pins])
    return Note(text, tuple(_pin_items(pins, lines)))


def compose(opening: str, pins: Iterable[Pin], record: MessageRecord, listings: Sequence[Listing]) -> Note:
    """The text is at most `HOOK_LIMIT` long. With nothing but pins to give, it is the note of the pins alone."""
    pins = list(pins)
    if not record.session.exchanges and not any(listing.items for listing in listings):
        return pins_note(pins)
    closing = f"{record.recall.closing()}\n{notes.ENDING}"
    room = HOOK_LIMIT - utf16_length(f"{opening}\n\n\n\n{closing}")
    pinned, lines = pins_paragraph([pin.text for pin in pins], room - _LEAST_RECORD)
    room -= paragraph_length(pinned)
    wanted = record.length(room)
    # Each listing has its own room. Beyond that, it gets only what all of the person's words leave over.
    usual = [paragraph_length(_listed(listing, listing.room)[0]) for listing in listings]
    left_over = max(0, room - wanted - sum(usual))
    paragraphs, items = [], []
    for listing, length in zip(listings, usual, strict=True):
        text, listed = _listed(listing, min(length + left_over, room - min(wanted, _LEAST_RECORD)))
        room -= paragraph_length(text)
        left_over -= paragraph_length(text) - length
        paragraphs.append(text)
        items += listed
    fitted = record.fitted(room)
    text = "\n\n".join(filter(None, [opening, pinned, fitted.text, *paragraphs, closing]))
    return Note(text, (*_pin_items(pins, lines), *fitted.items, *items))


def entry(session: Session, kind: NoteKind, text: str, label: str, at: Place | None = None, lead: str = "") -> NoteItem:
    """An item of a listing. This is where its secrets are masked. `lead` says in the note what it is."""
    key = key_of(kind, text)
    given = bullet(lead + masked(blanked(text, session.dropped.values())))
    left_out = key in session.left_out
    return NoteItem(kind, text, key, at, label, "" if left_out else given, left_out=left_out)


def decisions(record: MessageRecord) -> Listing:
    session = record.session
    items = [entry(session, "decision", one.text, "the agent's account", one.at) for one in session.decisions]
    return Listing(notes.DECISIONS, items, _DECISIONS_ROOM, record.recall.decisions)


def failure_items(session: Session) -> list[NoteItem]:
    lead = "This failed when it was last run: "
    commands = ((shorten(masked(check.command), _COMMAND_LENGTH), check) for check in session.failures)
    return [entry(session, "state", command, f"failed {check.kind}", check.at, lead) for command, check in commands]


def _unanswered(session: Session) -> list[NoteItem]:
    """A prompt that was taken back just before a compaction looks like any other until the hooks have run."""
    last = session.messages[-1] if session.messages else None
    if not last or last.via != "prompt" or session.last != last.at or called(session, last.at.line):
        return []
    text = "No reply had come to the last message. If the summary lacks it, it may have been taken back: ask first."
    return [entry(session, "state", text, "no reply", last.at)]


def _pin_items(pins: Sequence[Pin], lines: dict[str, str]) -> list[NoteItem]:
    distinct = {pin.text: pin for pin in pins}.values()
    return [
        NoteItem("pin", pin.text, key_of("pin", pin.text), label=f"{pin.scope} pin", given=lines.get(pin.text, ""))
        for pin in distinct
    ]


def _listed(listing: Listing, room: int) -> tuple[str, list[NoteItem]]:
    """Its paragraph within that room, and its items as they then stand."""
    offered = [item for item in listing.items if item.given]
    for gone in range(len(offered)):
        last = offered[gone - 1].at
        way_back = f" The last of them: {listing.command(last.record)}" if listing.command and last else ""
        count = [f"[No room for {counted(gone, 'earlier line')}.{way_back}]"] if gone else []
        text = "\n".join([listing.heading, *count, *(item.given for item in offered[gone:])])
        if paragraph_length(text) <= room:
            return text, [replace(item, given="") if item in offered[:gone] else item for item in listing.items]
    return "", [replace(item, given="") for item in listing.items]
