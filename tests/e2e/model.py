"""A stand-in for the Messages API that says what a test tells it to, and remembers what it was asked."""

import json
import threading
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from passdown.demo.writer import summary
from tests.tools.hooks import raw_summary

HANDOFF = summary(intent="Export invoices as CSV.", pending=["Document the delimiter flag"], current="Rounding.")


@dataclass(frozen=True)
class Turn:
    """One reply. `context` is the size that it reports, `shell` a command that it asks to run, `delegate` a task
    for a subagent of that `agent` type, and `tool` any other tool's name and input."""

    text: str = "Finished that."
    context: int = 20_000
    shell: str | None = None
    delegate: str | None = None
    agent: str = "general-purpose"
    tool: tuple[str, dict] | None = None


@dataclass(frozen=True)
class Asked:
    """One request. `newest` is the text that follows the model's last reply, and `everything` all of its messages'."""

    purpose: str
    newest: str
    everything: str


def _text(message):
    content = message["content"]
    if isinstance(content, str):
        return content
    return "\n".join(_text(block) if "content" in block else block.get("text", "") for block in content)


def _understood(body):
    messages = body.get("messages", [])
    replies = [index for index, message in enumerate(messages) if message["role"] == "assistant"]
    newest = "\n".join(map(_text, messages[replies[-1] + 1 if replies else 0 :]))
    if "<example>" in newest and "</summary>" in newest:
        purpose = "compaction"
    elif "SUGGESTION MODE" in newest:
        purpose = "suggestion"
    elif messages and Model.SUBAGENT in _text(messages[0]) and body.get("tools"):
        purpose = "subagent"
    else:
        purpose = "turn" if body.get("tools") and not newest.endswith("Warmup") else "chore"
    return Asked(purpose, newest, "\n".join(map(_text, messages)))


class Model:
    SUGGESTION = "run the linter"
    # A conversation that opens with this is a subagent's.
    SUBAGENT = "As a subagent:"

    def __init__(self):
        """`script` holds the next turns' replies, `for_subagent` a subagent's, and `handoffs` the next summaries."""
        self.script, self.for_subagent, self.handoffs, self._asked = [], [], [], []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Endpoint)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def asked(self, purpose):
        return [request for request in self._asked if request.purpose == purpose]

    def after(self, purpose):
        """The first turn that followed the last such request."""
        last = max(index for index, request in enumerate(self._asked) if request.purpose == purpose)
        return next(request for request in self._asked[last:] if request.purpose == "turn")

    def turn_for(self, body):
        request = _understood(body)
        self._asked.append(request)
        if request.purpose in ("turn", "subagent"):
            script = self.script if request.purpose == "turn" else self.for_subagent
            return script.pop(0) if script else Turn()
        if request.purpose == "compaction":
            return Turn(raw_summary(self.handoffs.pop(0) if self.handoffs else HANDOFF))
        return Turn(
            self.SUGGESTION if request.purpose == "suggestion" else '{"title": "CSV exporter", "isNewTopic": false}'
        )


class _Endpoint(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._open("text/plain")

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "count_tokens" in self.path:
            self._whole({"input_tokens": 50})
            return
        turn = self.server.model.turn_for(body)
        blocks = [{"type": "text", "text": turn.text}]
        call = f"toolu_{uuid.uuid4().hex}"
        if turn.delegate:
            name = "Agent" if any(tool.get("name") == "Agent" for tool in body["tools"]) else "Task"
            task = {"description": "Look", "prompt": turn.delegate, "subagent_type": turn.agent}
            blocks.append({"type": "tool_use", "id": call, "name": name, "input": task})
        if turn.shell:
            blocks.append({"type": "tool_use", "id": call, "name": "Bash", "input": {"command": turn.shell}})
        if turn.tool:
            blocks.append({"type": "tool_use", "id": call, "name": turn.tool[0], "input": turn.tool[1]})
        head = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": body["model"]}
        head["usage"] = {"input_tokens": 5, "cache_read_input_tokens": turn.context, "output_tokens": 5}
        ending = {"stop_reason": "tool_use" if blocks[1:] else "end_turn"}
        if body.get("stream"):
            self._streamed(head, blocks, ending)
        else:
            self._whole(head | ending | {"content": blocks})

    def _streamed(self, head, blocks, ending):
        self._open("text/event-stream")
        self._event("message_start", message=head | {"content": []})
        for index, block in enumerate(blocks):
            if "input" in block:
                self._event("content_block_start", index=index, content_block=block | {"input": {}})
                delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
            else:
                self._event("content_block_start", index=index, content_block=block | {"text": ""})
                delta = block | {"type": "text_delta"}
            self._event("content_block_delta", index=index, delta=delta)
            self._event("content_block_stop", index=index)
        self._event("message_delta", delta=ending, usage={"output_tokens": 5})
        self._event("message_stop")

    def _open(self, kind):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()

    def _whole(self, value):
        self._open("application/json")
        self.wfile.write(json.dumps(value).encode())

    def _event(self, name, **fields):
        self.wfile.write(f"event: {name}\ndata: {json.dumps({'type': name} | fields)}\n\n".encode())

    def log_message(self, *_):
        """Silence."""
