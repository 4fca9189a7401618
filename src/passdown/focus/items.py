"""The ledger's facts as items, in the order in which they get room. Only what is sure is ticked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from passdown.focus.model import Candidate, Item, ItemKind, Part, name_at
from passdown.focus.pointers import pointers
from passdown.ledger.session import Session
from passdown.ledger.turns import between
from passdown.progress.goal import (
    APPROVAL,
    GOAL_COMMAND,
    PLAN,
    goal_of,
    latest_request,
    leaned_on,
    open_requests,
)
from passdown.progress.long_messages import long_in_context
from passdown.progress.open_work import BACKLOG, listed_tasks
from passdown.progress.options import chosen_option
from passdown.progress.question import waiting_question
from passdown.progress.requests import LOOKED_BACK, Request, quoted, read, shortened
from passdown.shell.paths import linked_worktree
from passdown.text.display import one_line, shorten
from passdown.text.excerpts import GAP, excerpt, own_words
from passdown.text.secrets.masking import masked
from passdown.transcript.events import UserMessage

_PARTS: dict[str, Part] = {PLAN: "plan", GOAL_COMMAND: "aim", APPROVAL: "approved"}
_MOST_LISTED, _FEW_FILES, _LONGEST_PATH = 12, 3, 200
# A file is in play until the agent has replied this many times without editing it, or has begun this many turns.
_FILE_LASTS, _FILE_TURNS = 20, 3
# Past this many characters, further tasks or rules wait until the other items have had their turn.
_FIRST_SHARE = 280
# The length of a request that shares the line with tasks or other requests.
_SHARED_LENGTH = 240


def session_items(session: Session, *, settled: bool = False) -> list[Candidate]:
    """`settled` leaves unticked the goal of work in which nothing is open."""
    tasks = [
        Candidate(
            Item("task", task.text, task.source, task.at, task.sure), "backlog" if task.source == BACKLOG else "task"
        )
        for task in listed_tasks(session)
    ]
    requests, long = open_requests(session), long_in_context(session)
    listed = any(task.item.ticked for task in tasks)
    crowded = listed or len(requests) > 1
    asked = [_request("latest", _cut(one) if crowded else one, "latest", long) for one in reversed(requests)]
    if any(request.remark for request in requests):
        asked = [replace(one, part="told") for one in asked]
    if (goal := goal_of(session)) and all(goal.at != request.at for request in requests):
        sure = goal.sure and bool(requests or listed or not settled)
        asked.append(_request("goal", replace(_cut(goal), sure=sure), "goal", long))
    elif goal and goal.sure:
        asked = [replace(c, item=replace(c.item, kind="goal")) if c.item.at == goal.at else c for c in asked]
    if not requests and (last := latest_request(session)) and not (goal and goal.at == last.at):
        asked.append(_request("latest", last, "earlier", long))
    if requests and (before := leaned_on(session, requests[0])):
        asked = [one for one in asked if one.item.ticked or one.item.at != before.at]
        if all(one.item.at != before.at for one in asked):
            asked.append(_request("latest", _cut(before), "context", long))
    if option := chosen_option(session):
        asked.append(Candidate(Item("state", option.text, option.source, option.at), "option"))
    if question := waiting_question(session):
        asked.append(Candidate(Item("state", question, "Claude's question", session.replies[-1].at), "question"))
    named = {candidate.item.at: candidate.item.text for candidate in asked if candidate.item.ticked}
    first_tasks, further_tasks = _split(tasks)
    first_rules, further_rules = _split(list(_rules(session)))
    return [
        *first_tasks,
        *asked,
        *pointers(session, [message for message in long if message.at not in named], named.values()),
        *first_rules,
        *_problems(session),
        *further_tasks,
        *further_rules,
        *_files(session, wanted=not listed),
        *_last_words(session),
        *_branch(session),
    ]


def request_item(session: Session, message: UserMessage) -> Candidate | None:
    """For a request that is no longer the latest."""
    request = quoted(session, message)
    return _request("latest", request, "earlier", long_in_context(session)) if request else None


def _request(kind: ItemKind, request: Request, part: Part, long: Sequence[UserMessage]) -> Candidate:
    text = (
        request.text if request.whole or request.text.endswith("…") or GAP in request.text else f"{request.text} {GAP}"
    )
    item = Item(kind, text, request.source, request.at, request.sure, name=name_at(request.at))
    in_full = not request.whole and any(message.at == request.at for message in long)
    return Candidate(item, _PARTS.get(request.source, part), in_full)


def _cut(request: Request) -> Request:
    text = shortened(request.text, _SHARED_LENGTH)
    return replace(request, text=text, whole=request.whole and text == request.text)


def _split(candidates: Sequence[Candidate]) -> tuple[Sequence[Candidate], Sequence[Candidate]]:
    used = 0
    for index, candidate in enumerate(candidates):
        if used > _FIRST_SHARE:
            return candidates[:index], candidates[index:]
        used += len(candidate.item.text) * candidate.item.ticked
    return candidates, ()


def _rules(session: Session) -> Iterator[Candidate]:
    for rule in sorted(session.rules, key=lambda rule: (not rule.clear, -rule.at.line)):
        yield Candidate(Item("rule", rule.shown, "you said", rule.at, rule.clear), "rule")


def _problems(session: Session) -> Iterator[Candidate]:
    for check in session.failures:
        command = shorten(masked(check.command), 200)
        yield Candidate(Item("problem", command, f"failed {check.kind}", check.at), "problem")


def _files(session: Session, *, wanted: bool) -> Iterator[Candidate]:
    """With no task to say what is open, the newest edits that no commit holds are the surest sign of it."""
    since = session.replies[-_FILE_LASTS].at.line if len(session.replies) >= _FILE_LASTS else 0
    recent = session.messages[-LOOKED_BACK:]
    turns = [message.at.line for message in recent if message.via == "prompt"][-_FILE_TURNS : -_FILE_TURNS + 1]
    dropped = (message.at.line for message in recent if read(message).cancels)
    # What a commit passed over is no part of the work that followed it.
    commits = (check.at.line for check in session.checks if check.kind == "commit" and check.outcome != "failed")
    since = max([since, *commits, *turns, *dropped])
    fresh = between(session.uncommitted, since)[-_FEW_FILES:] if wanted else ()
    waiting = {edit.path for edit in fresh if linked_worktree(f"/{edit.path}") == linked_worktree(f"/{fresh[-1].path}")}
    for edit in reversed(session.files[-_MOST_LISTED:]):
        if len(edit.path) <= _LONGEST_PATH and (path := one_line(masked(edit.path))):
            yield Candidate(Item("file", path, "edited", edit.at, edit.path in waiting), "file")


def _last_words(session: Session) -> Iterator[Candidate]:
    for reply in between(session.replies, session.summary.at.line if session.summary else 0)[-1:]:
        if text := excerpt(one_line(masked(own_words(reply.text))).replace("**", ""), 200):
            yield Candidate(Item("state", text, "Claude's last words", reply.at, ticked=False), "state")


def _branch(session: Session) -> Iterator[Candidate]:
    request = f"PR #{session.pull_request}" if session.pull_request else ""
    branch = f"branch {one_line(masked(session.branch))}" if 0 < len(session.branch) <= 100 else ""
    if text := ", ".join(filter(None, (branch, request))):
        yield Candidate(Item("state", text, "git", session.last, ticked=False, name=branch or request), "branch")
