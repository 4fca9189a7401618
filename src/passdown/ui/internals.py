"""Every use of Textual's private names. Its version is pinned for their sake, and each has a test."""

from typing import Any

from textual.app import App

from passdown.errors import describe_crash


class DiscreetApp(App[None]):
    """Textual's own crash report prints local variables, which here hold private text. This keeps only the place."""

    crash = ""

    def _fatal_error(self) -> None:
        self.crash = describe_crash(self._exception) if self._exception else "unknown"
        self._close_messages_no_wait()

    def panic(self, *_: object) -> None:
        self._fatal_error()


def write_raw(app: App[Any], sequence: str) -> None:
    """Straight to the terminal, in order with what Textual paints."""
    if app._driver:
        app._driver.write(sequence)
