"""`export` and `forget`."""

import os
from pathlib import Path

import click

from passdown.cli.common import open_library, print_json, printable_path, reading_options, say, scan
from passdown.errors import PassdownError
from passdown.host.paths import tilde
from passdown.library.discovery import session_id_of
from passdown.library.grouping import arrange
from passdown.library.lookup import find_project, only_match
from passdown.text import counted


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@reading_options
def export(folder: Path, projects: tuple[str, ...], as_json: bool) -> None:
    """Write every handoff to DIR as Markdown.

    \b
    Example:
      passdown export ~/notes/handoffs
    """
    from passdown.library.export import export as write_all

    library = open_library(projects)
    if any(folder.resolve().is_relative_to(root) for root in library.roots):
        raise PassdownError(f"{tilde(folder)} is inside a projects directory, where passdown never writes")
    files = write_all(scan(library), library.text, folder)
    if as_json:
        print_json([printable_path(str(file)) for file in files])
    else:
        say(f"Wrote {counted(len(files), 'handoff')} to {tilde(folder)}")


@click.command()
@click.argument("identity", metavar="[ID]", required=False)
@click.option("--session", metavar="ID", help="A session: its handoffs, now and later, its pins and its edits.")
@click.option("--project", metavar="DIR", help="A project, by its folder or name: its pins and all its sessions.")
@reading_options
def forget(
    identity: str | None, session: str | None, project: str | None, projects: tuple[str, ...], as_json: bool
) -> None:
    """Erase a handoff, session or project from passdown's stores.

    It is never stored again. The transcript belongs to Claude Code and is left alone: while it exists, its handoffs
    are still listed.

    \b
    Examples:
      passdown forget 8ac6cb0d
      passdown forget --project ~/code/client-work
    """
    if sum(given is not None for given in (identity, session, project)) != 1:
        raise click.UsageError("Give one of a handoff's ID, --session and --project.")
    library = open_library(projects)
    # The whole archive counts, whichever projects directory a handoff came from.
    live = [entry._replace(subagents=()) for entry in scan(library).sessions.values() if not entry.archived]
    catalog = arrange(live, library.archive.handoffs())
    chosen = find_project(catalog, project) if project is not None else None
    sessions = {entry.id for entry in chosen.sessions} if chosen else set()
    if session is not None:
        wanted = session_id_of(session) if os.sep in session or session.endswith(".jsonl") else session
        sessions = {only_match(wanted, list({entry.id for entry in catalog.sessions.values()}), "session")}
    if identity is not None:
        identity = only_match(identity, [handoff.id for handoff in catalog.handoffs], "handoff")
    handoffs = [handoff for handoff in catalog.handoffs if handoff.id == identity or handoff.session_id in sessions]
    library.archive.forget(handoffs, sessions, chosen.path if chosen else None)
    library.index.erase()
    remaining = sum(not handoff.archived for handoff in handoffs)
    if as_json:
        print_json({"handoffs": [h.id for h in handoffs], "sessions": sorted(sessions), "in_transcripts": remaining})
        return
    say(
        f"Forgot {counted(len(handoffs), 'handoff')}" + (f" of {counted(len(sessions), 'session')}" if sessions else "")
    )
    if remaining:
        say(f"Claude Code's own transcripts still hold {remaining}, which stay listed until those are deleted")
