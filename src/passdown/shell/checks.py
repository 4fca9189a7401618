"""Commands that test, build, lint, commit or push, and how they came out."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

from passdown.shell.output_patterns import COMMITTED, Signs, faults_in, gave_up, never_ran, signs_of, telling_part
from passdown.shell.runners import CheckKind, kinds_of
from passdown.shell.steps import Step, steps_of
from passdown.transcript.events import Place, Ran

Outcome = Literal["passed", "failed", "killed", "unknown"]

_LONGEST_LINE, _LONGEST_COMMAND = 20_000, 200
_SETUP = frozenset(("cd", "pushd", "export", "source", ".", "set", "echo", "sleep", "Set-Location"))
_KEEPS_LINES = frozenset(("head", "tail", "tee", "cat"))
_BANNER = re.compile(
    r"\n(?:[$>] .*|\(\w+ completed with no output\)|Shell cwd was reset.*|\[rerun: \w+\]|\[This command modified.*)"
)
_REDIRECTED = re.compile(r">(?!&)")
_SIGNALLED = (124, 130, 137, 143)
_ASSIGNMENT = re.compile(r"\w+=")


@dataclass(frozen=True, slots=True)
class Check:
    """`command` is the part of the shell line that does the checking. No output is kept.

    `faults` are checksums of the lines that name what failed. A `baseline` run had the work stashed away, so it says
    nothing of the work itself. `subject` is that of a commit that git reported.
    """

    kind: CheckKind
    command: str
    outcome: Outcome
    at: Place
    faults: frozenset[int] = frozenset()
    baseline: bool = False
    subject: str = ""

    def as_baseline(self) -> "Check":
        return self if self.kind in ("commit", "push") else replace(self, outcome="unknown", baseline=True)


class _Planned(NamedTuple):
    """A check as the line alone shows it. Checks of one `chain` each run only if the one before succeeded."""

    kind: CheckKind
    command: str
    chain: int
    decides: bool  # The line fails if it does.
    alone: bool  # Nothing else on the line is likely to fail.
    unfiltered: bool  # Had it complained, some of that would show.
    head: int  # Its output is cut after this many lines, or 0.
    detached: bool
    baseline: bool
    status_after: str | None  # What the line echoes before its exit status, if it does.


def checks_in(ran: Ran) -> list[Check]:
    """One for each check that a shell line ran, judged by its output first: most are piped, which hides the status."""
    line = ran.command[:_LONGEST_LINE]
    if ran.ending == "refused" or not (plan := _plan(line)):
        return []
    outcomes: list[Outcome | None] = ["unknown"] * len(plan)
    if ran.ending != "background":
        text = telling_part(ran.output)
        signs = {kind: signs_of(kind, text) for kind in {planned.kind for planned in plan}}
        plan, outcomes = _blamed_together(plan, _outcomes(plan, signs, text, ran), signs)
    checks, subjects = [], (made[2] for made in COMMITTED.finditer(f"\n{ran.output}"))
    for planned, outcome in zip(plan, outcomes, strict=True):
        if outcome:
            faults = faults_in(telling_part(ran.output)) if outcome == "failed" else frozenset()
            subject = next(subjects, "") if planned.kind == "commit" else ""
            check = Check(planned.kind, planned.command, outcome, ran.at, faults, subject=subject)
            checks.append(check.as_baseline() if planned.baseline else check)
    return checks


@lru_cache(maxsize=128)
def _plan(line: str) -> tuple[_Planned, ...]:
    steps = steps_of(line)
    found = [(index, kind) for index, step in enumerate(steps[:60]) for kind in kinds_of(step.words)]
    plan, chain, chained = [], 0, 0
    for index, kind in found:
        step = steps[index]
        chain += sum(not _guards(earlier, line) for earlier in steps[chained:index])
        chained = index
        hidden = bool(step.filters) and "pipefail" not in line
        tested = step.words[0] in ("if", "!")
        decides = not hidden and not tested and step.then != "&" and all(s.then == "&&" for s in steps[index:-1])
        alone = len(found) == 1 and all(other is step or _is_setup(other) for other in steps)
        unfiltered = all(words[0] in _KEEPS_LINES for words in step.filters) and not _REDIRECTED.search(line)
        command = _command(kind, step)
        label = _status_label(step, steps[index + 1]) if index + 1 < len(steps) else None
        baseline = _is_stashed(steps, index)
        plan.append(
            _Planned(kind, command, chain, decides, alone, unfiltered, _head(step), step.then == "&", baseline, label)
        )
    return tuple(plan)


def _status_label(step: Step, following: Step) -> str | None:
    if step.then != ";" or following.words[0] != "echo":
        return None
    label, status, _ = (
        " ".join(following.words[1:]).replace('"', "").partition("${PIPESTATUS[0]}" if step.filters else "$?")
    )
    return label if status else None


def _is_stashed(steps: list[Step], index: int) -> bool:
    stashes = [step.words for step in steps[:index] if step.words[:2] == ("git", "stash")]
    return bool(stashes) and {"pop", "apply", "list", "show", "drop", "--keep-index"}.isdisjoint(stashes[-1])


def _guards(step: Step, line: str) -> bool:
    return step.then == "&&" and (not step.filters or "pipefail" in line)


def _is_setup(step: Step) -> bool:
    return step.words[0] in _SETUP or step.words[:2] == ("git", "add") or all(map(_ASSIGNMENT.match, step.words))


def _command(kind: CheckKind, step: Step) -> str:
    if kind == "commit":
        return "git commit"  # The rest is its message.
    # Settings in front are left out, since they often hold secrets.
    start = next(at for at, word in enumerate(step.words) if word not in ("if", "!") and not _ASSIGNMENT.match(word))
    return " ".join(" ".join(step.words[start:])[:_LONGEST_COMMAND].split())


def _head(step: Step) -> int:
    for words in step.filters:
        if words[0] == "head":
            number = words[-1].lstrip("-n")
            return int(number) if number.isdecimal() and len(number) < 9 else 10
    return 0


def _outcomes(plan: tuple[_Planned, ...], signs: dict[CheckKind, Signs], text: str, ran: Ran) -> list[Outcome | None]:
    """None for a check that the line never reached."""
    outcomes: list[Outcome | None] = [_outcome(planned, signs[planned.kind], text, ran) for planned in plan]
    for index, planned in enumerate(plan):
        if outcomes[index] == "failed":
            outcomes[index] = _share_of_failure(plan, index, signs[planned.kind])
            # A compiler's complaint reads the same for every kind, and belongs to the first check that failed.
            earlier = (
                other.kind for other, outcome in zip(plan[:index], outcomes, strict=False) if outcome == "failed"
            )
            if any(
                kind != planned.kind and signs[kind].failed == signs[planned.kind].failed >= 0 for kind in earlier
            ) or _passed_before_another_failed(plan, index, signs):
                outcomes[index] = "unknown"
        chained = [later for later in range(index + 1, len(plan)) if plan[later].chain == planned.chain]
        heard = [signs[plan[later].kind] for later in chained if plan[later].command != planned.command]
        # A word that only a later check could have said shows that this one let it run.
        own = signs[planned.kind]
        if any(other.failed not in (-1, own.failed) or other.passed not in (-1, own.passed) for other in heard):
            outcomes[index] = "passed"
        elif outcomes[index] in ("failed", "killed"):
            for later in chained:
                outcomes[later] = None
    return outcomes


def _passed_before_another_failed(plan: tuple[_Planned, ...], index: int, signs: dict[CheckKind, Signs]) -> bool:
    kind = plan[index].kind
    shared = any(other.kind != kind and signs[other.kind].failed == signs[kind].failed for other in plan[index + 1 :])
    return shared and 0 <= signs[kind].passed < signs[kind].failed


def _blamed_together(
    plan: tuple[_Planned, ...], outcomes: list[Outcome | None], signs: dict[CheckKind, Signs]
) -> tuple[tuple[_Planned, ...], list[Outcome | None]]:
    """Linters and compilers may pass in silence. If one of several fails, only their chain is known to have failed."""
    named = list(plan)
    for kind in ("build", "lint"):
        alike = [at for at, planned in enumerate(plan) if planned.kind == kind]
        failed = [at for at in alike if outcomes[at] == "failed"]
        if len(alike) > 1 and failed and signs[kind].passed < 0 <= signs[kind].failed:
            chain = " && ".join(dict.fromkeys(plan[at].command for at in alike))
            named[failed[0]] = plan[failed[0]]._replace(command=chain)
            outcomes = ["unknown" if at in failed[1:] else outcome for at, outcome in enumerate(outcomes)]
    return tuple(named), outcomes


def _share_of_failure(plan: tuple[_Planned, ...], index: int, signs: Signs) -> Outcome:
    """Checks of one kind share their output. If it also reports a success, its last word is the last check's."""
    alike = [at for at, other in enumerate(plan) if other.kind == plan[index].kind]
    if len(alike) == 1 or signs.passed < 0:
        return "failed"
    if signs.passed > signs.failed:
        return "passed" if index == alike[-1] else "failed" if index == alike[0] else "unknown"
    return "failed" if index == alike[-1] else "unknown"


def _outcome(planned: _Planned, signs: Signs, text: str, ran: Ran) -> Outcome:
    if planned.kind in ran.reported:
        return "passed"
    if planned.detached:
        return "unknown"
    if ran.ending == "killed":
        return "passed" if signs.passed >= 0 and planned.kind in ("commit", "push") else "killed"
    status = _echoed_status(planned, text)
    succeeded = status == 0 or (ran.ending == "finished" and planned.decides)
    if planned.kind == "commit" and signs.passed >= 0:
        return "passed"  # A status after it says that there is nothing to commit.
    if signs.failed >= 0:
        # Passing tests print failures of their own, but not as their last word.
        return "passed" if succeeded and signs.passed > signs.failed else "failed"
    if signs.passed < 0 and never_ran(text):
        return "unknown"
    if succeeded:
        return "passed"
    if status is not None:
        return "killed" if status in _SIGNALLED else "failed"
    if planned.alone and ((ran.ending == "error" and planned.decides) or gave_up(text)):
        return "failed"
    if signs.passed >= 0:
        cut_short = planned.kind == "test" and 0 < planned.head <= ran.output.count("\n") + 1
        return "unknown" if cut_short or (planned.kind == "test" and gave_up(text)) else "passed"
    quiet = planned.kind in ("build", "lint") and planned.unfiltered and ran.ending == "finished"
    # What the line itself echoes is no complaint.
    lines = _BANNER.sub("", text).split("\n") if quiet else ()
    return "passed" if quiet and all(line.strip() in ran.command for line in lines) else "unknown"


def _echoed_status(planned: _Planned, text: str) -> int | None:
    if planned.status_after is None:
        return None
    start = len(planned.status_after)
    told = [line[start:].strip() for line in text.split("\n") if line.startswith(planned.status_after)]
    statuses = [int(status) for status in told if status.isdecimal() and len(status) < 4]
    return statuses[0] if len(statuses) == 1 else None
