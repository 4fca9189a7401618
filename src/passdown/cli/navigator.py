"""Opening the navigator, on the person's sessions or on the demo's."""

import sys
from typing import TYPE_CHECKING

import click

from passdown.errors import PassdownError

if TYPE_CHECKING:
    from passdown.services.library import Library


def navigate(library: "Library") -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise PassdownError("The navigator needs a terminal. For output to read or pipe, try: passdown list")
    from passdown.ui.launch import launch

    launch(library)


@click.command()
def demo() -> None:
    """Open the navigator on made-up sessions, one of them live.

    They are written to a temporary folder, and nothing is stored.
    """
    from passdown.config import load_config
    from passdown.demo.stage import staged
    from passdown.host.paths import config_file

    with staged(load_config(config_file())) as library:
        navigate(library)
