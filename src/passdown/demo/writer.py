"""Writing a transcript the way Claude Code does. The demo, the tests and the benchmark make theirs with it."""

import time
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import orjson

from passdown.text.patterns import lazy
from passdown.text.times import iso
from passdown.transcript.decode.decoder import LEAD_IN

HEADINGS = {
    "intent": "Primary Request and Intent",
    "concepts": "Key Technical Concepts",
    "files": "Files and Code Sections",
    "errors": "Errors and fixes",
    "solving": "Problem Solving",
    "messages": "All user messages",
    "pending": "Pending Tasks",
    "current": "Current Work",
    "next": "Optional Next Step",
}
# Each "/" of "/home/dev/invoices", whose transcripts lie in "-home-dev-invoices".
_NOT_ALPHANUMERIC = lazy(r"[^A-Za-z0-9]")
REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected."


def summary(**bodies: str | Sequence[str]) -> str:
    """A nine-section summary. A list becomes bullets, and a section left out says "None."."""
    sections = []
    for number, (key, heading) in enumerate(HEADINGS.items(), 1):
        body = bodies.get(key) or "None."
        lines = body.strip("\n").split("\n") if isinstance(body, str) else [f"- {line}" for line in body]
        sections.append("\n".join([f"{number}. {heading}:", *(f"   {line}".rstrip() for line in lines)]))
    return (
        f"{LEAD_IN} that ran out of context. The summary below covers the earlier portion of the conversation.\n\n"
        "Summary:\n" + "\n\n".join(sections) + "\n\n"
        "If you need specific details from before compaction, read the full transcript at: transcript.jsonl"
    )


def pasted(text: str) -> str:
    """A paste that collapsed in the box, as it stands in a prompt."""
    return f'\n\n<pasted_content id="4b2f">\n{text}\n</pasted_content id="4b2f">\n'


class Writer:
    """Each call appends at once and returns the writer. Records are a `pace` of seconds apart, from `clock` on."""

    def __init__(
        self,
        projects: Path,
        cwd: str = "/home/dev/invoices",
        *,
        session_id: str | None = None,
        branch: str = "main",
        version: str = "2.1.358",
        model: str = "claude-opus-5-6",
        clock: float | None = None,
        pace: float = 0.001,
    ) -> None:
        self.id = session_id or str(uuid.uuid4())
        self.path = projects / _NOT_ALPHANUMERIC.sub("-", cwd) / f"{self.id}.jsonl"
        self.cwd, self.branch, self.version, self.model = cwd, branch, version, model
        self.clock, self.pace = clock or time.time(), pace
        self.tokens, self.sidechain = 20_000, False
        # The uuids of the last record and of each summary. Setting `last` back makes a rewind.
        self.last: str | None = None
        self.handoffs: list[str] = []
        self._tasks = 0

    def write(self, data: bytes) -> Self:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            file.write(data)
        return self

    def note(self, kind: str, **fields: Any) -> Self:
        """A record outside the conversation's chain."""
        return self.write(orjson.dumps({"type": kind, **fields, "sessionId": self.id}) + b"\n")

    def record(self, kind: str, **fields: Any) -> Self:
        parent, self.last = self.last, str(uuid.uuid4())
        self.clock += self.pace
        record = {
            "parentUuid": parent,
            "isSidechain": self.sidechain,
            "userType": "external",
            "cwd": self.cwd,
            "sessionId": self.id,
            "version": self.version,
            "gitBranch": self.branch,
            "type": kind,
            "uuid": self.last,
            "timestamp": iso(self.clock),
        }
        return self.write(orjson.dumps(record | fields) + b"\n")

    def title(self, text: str) -> Self:
        return self.note("ai-title", aiTitle=text)

    def prompt(self, content: str | list[dict[str, Any]], **fields: Any) -> Self:
        return self.record("user", message={"role": "user", "content": content}, **fields)

    def queue(self, operation: str, content: str = "") -> Self:
        self.clock += self.pace
        given = {"content": content} if content else {}
        return self.note("queue-operation", operation=operation, timestamp=iso(self.clock), **given)

    def reply(self, content: str | list[dict[str, Any]] = "Done.", *, tokens: int | None = None) -> Self:
        self.tokens = tokens or self.tokens + 500
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        usage = {"input_tokens": 4, "cache_read_input_tokens": self.tokens - 104, "output_tokens": 100}
        return self.record(
            "assistant", message={"role": "assistant", "model": self.model, "content": blocks, "usage": usage}
        )

    def tool(
        self, name: str, given: dict[str, Any], output: str = "", *, details: Any = None, error: bool = False
    ) -> Self:
        call = f"toolu_{uuid.uuid4().hex[:24]}"
        self.reply([{"type": "tool_use", "id": call, "name": name, "input": given}])
        result = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": error}
        return self.prompt([result], toolUseResult=details or {})

    def edit(self, *paths: str) -> Self:
        for path in paths:
            given = {"file_path": path if path.startswith("/") else f"{self.cwd}/{path}"}
            self.tool("Edit", given, f"The file {given['file_path']} has been updated.")
        return self

    def run(self, command: str, output: str = "", *, error: bool = False) -> Self:
        return self.tool("Bash", {"command": command}, output, error=error)

    def refuse(self, command: str, reason: str = "") -> Self:
        said = f" To tell you how to proceed, the user said:\n{reason}" if reason else ""
        return self.run(command, REFUSED + said, error=True)

    def todos(self, *todos: str | tuple[str, str]) -> Self:
        """Each is its text, or its text and status."""
        pairs = [(todo, "pending") if isinstance(todo, str) else todo for todo in todos]
        return self.tool("TodoWrite", {"todos": [{"content": text, "status": status} for text, status in pairs]})

    def task(self, *subjects: str) -> Self:
        """Create tasks, numbered from 1."""
        for subject in subjects:
            self._tasks += 1
            self.tool(
                "TaskCreate", {"subject": subject}, details={"task": {"id": str(self._tasks), "subject": subject}}
            )
        return self

    def update_task(self, number: int, **changes: str) -> Self:
        return self.tool("TaskUpdate", {"taskId": str(number), **changes}, details={"success": True})

    def command(self, name: str, arguments: str = "", output: str = "", *, failed: bool = False) -> Self:
        self.prompt("<local-command-caveat>Caveat</local-command-caveat>", isMeta=True)
        self.prompt(f"<command-name>/{name}</command-name>\n<command-args>{arguments}</command-args>")
        stream = "local-command-stderr" if failed else "local-command-stdout"
        return self.prompt(f"<{stream}>{output}</{stream}>")

    def compact(
        self,
        text: str | None = None,
        *,
        focus: str | None = None,
        kept: Sequence[str] = (),
        **bodies: str | Sequence[str],
    ) -> Self:
        """An automatic compaction; or with a `focus`, even an empty one, a manual one. `kept` are preserved uuids."""
        metadata = {
            "trigger": "auto" if focus is None else "manual",
            "preTokens": self.tokens,
            "postTokens": 9_000,
            "preservedMessages": {"uuids": list(kept)},
        }
        self.record("system", subtype="compact_boundary", parentUuid=None, compactMetadata=metadata)
        self.prompt(summary(**bodies) if text is None else text, isCompactSummary=True)
        self.handoffs.append(str(self.last))
        self.tokens = 9_000
        return self if focus is None else self.command("compact", focus, "Compacted")

    def subagent(self, name: str = "a1b2c3d") -> "Writer":
        child = Writer(self.path.parent.parent, self.cwd, session_id=self.id, clock=self.clock, pace=self.pace)
        child.path, child.sidechain = self.path.with_suffix("") / "subagents" / f"agent-{name}.jsonl", True
        return child
