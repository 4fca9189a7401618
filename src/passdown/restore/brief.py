"""The brief: the record for a reader who has no summary, and so needs to be told where the work stood."""

from collections.abc import Iterable, Iterator, Sequence

from passdown.focus.model import Pin
from passdown.handoff.standing import QUOTATION
from passdown.ledger.session import Session
from passdown.ledger.turns import between
from passdown.progress.open_work import listed_tasks
from passdown.restore.model import Note, NoteItem
from passdown.restore.note import Listing, compose, decisions, entry, failure_items
from passdown.restore.recall import Recall
from passdown.restore.record import MessageRecord
from passdown.text import notes
from passdown.text.display import shorten
from passdown.text.fences import both_ends
from passdown.text.quotations import essence, pieces_of
from passdown.text.secrets.masking import masked
from passdown.transcript.conversation import Turn

_PLAN_LENGTH = 2400
_LAST_WORDS_LENGTH = 1200
_CALL_LENGTH = 160
_MOST_CALLS = 6
_MOST_FILES = 12
# Room for a listing's heading and indents, and for each of the shorter listings.
_FRAME = 400
_SHORT_LISTING = 900
_NOT_SAID = "[a quotation that is in no message of the user's]"


def brief_of(record: MessageRecord, pins: Iterable[Pin], calls: Sequence[Turn]) -> Note:
    """`calls` are the tool calls of a turn that has not ended."""
    session = record.session
    state = [*_last_words(session, record.recall), *_calls(session, calls), *_jobs(session), *failure_items(session)]
    listings = [
        decisions(record),
        Listing(notes.PLAN, list(_plan(record)), _PLAN_LENGTH + _FRAME),
        Listing(notes.TASKS, list(_tasks(session)), _SHORT_LISTING),
        Listing(notes.STATE, state, _LAST_WORDS_LENGTH + _SHORT_LISTING),
        Listing(notes.FILES, list(_files(session)), _SHORT_LISTING),
    ]
    return compose(notes.BRIEF_OPENING, pins, record.with_replies(), listings)


def record_before_plan(record: MessageRecord, pins: Iterable[Pin]) -> Note:
    """For the session that a plan's "clear context" begins. The plan says where the work stands, so this does not."""
    return compose(notes.BRIEF_OPENING, pins, record.with_replies(), [decisions(record)])


def _plan(record: MessageRecord) -> Iterator[NoteItem]:
    if plan := record.session.plan:
        text = _without_middle(plan.text, _PLAN_LENGTH, record.recall.line(plan.at.line))
        yield entry(record.session, "goal", text, "approved plan", plan.at)


def _tasks(session: Session) -> Iterator[NoteItem]:
    for task in listed_tasks(session):
        text = _less_invented(task.text, session) if "user" in task.text.lower() else task.text
        yield entry(session, "task", text, task.source, task.at, "" if task.sure else "Perhaps done since: ")


def _less_invented(task: str, session: Session) -> str:
    """A summary's task can quote the user in words that nobody typed."""
    said = essence(" ".join(exchange.message.text for exchange in session.exchanges))
    return QUOTATION.sub(lambda found: found[0] if all(p in said for p in pieces_of(found[0])) else _NOT_SAID, task)


def _last_words(session: Session, recall: Recall) -> Iterator[NoteItem]:
    """A message typed after them stands in the record with no reply, which shows that it is newer."""
    for reply in session.replies[-1:]:
        is_last = not between(session.messages, reply.at.line)
        lead = "The agent's last words: " if is_last else "The agent's words before the user's last: "
        text = _without_middle(reply.text, _LAST_WORDS_LENGTH, recall.line(reply.at.line))
        yield entry(session, "state", text, "last words", reply.at, lead)


def _calls(session: Session, calls: Sequence[Turn]) -> Iterator[NoteItem]:
    """With none of their output."""
    lines = [shorten(masked(call.title), _CALL_LENGTH) + (" (failed)" if call.failed else "") for call in calls]
    if text := "\n".join(lines[-_MOST_CALLS:]):
        text = text.replace(f"{session.cwd}/", "") if session.cwd else text
        yield entry(session, "state", text, "last tool calls", lead="The agent's last tool calls, already made:\n")


def _jobs(session: Session) -> Iterator[NoteItem]:
    for job in session.jobs:
        text = f"{shorten(masked(job.what), _CALL_LENGTH)} (id {job.id})"
        yield entry(session, "state", text, "background", job.at, "Started in the background, and not yet reported: ")


def _files(session: Session) -> Iterator[NoteItem]:
    for edit in session.files[-_MOST_FILES:]:
        text = f"{edit.path} (committed)" if edit.path in session.committed else edit.path
        yield entry(session, "file", text, "edited", edit.at)
    branch = f"branch {session.branch}" if session.branch else ""
    request = f"the last pull request opened was #{session.pull_request}" if session.pull_request else ""
    if (where := "; ".join(filter(None, (branch, request)))) and (session.exchanges or session.plan or session.files):
        yield entry(session, "file", where, "git")


def _without_middle(text: str, length: int, command: str) -> str:
    """Secrets are masked before the cut, which could leave a part of one that no longer looks like it."""
    text = "\n".join(line for line in masked(text).split("\n") if line.strip())
    return both_ends(text, length).replace("\n\n", f"\n[Middle cut for room. To read it: {command}]\n")
