"""Folding events into a Session, in memory that does not grow with the transcript."""

from collections import deque
from collections.abc import Iterable
from typing import Any

from passdown.ledger import tasks
from passdown.ledger.checks import Check, checks_in
from passdown.ledger.rewinds import Rewinds
from passdown.ledger.rules import Rule, Waiver, least_needed, rulings_in, standing
from passdown.ledger.session import Sample, Session
from passdown.text.fences import both_ends
from passdown.transcript.events import (
    Edited,
    Event,
    Linked,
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

_LONGEST_TEXT = 6000
_LONGEST_PLAN = 30_000
_LONGEST_SUMMARY = 200_000
_SHORTEST_OPENER = 12
_MOST_OPENERS = 24
_MOST_RULINGS = 60
_MOST_SAMPLES = 240
_MOST_CHECKS = 100
_MOST_UNJUDGED = 3 << 20


class Ledger:
    def __init__(self) -> None:
        self._cwd = self._branch = self._version = self._model = ""
        self._pull_request: int | None = None
        self._last: Place | None = None
        self._tokens: int | None = None
        self._said: deque[UserMessage] = deque(maxlen=150)
        self._replies: deque[Replied] = deque(maxlen=200)
        self._plans: deque[Planned] = deque(maxlen=4)
        self._openers: list[UserMessage] = []
        self._committed = True
        self._rulings: list[Rule | Waiver] = []
        self._edits: deque[Edited] = deque(maxlen=300)
        self._checks: deque[Check] = deque(maxlen=_MOST_CHECKS)
        self._unjudged: list[Ran] = []
        self._unjudged_size = 0
        self._summaries: deque[Summarized] = deque(maxlen=2)
        self._tasks: tuple[tasks.Task, ...] = ()
        self._tasks_at_prompt: deque[tuple[int, tuple[tasks.Task, ...]]] = deque(maxlen=150)
        self._rewinds = Rewinds()
        self._chart = _Chart()

    def take(self, events: Iterable[Event]) -> None:
        for event in events:
            match event:
                case Measured():
                    self._tokens, self._model, self._last = event.tokens, event.model, event.at
                    self._chart.add(event.tokens)
                case Replied():
                    long = len(event.text) > _LONGEST_TEXT
                    self._replies.append(event._replace(text=both_ends(event.text, _LONGEST_TEXT)) if long else event)
                    self._last = event.at
                case Ran():
                    self._run(event)
                case Edited():
                    self._edits.append(event)
                case UserMessage():
                    self._hear(event)
                case TodosWritten() | TaskChanged():
                    self._tasks = tasks.after(self._tasks, event)
                case Withdrawn():
                    self._forget(event.line, event.line + 1, self._said, self._rulings)
                case Planned():
                    self._plans.append(event._replace(text=event.text[:_LONGEST_PLAN]))
                case Located():
                    self._locate(event)
                case Linked():
                    self._pull_request = event.pull_request
                case Summarized(sidechain=False):
                    self._summaries.append(event._replace(text=event.text[:_LONGEST_SUMMARY]))
                    self._tokens, self._last = event.post_tokens, event.at
                    self._chart.compact(event.post_tokens)
        self._judge_runs()

    def session(self, session_id: str, damaged: int = 0, oversized: int = 0) -> Session:
        oldest = self._said[0].at.line if self._said else float("inf")
        return Session(
            id=session_id,
            cwd=self._cwd,
            branch=self._branch,
            version=self._version,
            model=self._model,
            pull_request=self._pull_request,
            last=self._last,
            messages=(*(said for said in self._openers if said.at.line < oldest), *self._said),
            openers=tuple(said.at.line for said in self._openers),
            replies=tuple(self._replies),
            plan=self._plans[-1] if self._plans else None,
            tasks=self._tasks,
            rules=standing(self._rulings),
            edits=tuple(self._edits),
            checks=tuple(self._checks),
            summaries=tuple(self._summaries),
            tokens=self._tokens,
            samples=tuple(self._chart.samples),
            damaged=damaged,
            oversized=oversized,
        )

    def _run(self, ran: Ran) -> None:
        if not self._committed and "commit" in ran.command:
            self._committed = any(check.kind == "commit" and check.outcome == "passed" for check in checks_in(ran))
        self._unjudged.append(ran)
        self._unjudged_size += len(ran.command) + len(ran.output) + 200
        if self._unjudged_size > _MOST_UNJUDGED:
            self._judge_runs()

    def _judge_runs(self) -> None:
        """Judging is slow and only the last checks are kept, so runs wait, and are judged newest first."""
        checks: list[Check] = []
        while self._unjudged and len(checks) < _MOST_CHECKS:
            checks[:0] = checks_in(self._unjudged.pop())
        self._checks += checks
        self._unjudged, self._unjudged_size = [], 0

    def _hear(self, said: UserMessage) -> None:
        if (line := self._rewinds.abandoned_from(said)) is not None:
            self._judge_runs()
            work = (self._replies, self._plans, self._edits, self._checks, self._summaries)
            self._forget(line, said.at.line, self._said, self._rulings, *work)
            self._tasks = next((then for at, then in self._tasks_at_prompt if at == line), self._tasks)
        if said.parent:
            self._tasks_at_prompt.append((said.at.line, self._tasks))
        said = said._replace(text=both_ends(said.text, _LONGEST_TEXT), about=said.about[:_LONGEST_TEXT])
        self._said.append(said)
        self._last = said.at
        if self._committed and len(said.text.encode(errors="replace")) >= _SHORTEST_OPENER:
            self._committed = False
            self._openers.append(said)
            if len(self._openers) > _MOST_OPENERS:
                del self._openers[1]
        self._rulings += rulings_in(said)
        while len(self._rulings) > _MOST_RULINGS:
            self._rulings.remove(least_needed(self._rulings))

    def _forget(self, start: int, end: int, *sequences: deque[Any] | list[Any]) -> None:
        """Take out what stands on these lines."""
        self._committed |= any(start <= said.at.line < end for said in self._openers)
        for sequence in (self._openers, *sequences):
            kept = [value for value in sequence if not start <= value.at.line < end]
            sequence.clear()
            sequence.extend(kept)

    def _locate(self, event: Located) -> None:
        branch = "" if event.branch == "HEAD" else event.branch
        if branch != self._branch and self._branch:
            self._pull_request = None
        self._cwd = event.cwd if event.moved else self._cwd or event.cwd
        self._branch, self._version = branch, event.version


class _Chart:
    """The context over the whole session. When it is full, every two samples become one."""

    def __init__(self) -> None:
        self.samples: list[Sample] = []
        self._stride, self._skipped, self._compacted = 1, 0, False

    def add(self, tokens: int) -> None:
        self._skipped += 1
        if self._skipped < self._stride and not self._compacted:
            return
        self.samples.append(Sample(tokens, self._compacted))
        self._skipped, self._compacted = 0, False
        if len(self.samples) == _MOST_SAMPLES:
            pairs = zip(self.samples[::2], self.samples[1::2], strict=True)
            self.samples = [first if first.compacted else second for first, second in pairs]
            self._stride *= 2

    def compact(self, tokens: int | None) -> None:
        self._compacted = True
        if tokens:
            self.add(tokens)
