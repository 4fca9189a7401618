"""Uses of Textual's private names."""

from typing import Any

from textual.app import App


def write_raw(app: App[Any], sequence: str) -> None:
    """Straight to the terminal, in order with what Textual paints."""
    if app._driver:
        app._driver.write(sequence)
