"""`hooks install`, `hooks uninstall` and `hooks status`; and the help for `hook`."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from passdown.catalog.discovery import storable
from passdown.cli.common import json_option, print_json, say
from passdown.host.paths import tilde, working_dir
from passdown.text.display import one_line

if TYPE_CHECKING:
    from passdown.hooks.install.plan import Plan

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def _project_option(help: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option("--project", metavar="[DIR]", type=_FOLDER, is_flag=False, flag_value=".", help=help)


def _changing_options(command: Callable[..., Any]) -> Callable[..., Any]:
    command = click.option("--yes", "-y", is_flag=True, help="Do not ask. With no terminal it never asks.")(command)
    command = click.option("--dry-run", is_flag=True, help="Only show the change.")(command)
    return _project_option("That project's .claude/settings.local.json, instead of your own settings.")(command)


@click.group()
def hooks() -> None:
    """Give every compaction a focus, and give back what it lost.

    \b
    Examples:
      passdown hooks install
      passdown hooks install --project . --dry-run
      passdown hooks status
    """


@hooks.command()
@_changing_options
def install(project: Path | None, dry_run: bool, yes: bool) -> None:
    """Add passdown to Claude Code's settings, or mend it there."""
    from passdown.hooks.install.plan import plan_install

    if _carry_out(plan_install(project), "Already installed in", dry_run=dry_run, yes=yes):
        say("Installed. If a running Claude Code does not pick the hooks up, restart it.")


@hooks.command()
@_changing_options
def uninstall(project: Path | None, dry_run: bool, yes: bool) -> None:
    """Take passdown out of Claude Code's settings."""
    from passdown.hooks.install.plan import plan_uninstall

    if _carry_out(plan_uninstall(project), "Nothing to remove from", dry_run=dry_run, yes=yes):
        say("Uninstalled.")


def _carry_out(plan: "Plan", unchanged: str, *, dry_run: bool, yes: bool) -> bool:
    from passdown.hooks.install.plan import apply

    say(plan.diff or f"{unchanged} {tilde(plan.path)}.")
    for note in plan.notes:
        say(note)
    if not plan.diff or dry_run:
        return False
    if not yes and sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        click.confirm("Make this change?", default=True, abort=True)
    apply(plan)
    if plan.backup:
        say(f"The file as it was is in {tilde(plan.backup)}")
    return True


@hooks.command()
@_project_option("For sessions started in that folder. The default is this one.")
@json_option
def status(project: Path | None, as_json: bool) -> None:
    """Say whether the hooks are on, and what would stop them."""
    from passdown.hooks.install.status import survey

    found = survey(os.path.abspath(project) if project else working_dir())
    events = {path: list(dict.fromkeys(entry.event for entry in entries)) for path, entries in found.entries.items()}
    problems = [(one_line(problem.text), one_line(problem.remedy)) for problem in (*found.problems, *found.warnings)]
    if as_json:
        print_json(
            {
                "state": found.state,
                "files": [
                    {"path": storable(str(path)), "events": [*map(one_line, names)]} for path, names in events.items()
                ],
                "problems": [{"text": text, "remedy": remedy} for text, remedy in problems],
            }
        )
        return
    say(f"Hooks are {found.state}.{' Run: passdown hooks install' if found.state == 'off' else ''}")
    for path, names in events.items():
        say(one_line(f"{tilde(path)}: {', '.join(names)}"))
    for text, remedy in problems:
        say(f"! {text}. {remedy}")


@click.command()
def hook() -> None:
    """What Claude Code calls around a compaction and a /clear.

    It reads the event as JSON on stdin, takes no arguments, and always exits 0. To set it up: passdown hooks install.
    To see what it did: passdown doctor.
    """
    from passdown.hooks.run.entry import run

    run()
