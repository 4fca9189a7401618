"""The repository that a folder belongs to. A hook that only gives pins imports this, so it does without `re`."""

import os
import sys
import unicodedata
from contextlib import suppress
from functools import lru_cache

# What stands between a repository's path and a worktree's name: `shop/.worktrees/fix`, `shop-worktrees/fix`.
_WORKTREE_MARKS = ("/.claude/worktrees/", "/.conductor/", ".worktrees/", "-worktrees/")
# Conductor keeps worktrees apart from their repository, as `conductor/workspaces/REPO/NAME`.
_CONDUCTOR = "/conductor/workspaces/"
_MACOS = ("/Users/", "/Volumes/")


@lru_cache(maxsize=4096)
def project_of(cwd: str) -> str:
    """The main checkout: by git's own files where the folder exists, else by the usual worktree paths."""
    if cwd.startswith("/") and os.path.isdir(cwd):
        cwd = os.path.realpath(cwd)
        if checkout := _checkout(cwd):
            return checkout
    slashed = cwd.replace("\\", "/").rstrip("/")
    before, conductor, inside = slashed.partition(_CONDUCTOR)
    if conductor:
        return _conductor_project(cwd[: len(before + conductor + inside.partition("/")[0])])
    end = min((slashed.index(mark) for mark in _WORKTREE_MARKS if mark in slashed), default=len(slashed))
    return cwd[:end].rstrip("/\\") or cwd


@lru_cache(maxsize=4096)
def project_key(project: str) -> str:
    """The same for every spelling of a project's path: through links, in either Unicode form, and in any case
    where the file system ignores it. It is for comparing, not for showing."""
    path = project_of(project)
    if path.startswith("/") and not path.startswith("//"):
        with suppress(OSError, ValueError):
            path = os.path.realpath(path)  # The folder may be gone, and a link above it still there.
    slashed = path.replace("\\", "/")
    if on_drive := _on_drive(slashed):
        path = on_drive
    elif slashed.startswith("//"):
        path = slashed.lower()
    elif sys.platform == "darwin" or path.startswith(_MACOS):
        path = path.lower()
    return unicodedata.normalize("NFC", path)


def path_parts(path: str) -> list[str]:
    """The names in a POSIX or Windows path."""
    return [part for part in path.replace("\\", "/").split("/") if part]


def _on_drive(slashed: str) -> str:
    """`c:/code` for `C:/Code`, for the long form `//?/C:/Code` and for WSL's `/mnt/c/Code`. Else empty."""
    path = slashed.lower().removeprefix("//?/")
    if path.startswith("/mnt/"):
        path = f"{path[5:6]}:{path[6:]}"
    return "/".join(path_parts(path)) if path[:1].isalpha() and path[1:3] in (":", ":/") else ""


@lru_cache(maxsize=256)
def _conductor_project(workspaces: str) -> str:
    """A worktree that is still in this folder names the main checkout. With none, the folder stands for it."""
    with suppress(OSError, ValueError):
        for name in sorted(os.listdir(workspaces)):
            marker = os.path.join(workspaces, name, ".git")
            if os.path.isfile(marker) and (checkout := _main_checkout(marker)):
                return checkout
    return workspaces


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
