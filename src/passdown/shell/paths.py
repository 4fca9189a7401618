"""Paths as the session saw them. A transcript may come from another machine, so no path is looked up."""

import posixpath
from fnmatch import fnmatchcase

from passdown.text.patterns import lazy

# d:/shop, and the same as Git Bash writes it: /d/shop
_DRIVE = lazy(r"([A-Za-z]):(?=/|$)")
_GIT_BASH_DRIVE = lazy(r"/([A-Za-z])(?=/|$)")
# /home/dev
_HOME = lazy(r"(?:[A-Z]:)?/(?:home|Users)/[^/]+|/root(?=/|$)")
# /srv/shop/.worktrees/vat
_WORKTREE = lazy(r".*(?:/\.?|[-.])worktrees/[^/]+")
# /tmp/probe.py, /home/dev/.claude/plans/calm.md
_THROWAWAY = lazy(
    r"^(?:/private)?/(?:tmp|var/folders|var/tmp|dev|proc)/|/AppData/Local/Temp/"
    r"|/\.?claude[\w-]{0,40}/(?:plans|projects)/"
)


def absolute(folder: str, path: str) -> str:
    """The path with forward slashes, and without `.` and `..`. `folder` is such a path already."""
    path = path.replace("\\", "/")
    if path[:2] in ("~", "~/") and (home := _HOME.match(folder)):
        path = home[0] + path[1:]
    elif drive := _DRIVE.match(path) or (_DRIVE.match(folder) and _GIT_BASH_DRIVE.match(path)):
        path = f"{drive[1].upper()}:{path[drive.end() :]}"
    elif not is_absolute(path):
        path = posixpath.join(folder, path)
    return posixpath.normpath(path)


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "~")) or path[1:2] == ":"


def inside(cwd: str, path: str) -> str:
    """The path relative to `cwd`, or nothing if it lies outside. Either may be a Windows path."""
    root, path = cwd.replace("\\", "/").rstrip("/") + "/", posixpath.normpath(path.replace("\\", "/"))
    if not is_absolute(path) and not path.startswith("../"):
        return path
    return path[len(root) :] if cwd and path.lower().startswith(root.lower()) else ""


def is_under(folder: str, path: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")


def linked_worktree(path: str) -> str:
    """The linked worktree that the path lies in, going by the usual names for one, or nothing."""
    found = _WORKTREE.match(path) if "worktrees/" in path else None
    return found[0] if found else ""


def is_throwaway(cwd: str, path: str) -> bool:
    """Whether it is a temporary file or one of Claude Code's own. A project may itself lie under /tmp."""
    if is_under(cwd, path):
        return "/.claude/plans/" in path or "/.claude/projects/" in path
    return bool(_THROWAWAY.search(path))


def matches(pattern: str, path: str, *, recursive: bool = True) -> bool:
    """Whether a shell pattern names the file or, if `recursive`, a folder above it."""
    if path == pattern or (recursive and is_under(pattern, path)):
        return True
    if "*" not in pattern and "?" not in pattern:
        return False
    if "/**/" in pattern:
        top, _, name = pattern.partition("/**/")
        return is_under(top, path) and fnmatchcase(posixpath.basename(path), name)
    wanted, names = pattern.split("/"), path.split("/")
    if len(names) < len(wanted) or (len(names) > len(wanted) and not recursive):
        return False
    # A star leaves hidden files alone.
    pairs = zip(wanted, names, strict=False)
    return all(want == name or (fnmatchcase(name, want) and want[:1] + name[:1] != "*.") for want, name in pairs)
