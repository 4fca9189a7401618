"""What a running session wants from the person. It is read from the transcript's end, and never stored."""

from functools import lru_cache
from typing import NamedTuple

from passdown.catalog.discovery import discover, signature
from passdown.host.registry import Running
from passdown.text.display import harmless
from passdown.text.questions import closing_question
from passdown.transcript.jsonl.reader import Signature, is_subagent
from passdown.transcript.jsonl.records import open_transcript
from passdown.transcript.scan.last_turn import LastTurn, OpenCall, read_last_turn

# What the registry says of a menu that the person opened, such as /model's. No tool call is behind it.
_MENU = "dialog open"
_REASONS = {"plan": "plan to approve", "question": "asks a question"}
_LONGEST = 4000
_MOST_SUBAGENTS = 20


class Need(NamedTuple):
    """`reason` is a few words. `detail` is the command, plan, question or error, with its secrets masked.

    It is `prose` when the agent wrote it for the person, and the session is `stopped` when it is an error.
    """

    reason: str = ""
    detail: str = ""
    prose: bool = False
    stopped: bool = False


def need_of(running: Running, path: str, *, asking: bool) -> Need:
    """`asking` is the ledger's verdict that the last reply ends on a question. A session at work needs nothing."""
    if running.status == "busy":
        return Need()
    turn = last_turn(path)
    if turn.error and not running.headless:
        return Need(turn.error, _shown(turn.text), stopped=True)
    if running.status != "waiting":
        return Need("asks a question", _question(turn.text), prose=True) if asking else Need()
    reason = running.waiting_for or "waits for your answer"
    if reason == _MENU or not (call := _waiting_call(turn, path, running.started)):
        return Need(reason)
    if call.kind in _REASONS:
        return Need(_REASONS[call.kind], _shown(call.text), prose=True)
    return Need(reason, _shown(f"{call.tool}: {call.text}" if call.text else call.tool))


def last_turn(path: str) -> LastTurn:
    """Empty for a transcript that cannot be read."""
    return _read(path, found) if (found := signature(path)) else LastTurn()


@lru_cache(maxsize=64)
def _read(path: str, found: Signature) -> LastTurn:
    try:
        with open_transcript(path, skipping=True) as file:
            return read_last_turn(file, found.size, subagent=is_subagent(path))
    except OSError:
        return LastTurn()


def _waiting_call(turn: LastTurn, path: str, started: float) -> OpenCall | None:
    """Claude Code asks about calls in their order. Where several subagents have one open, any may be the one."""
    if own := [call for call in turn.calls if call.kind != "subagent"]:
        return own[0]
    files = discover([f"{path.removesuffix('.jsonl')}/subagents"]) if path else {}
    recent = sorted((p for p in files if files[p].modified / 1e9 >= started), key=lambda p: files[p].modified)
    delegated = [calls[0] for subagent in recent[-_MOST_SUBAGENTS:] if (calls := last_turn(subagent).calls)]
    return delegated[0] if len(delegated) == 1 else None


@lru_cache(maxsize=64)
def _question(reply: str) -> str:
    return _shown(closing_question(reply))


@lru_cache(maxsize=64)
def _shown(text: str) -> str:
    from passdown.text.secrets.masking import masked  # Too slow for the start-up of every `status`.

    # Half a secret is not recognised, so the text is masked well past the place where it is cut.
    text = masked(harmless(text[: _LONGEST * 8])).strip()
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
