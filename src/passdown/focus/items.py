"""The ledger's facts as items, in the order in which they get room. Only what is sure is ticked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from passdown.focus.model import Candidate, Item, ItemKind, Part, name_at
from passdown.ledger.session import Session
from passdown.ledger.turns import between, in_context
from passdown.progress.goal import GOAL_COMMAND, PLAN, goal_of
from passdown.progress.long_messages import long_in_context, still_needed
from passdown.progress.open_work import BACKLOG, listed_tasks
from passdown.progress.question import waiting_question
from passdown.progress.requests import Request, called_off, intent_of, open_requests, quoted, requests_after
from passdown.text.display import shorten
from passdown.text.excerpts import GAP, excerpt, opening, own_words, quotable, shortened
from passdown.text.words import holds_words, terms

LAST_WORDS = "Claude's last words"
LONG_MESSAGE = "long message"

_GOAL_PARTS: dict[str, Part] = {PLAN: "plan", GOAL_COMMAND: "aim"}
_DEFAULT_BRANCHES = ("main", "master")
# Further tasks and rules wait until the other items have their room.
_FIRST_TASKS = 6
_FIRST_RULES = 2
_TICKED_POINTERS = 2
_TICKED_FILES = 3
# How many long messages, and how many files, are offered.
_MOST_OFFERED = 6
# A file is ticked until the agent has replied this many times without editing it.
_FILE_LASTS = 20
# Words with fewer terms, such as "Done." or "run it", are not worth offering.
_FEWEST_TERMS = 3
# The length of a request that shares the line with tasks or other requests.
_SHARED_LENGTH = 240
_LONGEST_ITEM = 200


def session_items(session: Session, *, settled: bool = False) -> list[Candidate]:
    """`settled` ticks no request that is finished."""
    tasks, rules = list(_tasks(session)), list(_rules(session))
    has_tasks = any(task.item.ticked for task in tasks)
    requests = _requests(session, has_tasks=has_tasks, settled=settled)
    pointers = list(_pointers(session, requests))
    # A message is said once: by its pointer if it has one, and as a rule if it is nothing else.
    pointed = {pointer.item.at for pointer in pointers}
    ruled = [rule.item.text for rule in rules if rule.item.ticked]
    requests = [one for one in requests if one.item.at not in pointed and one.item.text not in ruled]
    return [
        *tasks[:_FIRST_TASKS],
        *requests,
        *_question(session),
        *pointers,
        *rules[:_FIRST_RULES],
        *_problems(session),
        *tasks[_FIRST_TASKS:],
        *rules[_FIRST_RULES:],
        *_files(session),
        *_last_words(session),
        *_branch(session),
    ]


def request_item(kind: ItemKind, request: Request, part: Part) -> Candidate:
    item = Item(kind, request.text, request.source, request.at, request.sure, name=name_at(request.at))
    return Candidate(item, part, question=request.question)


def _tasks(session: Session) -> Iterator[Candidate]:
    for task in sorted(listed_tasks(session), key=lambda task: not task.sure):
        part: Part = "backlog" if task.source == BACKLOG else "task"
        yield Candidate(Item("task", task.text, task.source, task.at, task.sure), part)


def _requests(session: Session, *, has_tasks: bool, settled: bool) -> list[Candidate]:
    """The open requests, newest first, and the goal. With none open, the last request is offered."""
    requests, goal = open_requests(session), goal_of(session)
    found = []
    for request in reversed(requests):
        kind: ItemKind = "goal" if goal and goal.sure and goal.at == request.at else "latest"
        found.append(request_item(kind, _shared(request) if has_tasks or len(requests) > 1 else request, "latest"))
    if goal:
        sure = goal.sure and bool(requests or has_tasks or not settled)
        found.append(request_item("goal", _shared(replace(goal, sure=sure)), _GOAL_PARTS.get(goal.source, "goal")))
    if not requests and (earlier := requests_after(session, -1)):
        # A question such as "Which approach?" means little without the request that led to it.
        sure = not settled and bool(waiting_question(session))
        found.append(request_item("latest", _shared(quoted(earlier[-1], sure=sure)), "earlier"))
    return _each_once(session, found)


def _each_once(session: Session, requests: Sequence[Candidate]) -> list[Candidate]:
    """One item for each message that is worth offering. A part of a long message that is needed asks for all of it."""
    needed = {message.at for message in still_needed(session)}
    by_message: dict[str, Candidate] = {}
    for request in sorted(requests, key=lambda request: not request.item.ticked):
        item = request.item
        if item.text and (item.ticked or len(terms(item.text)) >= _FEWEST_TERMS):
            by_message.setdefault(item.name, replace(request, in_full=GAP in item.text and item.at in needed))
    return list(by_message.values())


def _shared(request: Request) -> Request:
    return replace(request, text=shortened(request.text, _SHARED_LENGTH))


def _question(session: Session) -> Iterator[Candidate]:
    if question := waiting_question(session):
        yield Candidate(Item("state", question, "Claude's question", session.replies[-1].at), "question")


def _pointers(session: Session, requests: Sequence[Candidate]) -> Iterator[Candidate]:
    """The long messages by their first words, newest first, less those that the line quotes as requests."""
    said = [request.item for request in requests if request.item.ticked]
    others = [message for message in long_in_context(session) if all(message.at != item.at for item in said)]
    ticked = [message for message in still_needed(session) if message in others][-_TICKED_POINTERS:]
    seen = {opening(item.text) for item in said}
    for message in reversed(others[-_MOST_OFFERED:]):
        if (text := opening(intent_of(message).words)) and text not in seen:
            seen.add(text)
            yield request_item("latest", Request(text, LONG_MESSAGE, message.at, message in ticked), "message")


def _rules(session: Session) -> Iterator[Candidate]:
    """A rule is ticked only while the summary's author can see whether the person has changed it since."""
    for rule in sorted(session.rules, key=lambda rule: (not rule.clear, -rule.at.line)):
        source = "in Standing, so worth a pin" if rule.verified else "you said"
        ticked = rule.clear and in_context(session, rule.at)
        yield Candidate(Item("rule", rule.shown, source, rule.at, ticked), "rule")


def _problems(session: Session) -> Iterator[Candidate]:
    for check in session.failures:
        command = shorten(quotable(check.command), _LONGEST_ITEM)
        yield Candidate(Item("problem", command, f"failed {check.kind}", check.at), "problem")


def _files(session: Session) -> Iterator[Candidate]:
    """The newest edits that no commit holds are ticked, since they show where the work in progress is."""
    long_ago = session.replies[-_FILE_LASTS].at.line if len(session.replies) >= _FILE_LASTS else 0
    # A file that a commit passed over is no part of the work that followed it.
    commits = (check.at.line for check in session.checks if check.kind == "commit" and check.outcome != "failed")
    since = max([long_ago, called_off(session, 0), *commits])
    ticked = {edit.path for edit in between(session.uncommitted, since)[-_TICKED_FILES:]}
    for edit in reversed(session.files[-_MOST_OFFERED:]):
        if len(edit.path) <= _LONGEST_ITEM and (path := quotable(edit.path)):
            yield Candidate(Item("file", path, "edited", edit.at, edit.path in ticked), "file")


def _last_words(session: Session) -> Iterator[Candidate]:
    for reply in between(session.replies, session.summary.at.line if session.summary else 0)[-1:]:
        unheaded = "\n".join(line for line in reply.text.split("\n") if not line.startswith("#"))
        text = excerpt(own_words(unheaded).replace("**", ""), _LONGEST_ITEM)
        if len(terms(text)) >= _FEWEST_TERMS and not holds_words(waiting_question(session), text):
            yield Candidate(Item("state", text, LAST_WORDS, reply.at, ticked=False), "state")


def _branch(session: Session) -> Iterator[Candidate]:
    worth_naming = 0 < len(session.branch) <= _LONGEST_ITEM and session.branch not in _DEFAULT_BRANCHES
    branch = f"branch {quotable(session.branch)}" if worth_naming else ""
    pull_request = f"PR #{session.pull_request}" if session.pull_request else ""
    if text := ", ".join(filter(None, (branch, pull_request))):
        yield Candidate(Item("state", text, "git", session.last, ticked=False, name=branch or pull_request), "branch")
