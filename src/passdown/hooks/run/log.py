"""What the hook did lately, for `doctor`. It is private and small, and holds no text from any session."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from passdown.errors import PassdownError, describe_crash
from passdown.host.paths import cache_dir, create_private
from passdown.text.display import shorten
from passdown.text.times import iso, seconds

# A full log becomes the one older file, so the two never hold much more than twice this.
_FULL = 32 << 10


class LogEntry(NamedTuple):
    time: float
    event: str
    ok: bool
    detail: str


def log_path() -> Path:
    # Not beside the store, so that the store's troubles can be logged.
    return cache_dir() / "hook.log"


def record(event: str, detail: str, *, ok: bool) -> None:
    """One appended line, which hooks running at once cannot tear. A log that cannot be written is done without."""
    path = log_path()
    with suppress(OSError):
        if path.is_file() and path.stat().st_size > _FULL:
            path.replace(_older(path))
        create_private(path)
        with open(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NONBLOCK, 0o600), "wb") as file:
            file.write(f"{iso(time.time())} {event} {'ok' if ok else 'failed'} {shorten(detail, 400)}\n".encode())


def explained(error: Exception) -> str:
    if isinstance(error, PassdownError):
        return str(error)
    return f"a bug stopped it: {describe_crash(error)}. Please report that line"


def runs() -> list[LogEntry]:
    """Oldest first."""
    lines = []
    for path in (_older(log_path()), log_path()):
        with suppress(OSError):
            lines += path.read_text("utf-8", errors="replace").splitlines() if path.is_file() else []
    rows = (row for line in lines if len(row := line.split(" ", 3)) == len(LogEntry._fields) and seconds(row[0]))
    return [LogEntry(seconds(when), event, outcome == "ok", detail) for when, event, outcome, detail in rows]


def _older(path: Path) -> Path:
    return path.with_name(f"{path.name}.1")
