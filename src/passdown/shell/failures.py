"""The checks that surely fail now, and that are the work's to mend."""

import re
from collections.abc import Sequence

from passdown.shell.checks import Check
from passdown.text.patterns import lazy
from passdown.transcript.events import Edited, Replied, UserMessage

_MOST_EDITS_SINCE = 12
# "That failure is pre-existing", "it fails on main too"
_CALLED_OLD = lazy(
    r"(?<!not )(?:pre-?existing|unrelated)|not (?:related to|caused by|from|introduced by) (?:my|our|th)"
    r"|nothing to do with|already (?:fail|broken|red\b)|known (?:fail|flak)|[与與]本次.{0,6}[无無][关關]|既存の|原本就"
    r"|(?:fail\w*|broken|red|there|present|exist\w*) (?:\w+ ){0,3}"
    r"(?:on (?:main|master|develop|trunk|the base|a clean)|(?:before|without) (?:my|our|this|these|the change|I |we ))",
    re.IGNORECASE,
)
# "Fix the leap year", "make CI green"
_ASKS_TO_MEND = lazy(r"fix|fail|broke|bug|error|crash|wrong|green|pass|\bred\b|\bci\b", re.IGNORECASE)


def failures(
    checks: Sequence[Check], edits: Sequence[Edited], replies: Sequence[Replied], messages: Sequence[UserMessage]
) -> tuple[Check, ...]:
    """The last run of each kind, if it failed. A later commit, or passing tests after a build, put it in doubt."""
    last: dict[str, Check] = {}
    for check in checks:
        if (check.kind, check.outcome) == ("commit", "passed"):
            last.clear()
        elif check.kind in ("test", "build", "lint"):
            last[check.kind] = check
            if (check.kind, check.outcome) == ("test", "passed"):
                last.pop("build", None)
    failed = sorted((check for check in last.values() if check.outcome == "failed"), key=lambda check: check.at)
    current = (check for check in failed if not _may_be_mended(check, edits, messages))
    return tuple(check for check in current if not _may_be_old(_first_alike(check, checks), edits, replies, messages))


def _may_be_mended(check: Check, edits: Sequence[Edited], messages: Sequence[UserMessage]) -> bool:
    """Whether the agent changed the code after the check, and then ended its turn or went on for long."""
    since = [edit.at.line for edit in edits if edit.at.line > check.at.line]
    turn_ended = bool(since) and any(said.via == "prompt" and said.at.line > since[0] for said in messages)
    return turn_ended or len(since) > _MOST_EDITS_SINCE


def _first_alike(check: Check, checks: Sequence[Check]) -> Check:
    """The first run that failed in all the places where this one did."""
    failed = (other for other in checks if (other.kind, other.outcome) == (check.kind, "failed"))
    return next(other for other in failed if check.faults <= other.faults)


def _may_be_old(
    first: Check, edits: Sequence[Edited], replies: Sequence[Replied], messages: Sequence[UserMessage]
) -> bool:
    """Whether it failed before the work and nobody asked for a fix, or anyone has since spoken of an old failure."""
    if edits and first.at < edits[0].at and not any(_ASKS_TO_MEND.search(said.text) for said in messages):
        return True
    spoken: list[Replied | UserMessage] = [*replies, *messages]
    return any(said.at > first.at and _CALLED_OLD.search(said.text) for said in spoken)
