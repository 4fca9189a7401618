"""Reads the turns around a place in a transcript, for the page that shows it."""

from collections.abc import Callable

from passdown.services.read_errors import explaining_read_errors
from passdown.transcript.conversation import Turn, Window, find_turn, read_window
from passdown.transcript.jsonl.reader import Reader, is_subagent


def window_at(path: str, offset: int) -> Window:
    """The turns around that byte offset."""
    with explaining_read_errors(path), Reader(path).open() as (file, size):
        return read_window(file, offset, size, subagent=is_subagent(path))


def next_turn(
    path: str, offset: int, wanted: Callable[[Turn], bool], *, backwards: bool, cancelled: Callable[[], bool]
) -> Turn | None:
    """The nearest wanted turn after that byte offset, or before it."""
    with explaining_read_errors(path), Reader(path).open() as (file, size):
        return find_turn(
            file, offset, size, wanted, backwards=backwards, subagent=is_subagent(path), cancelled=cancelled
        )
