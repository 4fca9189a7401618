"""Where archived transcripts would lie today, after their projects directory was moved or linked."""

import os
from collections.abc import Collection, Iterable, Sequence

from passdown.host.paths import claude_dir


def own_root() -> str:
    """The real path of the projects directory that Claude Code uses."""
    return os.path.realpath(claude_dir() / "projects")


def moves(paths: Iterable[str], roots: Sequence[str], formerly_own: Collection[str]) -> dict[str, str]:
    """Today's path for each of those that has moved."""
    by_root: dict[str, list[str]] = {}
    for path in filter(lambda path: os.path.isabs(path) and "\0" not in path, paths):
        # <root>/<project>/<session>.jsonl, or <root>/<project>/<session>/subagents/…
        root = os.path.dirname(os.path.dirname(path.rpartition("/subagents/")[0] or path))
        by_root.setdefault(root, []).append(path[len(root) :])
    moved = {}
    for old, tails in by_root.items():
        was_own = old in formerly_own or old.endswith("/.claude/projects")
        if (new := _successor(old, tails, roots, was_own)) != old:
            moved.update({old + tail: new + tail for tail in tails})
    return moved


def _successor(old: str, tails: Sequence[str], roots: Sequence[str], was_own: bool) -> str:
    """The directory that took the place of `old`. One that still exists keeps its archive: it may be kept apart."""
    if os.path.exists(old):
        return os.path.realpath(old)
    sharing = (root for root in roots if any(os.path.exists(root + tail) for tail in tails))
    return next(sharing, own_root() if was_own else old)
