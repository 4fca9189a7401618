"""The `export` and `forget` commands."""

from pathlib import Path

import click

from passdown.catalog.discovery import storable
from passdown.cli.common import open_library, print_json, reading_options, say, scan
from passdown.errors import PassdownError
from passdown.host.paths import tilde
from passdown.services import forget as forgetting
from passdown.services.export import export as write_all
from passdown.text.display import counted


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@reading_options
def export(folder: Path, projects: tuple[str, ...], as_json: bool) -> None:
    """Write every handoff to DIR as Markdown.

    \b
    Example:
      passdown export ~/notes/handoffs
    """
    library = open_library(projects)
    if any(folder.resolve().is_relative_to(root) for root in library.roots):
        raise PassdownError(f"{tilde(folder)} is inside a projects directory, where passdown never writes")
    files = write_all(scan(library), library.text, folder)
    if as_json:
        print_json([storable(str(file)) for file in files])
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
    erased = forgetting.forget(library, scan(library), handoff=identity, session=session, project=project)
    if as_json:
        print_json({"handoffs": erased.handoffs, "sessions": erased.sessions, "in_transcripts": erased.in_transcripts})
        return
    whose = f" of {counted(len(erased.sessions), 'session')}" if erased.sessions else ""
    whose += f" in {tilde(erased.project)}" if erased.project else ""
    say(f"Forgot {counted(len(erased.handoffs), 'handoff')}{whose}")
    if erased.in_transcripts:
        say(f"Claude Code's transcripts still hold {erased.in_transcripts}, which stay listed until those are gone")
