"""Paths as the session sees them. A transcript may come from another machine, so no path is looked up."""

import posixpath
import re
from fnmatch import fnmatchcase

_DRIVE = re.compile(r"([A-Za-z]):(?=/|$)")
_GIT_BASH_DRIVE = re.compile(r"/([A-Za-z])(?=/|$)")
_HOME = re.compile(r"(?:[A-Z]:)?/(?:home|Users)/[^/]+|/root(?=/|$)")
_WORKTREE = re.compile(r"(?:/\.?|[-.])worktrees/[^/]+")
_CLIENT_FILE = re.compile(r"/\.?claude[\w-]{0,40}/(?:plans|projects)/")
_SCRATCH = re.compile(r"(?:/private)?/(?:tmp|var/folders|var/tmp|dev|proc)/|.{0,80}/AppData/Local/Temp/")
_WILD = re.compile(r"[*?[]")


def absolute(folder: str, path: str) -> str:
    """With forward slashes, and without `.` and `..`. `folder` is such a path already."""
    path = path.replace("\\", "/")
    if path[:2] in ("~", "~/") and (home := _HOME.match(folder)):
        path = home[0] + path[1:]
    elif drive := _DRIVE.match(path) or (_DRIVE.match(folder) and _GIT_BASH_DRIVE.match(path)):
        path = f"{drive[1].upper()}:{path[drive.end() :]}"
    elif not path.startswith(("/", "~")):
        path = posixpath.join(folder, path)
    return posixpath.normpath(path)


def inside(cwd: str, path: str) -> str:
    """The path relative to the worktree, or nothing if it lies outside. Either may be a Windows path."""
    root, path = cwd.replace("\\", "/").rstrip("/") + "/", posixpath.normpath(path.replace("\\", "/"))
    if not path.startswith(("/", "../", "~")) and path[1:2] != ":":
        return path
    return path[len(root) :] if cwd and path.lower().startswith(root.lower()) else ""


def is_under(folder: str, path: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")


def linked_worktree(path: str) -> str:
    """The linked worktree that the path lies in, by the usual names for one, or nothing."""
    ends = [found.end() for found in _WORKTREE.finditer(path)] if "worktrees/" in path else []
    return path[: ends[-1]] if ends else ""


def is_throwaway(home: str, path: str) -> bool:
    """Whether it is a temporary file, or one of the client's own such as a plan. `home` is the session's folder."""
    if is_under(home, path):
        return "/.claude/plans/" in path or "/.claude/projects/" in path
    return bool(_SCRATCH.match(path) or _CLIENT_FILE.search(path))


def matches(pattern: str, path: str, *, folders: bool = True) -> bool:
    """Whether a shell pattern names the file or, with `folders`, a folder above it. One `**` spans any depth."""
    if path == pattern or (folders and is_under(pattern, path)):
        return True  # Brackets are common in the names of web routes.
    wild = _WILD.search(pattern)
    if not wild or not path.startswith(pattern[: wild.start()]):
        return False
    wanted, names = pattern.split("/"), path.split("/")
    if "**" not in wanted:
        return _begins(wanted, names, folders)
    head, tail = wanted[: (deep := wanted.index("**"))], wanted[deep + 1 :]
    return _begins(head, names, True) and any(_begins(tail, names[at:], folders) for at in range(deep, len(names)))


def _begins(wanted: list[str], names: list[str], folders: bool) -> bool:
    if len(names) < len(wanted) or (len(names) > len(wanted) and not folders):
        return False
    pairs = zip(wanted, names, strict=False)
    # A star leaves hidden files alone.
    return all(want == name or (fnmatchcase(name, want) and (want[:1], name[:1]) != ("*", ".")) for want, name in pairs)
