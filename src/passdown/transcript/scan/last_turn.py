"""How a transcript's last turn stands: the agent's last words, calls that have no result, or what stopped it."""

from itertools import islice
from typing import BinaryIO, NamedTuple

from passdown.transcript.conversation import subject_of
from passdown.transcript.decode.decoder import Decoder
from passdown.transcript.events import Planned, Summarized, UserMessage
from passdown.transcript.jsonl.fields import blocks, mapping, sequence, string, text_of
from passdown.transcript.jsonl.records import Record
from passdown.transcript.scan.ending import MOST_RECORDS, records_backwards

_CAUSES = {"rate_limit": "usage limit", "billing_error": "usage limit", "authentication_failed": "login needed"}
# Older clients name no cause, or `unknown`, and only their wording tells.
_WORDINGS = {"/login": "login needed", "limit reached": "usage limit", "hit your limit": "usage limit"}
_PLAN = "ExitPlanMode"
_QUESTION = "AskUserQuestion"


class OpenCall(NamedTuple):
    """A tool call that has no result. `text` is its command, path, plan or questions, not yet masked."""

    tool: str
    text: str

    @property
    def kind(self) -> str:
        return {_PLAN: "plan", _QUESTION: "question", "Agent": "subagent", "Task": "subagent"}.get(self.tool, "tool")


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
    for offset, record in islice(records_backwards(file, size, skimming=False), MOST_RECORDS):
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
        elif calls or answered:  # Words before the calls: nothing earlier can still be open.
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
    if tool == _PLAN:
        return OpenCall(tool, string(given.get("plan")))
    if tool == _QUESTION:
        return OpenCall(tool, "\n".join(_question(mapping(asked)) for asked in sequence(given.get("questions"))))
    return OpenCall(tool.rpartition("__")[2], subject_of(given))


def _question(asked: Record) -> str:
    """`Which delimiter? (Comma / Tab)`"""
    options = " / ".join(string(mapping(option).get("label")) for option in sequence(asked.get("options")))
    return string(asked.get("question")) + (f" ({options})" if options else "")
