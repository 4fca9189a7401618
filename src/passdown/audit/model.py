"""What an audit and a diff are made of."""

from dataclasses import dataclass
from typing import Literal

FindingKind = Literal["file", "task", "rule", "message", "claim", "summary", "decision", "focus"]
Verdict = Literal["missing", "unmatched", "confirmed", "contradicted", "stale", "unverified", "broken", "ignored"]
NOTE_IS_STRICTER = "The restore note goes by your exact words, so it may give back more."


@dataclass(frozen=True, slots=True)
class Finding:
    """`line` and `offset` place the evidence in the transcript. `quote` is the part of one line of the summary that
    the finding is about, and `keep` is what to pin so that the next handoff has it. It is `restored` when it went
    back to the agent after the compaction."""

    kind: FindingKind
    verdict: Verdict
    text: str
    line: int | None
    offset: int | None
    reason: str
    quote: str = ""
    keep: str = ""
    restored: bool = False
    pinned: bool = False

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
    """Findings are worst first. `checked` names what was looked at; `limits` says what could not be, and why.

    It is `noted` when a restore note went back, which may hold more than the findings.
    """

    findings: tuple[Finding, ...] = ()
    checked: tuple[str, ...] = ()
    limits: tuple[str, ...] = ()
    noted: bool = False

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
    def headline(self) -> str:
        """The audit in a few words, such as `3 lost, all given back`. It is empty if there is nothing to say."""
        if not self.gaps:
            return "no clear loss, note given" if self.noted else "no loss found" if self.checked else ""
        broken = any(finding.verdict == "broken" for finding in self.findings)
        wrong = self.gaps - self.lost - broken
        parts = ["broken"] * broken + [f"{self.lost} lost"] * bool(self.lost) + [f"{wrong} wrong"] * bool(wrong)
        if self.given_back == self.gaps:
            parts.append("given back" if self.gaps == 1 else "all given back")
        elif self.given_back:
            parts.append(f"{self.given_back} given back")
        return ", ".join(parts)


@dataclass(frozen=True, slots=True)
class Change:
    """`section` is a section's key, or `rules`. A task is `vanished`, `new`, `finished` or `carried`; any other item
    is `lost` or `gained`."""

    section: str
    verdict: str
    text: str
