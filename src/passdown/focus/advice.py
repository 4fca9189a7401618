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
    """`reasons` are short lower-case clauses, for whichever way the advice goes. There is always one."""

    clear: bool
    reasons: tuple[str, ...]


def advise(session: Session, items: Sequence[Item]) -> Advice:
    """`items` are the session's draft's. A task or problem counts as open while it is ticked."""
    commit, push = last_passed(session, "commit"), last_passed(session, "push")
    if reasons := tuple(_unfinished(session, items)):
        return Advice(False, reasons)
    if not (session.messages or session.summary or commit):
        return Advice(False, ("nothing has been said yet",))
    if not commit:
        return Advice(False, ("no commit has closed the work",))
    closed = max(commit, push)
    if (session.plan and session.plan.at.line > commit) or requests_after(session, closed):
        return Advice(False, ("the conversation has gone on since the last commit",))
    if not report(session, closed):
        return Advice(False, ("the turn has not ended",))
    return Advice(True, ("nothing is open", "the work is committed" + (" and pushed" if push >= commit else "")))


def _unfinished(session: Session, items: Sequence[Item]) -> Iterator[str]:
    ticked = [item.kind for item in items if item.ticked]
    for count, noun, state in (
        (ticked.count("task"), "task", "open"),
        (ticked.count("problem"), "check", "failing"),
        (len(session.uncommitted), "edited file", "not committed"),
    ):
        if count:
            yield f"{counted(count, noun)} {'is' if count == 1 else 'are'} {state}"
    if waiting_question(session):
        yield "a question waits for your answer"
