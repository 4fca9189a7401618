"""What the tools show: the files in play, and the checks that still fail."""

import posixpath
from collections.abc import Iterator

from passdown.focus.model import Candidate, Item
from passdown.focus.secrets import masked
from passdown.focus.thread import Thread
from passdown.session.checks import Check
from passdown.session.model import Session
from passdown.text import one_line, shorten

_MOST_FILES = 12
_MOST_PROBLEMS = 4
_LONGEST_PATH = 200


def file_items(session: Session, thread: Thread) -> Iterator[Candidate]:
    seen: set[str] = set()
    for edit in reversed(session.edits):
        if edit.path not in seen and (path := inside(session.cwd, edit.path)) and len(path) <= _LONGEST_PATH:
            current = edit.at.line > thread.start
            weight = (62 if current else 20) - 7 * min(len(seen), 4) - len(seen) / 2
            yield Candidate(Item("file", masked(one_line(path)), "edited", edit.at, current), "file", weight)
            seen.add(edit.path)
            if len(seen) == _MOST_FILES:
                return


def problem_items(session: Session, thread: Thread) -> Iterator[Candidate]:
    """A failure is over once the same command, or a wider one, has passed. After any other good sign it is in doubt."""
    passed: list[Check] = []
    failed: list[Check] = []
    for check in reversed(session.checks):
        if check.outcome == "passed":
            passed.append(check)
        elif check.outcome == "failed" and check.kind in ("test", "build", "lint") and len(failed) < _MOST_PROBLEMS:
            if any(_includes(later, check) for later in (*passed, *failed)):
                continue
            doubted = any(later.kind in (check.kind, "commit") for later in (*passed, *failed))
            current = not doubted and check.at.line > thread.start
            failed.append(check)
            command = shorten(masked(one_line(check.command[:1000])), 120).rstrip("\\")
            item = Item("problem", command, f"failed {check.kind}", check.at, current)
            yield Candidate(item, "problem", 78 if current else 22)


def inside(cwd: str, path: str) -> str:
    """The path relative to the worktree, or nothing if it lies outside. Either may be a Windows path."""
    root, path = cwd.replace("\\", "/").rstrip("/") + "/", posixpath.normpath(path.replace("\\", "/"))
    if not path.startswith(("/", "../", "~")) and path[1:2] != ":":
        return path
    return path[len(root) :] if cwd and path.lower().startswith(root.lower()) else ""


def _includes(wide: Check, narrow: Check) -> bool:
    """Whether running the one runs the other too. Options such as -v change what is printed, not what is run."""
    wide_words, narrow_words = (
        {w for w in c.command.split() if w[0] != "-" and w not in (".", "./...")} for c in (wide, narrow)
    )
    return wide.kind == narrow.kind and wide_words <= narrow_words
