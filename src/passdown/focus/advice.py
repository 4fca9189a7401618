"""Compact or clear."""

from collections.abc import Sequence
from dataclasses import dataclass

from passdown.focus.model import Item
from passdown.session.model import Session


@dataclass(frozen=True, slots=True)
class Advice:
    """`reasons` are short lower-case clauses, for whichever way the advice goes."""

    clear: bool
    reasons: tuple[str, ...]


def advise(session: Session, items: Sequence[Item]) -> Advice:
    if any(item.kind in ("task", "problem") for item in items):
        return Advice(False, ("work is open",))
    committed = bool(session.checks) and session.checks[-1].kind == "commit"
    return Advice(committed, ("nothing is open", "the work is committed") if committed else ())
