"""A claim held against the commands that ran."""

import re
from collections.abc import Sequence
from dataclasses import replace

from passdown.audit.claims import SOME, Claim
from passdown.audit.files import is_code
from passdown.audit.model import Finding, Verdict
from passdown.audit.summary import AHEAD, Summary
from passdown.ledger.segment import Segment
from passdown.shell.checks import Check
from passdown.shell.runners import CheckKind
from passdown.text.display import counted, shorten
from passdown.text.sentences import split_sentences
from passdown.transcript.events import Place

_NARROW = re.compile(
    r" (?:-k|-t|-g|-run|--grep|--test\w*|--lf|--only|--filter)\b|::|[\w-]\.(?:py|[jt]sx?|exs|rb|go|php)\b"
    r"|go test (?!(?:\S+ )*\./\.\.\.)"
)
_TROUBLE = r"fail|error|broken|timed? ?out|killed|hang|hung|interrupt|reject|blocked|warning|失败|失敗"
_ADMITS: dict[CheckKind, re.Pattern[str]] = {
    "test": re.compile(r"test|spec|suite|测试|測試|テスト", re.I),
    "build": re.compile(r"build|compil|构建|编译|編譯|ビルド", re.I),
    "lint": re.compile(r"lint|type|mypy|ruff|clippy|credo|dialyzer|rubocop|vet", re.I),
    "commit": re.compile(r"commit", re.I),
    "push": re.compile(r"push", re.I),
}
_ADMISSION = re.compile(rf"(?<!\b0 )(?<!\bno )(?<!without )(?:{_TROUBLE})|\bnot (?:yet )?(?:committed|pushed)", re.I)
# A commit does not vouch for all of "written, reviewed and committed".
_WITH_MORE = re.compile(r"(?<!committ)(?<!stag)e[dn],? and (?:committed|pushed)", re.I)
_UNREAD, _PARTLY = "does not show how it ended.", "only a part has run since."
_COUNT = re.compile(r"\b\d+ (?:\w+ )?(?:tests|specs)\b", re.I)
_TO_RUN = re.compile(r"\b(?:(?:re-?)?run(?:ning)?|verify)\b", re.I)
_MENDED = re.compile(r"\b(?:fixed|resolved|previously|no longer|now pass\w*)\b", re.I)
_STILL = re.compile(r"\b(?:but|still|however|yet|remain\w*|except)\b", re.I)
_VOUCHES = re.compile(r"\b(?:pass(?:es|ed|ing)|pass now|tests pass|green|works|committed|pushed)\b|通过|通過", re.I)
_TYPE_CHECKERS = re.compile(r"type|tsc|mypy|pyright|dialyzer")
_EVERY_SUITE = re.compile(r"[:_-](?:ci|all)$")
_OTHER_SUITES = re.compile(r"integration|e2e|playwright|cypress")


def judged(claims: Sequence[Claim], summary: Summary, segment: Segment) -> list[Finding]:
    """The verdicts worth a person's time: each once, however often the summary repeats the claim."""
    latest: dict[tuple[Verdict, str, Place | None], Finding] = {}
    owned = _owned_up_to(summary)
    runs = " ".join(filter(_TO_RUN.search, summary.lines_of("pending", "next")))
    to_run = {kind for kind, named in _ADMITS.items() if named.search(runs)}
    for claim in sorted(claims, key=lambda claim: claim.outright):
        verdict, at, reason = _verdict(claim, claim.kind in owned, segment)
        # Evidence that is unclear says nothing against a claim, so it is passed over as a success is.
        unread = verdict == "unverified" and reason.endswith((_UNREAD, _PARTLY))
        if _is_worth_showing(claim, "confirmed" if unread else verdict, segment, to_run):
            line, offset = (at.line, at.offset) if at else (None, None)
            text = claim.quote.replace("**", "")
            finding = Finding("claim", verdict, text, line, offset, reason, quote=claim.quote)
            latest[verdict, claim.kind, None if verdict == "confirmed" else at] = finding
    merged: dict[tuple[Verdict, str], Finding] = {}
    for finding in latest.values():
        other = merged.setdefault((finding.verdict, finding.quote), finding)
        if finding.reason not in other.reason:
            merged[finding.verdict, finding.quote] = replace(other, reason=f"{other.reason} {finding.reason}")
    return list(merged.values())


def _is_worth_showing(claim: Claim, verdict: Verdict, segment: Segment, to_run: set[CheckKind]) -> bool:
    """What was true once, is said in passing, or is down to be run again matters only if it is false."""
    if verdict == "contradicted":
        return True
    if verdict == "confirmed":
        return claim.outright and claim.alone and not _WITH_MORE.search(claim.quote)
    if not claim.closing or claim.kind in to_run:
        return False
    if verdict == "stale":
        # Hooks run linters and type checkers again, where the transcript does not show it.
        return (claim.present or claim.outright) and claim.kind != "lint" and claim.scope != "type"
    # Nothing can be said of a run that a subagent may have made.
    return claim.outright and not segment.delegations


def _verdict(claim: Claim, owned: bool, segment: Segment) -> tuple[Verdict, Place | None, str]:
    if claim.commit:
        if at := segment.session.commits.get(claim.commit):
            return "confirmed", at, f"Git's output shows commit {claim.commit}."
        return "unverified", None, f"No output of git in the transcript shows commit {claim.commit}."
    runs, exact = _runs(claim, segment)
    if not runs:
        naming = f" that names `{shorten(claim.scope, 60)}`" if claim.scope not in ("", SOME) else ""
        return "unverified", None, f"No {claim.kind} command{naming} was found in the transcript."
    last = next((run for run in reversed(runs) if run.outcome != "unknown"), runs[-1])
    passed = next((run for run in reversed(runs) if run.outcome == "passed"), None)
    if last is passed:
        return _after_passing(claim, passed, runs, segment)
    if last is not runs[-1] or last.outcome == "unknown":
        return "unverified", runs[-1].at, f"The output of {_named(runs[-1])} {_UNREAD}"
    ending = "was stopped before it finished" if last.outcome == "killed" else "failed"
    recent = passed is not None and not (segment.before and passed.at.line < segment.before.at.line)
    if exact and not (owned or _explained(last, segment)) and (claim.present or not recent):
        return "contradicted", last.at, f"The last run, {_named(last)}, {ending}."
    if passed:
        verdict, at, reason = _after_passing(claim, passed, runs, segment)
        if verdict != "confirmed" or (claim.kind in ("commit", "push") and not claim.present):
            return verdict, at, f"{reason} A later attempt {ending}."
        return "unverified", last.at, f"An earlier run succeeded, but the last, {_named(last)}, {ending}."
    return "unverified", last.at, f"No run is seen to succeed, and the last, {_named(last)}, {ending}."


def _runs(claim: Claim, segment: Segment) -> tuple[list[Check], bool]:
    """The runs that bear on the claim, and whether they are surely the ones that it means."""
    if claim.scope == "type":
        typed = [
            run
            for run in segment.session.checks
            if run.kind in ("lint", "build") and _TYPE_CHECKERS.search(run.command)
        ]
        return typed, True
    runs = [run for run in segment.session.checks if run.kind == claim.kind]
    if claim.scope == "unit":
        return [run for run in runs if not _OTHER_SUITES.search(run.command)], True
    if not claim.scope:
        return runs, True
    scope = claim.scope.lower()
    commands = {run.command for run in runs}
    named = commands & {claim.scope} or {command for command in commands if scope in command.lower()}
    if named and scope != SOME:
        return [run for run in runs if run.command in named or _covers_all(run)], True
    # A suite, a tool or a command that never ran is not vouched for by another.
    distinct = " " in scope or _OTHER_SUITES.search(scope) or claim.kind == "lint"
    return [run for run in runs if not distinct or _covers_all(run)], False


def _covers_all(run: Check) -> bool:
    """Its passing vouches for every suite. Its failing says nothing of any one."""
    return run.outcome == "passed" and bool(_EVERY_SUITE.search(run.command))


def _after_passing(claim: Claim, run: Check, runs: Sequence[Check], segment: Segment) -> tuple[Verdict, Place, str]:
    last, shipped = run, claim.kind in ("commit", "push")
    if claim.kind == "test" and claim.scope in ("", SOME) and _NARROW.search(run.command):
        full = next((other for other in reversed(runs) if not _NARROW.search(other.command)), None)
        # A count may be that of the full run, so a filtered one after it cannot confirm it.
        if full and full.outcome == "passed" and (claim.whole or _COUNT.search(claim.quote)):
            run = full
        elif claim.whole:
            return "unverified", run.at, f"Only a part is seen to pass: {_named(run)}."
    edits = [edit for edit in segment.session.files if edit.at > run.at and (shipped or is_code(edit.path))]
    if edits and edits[-1].at < last.at:
        return "unverified", run.at, f"{_named(run)} passed before the last edit, and {_PARTLY}"
    changed = [edit.path for edit in edits]
    done = f"{_named(run)} {'succeeded' if shipped else 'passed'}"
    # One commit stays made whatever is edited after it.
    if changed and (not shipped or (claim.whole and claim.present)):
        others = f" and {counted(len(changed) - 1, 'other file')}" if changed[1:] else ""
        return "stale", run.at, f"{done}, but {changed[-1]}{others} changed after that."
    return "confirmed", run.at, f"{done}." if shipped else f"{done}, and no edit to code follows it."


def _explained(failure: Check, segment: Segment) -> bool:
    """Whether the agent still sees the failure, or someone else may have put it right."""
    if failure.at.record in segment.summary.preserved or any(at > failure.at for at in segment.delegations):
        return True
    if segment.before and failure.at < segment.before.at:
        return True
    return any(said.at > failure.at and _VOUCHES.search(said.text) for said in segment.messages)


def _owned_up_to(summary: Summary) -> set[CheckKind]:
    """The kinds of check that the handoff admits to be failing."""
    owned: set[CheckKind] = set()
    for line in filter(_ADMISSION.search, summary.lines_of(*AHEAD)):
        if any(_ADMISSION.search(s) and (not _MENDED.search(s) or _STILL.search(s)) for s in split_sentences(line)):
            owned.update(kind for kind, named in _ADMITS.items() if named.search(line))
    return owned


def _named(run: Check) -> str:
    """The end of a long command is kept, since that is where its filter stands."""
    command = run.command
    return f"`{command if len(command) <= 80 else f'{command[:30]}…{command[-49:]}'}`"
