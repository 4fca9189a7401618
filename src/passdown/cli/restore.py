"""`restore` and `brief`."""

from typing import Any

import click

from passdown.cli.common import copy, open_library, print_json, reading_options, say, scan, warn
from passdown.restore.model import Note
from passdown.services.lookup import find_handoff, transcript_of


@click.command()
@click.argument("identity", metavar="[ID]", required=False)
@click.option("--copy", "copying", is_flag=True, help="Copy it too.")
@reading_options
def restore(identity: str | None, copying: bool, projects: tuple[str, ...], as_json: bool) -> None:
    """Print the note that gives back what a handoff lost.

    With the hooks, the agent gets it by itself. ID is a handoff's id or a unique prefix. The default is the current
    session's last handoff.

    \b
    Examples:
      passdown restore --copy
      passdown restore 8ac6 --json | jq '.items[] | select(.included) | .kind'
    """
    from passdown.services.restore import restore as note_for

    library = open_library(projects)
    handoff = find_handoff(library, scan(library), identity)
    empty = "It is a subagent's" if handoff.subagent else "Nothing was found lost, and nothing is pinned"
    _print(note_for(library, handoff), {"id": handoff.id}, f"{empty}, so there is no note", copying, as_json)


@click.command()
@click.argument("session", required=False)
@click.option("--copy", "copying", is_flag=True, help="Copy it too.")
@click.option("--carry", "carrying", is_flag=True, help="Keep it for that session's next /clear, for an hour.")
@reading_options
def brief(session: str | None, copying: bool, carrying: bool, projects: tuple[str, ...], as_json: bool) -> None:
    """Print what a fresh session needs to take over from this one.

    SESSION is a session's id, a prefix of one, or a transcript's path. The default is the current session.

    \b
    Examples:
      passdown brief --carry     then /clear: the hooks give it to the new session
      passdown brief 3e11 --copy
    """
    from passdown.services.brief import brief as brief_for
    from passdown.services.brief import carry

    library = open_library(projects)
    path = transcript_of(library, session)
    note = (carry if carrying else brief_for)(library, path)
    unhooked = carrying and not _hooks_carry(library.sessions.load(path).cwd)
    _print(note, {}, "Nothing has been said in that session, so there is no brief", copying, as_json)
    if unhooked:
        warn("No hook is installed that can deliver it. Paste it after /clear, or: passdown hooks install")
    elif carrying:
        warn("It goes to the session that follows this one's next /clear, within an hour")


def _hooks_carry(cwd: str) -> bool:
    from passdown.hooks.install.status import survey

    return survey(cwd).carries


def _print(note: Note, facts: dict[str, Any], empty: str, copying: bool, as_json: bool) -> None:
    if as_json:
        items = [
            {
                "kind": item.kind,
                "text": item.text,
                "record": (item.at and item.at.record) or None,
                "line": (item.at and item.at.line) or None,
                "included": item.included,
            }
            for item in note.items
        ]
        print_json(facts | {"text": note.text, "items": items})
    elif note.text:
        say(note.text)
    if not note.text and (copying or not as_json):
        warn(empty)
    elif copying:
        copy(note.text)
