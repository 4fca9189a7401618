"""The `pin add`, `pin list` and `pin remove` commands."""

from typing import Any

import click

from passdown.cli.common import json_option, open_library, print_json, reading_options, say, warn
from passdown.focus.model import Pin, Scope
from passdown.host.paths import tilde
from passdown.services.pins import add_pin, remove_pin
from passdown.text.display import one_line
from passdown.text.times import iso


@click.group()
def pin() -> None:
    """Give your own words to every agent.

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
    scope: Scope = "global" if everywhere else "session" if project is None else "project"
    pinned = add_pin(open_library(projects), text, scope, session if project is None else project)
    if as_json:
        print_json(_json(pinned))
    else:
        say(_line(pinned))


@pin.command("list")
@reading_options
def list_pins(projects: tuple[str, ...], as_json: bool) -> None:
    """List every pin, with the number that removes it."""
    pins = open_library(projects).store.pins()
    if as_json:
        print_json([_json(pinned) for pinned in pins])
    elif pins:
        say("\n".join(map(_line, pins)))
    else:
        warn("Nothing is pinned. Try: passdown pin add TEXT")


@pin.command()
@click.argument("wanted", metavar="NUMBER_OR_TEXT")
@json_option
def remove(wanted: str, as_json: bool) -> None:
    """Remove a pin, by its number or its exact text."""
    pinned = remove_pin(open_library(()), wanted)
    if as_json:
        print_json(_json(pinned))
    else:
        say(f"Removed: {one_line(pinned.text)}")


def _json(pinned: Pin) -> dict[str, Any]:
    owner = pinned.owner or None
    return {"id": pinned.id, "text": pinned.text, "scope": pinned.scope, "owner": owner, "created": iso(pinned.created)}


def _line(pinned: Pin) -> str:
    owner = pinned.owner[:8] if pinned.scope == "session" else tilde(pinned.owner)
    return f"{pinned.id:>3}  {one_line(pinned.text)}  ({f'{pinned.scope} {owner}'.strip()})"
