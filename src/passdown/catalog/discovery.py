"""Finding the transcripts under a projects directory."""

import os
import stat
from collections.abc import Iterable

from passdown.transcript.jsonl.reader import Signature

# projects/<project>/<session>/subagents/workflows/<run>/agent-….jsonl
_DEEPEST = 5
# Folders that never hold a transcript.
_SKIPPED = ("tool-results", "memory", "node_modules", ".git")


def session_id_of(path: str) -> str:
    """The id in a main transcript's name."""
    return storable(os.path.basename(path)).removesuffix(".jsonl")


def storable(name: str) -> str:
    """A file's name as valid text, whatever bytes it has."""
    return name if name.isascii() else os.fsencode(name).decode(errors="replace")


def holds(root: str, path: str) -> bool:
    """Whether a file at this path would be one of the root's transcripts."""
    if path == root:
        return True
    prefix = root.rstrip("/") + "/"
    return path.startswith(prefix) and _is_transcript(os.path.basename(path), path.count("/", len(prefix)))


def signature(path: str) -> Signature | None:
    """None for anything but a regular file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return Signature.of(status) if stat.S_ISREG(status.st_mode) else None


def discover(roots: Iterable[str]) -> dict[str, Signature]:
    """Every transcript, by path. A root may itself be one."""
    found: dict[str, Signature] = {}
    visited: set[tuple[int, int]] = set()
    for root in roots:
        if file := signature(root):
            found[root] = file
        else:
            _walk(root, 0, found, visited)
    return found


def _is_transcript(name: str, depth: int) -> bool:
    if not name.endswith(".jsonl") or name.startswith("agent-acompact") or depth > _DEEPEST:
        return False
    return depth <= 1 or name.startswith("agent-")


def _walk(folder: str, depth: int, found: dict[str, Signature], visited: set[tuple[int, int]]) -> None:
    try:
        status = os.stat(folder)
        if (status.st_dev, status.st_ino) in visited:
            return
        visited.add((status.st_dev, status.st_ino))
        with os.scandir(folder) as listing:
            # A folder that a link also leads to goes by its own name.
            entries = sorted(listing, key=os.DirEntry.is_symlink)
    except OSError:
        return
    for entry in entries:
        if _is_transcript(entry.name, depth) and (file := signature(entry.path)):
            found[entry.path] = file
        elif depth < _DEEPEST and entry.name not in _SKIPPED and _is_folder(entry):
            _walk(entry.path, depth + 1, found, visited)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False
