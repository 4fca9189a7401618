"""What Claude Code tells a hook."""

import json
import os
from typing import NamedTuple

from passdown.errors import PassdownError

_EVENTS = ("PreCompact", "SessionStart", "PostCompact")
_LONGEST = 8 << 20


class Request(NamedTuple):
    """`trigger` is `auto` or `manual`, or SessionStart's source. `focus` is what the person typed after /compact."""

    event: str
    trigger: str
    focus: str
    transcript: str
    cwd: str
    subagent: bool


def read_request(descriptor: int) -> Request:
    given = _read_json(descriptor)
    if not isinstance(given, dict):
        raise PassdownError("its input is not a JSON object")

    def text(key: str) -> str:
        value = given.get(key)
        if not isinstance(value, str | None):
            raise PassdownError(f"its input's {key} is not text")
        return value or ""

    event, transcript = text("hook_event_name"), text("transcript_path")
    if event not in _EVENTS:
        raise PassdownError("it was called for an event that it does not serve. Run: passdown hooks install")
    return Request(
        event,
        text("source" if event == "SessionStart" else "trigger"),
        text("custom_instructions").strip(),
        transcript,
        text("cwd"),
        subagent=bool(given.get("agent_id")) or os.path.basename(transcript).startswith("agent-"),
    )


def _read_json(descriptor: int) -> object:
    """It returns as soon as the value is whole, without waiting for the input to close."""
    data = b""
    while len(data) < _LONGEST:
        try:
            piece = os.read(descriptor, 1 << 20)
        except OSError as error:
            raise PassdownError(f"its input cannot be read: {error.strerror}") from None
        data += piece
        if not piece or piece.rstrip().endswith(b"}"):
            try:
                # A summary can hold half of a surrogate pair, which orjson refuses.
                return json.loads(data.decode("utf-8-sig", errors="replace"))
            except (ValueError, RecursionError):
                if not piece:
                    raise PassdownError("its input is not JSON") from None
    raise PassdownError("its input is too long")
