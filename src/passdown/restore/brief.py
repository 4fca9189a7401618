"""The brief: the same note for a reader who has no summary at all."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from passdown.audit.claims import claims_in
from passdown.audit.summary import Summary
from passdown.focus.model import Pin
from passdown.handoff.pending import says_nothing
from passdown.handoff.sections import body_of, split_sections
from passdown.ledger.session import Session
from passdown.ledger.turns import report
from passdown.progress.goal import goal_of, is_delivered, open_requests
from passdown.progress.open_work import listed_tasks
from passdown.restore.items import Whole, as_given, decision_items, message_items, pin_items, rule_items, unlifted
from passdown.restore.kept import Kept
from passdown.restore.model import Note, NoteItem, NoteKind
from passdown.restore.render import Recall, render
from passdown.shell.paths import inside
from passdown.text.display import shorten
from passdown.text.fences import both_ends
from passdown.text.notes import BRIEF_OPENING
from passdown.text.secrets.masking import masked
from passdown.transcript.conversation import Turn
from passdown.transcript.events import END, Replied, UserMessage

# In characters. The last words say most about what comes next.
_LAST_REPLY, _REPLY, _LAST_MESSAGE, _MESSAGE, _SECTION, _PLAN = 1800, 500, 1200, 400, 900, 3500
_EXCHANGES, _MOST_STEPS, _STEP, _MOST_FILES = 3, 6, 160, 12
# After this many replies, a handoff no longer tells where the work stands.
_HANDOFF_LASTS = 8


def brief_of(
    session: Session,
    calls: Sequence[Turn],
    pins: Iterable[Pin],
    ticks: Mapping[str, bool],
    whole: Whole,
    recall: Recall,
) -> Note:
    """`calls` are the tool calls of a turn that has not ended. `ticks` are the person's, by each item's key."""
    nothing = Kept("")
    items = [
        *pin_items(pins),
        *_goal_items(session),
        *(NoteItem("task", task.text, task.at, task.sure, source=task.source) for task in listed_tasks(session)),
        *_state_items(session, calls, whole),
        *rule_items(session, nothing, lambda _: False),
        *decision_items(session, nothing),
        *_file_items(session),
        *message_items(session, nothing, lambda _: False, whole),
    ]
    return render(BRIEF_OPENING, [replace(item, ticked=ticks.get(item.key, item.ticked)) for item in items], recall)


def _goal_items(session: Session) -> Iterator[NoteItem]:
    goal = goal_of(session)
    summed_up = list(_section(session, "goal", "intent", "The request, as the agent's last summary put it"))
    if goal and session.plan and goal.at == session.plan.at:
        plan = unlifted(session.plan.text, goal.at.line, session)
        given = f"The plan that the user approved, which may be partly done:\n{_ends(plan, _PLAN)}"
        yield NoteItem("goal", goal.text, goal.at, source=goal.source, given=given)
    elif goal and (goal.sure or not (is_delivered(session, goal.at.line) or _repeats(summed_up, goal.text))):
        lead = "The user asked" if goal.sure else "This began with an earlier request, which may be done"
        given = f'{lead}: "{unlifted(goal.text, goal.at.line, session)}"'
        yield NoteItem("goal", goal.text, goal.at, source=goal.source, given=given)
    if not (goal and goal.sure):
        yield from summed_up


def _repeats(items: Iterable[NoteItem], text: str) -> bool:
    return any(Kept(item.text).message(text) for item in items)


def _state_items(session: Session, calls: Sequence[Turn], whole: Whole) -> Iterator[NoteItem]:
    if session.summary and sum(reply.at > session.summary.at for reply in session.replies) < _HANDOFF_LASTS:
        yield from _section(session, "state", "current", "The work, as the agent's last summary put it")
        yield from _section(session, "state", "next", "The next step at that time")
    turns = _last_turns(session)
    last_message = next((turn for turn in reversed(turns) if isinstance(turn, UserMessage)), None)
    closing = [turn for turn in turns[-2:] if isinstance(turn, Replied)] or [
        t for t in turns if isinstance(t, Replied)
    ][-1:]
    for turn in turns:
        if isinstance(turn, Replied):
            lead, text = "The agent said", _ends(turn.text, _LAST_REPLY if turn in closing else _REPLY)
        else:
            lead = (
                f'Asked "{shorten(masked(turn.about), _MESSAGE)}", the user said'
                if turn.via == "answer"
                else "The user said"
            )
            text = _ends(
                unlifted(as_given(whole(turn)), turn.at.line, session),
                _LAST_MESSAGE if turn is last_message else _MESSAGE,
            )
        yield NoteItem("state", f"{lead}: {text}", turn.at, source="last exchanges")
    yield from _since(session, calls)


def _since(session: Session, calls: Sequence[Turn]) -> Iterator[NoteItem]:
    """What the agent did last, with none of the output, and what that leaves open."""
    steps = (f"{shorten(masked(call.title), _STEP)}{' (failed)' * call.failed}" for call in calls[-_MOST_STEPS:])
    if text := "\n".join(steps).replace(f"{session.cwd}/" if session.cwd else "\0", ""):
        yield NoteItem("state", f"The agent's last tool calls, already made:\n{text}", source="last steps")
    for check in session.failures:
        yield NoteItem("state", f"Failing when last run: {check.command}", check.at, source=f"failed {check.kind}")
    for request in () if _has_reported(session) else open_requests(session):
        text = f'The agent had not yet reported back on: "{shorten(masked(request.text), _MESSAGE // 2)}"'
        yield NoteItem("state", text, request.at, source="open request")


def _has_reported(session: Session) -> bool:
    return bool(session.messages and report(session, session.messages[-1].at.line))


def _last_turns(session: Session) -> list[UserMessage | Replied]:
    """The last few messages, each with the last reply before the next. The work in hand gets its last three."""
    messages = [said for said in session.messages if said.text or said.about][-_EXCHANGES:]
    turns: list[UserMessage | Replied] = []
    for said, end in zip(messages, [*(later.at.line for later in messages[1:]), 0], strict=False):
        replies = [reply for reply in session.replies if said.at.line < reply.at.line < (end or END)]
        # A turn's report is its last long reply: a hook can draw a short one after it.
        longest = [max(replies[-2:], key=lambda reply: len(reply.text))] if replies else []
        turns += [said, *(longest if end else replies[-3:])]
    return turns or list(session.replies[-3:])


def _file_items(session: Session) -> Iterator[NoteItem]:
    uncommitted = {edit.path for edit in session.uncommitted}
    for edit in session.files[-_MOST_FILES:]:
        committed = edit.path not in uncommitted and inside(session.cwd, edit.path)
        given = f"{edit.path} (committed)" if committed else edit.path
        yield NoteItem("file", edit.path, edit.at, source="edited", given=given)
    request = f"the last pull request opened was #{session.pull_request}" if session.pull_request else ""
    if where := "; ".join(filter(None, (session.branch and f"branch {session.branch}", request))):
        yield NoteItem("file", where, ticked=bool(session.messages or session.summary), source="git")


def _section(session: Session, kind: NoteKind, key: str, lead: str) -> Iterator[NoteItem]:
    body = body_of(split_sections(session.summary.text), key) if session.summary else ""
    if session.summary and not says_nothing(body):
        # The checks speak for themselves further down, and the summary may have been wrong about them.
        outcomes = {check.kind: check.outcome for check in session.checks if check.outcome != "unknown"}
        failing = {what for what, last in outcomes.items() if last != "passed"}
        for claim in claims_in(Summary(session.summary.text)) if failing or session.failures else ():
            body = body.replace(claim.quote, "[…]") if claim.kind in failing or session.failures else body
        text = _ends(unlifted(body, session.summary.at.line, session), _SECTION)
        yield NoteItem(kind, text, session.summary.at, source="last handoff", given=f"{lead}: {text}")


def _ends(text: str, length: int) -> str:
    """Secrets are masked before the cut, which could leave a part of one that no longer looks like it."""
    text = "\n".join(line for line in masked(text).split("\n") if line.strip())
    return both_ends(text, length).replace("\n\n", "\n[…]\n")
