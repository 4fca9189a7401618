"""`hooks install`, `hooks uninstall` and `hooks status`; and the help for `hook`."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from passdown.catalog.discovery import storable
from passdown.cli.common import json_option, print_json, say
from passdown.hooks import JSON_FLAG
from passdown.hooks.install.permission import RULE
from passdown.hooks.install.plan import WHAT_HOOKS_DO, Plan, apply, plan_install, plan_uninstall
from passdown.hooks.run.entry import run
from passdown.host.paths import tilde, working_dir
from passdown.text.display import one_line

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def _project_option(help: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option("--project", metavar="[DIR]", type=_FOLDER, is_flag=False, flag_value=".", help=help)


def _changing_options(command: Callable[..., Any]) -> Callable[..., Any]:
    command = click.option("--yes", "-y", is_flag=True, help="Do not ask. With no terminal it never asks.")(command)
    command = click.option("--dry-run", is_flag=True, help="Only show the change, as a diff.")(command)
    return _project_option("That project's .claude/settings.local.json, instead of your own settings.")(command)


@click.group()
def hooks() -> None:
    """Give every compaction a focus, and the agent your words and pins.

    \b
    Examples:
      passdown hooks install
      passdown hooks install --project . --dry-run
      passdown hooks status
    """


@hooks.command()
@_changing_options
@click.option("--allow-recall", is_flag=True, help=f"Also add the permission {RULE}. --yes alone does not.")
def install(project: Path | None, dry_run: bool, yes: bool, allow_recall: bool) -> None:
    """Add passdown to Claude Code's settings, or mend it there."""
    plan = plan_install(project, allow_recall=allow_recall)
    _describe(plan, "Already installed in", dry_run, WHAT_HOOKS_DO)
    if dry_run:
        return
    asks = _may_ask(yes)
    if asks and plan.diff:
        click.confirm("Make this change?", default=True, abort=True)
    if asks and not plan.allows_recall:
        say("The agent looks up your earlier words with passdown recall, which stops at a permission prompt.")
        if click.confirm(f"Allow {RULE}?", default=False):
            shown, plan = plan.notes, plan_install(project, allow_recall=True)
            _say_each([note for note in plan.notes if note not in shown])
    _apply(plan, "Installed. If a running Claude Code does not pick the hooks up, restart it.")
    if not asks and not plan.allows_recall:
        say(f"To spare the agent a permission prompt, add --allow-recall. It allows {RULE}.")


@hooks.command()
@_changing_options
def uninstall(project: Path | None, dry_run: bool, yes: bool) -> None:
    """Take passdown out of Claude Code's settings."""
    plan = plan_uninstall(project)
    _describe(plan, "Nothing to remove from", dry_run)
    if plan.diff and not dry_run:
        if _may_ask(yes):
            click.confirm("Make this change?", default=True, abort=True)
        _apply(plan, "Uninstalled.")


def _describe(plan: Plan, unchanged: str, dry_run: bool, effects: tuple[str, ...] = ()) -> None:
    if not plan.diff:
        say(f"{unchanged} {tilde(plan.path)}.")
    elif dry_run:
        say(plan.diff)
    else:
        say(f"In {tilde(plan.path)}, passdown will:")
        _say_each([*(f"- {change}" for change in plan.changes), *effects])
    _say_each([*plan.notes])


def _say_each(lines: list[str]) -> None:
    for line in lines:
        say(line)


def _may_ask(yes: bool) -> bool:
    return not yes and bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


def _apply(plan: Plan, done: str) -> None:
    apply(plan)
    if plan.backup:
        say(f"The file as it was is in {tilde(plan.backup)}")
    if plan.diff:
        say(done)


@hooks.command()
@_project_option("For sessions started in that folder. The default is this one.")
@json_option
def status(project: Path | None, as_json: bool) -> None:
    """Say whether the hooks are on, and what would stop them."""
    # The trial loads most of passdown, and `passdown --help`, which loads this module, has to start quickly.
    from passdown.hooks.checks import surroundings, tried_status

    found = tried_status(os.path.abspath(project) if project else working_dir())
    events = {path: list(dict.fromkeys(entry.event for entry in entries)) for path, entries in found.entries.items()}
    every = (*found.problems, *found.warnings, *(surroundings() if found.state == "on" else ()))
    problems = [(one_line(problem.text), one_line(problem.remedy)) for problem in every]
    if as_json:
        files = [{"path": storable(str(path)), "events": [*map(one_line, names)]} for path, names in events.items()]
        listing = [{"text": text, "remedy": remedy} for text, remedy in problems]
        print_json({"state": found.state, "files": files, "problems": listing})
        return
    say(f"Hooks are {found.state}.{' Run: passdown hooks install' if found.state == 'off' else ''}")
    for path, names in events.items():
        say(one_line(f"{tilde(path)}: {', '.join(names)}"))
    for name in found.plugins:
        say(one_line(f"The plugin {name} supplies them."))
    for text, remedy in problems:
        say(f"! {text}. {remedy}")


@click.command()
@click.option(JSON_FLAG, is_flag=True, expose_value=False, help="Print JSON where an agent starts, to show you a line.")
def hook() -> None:
    """What Claude Code calls at a compaction, a /clear and an agent's start.

    It reads the event as JSON on stdin, and always exits 0. With PASSDOWN_HOOKS=off it does nothing. To set it up:
    passdown hooks install. To see what it did: passdown doctor.
    """
    run()
