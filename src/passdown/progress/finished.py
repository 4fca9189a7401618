"""Whether later work shows a task to be finished."""

from functools import lru_cache

from passdown.ledger.session import Session
from passdown.ledger.turns import between, last_passed
from passdown.text.done import tells_done
from passdown.text.patterns import lazy
from passdown.text.prose import prose_lines
from passdown.text.sentences import split_sentences
from passdown.text.words import covered, fold, terms, words_of

_FILE_NAME = r"[\w./-]{1,200}\.[a-z]\w{0,7}\b"
# "docs/vat.md"
_FILE = lazy(rf"(?<![\w./-]){_FILE_NAME}")
# "Create a new file docs/vat.md"
_CREATES = lazy(rf"(?:create|write|add) (?:(?:a|the|new|file) )*+[`*]*+({_FILE_NAME})")

# A task that starts with one of these verbs is finished once the checks that it names pass.
_CHECK_VERBS = ("run", "rerun", "commit", "push")
_CHECK_KINDS = ("test", "lint", "build", "commit", "push")
_CHARACTERS_READ = 600
_REPLIES_READ = 60
# The share of a task's terms that a report of it has.
_SAME_SUBJECT = 0.6


def shown_finished(session: Session, task: str, since: int) -> bool:
    """Whether, after that line, its checks passed, its file was written, or a tool, commit or reply reported it."""
    task = task[:_CHARACTERS_READ]
    if _checks_passed(session, words_of(task), since):
        return True
    if (created := _CREATES.match(fold(task))) and file_edited(session, created[1], since):
        return True
    reports = [terms(other.text) for other in session.tasks if other.status == "completed" and other.at.line > since]
    reports += (terms(check.subject) for check in between(session.checks, since) if check.subject)
    for reply in between(session.replies, since)[-_REPLIES_READ:]:
        reports += _reported(reply.text)
    return any(covered(task, subject) >= _SAME_SUBJECT for subject in reports)


def file_edited(session: Session, task: str, since: int) -> bool:
    """Whether a file that the task names was edited after that line."""
    names = tuple(f"/{name.lstrip('./')}" for name in _FILE.findall(fold(task[:_CHARACTERS_READ])))
    paths = (fold(edit.path).replace("\\", "/") for edit in between(session.edits, since))
    return bool(names) and any(f"/{path}".endswith(names) for path in paths)


def _checks_passed(session: Session, words: list[str], since: int) -> bool:
    if not words or words[0] not in _CHECK_VERBS:
        return False
    kinds = [kind for kind in _CHECK_KINDS if any(word.startswith(kind) for word in words)]
    return bool(kinds) and all(last_passed(session, kind) > since for kind in kinds)


@lru_cache(maxsize=2 * _REPLIES_READ)
def _reported(reply: str) -> tuple[frozenset[str], ...]:
    """The terms of each sentence that reports work as done."""
    return tuple(terms(part) for line in prose_lines(reply) for part in split_sentences(line) if tells_done(part))
