"""What SessionStart gives after a compaction and after /clear: first the pins, which are quick, and then the whole."""

from collections.abc import Iterator

from passdown.hooks.run.answer import Answer, pins_without_room
from passdown.hooks.run.job import Job
from passdown.hooks.run.pins import pins_answer
from passdown.hooks.run.subagents import is_unmarked_subagent
from passdown.restore.model import Note
from passdown.services.restore import restore_now
from passdown.text.display import counted, listed


def note_answers(job: Job) -> Iterator[Answer]:
    pins = pins_answer(job.given)
    if is_unmarked_subagent(job):
        yield pins._replace(final=True)
        return
    yield pins._replace(remedy="To paste your messages yourself, run: passdown restore --copy")
    path = job.transcript()
    job.relay.expect_handoff(path)
    yield _answer(restore_now(job.library, path, job.cancelled), "gave back")


def brief_answers(job: Job) -> Iterator[Answer]:
    from passdown.services.brief import after_clear  # A compaction's hooks share a budget, and need no brief.

    given, path = job.given, None
    pins = pins_answer(given)
    if job.relay.cleared:
        old_id, named = job.relay.cleared
        yield pins._replace(remedy=f"To paste the brief yourself, run: passdown brief {old_id[:8]} --copy")
        path = job.find(old_id, named) or named or None
    note = after_clear(job.library, path, given.session, given.cwd)
    yield _answer(note, "carried over" if any(item.kind != "pin" for item in note.items) else "gave the agent")


def _answer(note: Note, verb: str) -> Answer:
    """Its deed reads as "gave back your 14 messages and 2 pins", or "gave back 9 of your 14 messages"."""
    typed = sum(item.kind == "message" for item in note.items)
    messages, pins = note.count("message"), note.count("pin")
    parts = []
    if messages:
        parts.append(f"{'' if messages == typed else f'{messages:,} of '}your {counted(typed, 'message')}")
    if pins:
        parts.append(f"{'' if messages else 'your '}{counted(pins, 'pin')}")
    no_room = sum(item.kind == "pin" and not item.included and not item.left_out for item in note.items)
    deed = f"{verb} {listed(parts) or ('a note' if note.text else 'nothing')}"
    return Answer(note.text, deed, (*pins_without_room(no_room), *note.troubles), final=True)
