"""The checks that surely fail now, and are the work's to mend."""

import re
from collections.abc import Sequence

from passdown.shell.checks import Check
from passdown.shell.output_patterns import UNNAMED
from passdown.text.sentences import split_sentences
from passdown.transcript.events import END, Edited, Replied, UserMessage

_OLD = re.compile(
    r"pre-?existing|unrelated to|(?:is|are|s) unrelated|not (?:related to|caused by|from|introduced by) (?:my|our|th)"
    r"|already (?:fail|broken|red\b)|(?:fail\w*|broken|red|there|present|exist\w*) (?:\w+ ){0,3}(?:on (?:main|master"
    r"|develop|trunk|the base|a clean)|(?:before|without) (?:my|our|this|these|the change|I |we ))|known (?:fail|flak)"
    r"|nothing to do with|与本次.{0,6}无关|與本次.{0,6}無關|既存の|原本就",
    re.IGNORECASE,
)
_DOUBT = re.compile(r"\b(?:if|whether|not|no longer|rather than|to fix|fix the)\b|n't\b", re.IGNORECASE)
_ABOUT_CHECKS = re.compile(r"fail|error|test|lint|warning|broken|issue|flak|失败|失敗|测试|測試", re.IGNORECASE)
_ASKS_TO_MEND = re.compile(r"fix|fail|broke|bug|error|crash|wrong|green|pass|\bred\b|\bci\b|[^\x00-\u2fff]", re.I)
_MOST, _MOST_EDITS_SINCE, _MOST_RERUNS = 4, 12, 20


def failures(
    checks: Sequence[Check], edits: Sequence[Edited], replies: Sequence[Replied], messages: Sequence[UserMessage]
) -> tuple[Check, ...]:
    """A failure is over, or in doubt, after a commit or any later run of its kind that may have covered it."""
    found: list[Check] = []
    later: list[Check] = []
    for check in reversed(checks):
        if check.kind == "commit" and check.outcome == "passed":
            break
        if (
            check.kind in ("test", "build", "lint")
            and check.outcome == "failed"
            and not any(_supersedes(other, check) for other in later)
            and not _left_behind(check, edits, messages)
            and not _was_there_before(check, checks, edits, replies, messages)
        ):
            found.append(check)
        later += [] if check.baseline else [check]
    return tuple(reversed(found[:_MOST]))


def _supersedes(later: Check, check: Check) -> bool:
    if (later.kind, later.outcome, check.kind) == ("test", "passed", "build"):
        return True
    return later.kind == check.kind and (later.outcome in ("passed", "failed") or _includes(later, check))


def _includes(wide: Check, narrow: Check) -> bool:
    """Whether running the one runs the other too. Options such as -v change what is printed, not what is run."""
    wide_words, narrow_words = (
        {w for w in c.command.split() if w[0] != "-" and w not in (".", "./...")} for c in (wide, narrow)
    )
    return wide.kind == narrow.kind and wide_words <= narrow_words


def _left_behind(check: Check, edits: Sequence[Edited], messages: Sequence[UserMessage]) -> bool:
    """The agent changed the code after it, and ended its turn or went on for long. So it may be mended."""
    since = [edit.at.line for edit in edits if edit.at.line > check.at.line]
    ended = since and any(said.via == "prompt" and said.at.line > since[0] for said in messages)
    return bool(ended) or len(since) > _MOST_EDITS_SINCE


def _was_there_before(
    check: Check,
    checks: Sequence[Check],
    edits: Sequence[Edited],
    replies: Sequence[Replied],
    messages: Sequence[UserMessage],
) -> bool:
    alike = [other for other in checks if other is check or _same_failure(other, check)]
    if any(other.baseline for other in alike):
        return True
    before_the_work = edits and alike[0].at.line < edits[0].at.line < check.at.line
    if before_the_work and not any(_ASKS_TO_MEND.search(said.text) for said in messages):
        return True
    failed = [other.at.line for other in checks if other.kind == check.kind and other.outcome == "failed"]
    for run in alike[-_MOST_RERUNS:]:
        # What is said of a run is said before the next one of its kind fails.
        end = next((line for line in failed if line > run.at.line), END)
        for spoken in (replies, messages):
            if any(map(_calls_it_old, [said.text for said in spoken if run.at.line < said.at.line < end][:3])):
                return True
    return False


def _same_failure(other: Check, check: Check) -> bool:
    named = check.faults != UNNAMED
    return other.kind == check.kind and check.faults <= other.faults and (named or _includes(other, check))


def _calls_it_old(text: str) -> bool:
    if not _OLD.search(text):
        return False
    for sentence in split_sentences(text):
        found = _OLD.search(sentence)
        if found and _ABOUT_CHECKS.search(text) and not _DOUBT.search(sentence, 0, found.start()):
            return not sentence.endswith("?")
    return False
