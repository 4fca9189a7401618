"""What the ledger keeps of a session: for each kind of fact, its most recent entries in file order."""

from bisect import insort
from collections import deque
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass, fields, replace
from typing import Generic, NamedTuple, TypeVar

from passdown.ledger.exchanges import Exchange, exchange_of
from passdown.ledger.rules import Rule, is_same_rule
from passdown.ledger.standing import CheckedStanding, Decision
from passdown.ledger.tasks import Task
from passdown.ledger.work import Work
from passdown.shell.actions import ShellAction
from passdown.shell.checks import Check
from passdown.transcript.events import (
    END,
    Called,
    Delegated,
    Edited,
    JobEnded,
    JobStarted,
    Located,
    Place,
    Planned,
    Ran,
    Replied,
    Summarized,
    UserMessage,
)

_T = TypeVar("_T")

_MOST_RULES = 200
_OPENING_MESSAGES = 4


class Retention(NamedTuple):
    """How many of each the ledger keeps. `segments` is the number of last handoffs that it can answer for.

    What the agent said and did counts for `reach` lines.
    """

    segments: int = 2
    messages: int = 1000
    replies: int = 200
    work: int = 1500
    checks: int = 100
    reach: int = 10_000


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

    exchanges: deque[Exchange]
    # The first few messages outlast the others, since one of them often says what the work is for.
    opening: deque[UserMessage]
    rules: deque[Rule]
    decisions: deque[Decision]
    replies: deque[Replied]
    plans: deque[Planned]
    task_lists: deque[TaskList]
    # In one row, so that no edit outlasts the command that removed or committed it.
    work: deque[Edited | Run[ShellAction] | Located]
    runs: deque[Run[Check]]
    commits: deque[Run[str]]
    calls: deque[Called]
    delegations: deque[Delegated]
    jobs: deque[JobStarted | JobEnded]
    summaries: deque[Summarized]
    # How many messages came before the oldest of the exchanges.
    missing: int = 0

    @classmethod
    def empty(cls, keep: Retention) -> "History":
        return cls(
            exchanges=deque(maxlen=keep.messages),
            opening=deque(),
            rules=deque(),
            decisions=deque(maxlen=60),
            replies=deque(maxlen=keep.replies),
            plans=deque(maxlen=4),
            task_lists=deque(maxlen=100),
            work=deque(maxlen=keep.work),
            runs=deque(maxlen=keep.checks * 5),
            commits=deque(maxlen=200),
            calls=deque(maxlen=400),
            delegations=deque(maxlen=50),
            jobs=deque(maxlen=100),
            summaries=deque(maxlen=3),
        )

    def copy(self) -> "History":
        return replace(self, **{name: copy(getattr(self, name)) for name in _LISTS})

    def forget(self, start: int, end: int) -> None:
        """Take out what stands on these lines."""
        if start <= 1 and self.exchanges and self.exchanges[0].at.line < end:
            self.missing = 0
        for entries in (getattr(self, name) for name in _LISTS):
            if not entries or entries[-1].at.line < start:
                continue
            later = []
            while entries and entries[-1].at.line >= start:
                later.append(entries.pop())
            entries.extend(entry for entry in reversed(later) if entry.at.line >= end)

    def age(self, line: int) -> None:
        """Let go of what the agent said and did before that line. Its last reply and its last call always stay."""
        for entries in (self.replies, self.work, self.runs, self.commits, self.calls, self.delegations):
            stay = entries is self.replies or entries is self.calls
            while len(entries) > stay and entries[0].at.line < line:
                entries.popleft()

    def add_message(self, message: UserMessage) -> None:
        self.note_reply()
        reply = self._reply_to_last_message()
        ended_turn = reply and not (self.calls and self.calls[-1].at.line >= reply.at.line)
        self.missing += len(self.exchanges) == self.exchanges.maxlen
        self.exchanges.append(exchange_of(message, reply.text if reply and ended_turn else ""))
        if len(self.opening) < _OPENING_MESSAGES:
            self.opening.append(message)

    def note_reply(self) -> None:
        """Give the last message the agent's last reply to it so far."""
        if self.exchanges and (reply := self._reply_to_last_message()):
            self.exchanges[-1] = self.exchanges[-1].with_reply(reply.text)

    def messages(self) -> tuple[UserMessage, ...]:
        oldest = self.exchanges[0].at.line if self.exchanges else END
        older = (message for message in self.opening if message.at.line < oldest)
        return (*older, *(exchange.message for exchange in self.exchanges))

    def add_rules(self, rules: Iterable[Rule]) -> None:
        """A sentence is kept once, at the last place that it was said. Past the limit, those in the middle go."""
        for rule in rules:
            if same := next((other for other in self.rules if is_same_rule(other, rule)), None):
                self.rules.remove(same)
                text = max(rule.text, same.text, key=len)
                rule = Rule(text, max(rule.at, same.at), rule.clear or same.clear, rule.verified or same.verified)
            insort(self.rules, rule, key=lambda other: other.at.line)
            if len(self.rules) > _MOST_RULES:
                del self.rules[_MOST_RULES // 2]

    def add_standing(self, standing: CheckedStanding) -> None:
        """A decision that a later handoff repeats letter for letter is kept once."""
        self.add_rules(standing.rules)
        later = {decision.text: decision for decision in standing.decisions}
        earlier = [decision for decision in self.decisions if decision.text not in later]
        self.decisions = deque([*earlier, *later.values()], self.decisions.maxlen)

    def running_jobs(self) -> tuple[JobStarted, ...]:
        last = {job.id: job for job in self.jobs}
        return tuple(job for job in last.values() if isinstance(job, JobStarted))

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

    def _reply_to_last_message(self) -> Replied | None:
        is_later = self.replies and not (self.exchanges and self.exchanges[-1].at.line > self.replies[-1].at.line)
        return self.replies[-1] if is_later else None


_LISTS = tuple(field.name for field in fields(History) if field.name != "missing")
