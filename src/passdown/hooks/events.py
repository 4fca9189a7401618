"""The answer to each event. A failure is raised, for the entry to log."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import orjson

from passdown.catalog.discovery import session_id_of, signature
from passdown.config import Config, load_config
from passdown.errors import PassdownError
from passdown.hooks import wording
from passdown.hooks.request import Request
from passdown.host.paths import config_file, tilde
from passdown.host.repos import path_parts, project_of
from passdown.services.library import Library
from passdown.text.display import counted

if TYPE_CHECKING:
    from passdown.ledger.session import Session


class Answer(NamedTuple):
    """`detail` is for the log, so it never quotes the session. It is not `ok` when something fell short."""

    output: str
    detail: str
    ok: bool = True


def answer(request: Request) -> Answer:
    if request.subagent:
        return Answer("", "left a subagent alone")
    if request.event == "PreCompact":
        return _before_compaction(request)
    if request.event == "PostCompact":
        return _after_compaction(request)
    return _hand_back_pins(request) if request.trigger == "compact" else Answer("", "not after a compaction")


def _before_compaction(request: Request) -> Answer:
    path, size = _transcript(request)
    try:
        library = Library(load_config(config_file()))
        session = library.sessions.load(path)
        blocked = _guard(request, library, session)
        result = blocked or _focus(request, library, session)
    except Exception:
        # Else what an earlier, failed compaction was given would be credited to this one.
        with suppress(PassdownError):
            _record(Library(Config()), path, size, "")
        raise
    _record(library, path, size, "" if blocked else result.output)
    return result


def _transcript(request: Request) -> tuple[str, int]:
    """Its real path, which checkpoints are kept under, and its size."""
    path = os.path.expanduser(request.transcript)
    if not (found := signature(path)):
        raise PassdownError(f"there is no transcript at {tilde(path)}" if path else "its input names no transcript")
    return os.path.realpath(path), found.size


def _record(library: Library, path: str, size: int, text: str) -> None:
    if (session_id := session_id_of(path)) not in library.archive.forgotten().sessions:
        library.store.supply(session_id, size, text)


def _guard(request: Request, library: Library, session: "Session") -> Answer | None:
    if not (least := library.config.guard_percent) or request.trigger != "manual" or request.focus:
        return None
    from passdown.hooks.client import BLOCKING_SINCE, parse_version
    from passdown.services.gauge import gauge_of

    # An older client would take the refusal for instructions.
    if (version := parse_version(session.version)) and version < BLOCKING_SINCE:
        return None
    gauge = gauge_of(library, session, library.scanner.scan().handoffs)
    if not gauge.tokens or not gauge.limit or (percent := gauge.tokens * 100 // gauge.limit) >= least:
        return None
    refusal = {"decision": "block", "reason": wording.guard_reason(percent, least)}
    return Answer(orjson.dumps(refusal).decode(), f"blocked a bare /compact at {percent}%")


def _focus(request: Request, library: Library, session: "Session") -> Answer:
    from passdown.services.draft import drafted

    standing = library.config.instructions
    result = drafted(library.store, session, wording.room_for_draft(request.trigger, standing))
    # Without the ticks it could supply just what the person took out.
    if result.trouble:
        raise PassdownError(result.trouble)
    if request.focus:
        return _supplied(*wording.pins_to_add(result.draft, request.focus), "to a typed focus")
    occasion = "to a manual compaction" if request.trigger == "manual" else "to an automatic compaction"
    return _supplied(*wording.instructions(result.draft, request.trigger, standing), occasion)


def _hand_back_pins(request: Request) -> Answer:
    path, _ = _transcript(request)
    library = Library(load_config(config_file()))
    # The session is read only to learn its project.
    project = project_of(library.sessions.load(path).cwd) if library.store.pins() else ""
    return _supplied(*wording.pins_handed_back(library.store.pins_for(session_id_of(path), project)), "of pins")


def _supplied(text: str, left_out: int, occasion: str) -> Answer:
    if left_out:
        return Answer(text, wording.shortfall(left_out), ok=False)
    return Answer(text, f"gave {counted(len(text), 'character')} {occasion}")


def _after_compaction(request: Request) -> Answer:
    how = "Compacted automatically" if request.trigger == "auto" else "Compacted"
    if routes := load_config(config_file()).notify:
        from passdown.host.notify import notify

        name = path_parts(project_of(request.cwd))[-1:]
        if failed := notify(": ".join([how, *name]), routes):
            return Answer("", f"could not notify through {' or '.join(failed)}", ok=False)
    return Answer("", how.lower())
