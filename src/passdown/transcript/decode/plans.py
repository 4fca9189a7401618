"""Approved plans, and the words that the person typed while approving one."""

from passdown.text.patterns import lazy
from passdown.transcript.decode.authorship import Source, message_from
from passdown.transcript.decode.wrappers import unwrap
from passdown.transcript.events import Continued, Event, Place, Planned, UserMessage
from passdown.transcript.jsonl.fields import string
from passdown.transcript.jsonl.records import Record

_OPENING = "Implement the following plan:"
_CLOSING = "If you need specific details from before exiting plan mode"
_FEEDBACK = "\n\nUser feedback on this plan:"
# read the full transcript at: /home/dev/.claude/projects/-home-dev-shop/6f996950-74b6.jsonl
_TRANSCRIPT = lazy(r"transcript at: [^\n]{0,4096}?([\w-]{1,100})\.jsonl")


def opening_plan(record: Record, text: str, source: Source, at: Place) -> list[Event]:
    """The events of the record with which "clear context" begins a session. Empty for any other record."""
    plan = string(record.get("planContent"))
    if not (plan or _is_worded_by_client(text, record, source)):
        return []
    body, found, closing = text.removeprefix(_OPENING).rpartition(_CLOSING)
    if not found:
        body, marker, words = closing.partition(_FEEDBACK)
        closing = marker + words
    events: list[Event] = []
    if origin := _TRANSCRIPT.search(closing.partition(_FEEDBACK)[0]):
        events.append(Continued(at, origin[1]))
    return [*events, Planned(at, (plan or body).strip()), *feedback_in(record, closing, plan, at)]


def feedback_in(fields: Record, text: str, plan: str, at: Place) -> list[UserMessage]:
    """What was typed at the approval: in a field, or else in the text, outside the plan."""
    after_plan = text.replace(plan.strip(), "", 1).partition(_FEEDBACK)[2]
    words = string(fields.get("planFeedback")) or string(fields.get("userFeedback")) or after_plan
    said = unwrap(words, "human")
    return [message_from(said, at)] if said.text else []


def _is_worded_by_client(text: str, record: Record, source: Source) -> bool:
    """A person can begin a prompt with the same words, and then it is their message."""
    if not text.startswith(_OPENING) or record.get("rowSource") == "hook":
        return False
    if record.get("origin") == {"kind": "auto-continuation"}:
        return True
    if source in ("client", "other", "typed"):
        return False
    return _CLOSING in text or (source == "unsaid" and text.startswith("\n\n", len(_OPENING)))
