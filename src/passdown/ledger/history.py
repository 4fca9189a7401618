"""What the ledger keeps of a session: for each kind of fact, its most recent entries in file order."""

from bisect import insort
from collections import deque
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

from passdown.ledger.rules import Rule, Waiver, least_needed
from passdown.ledger.standing import Decision, check_standing, decisions_in_force, may_have_standing
from passdown.ledger.tasks import Task
from passdown.ledger.work import Work
from passdown.shell.actions import Action
from passdown.shell.checks import Check
from passdown.transcript.events import (
    Called,
    Delegated,
    Edited,
    Located,
    Place,
    Planned,
    Ran,
    Replied,
    Summarized,
    UserMessage,
)

_T = TypeVar("_T")

_MOST_RULINGS = 120


class Retention(NamedTuple):
    """How many of each the ledger keeps. `segments` is the number of last handoffs that it can answer for.

    What the agent said and did counts for `reach` lines. `margin` more are read in full, for the sake of the segments.
    """

    segments: int = 2
    messages: int = 1000
    replies: int = 200
    work: int = 1500
    checks: int = 100
    reach: int = 10_000
    margin: int = 3000


class Run(Generic[_T]):
    """A command and what `read` finds in it. Reading is slow, so it waits until someone asks."""

    __slots__ = ("_found", "_ran", "_read", "at")

    def __init__(self, ran: Ran, read: Callable[[Ran], list[_T]]) -> None:
        self.at, self._read = ran.at, read
        self._ran: Ran | None = ran

    def found(self) -> list[_T]:
        if self._ran:
            self._found, self._ran = self._read(self._ran), None
        return self._found


class TaskList(NamedTuple):
    at: Place
    tasks: tuple[Task, ...]


@dataclass(slots=True)
class History:
    """Every entry has its place, so that a rewind or a withdrawal is one cut through all of them."""

    messages: deque[UserMessage]
    # The first few and the long ones outlast the other messages.
    opening: deque[UserMessage]
    long_messages: deque[UserMessage]
    inherited: deque[UserMessage]
    rulings: deque[Rule | Waiver]
    decisions: deque[Decision]
    replies: deque[Replied]
    plans: deque[Planned]
    task_lists: deque[TaskList]
    # In one row, so that no edit outlasts the command that removed or committed it.
    work: deque[Edited | Run[Action] | Located]
    runs: deque[Run[Check]]
    commits: deque[Run[str]]
    calls: deque[Called]
    delegations: deque[Delegated]
    summaries: deque[Summarized]

    @classmethod
    def empty(cls, keep: Retention) -> "History":
        return cls(
            messages=deque(maxlen=keep.messages),
            opening=deque(),
            long_messages=deque(maxlen=30),
            inherited=deque(),
            rulings=deque(),
            decisions=deque(maxlen=60),
            replies=deque(maxlen=keep.replies),
            plans=deque(maxlen=4),
            task_lists=deque(maxlen=100),
            work=deque(maxlen=keep.work),
            runs=deque(maxlen=keep.checks * 5),
            commits=deque(maxlen=200),
            calls=deque(maxlen=400),
            delegations=deque(maxlen=50),
            summaries=deque(maxlen=3),
        )

    def copy(self) -> "History":
        return History(*map(copy, self._all()))

    def forget(self, start: int, end: int) -> None:
        """Take out what stands on these lines."""
        for entries in self._all():
            if not entries or entries[-1].at.line < start:
                continue
            later = []
            while entries and entries[-1].at.line >= start:
                later.append(entries.pop())
            entries.extend(entry for entry in reversed(later) if entry.at.line >= end)

    def age(self, line: int) -> None:
        """Let go of what the agent said and did before that line."""
        for entries in (self.replies, self.work, self.runs, self.commits, self.calls, self.delegations):
            while entries and entries[0].at.line < line:
                entries.popleft()

    def all_messages(self) -> tuple[UserMessage, ...]:
        oldest = self.messages[0].at.line if self.messages else float("inf")
        older = {said.at: said for said in (*self.opening, *self.long_messages) if said.at.line < oldest}
        return (*sorted(older.values(), key=lambda said: said.at), *self.messages)

    def add_rulings(self, rulings: Iterable[Rule | Waiver]) -> None:
        """A rule that a handoff quotes takes the place of its message, so that whatever lifted it since still does."""
        for ruling in rulings:
            if ruling not in self.rulings:
                insort(self.rulings, ruling, key=lambda other: other.at.line)
            if len(self.rulings) > _MOST_RULINGS:
                self.rulings.remove(least_needed(self.rulings))

    def add_standing(self, summary: Summarized, whole: Callable[[UserMessage], UserMessage]) -> tuple[str, ...]:
        """Take in its Standing section. Returns the quotations there that nobody typed."""
        if not may_have_standing(summary):
            return ()
        # A rule may be older than every message that is kept.
        ruled = [UserMessage(rule.at, rule.text) for rule in self.rulings if isinstance(rule, Rule) and not rule.pasted]
        found = check_standing(summary, (*ruled, *self.inherited, *self.all_messages()), whole)
        self.add_rulings(found.rulings)
        self.decisions = deque(decisions_in_force(self.decisions, found.decisions), self.decisions.maxlen)
        return found.unmatched

    def checks(self, most: int) -> tuple[Check, ...]:
        """The last ones. Older commands are let go, with their output."""
        found: list[Check] = []
        judged = 0
        while judged < len(self.runs) and len(found) < most:
            judged += 1
            found[:0] = self.runs[-judged].found()
        while len(self.runs) > judged:
            self.runs.popleft()
        return tuple(found[-most:])

    def work_in(self, cwd: str, branch: str) -> Work:
        work = Work(cwd, branch)
        for entry in self.work:
            if isinstance(entry, Edited):
                work.edit(entry)
            elif isinstance(entry, Located):
                work.locate(entry)
            else:
                for action in entry.found():
                    work.act(action, entry.at)
        return work

    def settle(self, checks: int) -> None:
        """Read every command that is kept, so that none holds its output any longer."""
        self.checks(checks)
        for entry in (*self.work, *self.commits):
            if isinstance(entry, Run):
                entry.found()

    def _all(self) -> Iterable[deque[Any]]:
        return _ALL(self)


_ALL: Callable[[History], Iterable[deque[Any]]] = attrgetter(*(field.name for field in fields(History)))
