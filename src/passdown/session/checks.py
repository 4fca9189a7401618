"""Commands that test, build, lint, commit or push, and how they came out."""

import re
from dataclasses import dataclass
from typing import Literal

from passdown.transcript.events import Place, Ran

Kind = Literal["test", "build", "lint", "commit", "push"]
Outcome = Literal["passed", "failed", "killed", "unknown"]

_KINDS: dict[Kind, re.Pattern[str]] = {
    "test": re.compile(r"\b(?:pytest|(?:go|cargo|npm|make) test)\b"),
    "commit": re.compile(r"\bgit commit\b"),
    "push": re.compile(r"\bgit push\b"),
}


@dataclass(frozen=True, slots=True)
class Check:
    """`command` is the part of the shell line that does the checking. No output is kept."""

    kind: Kind
    command: str
    outcome: Outcome
    at: Place


def checks_in(ran: Ran) -> list[Check]:
    """One for each check that a shell line holds. A refused line ran none."""
    if ran.ending == "refused":
        return []
    failed = ran.ending == "error" or re.search(r"\b[1-9]\d* failed", ran.output)
    outcome: Outcome = "killed" if ran.ending == "killed" else "failed" if failed else "passed"
    return [
        Check(kind, found[0], outcome, ran.at) for kind, cue in _KINDS.items() if (found := cue.search(ran.command))
    ]
