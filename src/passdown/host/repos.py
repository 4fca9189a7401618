"""The repository that a folder belongs to."""

import os
import re
import sys
import unicodedata
from contextlib import suppress
from functools import lru_cache

_WORKTREES = re.compile(r"(?:[\\/]\.claude[\\/]|[\\/]?\.|(?<=[^\\/])-)worktrees[\\/].")
# As Windows writes it, with or without the prefix for long paths, and as WSL mounts it.
_DRIVE = re.compile(r"(?:(?://\?/)?([a-z]):|/mnt/([a-z]))(?=/|$)", re.IGNORECASE)
_MACOS = ("/Users/", "/Volumes/")


@lru_cache(maxsize=4096)
def project_of(cwd: str) -> str:
    """The main checkout: by git's own files where the folder exists, else by the usual worktree paths."""
    if cwd.startswith("/") and os.path.isdir(cwd):
        cwd = os.path.realpath(cwd)
        if checkout := _checkout(cwd):
            return checkout
    worktree = _WORKTREES.search(cwd)
    return (cwd[: worktree.start()] if worktree else "") or cwd.rstrip("/\\") or cwd


@lru_cache(maxsize=4096)
def project_key(project: str) -> str:
    """The same for every spelling of a project's path: through links, in either Unicode form, and in any case
    where the file system ignores it. It is for comparing, not for showing."""
    path = project_of(project)
    if path.startswith("/") and not path.startswith("//"):
        with suppress(OSError, ValueError):
            path = os.path.realpath(path)  # The folder may be gone, and a link above it still there.
    slashed = path.replace("\\", "/")
    if drive := _DRIVE.match(slashed):
        path = "/".join([f"{drive[1] or drive[2]}:", *path_parts(slashed[drive.end() :])]).lower()
    elif slashed.startswith("//"):
        path = slashed.lower()
    elif sys.platform == "darwin" or path.startswith(_MACOS):
        path = path.lower()
    return unicodedata.normalize("NFC", path)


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
