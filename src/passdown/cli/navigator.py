"""Opening the navigator, on the person's sessions or on the demo's."""

import sys

import click

from passdown.config import load_config
from passdown.errors import PassdownError
from passdown.host.paths import config_file
from passdown.services.library import Library
from passdown.ui.launch import launch


def navigate(library: Library) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise PassdownError("The navigator needs a terminal. For output to read or pipe, try: passdown list")
    launch(library)


@click.command()
def demo() -> None:
    """Open the navigator on made-up sessions, one of them live.

    They are written to a temporary folder, and nothing is stored.
    """
    from passdown.demo.stage import staged  # Late, for the navigator's start-up budget.

    with staged(load_config(config_file())) as library:
        navigate(library)
