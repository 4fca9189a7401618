"""`pin add`, `pin list` and `pin remove`."""

import os
from typing import Any

import click

from passdown.catalog.discovery import session_id_of, signature
from passdown.cli.common import json_option, open_library, print_json, reading_options, say, warn
from passdown.errors import PassdownError
from passdown.focus.model import Pin, Scope
from passdown.host.paths import tilde
from passdown.host.repos import project_of
from passdown.services.lookup import find_project, transcript_of
from passdown.text.display import one_line
from passdown.text.times import iso


@click.group()
def pin() -> None:
    """Keep your own words in every focus line.

    \b
    Examples:
      passdown pin add "Never touch the migrations" --project .
      passdown pin list
      passdown pin remove 3
    """


@pin.command()
@click.argument("text")
@click.option("--session", metavar="ID", help="For this session. The default is the current one.")
@click.option("--project", metavar="DIR", help="For every session of this folder's project.")
@click.option("--global", "everywhere", is_flag=True, help="For every session.")
@reading_options
def add(
    text: str, session: str | None, project: str | None, everywhere: bool, projects: tuple[str, ...], as_json: bool
) -> None:
    """Pin TEXT until it is removed."""
    if (session is not None) + (project is not None) + everywhere > 1:
        raise click.UsageError("Give only one of --session, --project and --global.")
    library = open_library(projects)
    scope: Scope
    if everywhere:
        scope, owner = "global", ""
    elif project is not None and os.path.isdir(project):
        scope, owner = "project", project_of(os.path.realpath(project))
    elif project is not None:
        scope, owner = "project", find_project(library.scanner.scan(glance=True), project).path
    elif signature(path := transcript_of(library, session)):
        scope, owner = "session", session_id_of(path)
    else:
        raise PassdownError(f"{tilde(path)} is not a transcript")
    _print([library.store.add_pin(text, scope, owner)], as_json, single=True)


@pin.command("list")
@reading_options
def list_pins(projects: tuple[str, ...], as_json: bool) -> None:
    """List every pin, with the number that removes it."""
    pins = open_library(projects).store.pins()
    _print(pins, as_json)
    if not pins and not as_json:
        warn("Nothing is pinned. Try: passdown pin add TEXT")


@pin.command()
@click.argument("wanted", metavar="NUMBER_OR_TEXT")
@json_option
def remove(wanted: str, as_json: bool) -> None:
    """Remove a pin, by its number or its exact text."""
    store = open_library(()).store
    pins = store.pins()
    found = [p for p in pins if str(p.id) == wanted] or [p for p in pins if p.text == wanted.strip()]
    if len(found) != 1:
        problem = f"{len(found)} pins have that text, so give a number" if found else "No pin has that number or text"
        raise PassdownError(f"{problem}. See: passdown pin list")
    store.remove_pin(found[0].id)
    if as_json:
        print_json(_json(found[0]))
    else:
        say(f"Removed: {one_line(found[0].text)}")


def _json(pinned: Pin) -> dict[str, Any]:
    owner = pinned.owner or None
    return {"id": pinned.id, "text": pinned.text, "scope": pinned.scope, "owner": owner, "created": iso(pinned.created)}


def _print(pins: list[Pin], as_json: bool, *, single: bool = False) -> None:
    if as_json:
        print_json(_json(pins[0]) if single else [_json(pinned) for pinned in pins])
        return
    for pinned in pins:
        owner = pinned.owner[:8] if pinned.scope == "session" else tilde(pinned.owner)
        say(f"{pinned.id:>3}  {one_line(pinned.text)}  ({f'{pinned.scope} {owner}'.strip()})")
