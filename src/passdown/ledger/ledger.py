"""Events to facts, once, in memory that does not grow with the transcript."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from passdown.ledger import tasks
from passdown.ledger.chart import Chart
from passdown.ledger.exchanges import Whole
from passdown.ledger.history import History, Retention, Run, TaskList
from passdown.ledger.rules import rules_in
from passdown.ledger.segment import Segment
from passdown.ledger.session import Session
from passdown.ledger.standing import check_standing
from passdown.shell import actions
from passdown.shell.checks import checks_in, commits_in
from passdown.shell.failures import failures
from passdown.shell.runners import cue_words, may_check
from passdown.text.fences import both_ends
from passdown.transcript.events import (
    Abandoned,
    Called,
    Cleared,
    Delegated,
    Edited,
    Event,
    JobEnded,
    JobStarted,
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
_LONGEST_OUTPUT = 8000
_MOST_PASTES = 8


class Ledger:
    """Takes one transcript's events in order. It answers for `now`, and for the `segment` before a handoff."""

    def __init__(self, session_id: str = "", keep: Retention | None = None) -> None:
        self._keep = keep or Retention()
        self._history = History.empty(self._keep)
        # The facts that only have a latest value. The three that change at every reply stand apart, for speed.
        self._latest = Session(session_id)
        self._last: Place | None = None
        self._tokens: int | None = None
        self._model = ""
        self._chart = Chart()
        self._closed: deque[tuple[Summarized, Session, History, tuple[str, ...]]] = deque(maxlen=self._keep.segments)

    def take(self, events: Iterable[Event], whole: Whole = lambda said: said) -> None:
        """`whole` reads a clipped message from the file, to verify a quotation of it."""
        history = self._history
        for event in events:
            match event:
                case Measured():
                    self._tokens, self._model, self._last = event.tokens, event.model, event.at
                    self._chart.add(event.tokens, event.at.line)
                case Replied():
                    long = len(event.text) > _LONGEST_TEXT
                    history.replies.append(event._replace(text=both_ends(event.text, _LONGEST_TEXT)) if long else event)
                    self._last = event.at
                case Ran():
                    self._run(event)
                case Edited():
                    history.work.append(event)
                case Called():
                    history.calls.append(event)
                case UserMessage():
                    self._hear(event)
                case TodosWritten() | TaskChanged():
                    before = history.task_lists[-1].tasks if history.task_lists else ()
                    history.task_lists.append(TaskList(event.at, tasks.after(before, event)))
                case Withdrawn():
                    self._history.forget(event.line, event.line + 1)
                case Abandoned():
                    history.forget(event.line, event.at.line)
                case Delegated():
                    history.delegations.append(event._replace(report=""))
                case JobStarted():
                    history.jobs.append(event)
                case JobEnded() if any(job.id == event.id for job in history.running_jobs()):
                    history.jobs.append(event)
                case Planned():
                    history.plans.append(event._replace(text=event.text[:_LONGEST_PLAN]))
                    self._last = event.at
                case Located():
                    self._locate(event)
                case Cleared():
                    self._clear(event)
                # A pull request in another repository does not go with this branch.
                case Linked() if event.repository.lower() in self._latest.cwd.lower():
                    self._latest = replace(self._latest, pull_request=event.pull_request)
                case Summarized(sidechain=False):
                    self._close(event, whole)

    def now(self) -> Session:
        self.settle()
        return replace(self._session(self._measured(), self._history), samples=tuple(self._chart.samples))

    def settle(self) -> tuple[Summarized, ...]:
        """After this the ledger holds no command's output, and may be stored. Returns the summaries that it holds."""
        for latest, history in (*(closed[1:3] for closed in self._closed), (self._measured(), self._history)):
            history.age(self._floor(latest))
            history.settle(self._keep.checks)
        return tuple(self._history.summaries)

    def segment(self, offset: int) -> Segment | None:
        """For the summary at that offset, if it has been taken and is still kept."""
        for summary, latest, history, unmatched in self._closed:
            if summary.at.offset == offset:
                return Segment(summary, self._session(latest, history), unmatched)
        return None

    def before_compaction(self, queued: Iterable[int]) -> Session:
        """What a summary written now would replace. `queued` are the lines of messages that the agent has not seen."""
        return self._session(self._measured(), self._seen(queued))

    def _seen(self, queued: Iterable[int]) -> History:
        history = self._history.copy()
        for line in queued:
            history.forget(line, line + 1)
        return history

    def _measured(self) -> Session:
        return replace(self._latest, last=self._last, tokens=self._tokens, model=self._model)

    def _floor(self, latest: Session) -> int:
        return latest.last.line - self._keep.reach if latest.last else 0

    def _session(self, latest: Session, history: History) -> Session:
        history.age(self._floor(latest))
        history.note_reply()
        work = history.work_in(latest.cwd, latest.branch)
        messages, replies, edits = history.messages(), tuple(history.replies), work.edits
        checks = history.checks(self._keep.checks)
        failing = failures(checks, edits, replies, messages)
        return replace(
            latest,
            branch=work.branch,
            messages=messages,
            replies=replies,
            plan=history.plans[-1] if history.plans else None,
            tasks=history.task_lists[-1].tasks if history.task_lists else (),
            exchanges=tuple(history.exchanges),
            missing=history.missing,
            rules=tuple(history.rules),
            decisions=tuple(history.decisions),
            edits=edits,
            files=work.files,
            uncommitted=work.uncommitted,
            committed=work.committed,
            checks=checks,
            failures=tuple(check for check in failing if check.at.line > work.doubt_line),
            calls=tuple(call.at.line for call in history.calls),
            commits={short: run.at for run in reversed(history.commits) for short in run.found()},
            delegations=tuple(report.at for report in history.delegations),
            jobs=history.running_jobs(),
            summaries=tuple(history.summaries),
        )

    def _run(self, ran: Ran) -> None:
        history, words = self._history, cue_words(ran.command)
        if len(ran.output) > _LONGEST_OUTPUT:
            half = _LONGEST_OUTPUT // 2
            ran = ran._replace(output=f"{ran.output[:half]}\n…\n{ran.output[-half:]}")
        if may_check(words):
            history.runs.append(Run(ran, checks_in))
        if ran.changes or not actions.CUES.isdisjoint(words):
            history.work.append(Run(ran, actions.actions_in))
        if "git " in ran.command:
            history.commits.append(Run(ran, commits_in))

    def _hear(self, said: UserMessage) -> None:
        history = self._history
        history.add_rules(rules_in(said))
        history.add_message(_clipped(said) if len(said.text) > _LONGEST_TEXT else said)
        self._last = said.at

    def _close(self, summary: Summarized, whole: Whole) -> None:
        """The segment is taken first, so that nothing in it depends on its own summary."""
        standing = check_standing(summary, self._history.messages, whole)
        self._closed.append((summary, self._measured(), self._seen(summary.queued), standing.unmatched))
        self._history.add_standing(standing)
        self._history.summaries.append(summary)
        self._tokens, self._last = summary.post_tokens, summary.at
        self._chart.mark_compaction(summary.post_tokens, summary.at.line)

    def _clear(self, event: Cleared) -> None:
        if self._last is None:
            return  # Every session that a /clear began opens with that command.
        self._history.forget(0, event.line)
        self._latest = replace(self._latest, pull_request=None)
        if not event.rewound:  # After a rewind, the client keeps what its hooks gave.
            self._latest = replace(self._latest, cleared=True)
            self._tokens = None
            self._chart.mark_compaction(None, event.line)

    def _locate(self, event: Located) -> None:
        before, branch = self._latest, "" if event.branch == "HEAD" else event.branch
        if branch != before.branch:
            self._history.work.append(event._replace(branch=branch))
        self._latest = replace(
            before,
            cwd=event.cwd if event.moved else before.cwd or event.cwd,
            branch=branch,
            version=event.version,
            pull_request=None if before.branch and branch != before.branch else before.pull_request,
        )


def _clipped(said: UserMessage) -> UserMessage:
    pastes = said.pastes[:_MOST_PASTES]
    return said._replace(
        text=both_ends(said.text, _LONGEST_TEXT),
        pastes=tuple(both_ends(paste, _LONGEST_TEXT // len(pastes)) for paste in pastes),
        beside=both_ends(said.beside, _LONGEST_TEXT),
        clipped=True,
    )
