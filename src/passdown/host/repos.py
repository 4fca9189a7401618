"""The repository that a folder belongs to."""

import os
import re
from functools import lru_cache

_WORKTREES = re.compile(r"(?:[\\/]\.claude[\\/]|[\\/]?\.|(?<=[^\\/])-)worktrees[\\/].")


@lru_cache(maxsize=4096)
def project_of(cwd: str) -> str:
    """The main checkout: by git's own files where the folder exists, else by the usual worktree paths."""
    if cwd.startswith("/") and os.path.isdir(cwd) and (checkout := _checkout(os.path.realpath(cwd))):
        return checkout
    worktree = _WORKTREES.search(cwd)
    return (cwd[: worktree.start()] if worktree else "") or cwd.rstrip("/\\") or cwd


def path_parts(path: str) -> list[str]:
    """The names in a POSIX or Windows path."""
    return [part for part in re.split(r"[\\/]", path) if part]


def _checkout(start: str) -> str | None:
    # A home folder kept in git does not make one project of everything under it.
    folder, ceiling = start, (os.path.realpath(os.path.expanduser("~")), "/")
    while folder == start or folder not in ceiling:
        marker = os.path.join(folder, ".git")
        if os.path.isdir(marker):
            return folder
        if os.path.isfile(marker):
            return _main_checkout(marker) or folder
        if folder == "/":
            break
        folder = os.path.dirname(folder)
    return None


def _main_checkout(marker: str) -> str | None:
    try:
        own = os.path.join(os.path.dirname(marker), _first_line(marker).removeprefix("gitdir:").strip())
        common = os.path.realpath(os.path.join(own, _first_line(os.path.join(own, "commondir"))))
    except (OSError, ValueError):
        return None
    return os.path.dirname(common) if os.path.basename(common) in (".git", ".bare") else common


def _first_line(path: str) -> str:
    with open(path, encoding="utf-8") as file:
        return file.readline(4096).strip()
