"""Checks of what is on disk: the transcripts, and passdown's own files."""

import os
import shlex
import sqlite3
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from passdown.catalog.discovery import discover
from passdown.host.folders import DATA, candidates
from passdown.host.paths import tilde
from passdown.services.doctor import Diagnosis
from passdown.services.library import Library
from passdown.store.database import StoreError
from passdown.text.display import counted
from passdown.transcript.jsonl.records import Cursor, open_transcript, read_records, skipped_lines

_FILES_NAMED = 5
_ELSEWHERE = "If Claude Code keeps them elsewhere, set CLAUDE_CONFIG_DIR or pass --projects PATH"


def paths(library: Library) -> Iterator[Diagnosis]:
    for root in library.roots:
        if not os.path.exists(root):
            yield Diagnosis("warning", f"{tilde(root)} does not exist", _ELSEWHERE)
        elif closed := _closed(root):
            more = f" and {len(closed) - 1} more" if len(closed) > 1 else ""
            yield Diagnosis(
                "problem", f"{tilde(closed[0])}{more} cannot be read", "Give yourself permission to read it"
            )
        elif files := discover([root]):
            size = _size(sum(file.size for file in files.values()))
            yield Diagnosis("ok", f"{counted(len(files), 'transcript')} ({size}) in {tilde(root)}")
        else:
            yield Diagnosis("warning", f"No transcripts in {tilde(root)}", _ELSEWHERE)


def transcripts(library: Library) -> Iterator[Diagnosis]:
    """Reads every line of every file."""
    damaged, lines, whole = [], 0, True
    for path in discover(library.roots):
        cursor = Cursor()
        try:
            with open_transcript(path) as file:
                deque(read_records(file, cursor, until=os.fstat(file.fileno()).st_size), maxlen=0)
        except FileNotFoundError:
            continue
        except OSError as error:
            whole = False
            yield Diagnosis("problem", f"{tilde(path)}: {error.strerror}", "Give yourself permission to read it")
        lines += cursor.line - 1
        if cursor.damaged or cursor.oversized:
            damaged.append((cursor.damaged, cursor.oversized, path))
    if whole and not damaged:
        yield Diagnosis("ok", f"{counted(lines, 'line')} read, none damaged")
    damaged.sort(reverse=True)
    remedy = "passdown reads the whole records around them. Only a backup of the file can bring back the rest"
    for broken, oversized, path in damaged[:_FILES_NAMED]:
        yield Diagnosis("warning", f"{skipped_lines(broken, oversized)} in {tilde(path)}", remedy)
    if rest := damaged[_FILES_NAMED:]:
        skipped = counted(sum(broken + oversized for broken, oversized, _ in rest), "more such line")
        yield Diagnosis("warning", f"{skipped} in {counted(len(rest), 'other file')}", remedy)


def store(library: Library) -> Iterator[Diagnosis]:
    if (path := library.database.path) is None:
        return
    try:
        with library.database.transaction() as connection:
            sound = connection.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"
        held = f"{counted(len(library.archive.handoffs()), 'handoff')} and {counted(len(library.store.pins()), 'pin')}"
    except StoreError as error:
        yield Diagnosis("problem", error.cause, error.remedy or "Check its permissions and the free space")
        return
    if not sound:
        yield Diagnosis("problem", f"{tilde(path)} is damaged", "Restore it from a backup, or move it away")
    elif blocker := _unwritable(path):
        yield Diagnosis("problem", f"{tilde(blocker)} cannot be written to", "Make it writable, or set XDG_DATA_HOME")
    elif library.archive.trouble:
        detail, _, remedy = library.archive.trouble.rpartition(". ")
        yield Diagnosis("warning", detail, remedy)
    elif not path.exists():
        yield Diagnosis("ok", f"Nothing is stored yet in {tilde(path)}")
    else:
        yield _exposed(path) or Diagnosis("ok", f"{held} in {tilde(path)} (SQLite {sqlite3.sqlite_version})")
    yield from unused(path, DATA)


def unused(file: Path, kind: tuple[str, str, str]) -> Iterator[Diagnosis]:
    """On macOS, installs that differed over the XDG variables can each have left a file."""
    for other in (Path(folder, file.name) for folder in candidates(kind)):
        if os.path.exists(other) and not other.samefile(file):
            yield Diagnosis("warning", f"{tilde(other)} is not in use", f"To use it, move {tilde(file)} away")


def index(library: Library) -> Iterator[Diagnosis]:
    if (path := library.index.path) is None:
        yield Diagnosis("ok", "None is kept, since archive = false")
    elif blocker := _unwritable(path):
        detail = f"{tilde(blocker)} cannot be written to, so every start reads everything again"
        yield Diagnosis("warning", detail, "Make it writable, or set XDG_CACHE_HOME")
    elif not path.exists():
        yield Diagnosis("ok", f"{tilde(path)} is built on first use")
    elif (indexed := library.index.paths()) or not library.index.trouble:
        yield _exposed(path) or Diagnosis("ok", f"{counted(len(indexed), 'transcript')} in {tilde(path)}")
    else:
        yield Diagnosis(
            "warning", f"{tilde(path)}: {library.index.trouble}", "It is rebuilt unasked, and safe to delete"
        )


def _closed(root: str) -> list[str]:
    """The root, or the projects in it, that discovery has to pass over in silence."""
    if os.path.isfile(root):
        return [] if os.access(root, os.R_OK) else [root]
    try:
        with os.scandir(root) as listing:
            return sorted(e.path for e in listing if os.path.isdir(e) and not os.access(e, os.R_OK | os.X_OK))
    except OSError:
        return [root]


def _unwritable(file: Path) -> Path | None:
    """SQLite writes to the file, and makes a journal beside it."""
    folder = next(parent for parent in file.parents if os.path.lexists(parent))
    if not os.path.isdir(folder) or not os.access(folder, os.W_OK | os.X_OK):
        return folder
    return file if file.exists() and not os.access(file, os.W_OK) else None


def _exposed(file: Path) -> Diagnosis | None:
    if not file.stat().st_mode & 0o077:
        return None
    return Diagnosis("warning", f"{tilde(file)} is open to other users", f"Run: chmod 600 {shlex.quote(str(file))}")


def _size(size: int) -> str:
    return f"{size / 1e6:,.0f} MB" if size >= 1e6 else f"{-(-size // 1000)} kB"
