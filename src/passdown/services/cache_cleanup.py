"""What the cache folder holds of a session: the index, what one hook leaves for the next, and the hooks' log."""

import os
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from passdown.catalog.index import Index
from passdown.errors import PassdownError
from passdown.host.folders import CACHE, candidates, is_own, relay_dirs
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
            _erase_index()


def erase(session_ids: Collection[str]) -> None:
    """Remove the whole index, those sessions' relay files, and a hook's log that names one of their transcripts."""
    _erase_index()
    prefixes = tuple(f"{identity}." for identity in session_ids)
    logs = [log for folder in candidates(CACHE) for log in Path(folder).glob("*.log*") if log.is_file()]
    try:
        named = [log for log in logs if any(map(log.read_text("utf-8", "replace").__contains__, prefixes))]
        for file in (*named, *(file for file in _relay_files() if file.name.startswith(prefixes))):
            file.unlink(missing_ok=True)
    except OSError as error:
        raise PassdownError(f"Cannot remove {tilde(error.filename)}: {error.strerror}") from None


def _erase_index() -> None:
    for folder in candidates(CACHE):
        Index(Path(folder, INDEX)).erase()


def _relay_files() -> list[Path]:
    files = []
    for folder in (folder for cache in candidates(CACHE) for folder in relay_dirs(cache) if is_own(folder)):
        with suppress(OSError):
            files += [Path(folder, name) for name in os.listdir(folder)]
    return files
