"""What a handoff replaced: the session as it stood just before it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from passdown.ledger.session import Session
from passdown.transcript.events import Edited, Place, Summarized, UserMessage


class Placed(Protocol):
    @property
    def at(self) -> Place: ...


_P = TypeVar("_P", bound=Placed)


@dataclass(frozen=True, slots=True)
class Segment:
    """`session` has the whole session up to `summary`. The properties have what was in the context that it replaced."""

    summary: Summarized
    session: Session
    # The quotations in the summary's Standing section that nobody typed.
    unmatched: tuple[str, ...] = ()

    @property
    def before(self) -> Summarized | None:
        return self.session.summary

    @property
    def has_conversation(self) -> bool:
        """False for the handoff that a fork opens with: what it replaced is in another file."""
        return bool(self.session.model or self.session.replies or self.session.plan or self.before)

    @property
    def messages(self) -> tuple[UserMessage, ...]:
        return self._in_context(self.session.messages)

    @property
    def edits(self) -> tuple[Edited, ...]:
        return self._in_context(self.session.edits)

    @property
    def delegations(self) -> tuple[Place, ...]:
        return tuple(at for at in self.session.delegations if not self.before or at > self.before.at)

    @property
    def start(self) -> int:
        """The offset from which the summary's author could see the conversation."""
        return min([self.before.at.offset, *(said.at.offset for said in self.messages[:1])]) if self.before else 0

    def _in_context(self, values: Iterable[_P]) -> tuple[_P, ...]:
        """What the handoff before kept verbatim, or never saw, is this one's to carry."""
        if self.before is None:
            return tuple(values)
        start, kept = self.before.at.line, set(self.before.preserved)
        queued = self.before.queued
        return tuple(v for v in values if v.at.line > start or v.at.record in kept or v.at.line in queued)
