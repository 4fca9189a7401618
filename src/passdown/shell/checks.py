"""The tests, builds, lints, commits and pushes that a shell line ran, and how they came out."""

from itertools import dropwhile
from typing import Literal, NamedTuple

from passdown.shell import output_patterns
from passdown.shell.output_patterns import Reports
from passdown.shell.runners import CheckKind, kinds_of
from passdown.shell.steps import ASSIGNMENT, Step, steps_of
from passdown.text.patterns import lazy
from passdown.transcript.events import Place, Ran

Outcome = Literal["passed", "failed", "killed", "unknown"]

_LONGEST_COMMAND = 200
_SETUP = ("cd", "pushd", "export", "source", ".", "set", "echo", "sleep", "Set-Location")
_KEEPS_LINES = ("head", "tail", "tee", "cat")
# git -C api log
_SHOWS_COMMITS = lazy(r"\bgit (?:-C \S+ )?(?:commit|log|push|show|rev-parse|cherry-pick|merge|rebase)\b")
# 1a2b3c4
_HASH = lazy(r"(?<![\w/-])([0-9a-f]{7})[0-9a-f]{0,33}(?![\w/-])")


class Check(NamedTuple):
    """`command` is the part of the shell line that does the checking. Its output is not kept."""

    kind: CheckKind
    command: str
    outcome: Outcome
    at: Place
    faults: frozenset[int] = frozenset()  # Checksums of the lines that name what failed.
    subject: str = ""  # That of a commit.


def commits_in(ran: Ran) -> list[str]:
    """The short hashes that git printed."""
    return _HASH.findall(ran.output) if _SHOWS_COMMITS.search(ran.command) else []


def checks_in(ran: Ran) -> list[Check]:
    """Each is judged by the output first, because most are piped, and a pipe hides the exit status."""
    steps = steps_of(ran.command)
    found = [(index, kind) for index, step in enumerate(steps) for kind in kinds_of(step.words)]
    if ran.ending == "refused" or not found:
        return []
    text = output_patterns.reporting_part(ran.output)
    reports = {kind: output_patterns.reports_in(text, kind) for _, kind in found}
    subjects = (made[2] for made in output_patterns.COMMIT_MADE.finditer(f"\n{ran.output}"))
    checks: list[Check] = []
    for index, kind in found:
        outcome = _outcome(steps, index, kind, reports[kind], text, ran)
        if outcome == "failed" and sum(reports[other].failed == reports[kind].failed for _, other in found) > 1:
            outcome = "unknown"  # The output does not say which of them failed.
        if kind not in ("commit", "push") and "git stash" in ran.command:
            outcome = "unknown"  # It may have run without the work.
        if kind == "commit":
            checks.append(Check(kind, "git commit", outcome, ran.at, subject=next(subjects, "")))
        else:
            faults = output_patterns.faults_in(text) if outcome == "failed" else frozenset()
            checks.append(Check(kind, _command(steps[index]), outcome, ran.at, faults))
    return checks


def _outcome(steps: list[Step], index: int, kind: CheckKind, reports: Reports, text: str, ran: Ran) -> Outcome:
    step = steps[index]
    if kind in ran.reported:
        return "passed"
    if ran.ending == "background" or step.then == "&":
        return "unknown"
    if reports.passed >= 0 and (kind == "commit" or (kind == "push" and ran.ending == "killed")):
        return "passed"
    if ran.ending == "killed":
        return "killed"
    sets_status = not step.filters and step.words[0] not in ("if", "!") and all(s.then == "&&" for s in steps[index:-1])
    succeeded = sets_status and ran.ending == "finished"
    if reports.failed >= 0:
        # Passing tests print failures of their own, but not as their last word.
        return "passed" if succeeded and reports.passed > reports.failed else "failed"
    if reports.passed < 0 and output_patterns.NEVER_RAN.search(text):
        return "unknown"
    if succeeded:
        return "passed"
    gave_up = output_patterns.RUNNER_FAILED.search(text)
    if (gave_up or (sets_status and ran.ending == "error")) and all(s is step or _is_setup(s) for s in steps):
        return "failed"
    if reports.passed >= 0:
        return "unknown" if kind == "test" and (gave_up or _is_cut_short(step, ran.output)) else "passed"
    return "passed" if kind in ("build", "lint") and _was_silent(step, text, ran) else "unknown"


def _is_setup(step: Step) -> bool:
    return step.words[0] in _SETUP or step.words[:2] == ("git", "add") or all(map(ASSIGNMENT.match, step.words))


def _is_cut_short(step: Step, output: str) -> bool:
    """Whether `head` may have cut off a failure."""
    limits = (words[-1].lstrip("-n") for words in step.filters if words[0] == "head")
    return any(output.count("\n") + 1 >= (int(limit[:9]) if limit.isdecimal() else 10) for limit in limits)


def _was_silent(step: Step, text: str, ran: Ran) -> bool:
    """Whether a complaint would have shown, and the output holds only what the line itself echoes."""
    shows = not step.writes and all(words[0] in _KEEPS_LINES for words in step.filters) and "2>/" not in ran.command
    lines = output_patterns.BANNER.sub("", text).split("\n")
    return shows and ran.ending == "finished" and all(line.strip() in ran.command for line in lines)


def _command(step: Step) -> str:
    """The step without the variables in front of it, which often hold secrets."""
    words = dropwhile(lambda word: word in ("if", "!") or ASSIGNMENT.match(word), step.words)
    return " ".join(" ".join(words)[:_LONGEST_COMMAND].split())
