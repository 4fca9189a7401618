"""A session as it stands now, or as it stood before a handoff."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from passdown.ledger.chart import Sample
from passdown.ledger.exchanges import Exchange
from passdown.ledger.rules import Rule
from passdown.ledger.standing import Decision
from passdown.ledger.tasks import Task
from passdown.shell.checks import Check
from passdown.transcript.events import Edited, JobStarted, Place, Planned, Replied, Summarized, UserMessage


@dataclass(frozen=True, slots=True)
class Session:
    """Sequences are in file order, and hold what the retention keeps. Work abandoned by a rewind is left out."""

    id: str = ""
    cwd: str = ""
    # That of the worktree where the work is, which need not be `cwd`.
    branch: str = ""
    version: str = ""
    model: str = ""
    pull_request: int | None = None
    last: Place | None = None
    # Less what the person left out, which `exchanges` still has. `missing` counts those too old to be kept.
    messages: tuple[UserMessage, ...] = ()
    exchanges: tuple[Exchange, ...] = ()
    missing: int = 0
    # The keys of all that the person left out, and by key the text of each sentence among that.
    left_out: frozenset[str] = frozenset()
    dropped: Mapping[str, str] = field(default_factory=dict)
    # Whether it goes on from sessions whose messages can no longer be had, or counted.
    has_lost_origin: bool = False
    # Whether a /clear in the middle of the file has ended what the session began with.
    cleared: bool = False
    replies: tuple[Replied, ...] = ()
    plan: Planned | None = None
    tasks: tuple[Task, ...] = ()
    rules: tuple[Rule, ...] = ()
    decisions: tuple[Decision, ...] = ()
    # Less those that were since removed or undone, and those to temporary files. A path inside `cwd` is relative.
    edits: tuple[Edited, ...] = ()
    # The last edit of each file, and of each file whose last edit no commit holds.
    files: tuple[Edited, ...] = ()
    uncommitted: tuple[Edited, ...] = ()
    # The paths of the files whose last edit a commit is seen to hold. One in doubt is not here, nor `uncommitted`.
    committed: tuple[str, ...] = ()
    checks: tuple[Check, ...] = ()
    # The checks that surely fail now, less those that failed before the work began.
    failures: tuple[Check, ...] = ()
    # The line of the agent's first tool call after each reply and message.
    calls: tuple[int, ...] = ()
    # Where git's output first showed each commit, by its short hash.
    commits: Mapping[str, Place] = field(default_factory=dict)
    # Where a subagent or a background job reported back.
    delegations: tuple[Place, ...] = ()
    # The background jobs that have not reported.
    jobs: tuple[JobStarted, ...] = ()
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
