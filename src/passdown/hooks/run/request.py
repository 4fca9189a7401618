"""What Claude Code tells a hook."""

import json
import os
import select
import time

from passdown.errors import PassdownError

# Each event, and the key of its input that says what brought it on.
_TRIGGERS = {
    "PreCompact": "trigger",
    "SubagentStop": "agent_type",
    "SessionStart": "source",
    "PostCompact": "trigger",
    "SessionEnd": "reason",
}
_LONGEST = 8 << 20


class Request:
    """One call. It is a plain class because `dataclasses` and `typing` take longer to load than an idle call may.

    `focus` is what the person typed after /compact. `summary` is the summariser's reply, for PostCompact.
    `agent` is set when the event is a subagent's, and `process` when the client tells its own id.
    """

    def __init__(self, given: dict[str, object]) -> None:
        def text(key: str) -> str:
            value = given.get(key)
            if not isinstance(value, str | None):
                raise PassdownError(f"its input's {key} is not text")
            return value or ""

        self.event, self.transcript = text("hook_event_name"), os.path.expanduser(text("transcript_path"))
        if self.event not in _TRIGGERS:
            raise PassdownError("it was called for an event that it does not serve. Run: passdown hooks install")
        name = os.path.basename(self.transcript).removesuffix(".jsonl")
        self.session = text("session_id") or name
        self.agent = text("agent_id") or (name if name.startswith("agent-") else "")
        self.process, self.prompt = os.environ.get("CLAUDE_PID", ""), text("prompt_id")
        self.trigger, self.cwd = text(_TRIGGERS[self.event]), text("cwd")
        self.focus = text("custom_instructions").strip()
        self.summary = text("compact_summary")


def read_request(descriptor: int, deadline: float) -> Request:
    given = _read_json(descriptor, deadline)
    if not isinstance(given, dict):
        raise PassdownError("its input is not a JSON object")
    return Request(given)


def read_before(descriptor: int, deadline: float) -> bytes | None:
    """The next bytes, which are none at the end. None once `time.monotonic()` has passed the deadline."""
    left = deadline - time.monotonic()
    return os.read(descriptor, 1 << 20) if left > 0 and select.select([descriptor], [], [], left)[0] else None


def _read_json(descriptor: int, deadline: float) -> object:
    """It returns as soon as the value is whole, without waiting for the input to close."""
    data = b""
    while len(data) < _LONGEST:
        try:
            piece = read_before(descriptor, deadline)
        except OSError as error:
            raise PassdownError(f"its input cannot be read: {error.strerror}") from None
        if piece is None:
            raise PassdownError("no complete input arrived in time")
        data += piece
        if not piece or piece.rstrip().endswith(b"}"):
            try:
                # A summary can hold half of a surrogate pair, which orjson refuses.
                return json.loads(data.decode(errors="replace").removeprefix("\ufeff"))
            except (ValueError, RecursionError):
                if not piece:
                    raise PassdownError("its input is not JSON") from None
    raise PassdownError("its input is too long")
