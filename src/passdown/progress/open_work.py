"""The open tasks: from the task tools, the last handoff and the approved plan."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from passdown.handoff.pending import pending_items
from passdown.handoff.sections import body_of, split_sections
from passdown.ledger.session import Session
from passdown.ledger.turns import between, last_passed, report
from passdown.progress.finished import file_edited, shown_finished
from passdown.progress.plans import steps_in_plan
from passdown.progress.requests import LOOKED_BACK, read, requests_after
from passdown.text.display import one_line
from passdown.text.done import tells_all_done
from passdown.text.secrets.masking import masked
from passdown.text.sentences import split_sentences
from passdown.text.words import covered, terms
from passdown.transcript.events import Place, Summarized

TOOLS, BACKLOG = "task list", "task list, some requests ago"

_LABEL = re.compile(
    r"(?:\[[\w ,#]{0,30}\] ?|(?:task|step) #?\d{1,3}(?: ?[\[(][\w ,#]{1,30}[\])])?[:.] )+", re.IGNORECASE
)
_TENTATIVE = r"(?i)\b(?:could|might|may(?:be)?|potential(?:ly)?|possibl[ey]|optional(?:ly)?|if (?:the user|desired))\b"
_MOST_TASKS, _LONGEST_TASK = 30, 240
# How many requests a list outlasts untouched. A task that was filed on its own and never begun waits longer.
_LIST_LASTS, _BACKLOG_LASTS = 3, 8
# A task in progress is in doubt after this many replies, once the tests pass.
_STEP_LASTS = 20
# Nobody ticks off a handoff's tasks, so they are in doubt after this many replies or edits.
_HANDOFF_LASTS = 8


@dataclass(frozen=True, slots=True)
class OpenTask:
    """`text` is one line, with secrets masked. One that is not `sure` has gone quiet, and may be finished."""

    text: str
    source: str
    at: Place
    sure: bool = True


def open_tasks(session: Session) -> tuple[OpenTask, ...]:
    """Those that are surely open."""
    return tuple(task for task in listed_tasks(session) if task.sure)


def listed_tasks(session: Session) -> tuple[OpenTask, ...]:
    """Every task that is not known to be finished, each once. Those in progress come first."""
    found: list[OpenTask] = []
    for task in (*_from_tools(session), *_from_handoff(session), *_from_plan(session)):
        if task.text and not any(_repeats(task, earlier) for earlier in found):
            found.append(task)
    return tuple(found)


def _from_tools(session: Session) -> Iterator[OpenTask]:
    """The agent ticks these off, so they are believed until the list is left behind."""
    tasks = sorted((task for task in session.tasks if task.open), key=lambda task: task.status != "in_progress")
    if not tasks:
        return
    touched = max(task.at.line for task in session.tasks)
    asked = requests_after(session, min(task.at.line for task in tasks))
    since, called_off = len(between(asked, touched)), _is_called_off(session, touched)
    ended, edited = report(session, touched), session.edits[-1].at.line if session.edits else 0
    for task in tasks:
        waits = task.id and task.status == "pending"
        age = len(between(asked, task.at.line))
        sure = not called_off and (age < _BACKLOG_LASTS if waits else since < _LIST_LASTS)
        # It may have done the work and not said so to the tool.
        sure = sure and not shown_finished(session, task.text, touched if ended else max(touched, edited - 1))
        sure = sure and not _is_waived(session, task.text, task.at.line)
        if sure and task.status == "in_progress" and last_passed(session, "test") > max(touched, edited):
            sure = len(between(session.replies, touched)) < _STEP_LASTS
        yield OpenTask(_worded(task.text), TOOLS if age < _LIST_LASTS else BACKLOG, task.at, sure)


def _from_handoff(session: Session) -> Iterator[OpenTask]:
    if summary := session.summary:
        line = summary.at.line
        busy = max(len(between(session.replies, line)), len(between(session.edits, line))) >= _HANDOFF_LASTS
        yield from _untracked(session, _pending(summary), "last handoff", summary.at, fresh=not busy)


def _from_plan(session: Session) -> Iterator[OpenTask]:
    """Nothing tells which steps are done, so they are sure only until the work begins."""
    if (plan := session.plan) and plan.at.line > _last_list(session, plans=False):
        begun = between(session.edits, plan.at.line) or any(at > plan.at for at in session.delegations)
        yield from _untracked(session, steps_in_plan(plan.text), "approved plan", plan.at, fresh=not begun)


def _untracked(session: Session, tasks: Sequence[str], source: str, at: Place, *, fresh: bool) -> Iterator[OpenTask]:
    line = at.line
    fresh = fresh and _last_list(session) <= line and last_passed(session, "commit") < line
    fresh = fresh and len(requests_after(session, line)) < _LIST_LASTS and not _is_called_off(session, line)
    for task in tasks[:_MOST_TASKS]:
        if not shown_finished(session, task, line):
            text = _worded(task)
            firm = fresh and len(text) <= _LONGEST_TASK and not re.search(_TENTATIVE, text)
            yield OpenTask(
                text, source, at, firm and not _is_begun(session, text, line) and not _is_waived(session, text, line)
            )


def _is_begun(session: Session, task: str, line: int) -> bool:
    paths = (terms(edit.path[-200:]) for edit in between(session.edits, line))
    return file_edited(session, task, line) or any(covered(task, path) >= 0.5 for path in paths)


def _is_waived(session: Session, task: str, line: int) -> bool:
    """Whether the person has since said to skip it, or that they did it themselves."""
    return any(
        covered(task, about) >= 0.5
        for message in between(session.messages, line)[-LOOKED_BACK:]
        for about in read(message).waives
    )


def _last_list(session: Session, *, plans: bool = True) -> int:
    """The line of the newest list of work, which replaces those before it."""
    sources = (*session.tasks, session.summary, session.plan if plans else None)
    return max((source.at.line for source in sources if source), default=-1)


def _is_called_off(session: Session, line: int) -> bool:
    """Whether, after that line, the person dropped the work or the agent ended a turn saying that all of it is done."""
    later = between(session.messages, line)[-2 * _BACKLOG_LASTS :]
    ends = (report(session, line, message.at.line) for message in later)
    reports = filter(None, (*ends, report(session, line)))
    return any(read(message).cancels for message in later) or any(tells_all_done(reply.text) for reply in reports)


@lru_cache(maxsize=8)
def _pending(summary: Summarized) -> tuple[str, ...]:
    """A task that only introduces a list gives way to the list."""
    tasks: list[str] = []
    for item in pending_items(body_of(split_sections(summary.text), "pending")):
        if item.state == "open" and item.details and item.text.endswith((":", "：")):
            whole = f"{item.text} {', '.join(item.details)}"
            tasks += item.details[:8] if len(item.text.split()) < 5 else [whole]
        elif item.state == "open":
            tasks.append(item.text)
    return tuple(tasks)


def _worded(task: str) -> str:
    """Whole, but for its label. Of a long one, the first sentence."""
    text = one_line(masked(task[:2000])).replace("**", "")
    text = text[label.end() :] if (label := _LABEL.match(text)) else text
    text = text if len(text) <= _LONGEST_TASK // 2 else split_sentences(text)[0]
    return text[:-1] if text[-1:] in tuple(".。:：") and text[-2:-1] not in (" ", ".") else text


def _repeats(task: OpenTask, earlier: OpenTask) -> bool:
    """Tasks of one list often differ by a word."""
    return task.text == earlier.text or (
        task.source not in (earlier.source, BACKLOG, TOOLS) and covered(task.text, terms(earlier.text)) >= 0.7
    )
