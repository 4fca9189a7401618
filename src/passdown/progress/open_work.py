"""The open tasks, from the task tools and from the last handoff."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from passdown.handoff.pending import pending_items
from passdown.handoff.sections import body_of, split_sections
from passdown.ledger.session import Session
from passdown.ledger.turns import between, last_passed, report
from passdown.progress.finished import file_edited, shown_finished
from passdown.progress.requests import called_off, intent_of, requests_after
from passdown.text.done import tells_all_done
from passdown.text.excerpts import quotable
from passdown.text.patterns import lazy
from passdown.text.sentences import split_sentences
from passdown.text.words import covered, fold, terms
from passdown.transcript.events import END, Place, Summarized

TASK_LIST = "task list"
BACKLOG = "task list, some requests ago"
HANDOFF = "last handoff"

# "[pending] ", "Task 3: "
_LABEL = lazy(r"(?i)(?:\[[\w ,#]{0,30}\] ?|(?:task|step) #?\d{1,3}(?: ?[\[(][\w ,#]{1,30}[\])])?[:.] )+")
# "Possibly add a header", "The user could ask for more"
_ONLY_AN_IDEA = lazy(r"\b(?:could|might|may(?:be)?|potential(?:ly)?|possibl[ey]|optional(?:ly)?|if the user)\b")
# "Skip the docs", "I already wrote them myself", but not "Don't forget the docs".
_WAIVES = lazy(r"\b(?:skip|drop|leave out|no need|(?:don'?t|do not)(?! forget)|already|myself)\b|不用|不要|跳过")

_MOST_TASKS = 30
_SHORT_TASK = 120
_LONGEST_TASK = 240
# A list is in doubt once it has gone untouched for this many requests.
_LIST_LASTS = 3
# A task that was filed on its own and never begun waits longer.
_BACKLOG_LASTS = 8
# Nobody ticks off a handoff's tasks, so they are in doubt after this many replies or edits.
_HANDOFF_LASTS = 8
# The share of a task's terms that a path or a sentence has when it is about that task.
_NAMED = 0.5
# The share that two wordings of one task have in common.
_SAME_TASK = 0.7


@dataclass(frozen=True, slots=True)
class OpenTask:
    """`text` is one line, with secrets masked. A task that is not `sure` may be finished."""

    text: str
    source: str
    at: Place
    sure: bool = True


def open_tasks(session: Session) -> tuple[OpenTask, ...]:
    """The tasks that are surely open."""
    return tuple(task for task in listed_tasks(session) if task.sure)


def listed_tasks(session: Session) -> tuple[OpenTask, ...]:
    """Every task that is not known to be finished, each once. Those in progress come first."""
    tracked = list(_from_tools(session))
    subjects = [terms(task.text) for task in tracked]
    others = [t for t in _from_handoff(session) if all(covered(t.text, subject) < _SAME_TASK for subject in subjects)]
    by_text: dict[str, OpenTask] = {}
    for task in (*tracked, *others):
        by_text.setdefault(task.text, task)
    return tuple(task for task in by_text.values() if task.text)


def _from_tools(session: Session) -> Iterator[OpenTask]:
    """The agent ticks these off, so they are believed until the list is left behind."""
    tasks = sorted((task for task in session.tasks if task.open), key=lambda task: task.status != "in_progress")
    if not tasks:
        return
    touched = max(task.at.line for task in session.tasks)
    requests = requests_after(session, min(task.at.line for task in tasks))
    list_is_fresh, dropped = len(between(requests, touched)) < _LIST_LASTS, _is_dropped(session, touched)
    # The agent may finish a task and not tell the tool. While it works on, only what follows its last edit counts.
    last_edit = session.edits[-1].at.line if session.edits else 0
    since = touched if report(session, touched) else max(touched, last_edit - 1)
    for task in tasks:
        age = len(between(requests, task.at.line))
        fresh = age < _BACKLOG_LASTS if task.id and task.status == "pending" else list_is_fresh
        sure = fresh and not (
            dropped or shown_finished(session, task.text, since) or _is_waived(session, task.text, task.at.line)
        )
        yield OpenTask(_worded(task.text), TASK_LIST if age < _LIST_LASTS else BACKLOG, task.at, sure)


def _from_handoff(session: Session) -> Iterator[OpenTask]:
    if not (summary := session.summary):
        return
    line = summary.at.line
    fresh = _is_handoff_fresh(session, line)
    for task in _pending(summary)[:_MOST_TASKS]:
        if not shown_finished(session, task, line):
            text = _worded(task)
            sure = fresh and len(text) <= _LONGEST_TASK and not _ONLY_AN_IDEA.search(fold(text))
            sure = sure and not (_is_begun(session, text, line) or _is_waived(session, text, line))
            yield OpenTask(text, HANDOFF, summary.at, sure)


def _is_handoff_fresh(session: Session, line: int) -> bool:
    newer_list = any(source.at.line > line for source in (*session.tasks, session.plan) if source)
    work = max(len(between(session.replies, line)), len(between(session.edits, line)))
    if newer_list or work >= _HANDOFF_LASTS or last_passed(session, "commit") > line:
        return False
    return len(requests_after(session, line)) < _LIST_LASTS and not _is_dropped(session, line)


def _is_begun(session: Session, task: str, line: int) -> bool:
    paths = (terms(edit.path) for edit in between(session.edits, line))
    return file_edited(session, task, line) or any(covered(task, path) >= _NAMED for path in paths)


def _is_waived(session: Session, task: str, line: int) -> bool:
    """Whether the person has since said to skip it, or that they did it themselves."""
    said = (fold(intent_of(message).words) for message in requests_after(session, line))
    sentences = (sentence for words in said if _WAIVES.search(words) for sentence in split_sentences(words))
    return any(_WAIVES.search(sentence) and covered(task, terms(sentence)) >= _NAMED for sentence in sentences)


def _is_dropped(session: Session, line: int) -> bool:
    """Whether, after that line, the person called the work off or the agent ended a turn by calling all of it done."""
    ends = [*(message.at.line for message in requests_after(session, line)), END]
    reports = filter(None, (report(session, line, end) for end in ends))
    return bool(called_off(session, line)) or any(tells_all_done(reply.text) for reply in reports)


@lru_cache(maxsize=8)
def _pending(summary: Summarized) -> tuple[str, ...]:
    """The summary's open Pending Tasks. A short label, such as "Still to do:", gives way to the list under it."""
    tasks: list[str] = []
    for item in pending_items(body_of(split_sections(summary.text), "pending")):
        if item.state == "open" and item.details and item.text.endswith((":", "：")):
            is_label = len(item.text.split()) < 5
            tasks += item.details if is_label else [f"{item.text} {', '.join(item.details)}"]
        elif item.state == "open":
            tasks.append(item.text)
    return tuple(tasks)


def _worded(task: str) -> str:
    """The task less its label and its last stop. A long one gives its first sentence."""
    text = quotable(task).replace("**", "")
    if label := _LABEL.match(text):
        text = text[label.end() :]
    if len(text) > _SHORT_TASK:
        text = split_sentences(text[: 10 * _LONGEST_TASK])[0]
    # The dot of `git add .` is no stop.
    return text[:-1] if text.endswith((".", "。", ":", "：")) and not text.endswith((" .", "..")) else text
