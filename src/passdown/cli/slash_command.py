"""What `/passdown` does inside Claude Code. Each reply has a `text` for the person, and may `fill` the input box."""

import os

from passdown.catalog.discovery import session_id_of
from passdown.cli.draft import warnings_of
from passdown.cli.restore import carry_obstacle
from passdown.errors import PassdownError
from passdown.host.paths import tilde
from passdown.host.repos import project_of
from passdown.services.brief import carry
from passdown.services.draft import drafted
from passdown.services.library import Library
from passdown.services.restore import pins_note, restore_now
from passdown.text.display import harmless, one_line

_USAGE = "Use /passdown for the focus line, /passdown pin TEXT, /passdown carry or /passdown note"


def run_slash_command(library: Library, session_id: str, folder: str, arguments: str) -> dict[str, str]:
    """`folder` is where the session started. `unfilled` in a reply takes the place of `text` where there is no box."""
    path = library.find_transcript(session_id)
    match arguments.split(maxsplit=1):
        case ["pin", text]:
            entry = library.glance(path) if path else None
            project = entry.project if entry else project_of(os.path.realpath(folder))
            pin = library.store.add_pin(text, "project", project)
            return _reply(
                f"Pinned for {tilde(project)}: {one_line(pin.text)}", f"To undo: passdown pin remove {pin.id}"
            )
        case ["note"]:
            note = restore_now(library, path) if path else pins_note(library, session_id, folder)
            heading = "After a compaction now, the agent would get this:" if note.text else "Nothing would go back yet"
            return _reply(heading, _fenced(note.text) if note.text else "", *note.troubles)
        case [] if path:
            return _focus_line(library, path)
        case ["carry"] if path:
            return _carry(library, path)
        case [] | ["carry"]:
            raise PassdownError("Nothing has been said in this session yet")
    raise PassdownError(_USAGE)


def _focus_line(library: Library, path: str) -> dict[str, str]:
    result = drafted(library.store, library.sessions.load(path))
    reply = _reply("The focus line is in the box. Enter compacts with it", *warnings_of(result))
    return reply | {"fill": result.draft.line, "unfilled": result.draft.line}


def _carry(library: Library, path: str) -> dict[str, str]:
    if obstacle := carry_obstacle(library, path):
        way_out = f"Run: passdown brief {session_id_of(path)[:8]} --copy, and paste it after /clear"
        raise PassdownError(f"The brief would not arrive by itself: {obstacle}. {way_out}")
    carried = "The next /clear within an hour gets this session's brief"
    reply = _reply(f"{carried}. Enter clears", *carry(library, path).troubles)
    # Without the space, the client's list of commands opens over the reply.
    return reply | {"fill": "/clear ", "unfilled": carried}


def _fenced(text: str) -> str:
    """The client draws a reply as Markdown, which would change any text that is not in a code block."""
    fence = "```"
    while fence in text:
        fence *= 2
    return f"{fence}\n{text}\n{fence}"


def _reply(*lines: str) -> dict[str, str]:
    return {"text": harmless("\n".join(filter(None, lines)))}
