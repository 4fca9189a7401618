"""Paths as the session's worktree sees them."""

import posixpath


def inside(cwd: str, path: str) -> str:
    """The path relative to the worktree, or nothing if it lies outside. Either may be a Windows path."""
    root, path = cwd.replace("\\", "/").rstrip("/") + "/", posixpath.normpath(path.replace("\\", "/"))
    if not path.startswith(("/", "../", "~")) and path[1:2] != ":":
        return path
    return path[len(root) :] if cwd and path.lower().startswith(root.lower()) else ""
