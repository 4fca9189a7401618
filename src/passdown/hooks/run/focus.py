"""What PreCompact prints. Each text opens with fixed words, since Claude Code obeys output that opens as JSON."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from passdown.errors import PassdownError
from passdown.focus.render import ASK
from passdown.hooks.client import BLOCKING_SINCE, parse_version
from passdown.hooks.run.answer import Answer, pins_without_room
from passdown.hooks.run.hook_input import HookInput
from passdown.hooks.run.job import Job
from passdown.hooks.run.pins import pin_texts
from passdown.hooks.run.subagents import is_unmarked_subagent
from passdown.ledger.session import Session
from passdown.services.draft import hook_focus
from passdown.services.live.gauge import gauge_of
from passdown.store.database import Database
from passdown.store.store import Store
from passdown.text.display import HOOK_LIMIT, PASTE_LIMIT, counted, harmless, one_line, utf16_length

_ROOM = 2_000
# After a manual compaction these words stay on screen and in the context, so they are few and speak of the summary.
_MANUAL_OPENING = "In the summary, be brief on what is finished."
_AUTOMATIC_OPENING = "In the summary, keep all work in progress, in enough detail to carry on mid-step."
_KEEP_PINS = "Also keep these notes, which the user pinned, word for word in the summary:"


def focus_answers(job: Job) -> Iterator[Answer]:
    """First the answer that needs no transcript, and then the one with the draft."""
    given, library, config = job.given, job.library, job.library.config
    if is_unmarked_subagent(job):
        yield Answer(deed="left a subagent alone", final=True)
        return
    pins = []
    with job.tolerant():
        pins = pin_texts(given)
    if job.path:
        yield focus_answer(given, ASK if config.restore else "", config.instructions, pins)
    else:
        yield Answer(_pin_list(pins, HOOK_LIMIT)[0])

    path, manual = job.transcript(), given.trigger == "manual"
    session = library.sessions.load(path, job.cancelled)
    if manual and not given.focus and (refusal := _refusal(job, session)):
        yield refusal
        return
    room = max(PASTE_LIMIT, _ROOM - utf16_length(_opening(given) + config.instructions))
    draft = partial(hook_focus, session=session, typed=given.focus, manual=manual, ask=config.restore, room=room)
    try:
        found = draft(library.store)
    except PassdownError as error:
        job.troubles.append(str(error))
        found = replace(draft(Store(Database(None))), pins=tuple(pins))
    yield focus_answer(given, found.text, config.instructions, found.pins)._replace(final=True)
    library.sessions.save(path)


def focus_answer(given: HookInput, line: str, instructions: str, pins: Sequence[str]) -> Answer:
    """A focus that the person typed gets only the line and the pins."""
    parts = (line,) if given.focus else (_opening(given), one_line(line), harmless(instructions).strip())
    # Only an enormous edit or config reaches this limit.
    text = "\n".join(filter(None, parts)).encode("utf-16-le")[: HOOK_LIMIT * 2].decode("utf-16-le", errors="ignore")
    listed, left_out = _pin_list(pins, HOOK_LIMIT - utf16_length(text))
    text = f"{text}\n{listed}".strip()
    return Answer(text, f"gave a focus of {counted(len(text), 'character')}", pins_without_room(left_out))


def _opening(given: HookInput) -> str:
    return _MANUAL_OPENING if given.trigger == "manual" else _AUTOMATIC_OPENING


def _pin_list(pins: Sequence[str], room: int) -> tuple[str, int]:
    """The list, and how many pins had no room. A pin is given whole or not at all."""
    lines, distinct = [], dict.fromkeys(pins)
    room -= len(_KEEP_PINS) + 1
    for text in distinct:
        if (length := utf16_length(text) + len("\n- ")) <= room:
            lines.append(f"- {text}")
            room -= length
    return "\n".join([_KEEP_PINS, *lines]) if lines else "", len(distinct) - len(lines)


def _refusal(job: Job, session: Session) -> Answer | None:
    """The guard's answer to a bare /compact of a small context."""
    least, version = job.library.config.guard_percent, parse_version(session.version)
    # An older client would take the refusal for instructions.
    if not least or (version and version < BLOCKING_SINCE):
        return None
    catalog = job.library.scanner.scan()
    gauge = gauge_of(job.library, catalog.sessions.get(job.transcript()) or session, catalog.handoffs)
    if not gauge.tokens or not gauge.limit or (percent := gauge.tokens * 100 // gauge.limit) >= least:
        return None
    reason = (
        f"passdown's guard: the context is at about {percent}%, below your guard_percent of {least}. "
        "To compact anyway, give any focus, as in: /compact keep the work in progress"
    )
    refusal = json.dumps({"decision": "block", "reason": reason})
    return Answer(refusal, f"blocked a bare /compact at {percent}%", final=True)
