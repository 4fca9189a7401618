"""What a handoff replaced: the session as it stood just before it."""

from dataclasses import dataclass

from passdown.ledger.session import Session
from passdown.ledger.turns import in_context
from passdown.transcript.events import Edited, Place, Summarized, UserMessage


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
        return tuple(said for said in self.session.messages if in_context(self.session, said.at))

    @property
    def edits(self) -> tuple[Edited, ...]:
        return tuple(edit for edit in self.session.edits if in_context(self.session, edit.at))

    @property
    def delegations(self) -> tuple[Place, ...]:
        return tuple(at for at in self.session.delegations if not self.before or at > self.before.at)

    @property
    def start(self) -> int:
        """The offset from which the summary's author could see the conversation."""
        return min([self.before.at.offset, *(said.at.offset for said in self.messages[:1])]) if self.before else 0
