"""What PreCompact and SessionStart print. Each gives its answers in turn, the cheapest first and the best last."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from passdown.catalog.discovery import session_id_of
from passdown.errors import Cancelled, PassdownError
from passdown.hooks.run import wording
from passdown.host.repos import project_of
from passdown.store.database import Database
from passdown.store.store import Store
from passdown.text.display import counted
from passdown.transcript.scan.delegation import delegating_version

if TYPE_CHECKING:
    from passdown.hooks.run.call import Call
    from passdown.ledger.session import Session


def answers(call: "Call") -> Iterator[str]:
    request = call.request
    if request.trigger == "clear":
        return _after_clear(call)
    if _is_unmarked_subagent(call):
        call.relay.cancel()
        call.detail = "left a subagent alone"
        return iter(())
    return _focus(call) if request.event == "PreCompact" else _note(call)


def _focus(call: "Call") -> Iterator[str]:
    from passdown.focus.render import ASK
    from passdown.services.draft import hook_focus

    request, library, config = call.request, call.library, call.library.config
    session_id, manual = session_id_of(call.path), request.trigger == "manual"
    pins = []
    with call.tolerant():
        pins = [pin.text for pin in library.store.pins_for(session_id, project_of(request.cwd))]
    yield wording.focus(request, ASK if config.restore else "", config.instructions, pins)[0]

    session = _read(call)
    if manual and not request.focus and (refusal := _guard(call, session)):
        call.relay.cancel()
        yield refusal
        return
    room = wording.room_for_draft(request.trigger, config.instructions)

    draft = partial(hook_focus, session=session, typed=request.focus, manual=manual, ask=config.restore, room=room)
    try:
        found = draft(library.store)
    except PassdownError as error:
        call.troubles.append(str(error))
        found = replace(draft(Store(Database(None))), pins=tuple(pins))
    text, left_out = wording.focus(request, found.text, config.instructions, found.pins)
    occasion = "a typed focus" if request.focus else "a manual compaction" if manual else "an automatic compaction"
    call.detail = f"gave {counted(len(text), 'character')} to {occasion}"
    if left_out:
        call.troubles.append(wording.shortfall(left_out))
    yield text
    library.sessions.save(call.path)


def _note(call: "Call") -> Iterator[str]:
    from passdown.services.restore import pins_note, restore_now

    library = call.library
    yield pins_note(library, session_id_of(call.path), call.request.cwd).text
    _read(call)
    note = restore_now(library, call.path)
    yield note.text
    call.detail = f"gave back {counted(sum(item.included for item in note.items), 'item')}"
    if left_out := sum(item.kind == "pin" and not item.included for item in note.items):
        call.troubles.append(wording.shortfall(left_out))


def _after_clear(call: "Call") -> Iterator[str]:
    from passdown.services.brief import after_clear
    from passdown.services.restore import pins_note

    request = call.request
    yield pins_note(call.library, request.session, request.cwd).text
    old = call.relay.cleared and call.library.find_transcript(call.relay.cleared)
    note = after_clear(call.library, old, request.session, request.cwd)
    text = note.text
    call.troubles += note.troubles
    call.detail = f"gave {counted(len(text), 'character')} after /clear"
    yield text


def _read(call: "Call") -> "Session":
    try:
        return call.library.sessions.load(call.path, call.cancelled)
    except Cancelled:
        raise PassdownError("it ran out of time reading the transcript, and will go on from there") from None


def _is_unmarked_subagent(call: "Call") -> bool:
    """An older client does not say whose compaction it is. The session's own cannot come while it waits for a call."""
    if call.request.trigger == "manual" or call.relay.follows_on or not (written := delegating_version(call.path)):
        return False
    from passdown.hooks.client import MARKS_SUBAGENTS_SINCE, parse_version

    return (parse_version(written) or MARKS_SUBAGENTS_SINCE) < MARKS_SUBAGENTS_SINCE


def _guard(call: "Call", session: "Session") -> str | None:
    if not (least := call.library.config.guard_percent):
        return None
    from passdown.hooks.client import BLOCKING_SINCE, parse_version
    from passdown.services.live.gauge import gauge_of

    # An older client would take the refusal for instructions.
    if (version := parse_version(session.version)) and version < BLOCKING_SINCE:
        return None
    catalog = call.library.scanner.scan()
    gauge = gauge_of(call.library, catalog.sessions.get(call.path) or session, catalog.handoffs)
    if not gauge.tokens or not gauge.limit or (percent := gauge.tokens * 100 // gauge.limit) >= least:
        return None
    call.detail = f"blocked a bare /compact at {percent}%"
    return json.dumps({"decision": "block", "reason": wording.guard_reason(percent, least)})
