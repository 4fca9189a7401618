"""What Claude Code tells a hook, as JSON on stdin and in the environment."""

import json
import os

from passdown.errors import PassdownError

# Each event, and the key of its input that says what brought it on. Earlier releases installed SubagentStop.
_TRIGGERS = {
    "PreCompact": "trigger",
    "PostCompact": "trigger",
    "SessionStart": "source",
    "SessionEnd": "reason",
    "SubagentStart": "agent_type",
    "SubagentStop": "agent_type",
}
_MOST_BYTES = 8 << 20


class HookInput:
    """One event. It is a plain class because `dataclasses` takes longer to load than an idle call may.

    `focus` is what the person typed after /compact, and `summary` the summariser's reply. `agent` is set when the event
    is a subagent's, and `process` when the client tells its own process id.
    """

    def __init__(self, fields: dict[str, object]) -> None:
        def text(key: str) -> str:
            value = fields.get(key)
            if not isinstance(value, str | None):
                raise PassdownError(f"its input's {key} is not text")
            return value or ""

        self.event = text("hook_event_name")
        if self.event not in _TRIGGERS:
            raise PassdownError("it was called for an event that it does not serve", "Run: passdown hooks install")
        self.trigger = text(_TRIGGERS[self.event])
        self.transcript = os.path.expanduser(text("transcript_path"))
        name = os.path.basename(self.transcript).removesuffix(".jsonl")
        self.session = text("session_id") or name
        self.agent = text("agent_id") or (name if name.startswith("agent-") else "")
        self.process = os.environ.get("CLAUDE_PID", "")
        self.prompt = text("prompt_id")
        self.cwd = text("cwd")
        self.focus = text("custom_instructions").strip()
        self.summary = text("compact_summary")

    @property
    def starts_agent(self) -> bool:
        """Whether what the hook prints reaches an agent, and a line can reach the person."""
        return self.event in ("SessionStart", "SubagentStart")

    @property
    def is_subagents(self) -> bool:
        return bool(self.agent) or self.event.startswith("Subagent")

    @property
    def has_work(self) -> bool:
        """Whether it is about the session's own compaction, /clear or end. Any other start gets only the pins."""
        return not self.is_subagents and (self.event != "SessionStart" or self.trigger in ("compact", "clear"))


def read_input() -> HookInput:
    """Returns as soon as the JSON is whole, without waiting for stdin to close."""
    data = b""
    while len(data) < _MOST_BYTES:
        try:
            piece = os.read(0, 1 << 20)
        except OSError as error:
            raise PassdownError(f"its input cannot be read: {error.strerror}") from None
        data += piece
        if piece and not piece.rstrip().endswith(b"}"):
            continue
        try:
            # A summary can hold half of a surrogate pair, which orjson refuses.
            fields = json.loads(data.decode(errors="replace").removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            if piece:
                continue
            raise PassdownError("its input is not JSON") from None
        if not isinstance(fields, dict):
            raise PassdownError("its input is not a JSON object")
        return HookInput(fields)
    raise PassdownError("its input is too long")
