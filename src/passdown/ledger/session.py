"""A session as it stands."""

from dataclasses import dataclass

from passdown.ledger.checks import Check
from passdown.ledger.rules import Rule
from passdown.ledger.tasks import Task
from passdown.transcript.events import Edited, Place, Planned, Replied, Summarized, UserMessage


@dataclass(frozen=True, slots=True)
class Sample:
    """The context's size at one point, for the chart. `compacted` marks the first after a compaction."""

    tokens: int
    compacted: bool = False


@dataclass(frozen=True, slots=True)
class Session:
    """Sequences are in file order and hold the recent part only. Work abandoned by a rewind is left out."""

    id: str = ""
    cwd: str = ""
    branch: str = ""
    version: str = ""
    model: str = ""
    pull_request: int | None = None
    last: Place | None = None
    messages: tuple[UserMessage, ...] = ()
    # The lines of the first request and of the first after each commit. These stay in `said` when the rest have gone.
    openers: tuple[int, ...] = ()
    replies: tuple[Replied, ...] = ()
    plan: Planned | None = None
    tasks: tuple[Task, ...] = ()
    rules: tuple[Rule, ...] = ()
    edits: tuple[Edited, ...] = ()
    checks: tuple[Check, ...] = ()
    summaries: tuple[Summarized, ...] = ()
    tokens: int | None = None
    samples: tuple[Sample, ...] = ()
    damaged: int = 0
    oversized: int = 0

    @property
    def summary(self) -> Summarized | None:
        """The last compaction."""
        return self.summaries[-1] if self.summaries else None

    @property
    def epoch(self) -> str:
        """Changes at each compaction."""
        return (self.summary.at.record or str(self.summary.at.line)) if self.summary else ""
