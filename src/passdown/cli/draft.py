"""The `draft` command."""

from collections.abc import Iterator

import click

from passdown.cli.common import copy, open_library, print_json, reading_options, say, warn
from passdown.services.draft import Drafted, drafted
from passdown.services.lookup import transcript_of
from passdown.text.display import counted


@click.command()
@click.argument("session", required=False)
@click.option("--copy", "copying", is_flag=True, help="Copy it too.")
@reading_options
def draft(session: str | None, copying: bool, projects: tuple[str, ...], as_json: bool) -> None:
    """Print a session's focus line.

    SESSION is a session's id, a prefix of one, or a transcript's path. The default is the session that this runs
    inside, else the one running in this tmux window, else the newest in this directory's project, else the newest.

    \b
    Examples:
      passdown draft --copy
      passdown draft 3e11 --json | jq '.items[].text'
    """
    library = open_library(projects)
    result = drafted(library.store, library.sessions.load(transcript_of(library, session)))
    if as_json:
        items = [
            {
                "kind": item.kind,
                "text": item.text,
                "source": item.source,
                "record": (item.at and item.at.record) or None,
                "included": item.included,
            }
            for item in result.draft.items
        ]
        print_json({"line": result.draft.line, "edited": result.draft.edited, "items": items})
    else:
        say(result.draft.line)
    for warning in warnings_of(result):
        warn(warning)
    if copying:
        copy(result.draft.line)


def warnings_of(result: Drafted) -> Iterator[str]:
    if result.trouble:
        yield f"Pins and edits are left out: {result.trouble}"
    if result.draft.pins_left_out:
        yield f"The line lacks {counted(result.draft.pins_left_out, 'pin')}. See: passdown pin list"
    if result.draft.moved_on:
        yield "This is your edited line, and the session has moved on since"
    if skipped := result.session.damaged + result.session.oversized:
        yield f"Skipped {counted(skipped, 'damaged or oversized line')}"
