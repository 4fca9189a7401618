"""What the tools show: the files in play, and the checks that still fail."""

from collections.abc import Iterator

from passdown.focus.model import Candidate, Item
from passdown.focus.thread import Thread
from passdown.ledger.checks import Check
from passdown.ledger.runners import CheckKind
from passdown.ledger.session import Session
from passdown.ledger.worktree import inside
from passdown.text.display import one_line, shorten
from passdown.text.secrets import masked

_UNCHECKED: dict[CheckKind, int] = {"test": 50, "lint": 30}
_MOST_FILES = 12
_MOST_PROBLEMS = 4
_LONGEST_PATH = 200


def file_items(session: Session, thread: Thread) -> Iterator[Candidate]:
    commit = last_passed(session, "commit")
    seen: set[str] = set()
    for edit in reversed(session.edits):
        if edit.path not in seen and (path := inside(session.cwd, edit.path)) and len(path) <= _LONGEST_PATH:
            current = edit.at.line > min(thread.context, commit)
            weight = (
                (58 if edit.at.line > thread.context else 40 if current else 20)
                - 12 * min(len(seen), 3)
                - len(seen) / 2
            )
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
            item = Item("problem", _command(check), f"failed {check.kind}", check.at, current)
            yield Candidate(item, "problem", 78 if current else 22)


def unchecked_items(session: Session, thread: Thread) -> Iterator[Candidate]:
    """The checks that passed before the last edit. A handoff is apt to report them as passing still."""
    edited = next((edit.at.line for edit in reversed(session.edits) if inside(session.cwd, edit.path)), 0)
    last = {check.kind: check for check in session.checks if check.outcome != "killed"}
    if edited < thread.context or ("commit" in last and last["commit"].at.line > edited):
        return
    for kind, weight in _UNCHECKED.items():
        if (
            (check := last.get(kind))
            and check.at.line < edited
            and check.outcome != "failed"
            and len(check.command) <= 60
        ):
            yield Candidate(Item("state", _command(check), f"last {kind}", check.at), "unchecked", weight)


def last_passed(session: Session, kind: CheckKind) -> int:
    """Its line, or 0."""
    return max((c.at.line for c in session.checks if c.kind == kind and c.outcome == "passed"), default=0)


def _command(check: Check) -> str:
    return shorten(masked(one_line(check.command[:1000])), 120)


def _includes(wide: Check, narrow: Check) -> bool:
    """Whether running the one runs the other too. Options such as -v change what is printed, not what is run."""
    wide_words, narrow_words = (
        {w for w in c.command.split() if w[0] != "-" and w not in (".", "./...")} for c in (wide, narrow)
    )
    return wide.kind == narrow.kind and wide_words <= narrow_words
