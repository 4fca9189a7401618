"""Folding events into a Session, in memory that does not grow with the transcript."""

from collections import deque
from collections.abc import Iterable
from typing import Any

from passdown.session import tasks
from passdown.session.checks import Check, checks_in
from passdown.session.model import Sample, Session
from passdown.session.rewinds import Rewinds
from passdown.session.rules import Rule, rules_in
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
    Said,
    Summarized,
    TaskChanged,
    TodosWritten,
    Withdrawn,
)

_LONGEST_TEXT = 6000
_MOST_SAMPLES = 240


class Fold:
    def __init__(self) -> None:
        self._cwd = self._branch = self._version = self._model = ""
        self._pull_request: int | None = None
        self._last: Place | None = None
        self._tokens: int | None = None
        self._said: deque[Said] = deque(maxlen=150)
        self._replies: deque[Replied] = deque(maxlen=200)
        self._plans: deque[Planned] = deque(maxlen=4)
        self._rules: deque[Rule] = deque(maxlen=40)
        self._edits: deque[Edited] = deque(maxlen=300)
        self._checks: deque[Check] = deque(maxlen=100)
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
                    self._replies.append(event if len(event.text) <= _LONGEST_TEXT else _both_ends(event))
                    self._last = event.at
                case Ran():
                    self._checks += checks_in(event)
                case Edited():
                    self._edits.append(event)
                case Said():
                    self._hear(event)
                case TodosWritten() | TaskChanged():
                    self._tasks = tasks.after(self._tasks, event)
                case Withdrawn():
                    _drop([self._said, self._rules], event.line, event.line + 1)
                case Planned():
                    self._plans.append(event)
                case Located():
                    self._locate(event)
                case Linked():
                    self._pull_request = event.pull_request
                case Summarized(sidechain=False):
                    self._summaries.append(event)
                    self._tokens, self._last = event.post_tokens, event.at
                    self._chart.compact(event.post_tokens)

    def session(self, session_id: str, damaged: int = 0, oversized: int = 0) -> Session:
        return Session(
            id=session_id,
            cwd=self._cwd,
            branch=self._branch,
            version=self._version,
            model=self._model,
            pull_request=self._pull_request,
            last=self._last,
            said=tuple(self._said),
            replies=tuple(self._replies),
            plan=self._plans[-1] if self._plans else None,
            tasks=self._tasks,
            rules=tuple(self._rules),
            edits=tuple(self._edits),
            checks=tuple(self._checks),
            summaries=tuple(self._summaries),
            tokens=self._tokens,
            samples=tuple(self._chart.samples),
            damaged=damaged,
            oversized=oversized,
        )

    def _hear(self, said: Said) -> None:
        if (line := self._rewinds.abandoned_from(said)) is not None:
            kept: list[deque[Any]] = [self._said, self._replies, self._plans, self._rules, self._edits, self._checks]
            _drop([*kept, self._summaries], line, said.at.line)
            self._tasks = next((then for at, then in self._tasks_at_prompt if at == line), self._tasks)
        if said.parent:
            self._tasks_at_prompt.append((said.at.line, self._tasks))
        said = said._replace(text=said.text[:_LONGEST_TEXT])
        self._said.append(said)
        self._rules += rules_in(said)
        self._last = said.at

    def _locate(self, event: Located) -> None:
        branch = "" if event.branch == "HEAD" else event.branch
        if branch != self._branch and self._branch:
            self._pull_request = None
        self._cwd = event.cwd if event.moved else self._cwd or event.cwd
        self._branch, self._version = branch, event.version


def _drop(sequences: Iterable[deque[Any]], start: int, end: int) -> None:
    for sequence in sequences:
        kept = [value for value in sequence if not start <= value.at.line < end]
        sequence.clear()
        sequence.extend(kept)


def _both_ends(reply: Replied) -> Replied:
    half = _LONGEST_TEXT // 2
    return reply._replace(text=f"{reply.text[:half]}\n\n{reply.text[-half:]}")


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
