"""What an audit and a diff are made of."""

from dataclasses import dataclass
from typing import Literal

FindingKind = Literal["file", "task", "rule", "message", "claim", "summary"]
Verdict = Literal["missing", "unmatched", "confirmed", "contradicted", "stale", "unverified", "broken"]


@dataclass(frozen=True, slots=True)
class Finding:
    """`line` and `offset` place the evidence in the transcript. `quote` is the part of one line of the summary that
    the finding is about, and `keep` is what to pin so that the next handoff has it."""

    kind: FindingKind
    verdict: Verdict
    text: str
    line: int | None
    offset: int | None
    reason: str
    quote: str = ""
    keep: str = ""

    @property
    def gap(self) -> bool:
        """Whether the handoff is at fault. A stale or unverified claim may well be true, so it raises no alarm."""
        return self.verdict not in ("confirmed", "stale", "unverified")


@dataclass(frozen=True, slots=True)
class Audit:
    """Findings are worst first. `checked` names what was looked at; `limits` says what could not be, and why."""

    findings: tuple[Finding, ...] = ()
    checked: tuple[str, ...] = ()
    limits: tuple[str, ...] = ()

    @property
    def gaps(self) -> int:
        return sum(finding.gap for finding in self.findings)


@dataclass(frozen=True, slots=True)
class Change:
    """`section` is a section's key, or `rules`. A task is `vanished`, `new`, `finished` or `carried`; any other item
    is `lost` or `gained`."""

    section: str
    verdict: str
    text: str
