"""The files in the cache folder that can hold a session's text: the index, and what one hook leaves for the next."""

import os
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from passdown.catalog.index import Index
from passdown.errors import PassdownError
from passdown.host.folders import CACHE, RELAY, candidates
from passdown.host.paths import INDEX, tilde

_RELAY_SECONDS = 3600


def sweep(*, archiving: bool) -> None:
    """Remove what a killed hook left behind and, unless `archiving`, an index from the time when it was on."""
    for file in _relay_files():
        with suppress(OSError):
            # Such a file holds no text. It tells a later hook that a handoff still waits to be archived.
            if file.suffix != ".unarchived" and time.time() - file.lstat().st_mtime > _RELAY_SECONDS:
                file.unlink()
    if not archiving:
        with suppress(PassdownError):
            erase(())


def erase(session_ids: Collection[str]) -> None:
    """Remove the whole index, and those sessions' relay files."""
    for folder in candidates(CACHE):
        Index(Path(folder, INDEX)).erase()
    prefixes = tuple(f"{identity}." for identity in session_ids)
    for file in _relay_files():
        try:
            if file.name.startswith(prefixes):
                file.unlink(missing_ok=True)
        except OSError as error:
            raise PassdownError(f"Cannot remove {tilde(file)}: {error.strerror}") from None


def _relay_files() -> list[Path]:
    files = []
    for folder in candidates(CACHE):
        with suppress(OSError):
            files += [Path(folder, RELAY, name) for name in os.listdir(Path(folder, RELAY))]
    return files
