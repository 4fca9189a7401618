"""A claim held against the commands that ran."""

from collections.abc import Sequence

from passdown.audit.claims import NAMES, Claim
from passdown.audit.files import is_code
from passdown.audit.model import Finding, Verdict
from passdown.audit.summary import CLOSING, Summary
from passdown.ledger.segment import Segment
from passdown.shell.checks import Check
from passdown.text.display import counted
from passdown.text.patterns import lazy
from passdown.text.sentences import split_sentences
from passdown.text.words import words_of
from passdown.transcript.events import Place

# A run of only some tests: `pytest -k rounding`, `jest src/cart.test.ts`, `go test ./billing`.
_FILTERED = lazy(
    r" (?:-k|-t|-g|-run|--grep|--test\w*|--lf|--only|--filter)\b|::|[\w-]\.(?:py|[jt]sx?|exs|rb|go|php)\b"
    r"|go test (?!(?:\S+ )*\./\.\.\.)"
)
# "Two tests fail" or "not yet pushed", but not "0 failures".
_TROUBLE = lazy(
    r"(?i)(?<!\b0 )(?<!\bno )(?<!without )(?:fail|error|broken|timed? ?out|killed|\bh[au]ng|reject|blocked|warning)"
    r"|\bnot (?:yet )?(?:committed|pushed)"
)
_SAYS_IT_WORKS = frozenset(words_of("pass passes passed passing green works committed pushed"))
_TYPE_CHECKERS = ("type", "tsc", "mypy", "pyright")
_NOT_UNIT = ("integration", "e2e", "playwright", "cypress")
# In characters. A true claim is listed only where Current Work says hardly anything else.
_LITTLE_ELSE = 200


def judged(claims: Sequence[Claim], summary: Summary, segment: Segment) -> list[Finding]:
    """The verdicts worth a person's time, one of each for a kind of check however often the summary repeats it."""
    closing = [sentence for line in summary.lines_of(*CLOSING) for sentence in split_sentences(line)]
    admitted = _kinds_in([sentence for sentence in closing if _admits_trouble(sentence)])
    ahead = summary.lines_of("pending", "next")
    planned = _kinds_in([line for line in ahead if {"run", "rerun", "running", "verify"} & set(words_of(line))])
    current = "\n".join(summary.lines_of("current") or summary.lines_of("other"))
    found: dict[tuple[Verdict, str], Finding] = {}
    for claim in sorted(claims, key=lambda claim: claim.outright):
        verdict, at, reason = _verdict(claim, segment, admitted=claim.kind in admitted)
        relied_on = claim.closing and claim.kind not in planned
        if verdict == "stale":
            # Hooks run linters and type checkers again, where the transcript does not show it.
            shown = relied_on and (claim.present or claim.outright) and claim.kind != "lint"
        elif verdict == "unverified" and at is None:
            # A subagent may have made the run.
            shown = relied_on and claim.outright and not segment.delegations
        else:
            stands_alone = claim.outright and len(current) <= _LITTLE_ELSE and claim.quote in current
            shown = verdict == "contradicted" or stands_alone
        if shown:
            text = claim.quote.replace("**", "")
            found[verdict, claim.kind] = Finding("claim", verdict, text, reason, at, quote=claim.quote)
    return list(found.values())


def _verdict(claim: Claim, segment: Segment, *, admitted: bool) -> tuple[Verdict, Place | None, str]:
    if claim.commit:
        if at := segment.session.commits.get(claim.commit):
            return "confirmed", at, f"Git's output shows commit {claim.commit}."
        return "unverified", None, f"No output of git in the transcript shows commit {claim.commit}."
    runs = [run for run in segment.session.checks if _bears_on(claim, run)]
    if not runs:
        others = [run for run in segment.session.checks if run.kind == claim.kind]
        if others:
            return "unverified", others[-1].at, f"No {claim.kind} command in the transcript names “{claim.scope}”."
        return "unverified", None, f"No {claim.kind} command was found in the transcript."
    last = runs[-1]
    if last.outcome == "passed":
        return _after_passing(claim, runs, segment)
    if last.outcome == "unknown":
        return "unverified", last.at, f"The output of {_named(last)} does not show how it ended."
    was_true = not claim.present and any(run.outcome == "passed" for run in runs)
    unsure = claim.partial or was_true or admitted or _may_be_settled(last, segment)
    ending = "was stopped before it finished" if last.outcome == "killed" else "failed"
    return "unverified" if unsure else "contradicted", last.at, f"The last run, {_named(last)}, {ending}."


def _bears_on(claim: Claim, run: Check) -> bool:
    command = run.command.lower()
    if claim.scope in ("typecheck", "tsc"):
        return run.kind in ("lint", "build") and any(name in command for name in _TYPE_CHECKERS)
    if claim.scope == "unit":
        return run.kind == claim.kind and not any(name in command for name in _NOT_UNIT)
    # A whole command is known by its text, whatever kind its name suggests.
    return claim.scope in command and (run.kind == claim.kind or " " in claim.scope)


def _after_passing(claim: Claim, runs: list[Check], segment: Segment) -> tuple[Verdict, Place, str]:
    run, shipped = runs[-1], claim.kind in ("commit", "push")
    edits = [edit for edit in segment.session.files if shipped or is_code(edit.path)]
    if claim.kind == "test" and not claim.scope and _FILTERED.search(run.command):
        full = next((other for other in reversed(runs) if not _FILTERED.search(other.command)), None)
        if full and full.outcome == "passed" and all(edit.at < full.at for edit in edits):
            run = full
        elif claim.whole and all(edit.at < run.at for edit in edits):
            return "unverified", run.at, f"The last run, {_named(run)}, was of only some tests."
    changed = [edit.path for edit in edits if edit.at > run.at]
    done = f"{_named(run)} {'succeeded' if shipped else 'passed'}"
    # One commit stays made whatever is edited after it.
    if changed and (not shipped or (claim.whole and claim.present)):
        others = f" and {counted(len(changed) - 1, 'other file')}" if changed[1:] else ""
        return "stale", run.at, f"{done}, but {changed[-1]}{others} changed after that."
    return "confirmed", run.at, f"{done}." if shipped else f"{done}, and no edit to code follows it."


def _may_be_settled(failure: Check, segment: Segment) -> bool:
    """Whether the failure is not this summary's to tell, or a subagent or the person may have put it right."""
    if failure.at.record in segment.summary.preserved or (segment.before and failure.at < segment.before.at):
        return True
    later = (message.text for message in segment.messages if message.at > failure.at)
    vouched_for = any(_SAYS_IT_WORKS.intersection(words_of(text)) for text in later)
    return vouched_for or any(at > failure.at for at in segment.delegations)


def _admits_trouble(sentence: str) -> bool:
    """True of "Two tests fail", and false of "Fixed the failing test"."""
    words = set(words_of(sentence))
    mended = words & {"fixed", "resolved"} and not words & {"but", "still", "yet"}
    return bool(_TROUBLE.search(sentence)) and not mended


def _kinds_in(texts: list[str]) -> set[str]:
    words = set(words_of(" ".join(texts)))
    return {kind for kind, names in NAMES.items() if words.intersection(names)}


def _named(run: Check) -> str:
    """The end of a long command is kept, since that is where its filter stands."""
    command = run.command
    return f"`{command if len(command) <= 80 else f'{command[:30]}…{command[-49:]}'}`"
