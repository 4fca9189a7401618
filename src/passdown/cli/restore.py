"""The `restore` and `brief` commands."""

from typing import Any

import click

from passdown.cli.common import copy, open_library, print_json, reading_options, say, scan, warn
from passdown.restore.model import Note, NoteItem
from passdown.services import brief as briefs
from passdown.services import restore as notes
from passdown.services.library import Library
from passdown.services.lookup import find_handoff, transcript_of
from passdown.text.display import one_line, shorten
from passdown.text.secrets.masking import masked
from passdown.transcript.succession import app_of


@click.command()
@click.argument("identity", metavar="[ID]", required=False)
@click.option("--copy", "copying", is_flag=True, help="Copy it too.")
@reading_options
def restore(identity: str | None, copying: bool, projects: tuple[str, ...], as_json: bool) -> None:
    """Print the note that gives your words back after a handoff.

    With the hooks, the agent gets it by itself. ID is a handoff's id or a unique prefix. The default is the current
    session's last handoff.

    \b
    Examples:
      passdown restore --copy
      passdown restore 8ac6 --json | jq '.items[] | select(.included) | .kind'
    """
    library = open_library(projects)
    handoff = find_handoff(library, scan(library), identity)
    empty = "It is a subagent's" if handoff.subagent else "Nothing of yours stands before it, and nothing is pinned"
    _print(notes.restore(library, handoff), {"id": handoff.id}, f"{empty}, so there is no note", copying, as_json)


@click.command()
@click.argument("session", required=False)
@click.option("--copy", "copying", is_flag=True, help="Copy it too.")
@click.option("--carry", "carrying", is_flag=True, help="Give it to the session after the next /clear, within an hour.")
@reading_options
def brief(session: str | None, copying: bool, carrying: bool, projects: tuple[str, ...], as_json: bool) -> None:
    """Print what a fresh session needs to take over from this one.

    SESSION is a session's id, a prefix of one, or a transcript's path. The default is the current session.

    \b
    Examples:
      passdown brief --carry     then /clear: the hooks give it to the new session
      passdown brief 3e11 --copy
    """
    library = open_library(projects)
    path = transcript_of(library, session)
    note = (briefs.carry if carrying else briefs.brief)(library, path)
    obstacle = carry_obstacle(library, path) if carrying else ""
    facts = {"carried": not obstacle} if carrying else {}
    _print(note, facts, "Nothing has been said in that session, so there is no brief", copying, as_json)
    if not (carrying and (entry := library.glance(path))):
        return
    named = f"session {entry.id[:8]} ({shorten(masked(entry.title), 60)})"
    if obstacle:
        paste = "Paste the copy" if copying else f"Run: passdown brief {entry.id[:8]} --copy, and paste it"
        warn(f"The brief of {named} will not arrive by itself: {obstacle}. {paste} after /clear")
    else:
        warn(f"The next /clear in {named} gets its brief, as it then stands, within an hour")


def carry_obstacle(library: Library, path: str) -> str:
    """Why no hook can deliver that session's brief, or "" if one can."""
    # Only --carry needs the settings, and `restore` has a start-up budget.
    from passdown.hooks.install.status import hook_status

    if "desktop" in app_of(path):
        return "the desktop app does not tell hooks of a /clear"
    carries = hook_status(library.sessions.load(path).cwd).carries
    return "" if carries else "no hook is on for /clear (passdown hooks install)"


def _print(note: Note, facts: dict[str, Any], empty: str, copying: bool, as_json: bool) -> None:
    if as_json:
        print_json(facts | {"text": note.text, "items": [row for item in note.items for row in _rows(item, note)]})
    elif note.text:
        say(note.text)
    for trouble in note.troubles:
        warn(trouble)
    if not note.text and (copying or not as_json):
        warn(empty)
    elif copying:
        copy(note.text)


def _rows(item: NoteItem, note: Note) -> list[dict[str, Any]]:
    """The item, and after a message each of its rules that is not saved as an item of its own."""
    place = {"record": (item.at and item.at.record) or None, "line": (item.at and item.at.line) or None}
    rows = [{"kind": item.kind, "text": item.text, **place, "included": item.included}]
    for rule in item.rules:
        if not any(other.kind == "rule" and other.text == rule for other in note.items):
            given = one_line(rule) in one_line(item.given.replace("\n> ", " "))
            rows.append({"kind": "rule", "text": rule, **place, "included": given})
    return rows
