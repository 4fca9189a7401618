"""Whether later work shows a task to be finished."""

import re
from functools import lru_cache

from passdown.ledger.session import Session
from passdown.ledger.turns import between, last_passed
from passdown.text.done import tells_done
from passdown.text.prose import prose_lines
from passdown.text.sentences import split_sentences
from passdown.text.words import covered, fold, terms

_CHORE = r"(?:need to |git )?(?:run|re-?run|commit|push)\b"
_CHECKS = ("test", "lint", "build", "commit", "push")
_CREATES = r"(?:create|write|add|draft|generate|scaffold) (?:(?:a|an|the|new|file|page|script|module) )*+([^\s,;:]++)"
_FILE = r"(?<![\w./-])[\w./-]{1,200}\.[a-z]\w{0,7}\b"
_LONGEST_TASK = 600
_REPLIES_READ = 60
# The share of a task's terms that a report of it has.
_SAME = 0.6


def shown_finished(session: Session, task: str, since: int) -> bool:
    """After that line: a task tool completed it, its checks passed, its file was written, or it was reported."""
    task = task[:_LONGEST_TASK]
    words = fold(task).replace("`", "").replace("**", "")
    kinds = [kind for kind in _CHECKS if f" {kind}" in f" {words}"] if re.match(_CHORE, words) else []
    if kinds and all(last_passed(session, kind) > since for kind in kinds):
        return True
    if (created := re.match(_CREATES, words)) and file_edited(session, created[1], since):
        return True
    reports = [terms(other.text) for other in session.tasks if other.status == "completed" and other.at.line > since]
    reports += (terms(check.subject) for check in between(session.checks, since) if check.subject)
    for reply in between(session.replies, since)[-_REPLIES_READ:]:
        reports += _reported(reply.text)
    return any(covered(task, said) >= _SAME for said in reports)


def file_edited(session: Session, task: str, since: int) -> bool:
    """Whether a file that the task names was edited after that line."""
    names = tuple(f"/{name.lstrip('./')}" for name in re.findall(_FILE, fold(task[:_LONGEST_TASK])))
    paths = (fold(edit.path).replace("\\", "/") for edit in between(session.edits, since))
    return bool(names) and any(f"/{path}".endswith(names) for path in paths)


@lru_cache(maxsize=2 * _REPLIES_READ)
def _reported(reply: str) -> tuple[frozenset[str], ...]:
    """What each sentence that reports work as done is about."""
    return tuple(terms(part) for line in prose_lines(reply) for part in split_sentences(line) if tells_done(part))
