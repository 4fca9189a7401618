"""What the commands share: options, the library, and output."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click
import orjson

from passdown.catalog.model import Catalog
from passdown.config import load_config
from passdown.errors import PassdownError
from passdown.host.paths import config_file
from passdown.services.library import Library
from passdown.text.display import harmless, one_line
from passdown.text.patterns import lazy

# JSON may hold a C1 control such as U+009B as it is, and some terminals obey it.
_C1_CONTROL = lazy(r"[\x80-\x9f]")
_WARNED = "passdown.warned"
_Command = TypeVar("_Command", bound=Callable[..., Any])

projects_option = click.option(
    "--projects",
    multiple=True,
    metavar="PATH",
    type=click.Path(readable=False),
    help="A projects directory or one transcript; repeatable. Default: Claude Code's.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def reading_options(command: _Command) -> _Command:
    return projects_option(json_option(command))


def open_library(projects: Sequence[str], *, must_exist: bool = True) -> Library:
    """The library for these `--projects`, and for any that stood before the command's name."""
    projects = [*(click.get_current_context().find_root().obj or ()), *projects]
    for path in projects if must_exist else ():
        if not os.path.exists(path):
            raise PassdownError(f"{path} does not exist. --projects takes a projects directory or one transcript")
        if not (os.path.isdir(path) or os.path.isfile(path)) or not os.access(path, os.R_OK):
            raise PassdownError(f"{path} is not a folder or a file that can be read")
    library, context = Library(load_config(config_file()), projects), click.get_current_context()

    def report_the_store() -> None:
        """A command goes on without a store that it cannot use, and must not do so in silence."""
        told = any(library.database.trouble in message for message in context.meta.get(_WARNED, ()))
        if library.database.trouble and not told and sys.exception() is None:
            warn(library.database.trouble)

    context.call_on_close(report_the_store)
    return library


def scan(library: Library) -> Catalog:
    """The whole catalog, with a word on stderr about anything that it lacks."""
    catalog = library.scanner.scan()
    if library.scanner.trouble:
        warn(library.scanner.trouble)
    if catalog.unreadable:
        path, reason = next(iter(catalog.unreadable.items()))
        more = f", and {len(catalog.unreadable) - 1} more" if len(catalog.unreadable) > 1 else ""
        warn(f"Skipped {path} ({reason}){more}")
    return catalog


def say(text: str) -> None:
    """Print text that may come from a transcript."""
    click.echo(harmless(text).encode())


def warn(message: str) -> None:
    if context := click.get_current_context(silent=True):
        context.meta.setdefault(_WARNED, []).append(message)
    click.echo(f"passdown: {one_line(message)}", err=True)


def print_json(value: object) -> None:
    text = orjson.dumps(value, option=orjson.OPT_INDENT_2).decode()
    click.echo(_C1_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode())


def copy(text: str) -> None:
    from passdown.host import clipboard  # Late: it loads subprocess, which would slow the start of every command.

    copied = clipboard.copy(text)
    if copied.routes:
        warn(f"Copied to {copied.where}")
        return
    try:
        with open("/dev/tty", "w") as terminal:
            terminal.write(copied.escape)
    except OSError:
        raise PassdownError("Not copied: there is no clipboard, tmux or terminal here") from None
    warn("Offered to the terminal by OSC 52, which cannot be confirmed. If it did not arrive, select the text above")
