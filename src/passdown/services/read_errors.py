"""Telling the person that a transcript cannot be read."""

from collections.abc import Iterator
from contextlib import contextmanager

from passdown.errors import PassdownError
from passdown.host.paths import tilde


@contextmanager
def explaining_read_errors(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PassdownError(f"Cannot read {tilde(path)}: {error.strerror}") from None
