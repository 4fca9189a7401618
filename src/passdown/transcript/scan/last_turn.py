"""The state of the last turn: the agent's last words, the calls that have no result, or the error that stopped it."""

from typing import BinaryIO, NamedTuple

from passdown.transcript.conversation import subject_of
from passdown.transcript.decode.decoder import Decoder
from passdown.transcript.events import Planned, Summarized, UserMessage
from passdown.transcript.jsonl.fields import blocks, mapping, sequence, string, text_of
from passdown.transcript.jsonl.records import Record, records_backwards

_CAUSES = {"rate_limit": "usage limit", "billing_error": "usage limit", "authentication_failed": "login needed"}
# Older clients name no cause, or `unknown`, and only their wording tells.
_WORDINGS = {"/login": "login needed", "limit reached": "usage limit", "hit your limit": "usage limit"}
_CALL_KINDS = {"ExitPlanMode": "plan", "AskUserQuestion": "question", "Agent": "subagent", "Task": "subagent"}


class OpenCall(NamedTuple):
    """A tool call that has no result. `text` is its command, path, plan or questions, not yet masked.

    `kind` is `plan`, `question`, `subagent` or `tool`.
    """

    tool: str
    kind: str
    text: str


class LastTurn(NamedTuple):
    """`error` is `usage limit`, `login needed` or `API error`, and `text` is then the client's message.

    Otherwise `text` is the reply that ended the turn, if one did. `calls` are in the order that they were made.
    """

    text: str = ""
    error: str = ""
    calls: tuple[OpenCall, ...] = ()
    interrupted: bool = False


def read_last_turn(file: BinaryIO, size: int, *, subagent: bool = False) -> LastTurn:
    """Empty when the person or a compaction came last. A command to the client, such as `/login`, changes nothing."""
    answered: set[str] = set()
    calls: list[OpenCall] = []
    for record, offset in records_backwards(file, size):
        if record.get("type") not in ("user", "assistant") or (record.get("isSidechain") and not subagent):
            continue
        message = mapping(record.get("message"))
        content, text = blocks(message.get("content")), text_of(message.get("content")).strip()
        if record["type"] == "user":
            if results := {string(b.get("tool_use_id")) for b in content if b.get("type") == "tool_result"}:
                answered |= results
            elif text.startswith("[Request interrupted") and not (calls or answered):
                return LastTurn(interrupted=True)
            elif _begins_turn(record, offset, subagent):
                break
        elif used := [block for block in content if block.get("type") == "tool_use"]:
            calls[:0] = [_open_call(block) for block in used if string(block.get("id")) not in answered]
        elif calls or answered:  # These are the words before the calls, so nothing earlier can still be open.
            break
        elif record.get("isApiErrorMessage"):
            return LastTurn(text, _cause(record, text))
        elif message.get("model") != "<synthetic>":
            return LastTurn(text)
    return LastTurn(calls=tuple(calls))


def _begins_turn(record: Record, offset: int, subagent: bool) -> bool:
    events = Decoder(subagent=subagent).decode(record, 0, offset)
    return any(isinstance(event, UserMessage | Planned | Summarized) for event in events)


def _cause(record: Record, text: str) -> str:
    worded = (cause for words, cause in _WORDINGS.items() if words in text.lower())
    return _CAUSES.get(string(record.get("error"))) or next(worded, "API error")


def _open_call(block: Record) -> OpenCall:
    tool, given = string(block.get("name")), mapping(block.get("input"))
    kind = _CALL_KINDS.get(tool, "tool")
    questions = "\n".join(_question(mapping(asked)) for asked in sequence(given.get("questions")))
    text = string(given.get("plan")) if kind == "plan" else questions or subject_of(given)
    return OpenCall(tool.rpartition("__")[2], kind, text)


def _question(asked: Record) -> str:
    """The question with its options, as in `Which delimiter? (Comma / Tab)`."""
    options = " / ".join(string(mapping(option).get("label")) for option in sequence(asked.get("options")))
    return string(asked.get("question")) + (f" ({options})" if options else "")
