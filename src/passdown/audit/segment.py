"""The evidence for an audit: what happened between one compaction and the next."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

from passdown.audit.files import not_discarded
from passdown.ledger import tasks
from passdown.ledger.checks import Check, checks_in
from passdown.ledger.rewinds import Rewinds
from passdown.ledger.rules import Rule, Waiver, least_needed, rulings_in
from passdown.transcript.events import (
    Delegated,
    Edited,
    Event,
    Located,
    Measured,
    Place,
    Planned,
    Ran,
    Replied,
    Summarized,
    TaskChanged,
    TodosWritten,
    UserMessage,
    Withdrawn,
)

_LONGEST_MESSAGE = 4000
_MOST = 2000
_MOST_RULES = _MOST_CARRIED = 60
_MOST_COMMITS = 500
_HASH = re.compile(r"(?<![\w/-])([0-9a-f]{7})[0-9a-f]{0,33}(?![\w/-])")
_NAMES_COMMITS = re.compile(r"\bgit (?:-C \S+ )?(?:commit|log|push|show|rev-parse|cherry-pick|merge|rebase)\b")


class _Placed(Protocol):
    @property
    def at(self) -> Place: ...


_P = TypeVar("_P", bound=_Placed)
_K = TypeVar("_K")
_V = TypeVar("_V")


@dataclass(frozen=True, slots=True)
class Segment:
    """What `summary` replaced, in file order, less what a rewind abandoned. It begins after the summary `before`.

    `rulings`, `tasks` and `commits` are the whole session's so far. `checks` reach back a little further than the
    segment, and `earlier_edits` with them. `handed_off` places the reports of work done elsewhere.
    """

    summary: Summarized
    before: Summarized | None
    cwd: str
    conversed: bool
    messages: tuple[UserMessage, ...]
    edits: tuple[Edited, ...]
    checks: tuple[Check, ...]
    handed_off: tuple[Delegated, ...]
    rulings: tuple[Rule | Waiver, ...]
    tasks: tuple[tasks.Task, ...]
    commits: Mapping[str, Place]
    earlier_edits: tuple[Edited, ...]

    @property
    def start(self) -> int:
        """The offset from which the summary's author could see the conversation."""
        return min([self.before.at.offset, *(said.at.offset for said in self.messages[:1])]) if self.before else 0


class Segments:
    """Takes a transcript's events in order, and keeps the segment of each summary, by the summary's offset."""

    def __init__(self) -> None:
        self.closed: dict[int, Segment] = {}
        self._before: Summarized | None = None
        self._cwd, self._conversed = "", False
        self._said: list[UserMessage] = []
        self._edits: list[Edited] = []
        self._checks: list[Check] = []
        self._handed_off: list[Delegated] = []
        self._rules: list[Rule | Waiver] = []
        self._commits: dict[str, Place] = {}
        self._earlier_edits: tuple[Edited, ...] = ()
        self._tasks: tuple[tasks.Task, ...] = ()
        self._tasks_at_prompt: dict[int, tuple[tasks.Task, ...]] = {}
        self._rewinds = Rewinds()

    def take(self, events: Iterable[Event]) -> None:
        for event in events:
            match event:
                case Measured() | Replied() | Planned():
                    self._conversed = True
                case Ran():
                    self._run(event)
                case Edited():
                    self._edits.append(event)
                case UserMessage():
                    self._hear(event)
                case TodosWritten() | TaskChanged():
                    self._tasks = tasks.after(self._tasks, event)
                case Delegated():
                    self._handed_off.append(event._replace(report=""))
                case Withdrawn():
                    self._said = [said for said in self._said if said.at.line != event.line]
                    self._rules = [rule for rule in self._rules if rule.at.line != event.line]
                case Located() if event.moved or not self._cwd:
                    self._cwd = event.cwd
                case Summarized(sidechain=False):
                    self._close(event)

    def keep_only(self, count: int) -> None:
        """Let go of all but the last segments."""
        self.closed = _last(self.closed, count)

    def _hear(self, said: UserMessage) -> None:
        if (line := self._rewinds.abandoned_from(said)) is not None:
            self._rewind(line)
        if said.parent:
            self._tasks_at_prompt[said.at.line] = self._tasks
        said = said._replace(text=said.text[:_LONGEST_MESSAGE])
        self._said.append(said)
        self._rules += rulings_in(said)
        while len(self._rules) > _MOST_RULES:
            self._rules.remove(least_needed(self._rules))

    def _run(self, ran: Ran) -> None:
        self._checks += checks_in(ran)
        command = ran.command
        if "git " in command and _NAMES_COMMITS.search(command, 0, 4000):
            for commit in _HASH.findall(f"{ran.output[:2000]} {ran.output[2000:][-1000:]}"):
                self._commits.setdefault(commit, ran.at)
        if self._edits and ran.ending == "finished":
            self._edits = not_discarded(self._edits, command, self._cwd)

    def _rewind(self, line: int) -> None:
        while self._before and self._before.at.line > line and self._before.at.offset in self.closed:
            self._open(self.closed[self._before.at.offset])
        self._said, self._edits = _above(self._said, line), _above(self._edits, line)
        self._checks, self._handed_off = _above(self._checks, line), _above(self._handed_off, line)
        self._rules = _above(self._rules, line)
        self._tasks = self._tasks_at_prompt.get(line, self._tasks)

    def _open(self, segment: Segment) -> None:
        self._before, self._conversed = segment.before, segment.conversed
        self._said, self._edits, self._earlier_edits = (
            list(segment.messages),
            list(segment.edits),
            segment.earlier_edits,
        )
        self._checks, self._handed_off = list(segment.checks), list(segment.handed_off)

    def _close(self, summary: Summarized) -> None:
        self._commits = _last(self._commits, _MOST_COMMITS)
        self._tasks_at_prompt = _last(self._tasks_at_prompt, _MOST_CARRIED)
        segment = self.closed[summary.at.offset] = Segment(
            summary,
            self._before,
            self._cwd,
            self._conversed,
            tuple(self._said[-_MOST:]),
            tuple(self._edits[-_MOST:]),
            tuple(self._checks[-_MOST:]),
            tuple(self._handed_off[-_MOST:]),
            tuple(self._rules),
            self._tasks,
            dict(self._commits),
            self._earlier_edits,
        )
        # What was kept verbatim is still in the context, so it is the next summary's to carry.
        kept = set(summary.preserved)
        said = tuple(said for said in segment.messages if said.at.record in kept)
        edits = tuple(edit for edit in segment.edits if edit.at.record in kept)
        self._open(replace(segment, before=summary, conversed=False, messages=said, edits=edits, handed_off=()))
        del self._checks[:-_MOST_CARRIED]
        self._earlier_edits = (*segment.earlier_edits, *segment.edits)[-_MOST_CARRIED:]


def _last(values: dict[_K, _V], count: int) -> dict[_K, _V]:
    return dict(list(values.items())[-count:])


def _above(values: list[_P], line: int) -> list[_P]:
    return [value for value in values if value.at.line < line]
