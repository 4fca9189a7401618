"""What an audit and a diff are made of."""

from dataclasses import dataclass
from typing import Literal

from passdown.transcript.events import Place

FindingKind = Literal["file", "task", "rule", "message", "claim", "summary", "decision", "focus"]
Verdict = Literal["missing", "unmatched", "confirmed", "contradicted", "stale", "unverified", "broken", "ignored"]


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing that the audit has to say about a handoff."""

    kind: FindingKind
    verdict: Verdict
    text: str
    reason: str
    # The evidence in the transcript.
    at: Place | None = None
    # The part of a line of the summary that the finding is about.
    quote: str = ""
    # What to pin so that the next handoff has it.
    keep: str = ""
    # Whether the note after the handoff gave it back to the agent.
    restored: bool = False
    pinned: bool = False

    @property
    def line(self) -> int | None:
        return self.at.line if self.at else None

    @property
    def offset(self) -> int | None:
        return self.at.offset if self.at else None

    @property
    def label(self) -> str:
        """Its kind, for people."""
        return "pin" if self.pinned else self.kind

    @property
    def gap(self) -> bool:
        """Whether something is lost or wrong. A stale or unverified claim may well be true, so it raises no alarm."""
        return self.verdict in ("broken", "contradicted", "unmatched", "missing")


@dataclass(frozen=True, slots=True)
class Audit:
    """Findings are worst first. `checked` names what was looked at; `limits` says what could not be, and why."""

    findings: tuple[Finding, ...] = ()
    checked: tuple[str, ...] = ()
    limits: tuple[str, ...] = ()

    @property
    def gaps(self) -> int:
        return sum(finding.gap for finding in self.findings)

    @property
    def lost(self) -> int:
        return sum(finding.verdict == "missing" for finding in self.findings)

    @property
    def given_back(self) -> int:
        """How many of the gaps went back to the agent."""
        return sum(finding.gap and finding.restored for finding in self.findings)

    @property
    def to_check(self) -> int:
        """How many of the gaps no note has made good."""
        return self.gaps - self.given_back

    @property
    def headline(self) -> str:
        """The audit in a few words, such as `2 to check`. It is empty if nothing could be checked."""
        if any(finding.verdict == "broken" for finding in self.findings):
            return "broken summary"
        if self.to_check:
            return f"{self.to_check} to check"
        if self.gaps:
            what = "lost" if self.lost == self.gaps else "found"
            return f"{self.gaps} {what}, {'given back' if self.gaps == 1 else 'all given back'}"
        return "no loss found" if self.checked else ""


@dataclass(frozen=True, slots=True)
class Change:
    """One difference between two handoffs. `section` is a section's key, or `rules`.

    A task is `vanished`, `new`, `finished` or `carried`. Anything else is `lost` or `gained`.
    """

    section: str
    verdict: str
    text: str
