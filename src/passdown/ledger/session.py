"""A session as it stands now, or as it stood before a handoff."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from passdown.ledger.chart import Sample
from passdown.ledger.rules import Rule, Waiver
from passdown.ledger.standing import Decision
from passdown.ledger.tasks import Task
from passdown.shell.checks import Check
from passdown.transcript.events import END, Edited, Place, Planned, Replied, Summarized, UserMessage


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
    messages: tuple[UserMessage, ...] = ()
    replies: tuple[Replied, ...] = ()
    plan: Planned | None = None
    tasks: tuple[Task, ...] = ()
    rules: tuple[Rule, ...] = ()
    # The words of rules that no longer hold. They must not come back inside a message either.
    lifted: tuple[Waiver, ...] = ()
    decisions: tuple[Decision, ...] = ()
    # The long messages that a brief carried in from an earlier session.
    inherited: tuple[UserMessage, ...] = ()
    # Less those that were since removed or undone, and those to temporary files. A path inside `cwd` is relative.
    edits: tuple[Edited, ...] = ()
    # The last edit of each file, and of each file whose last edit no commit holds.
    files: tuple[Edited, ...] = ()
    uncommitted: tuple[Edited, ...] = ()
    checks: tuple[Check, ...] = ()
    # The checks that surely fail now, less those that failed before the work began.
    failures: tuple[Check, ...] = ()
    # The line of the agent's first tool call after each reply and message.
    calls: tuple[int, ...] = ()
    # Where git's output first showed each commit, by its short hash.
    commits: Mapping[str, Place] = field(default_factory=dict)
    # Where a subagent or a background job reported back.
    delegations: tuple[Place, ...] = ()
    summaries: tuple[Summarized, ...] = ()
    tokens: int | None = None
    samples: tuple[Sample, ...] = ()
    damaged: int = 0
    oversized: int = 0

    @property
    def summary(self) -> Summarized | None:
        """The last compaction."""
        return self.summaries[-1] if self.summaries else None

    def without_rules(self, keys: Collection[str]) -> "Session":
        """Less the rules that the person dropped, in any of their wordings."""
        gone = [rule for rule in self.rules if not {rule.key, *rule.aliases}.isdisjoint(keys)] if keys else []
        if not gone:
            return self
        lifted = (Waiver(rule.text, False, Place(END, 0, "", ""), listed=True) for rule in gone)
        return replace(self, rules=tuple(r for r in self.rules if r not in gone), lifted=(*self.lifted, *lifted))

    @property
    def epoch(self) -> str:
        """Changes at each compaction."""
        return (self.summary.at.record or str(self.summary.at.line)) if self.summary else ""
