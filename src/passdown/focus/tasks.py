"""Open work from every source. A list fades as later work finishes or replaces it.

Finished work is left out. Work that has only gone quiet stays in the composer, unticked.
"""

import re
from collections.abc import Iterator, Sequence

from passdown.focus.handoffs import left_open
from passdown.focus.model import Candidate, Item
from passdown.focus.steps import steps_in_plan, steps_in_reply
from passdown.focus.thread import Thread
from passdown.focus.wording import clause, passage, plain, sentences
from passdown.ledger.session import Session
from passdown.text.done import tells_done
from passdown.text.sentences import split_sentences
from passdown.text.words import covered, terms
from passdown.transcript.events import Place

_LABEL = re.compile(
    r"(?:\[[\w ,#]{1,30}\] ?|(?:task|step) #?\d{1,3}(?: ?[\[(][\w ,#]{1,30}[\])])?[:.] )+", re.IGNORECASE
)
_CHECKED_BY = {
    "commit": re.compile(r"(?:git )?commit\b", re.IGNORECASE),
    "push": re.compile(r"(?:git |commit and )?push\b", re.IGNORECASE),
    "test": re.compile(r"(?:re-?)?run\b.{0,40}\btests?\b", re.IGNORECASE),
}
_REPLIES_READ = 40
_MOST_TASKS = 30


def task_items(session: Session, thread: Thread) -> Iterator[Candidate]:
    yield from _from_tools(session, thread)
    # Whichever list was written last replaces those before it.
    tools = max((task.at.line for task in session.tasks), default=0)
    plan = session.plan.at.line if session.plan else 0
    handoff = session.summary.at.line if session.summary else 0
    for reply in reversed(session.replies[-20:]):
        if reply.at.line > max(plan, handoff) and (steps := steps_in_reply(reply.text)):
            lasts = 0 if tools > reply.at.line and any(task.open for task in session.tasks) else 16
            yield from _from_list(session, thread, steps, "Claude's own list", reply.at, 80, lasts)
            break
    if session.plan and plan > max(tools, handoff):
        steps = steps_in_plan(session.plan.text)
        steps = steps[_reached(session, steps, plan) :]
        yield from _from_list(session, thread, steps, "approved plan", session.plan.at, 68, lasts=_REPLIES_READ)
    if session.summary:
        pending, step = left_open(session.summary)
        lasts = 0 if max(tools, plan) > handoff else 25
        yield from _from_list(session, thread, pending, "last handoff", session.summary.at, 78, lasts)
        yield from _from_list(session, thread, [step], "last handoff's next step", session.summary.at, 66, lasts // 2)


def _from_tools(session: Session, thread: Thread) -> Iterator[Candidate]:
    """These are ticked off by the agent, so they are believed until the person has turned to something else."""
    touched = max((task.at.line for task in session.tasks), default=0)
    left_behind = touched < thread.start and sum(said.at.line > touched for said in session.messages) > 2
    tasks = sorted((task for task in session.tasks if task.open), key=lambda task: task.status != "in_progress")
    for place, task in enumerate(tasks[:_MOST_TASKS]):
        yield from _task(
            plain(task.text), "task list", task.at, (40 if left_behind else 89) - place / 2, not left_behind
        )


def _from_list(
    session: Session, thread: Thread, steps: Sequence[str], source: str, at: Place, weight: float, lasts: int
) -> Iterator[Candidate]:
    """`lasts` is how many replies such a list stays current for."""
    replies = [reply.text for reply in session.replies if reply.at.line > at.line]
    passed = {check.kind for check in session.checks if check.at.line > at.line and check.outcome == "passed"}
    finished = [terms(part) for reply in replies[-_REPLIES_READ:] for part in sentences(reply) if tells_done(part)]
    turns = sum(request.at.line > at.line and request.says_something for request in thread.since)
    current = len(replies) < lasts and turns < 3 and at.line >= thread.start and "commit" not in passed
    for place, step in enumerate(steps):
        checked = any(cue.match(step) for kind, cue in _CHECKED_BY.items() if kind in passed)
        if not checked and not any(covered(step, said) >= 0.6 for said in finished):
            fading = 20 * len(replies) / lasts + 8 * turns if current else 45
            yield from _task(step, source, at, weight - fading - place / 2, current)


def _task(text: str, source: str, at: Place, weight: float, ticked: bool) -> Iterator[Candidate]:
    label = _LABEL.match(text)
    parts = split_sentences(text[label.end() :] if label else text)
    if parts and (short := clause(parts[0], 110) or passage(parts[:1], 150)):
        yield Candidate(Item("task", short, source, at, ticked), "task", weight, clause(parts[0], 260))


def _reached(session: Session, steps: Sequence[str], since: int) -> int:
    """The furthest of a plan's steps that the agent has spoken of alone, by its number or in its words."""
    reached = 0
    for reply in session.replies[-_REPLIES_READ:]:
        if reply.at.line > since:
            opening = reply.text[:300]
            named = {int(number) - 1 for number in re.findall(r"(?i)\b(?:step|phase|task) (\d{1,2})\b", opening)}
            named = named or {
                i for i, step in enumerate(steps) if len(terms(step)) > 1 and covered(step, terms(opening)) > 0.6
            }
            if len(named) == 1 and max(named) < len(steps):
                reached = max(reached, *named)
    return reached
