"""Compact or clear. Clearing wins only when the transcript shows that nothing would be lost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from passdown.focus.model import Item
from passdown.ledger.session import Session
from passdown.ledger.turns import last_passed, report
from passdown.progress.question import waiting_question
from passdown.progress.requests import requests_after
from passdown.text.display import counted


@dataclass(frozen=True, slots=True)
class Advice:
    """`reasons` are short lower-case clauses, for whichever way the advice goes."""

    clear: bool
    reasons: tuple[str, ...]


def advise(session: Session, items: Sequence[Item]) -> Advice:
    """`items` are the session's draft's. A task or problem counts as open while it is ticked."""
    commit = last_passed(session, "commit")
    if reasons := tuple(_unfinished(session, items, commit)):
        return Advice(False, reasons)
    if not commit:
        return Advice(False, ("no commit has closed the work",) if session.messages or session.summary else ())
    pushed = last_passed(session, "push") >= commit
    return Advice(True, ("nothing is open", "the work is committed and pushed" if pushed else "the work is committed"))


def _unfinished(session: Session, items: Sequence[Item], commit: int) -> Iterator[str]:
    for kind, noun, state in (("task", "task", "open"), ("problem", "check", "failing")):
        if count := sum(item.kind == kind and item.ticked for item in items):
            yield f"{counted(count, noun)} {'is' if count == 1 else 'are'} {state}"
    if count := len(session.uncommitted):
        yield f"{counted(count, 'edited file')} {'is' if count == 1 else 'are'} not committed"
    elif commit:
        if (session.plan and session.plan.at.line > commit) or requests_after(session, commit):
            yield "the conversation has gone on since the last commit"
        elif not report(session, commit):
            yield "the turn has not ended"
        elif waiting_question(session):
            yield "a question waits for your answer"
