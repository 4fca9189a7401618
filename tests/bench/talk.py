"""A made-up conversation whose records have the keys, sizes and mix of those in public transcripts."""

import random

import orjson

from passdown.text.times import iso
from tests.bench.prose import NOUNS, VERBS, bullets, code, handoff_text, name, prose
from tests.bench.prose import ticket as ticket

_COMMANDS = (
    ("cd {cwd} && python -m pytest tests/test_{noun}.py -q 2>&1 | tail -30", "\n41 passed in 2.31s"),
    ("python -m pytest -x -q -k {noun}", "\nFAILED tests/test_app.py::test_total - AssertionError\n1 failed, 9 passed"),
    ("ruff check src && mypy src/{noun}.py", "\nSuccess: no issues found in 1 source file"),
    ("npm run build --workspace {noun} 2>&1 | tail -20", "\n✓ built in 3.20s"),
    (
        "git add -A && git commit -m \"$(cat <<'EOF'\n{verb} the {noun}\n\n{why}\nEOF\n)\"",
        "\n[main 3f2a1bc] {verb} the {noun}\n 2 files changed, 9 insertions(+)",
    ),
    (
        "cd {cwd} && python - <<'EOF' > /tmp/{noun}.txt\n# {why}\nimport {noun}\nEOF\nrm /tmp/{noun}.txt",
        "",
    ),
)
_LOOKING = (
    'grep -rn "{verb}_{noun}" src tests | head -40',
    "ls -la src/{noun} && sed -n 1,80p src/{noun}/{verb}.py",
    "cd {cwd} && git diff --stat -- src/{noun} && git status --short",
    "git log --oneline -8 -- src/{noun} && gh pr view --json title,state --jq '.state' 2>/dev/null || true",
)
_ASKS = ("Now {} the {}.", "Can you {} the {} too?", "Don't ever {} a {} by hand.", "ok, {} the {} and commit", "yes")


class Talk:
    """Each method returns bytes to append. The same seed gives the same bytes."""

    def __init__(self, seed, cwd, clock):
        self.rng, self.cwd, self.clock = random.Random(seed), cwd, clock
        self.id, self.last, self.tokens, self.handoffs = self._uuid(), None, 20_000, 0
        self.title = f"{self.rng.choice(VERBS).title()} the {' '.join(self.rng.sample(NOUNS, 2))} {seed}"

    def opening(self):
        """As after `/clear`. Many sessions then take a few turns to say what they are about."""
        lines = self._user("<local-command-caveat>Caveat: do not respond.</local-command-caveat>", isMeta=True)
        lines += self._user("<command-name>/clear</command-name>\n<command-args></command-args>")
        lines += self._user("<local-command-stdout></local-command-stdout>")
        if self.rng.random() < 0.3:
            lines += self.prompt("Pick up the next task") + b"".join(self.step() for _ in range(8))
        return lines + self.prompt(f"{self.title}. {prose(self.rng, 1, 6)}") + self._attachments(2) + self._titled()

    def prompt(self, text=None):
        rng = self.rng
        if text is None:
            text = f"{rng.choice(_ASKS).format(rng.choice(VERBS), name(rng))} {prose(rng, 0, 2)}"
            if rng.random() < 0.03:
                text += f'\n\n<pasted_content id="e9c4">\n{bullets(rng, 30)}\n</pasted_content id="e9c4">\n'
        snapshot = self._note("file-history-snapshot", messageId=self._uuid(), snapshot={"trackedFileBackups": {}})
        return snapshot + self._user(text, permissionMode="default", origin={"kind": "human"})

    def step(self):
        """One reply of the agent, with a tool call and its result; now and then the turn ends."""
        rng, lines = self.rng, []
        self.tokens += rng.randrange(100, 500)
        reply = f"msg_{rng.getrandbits(96):x}"
        if rng.random() < 0.45:
            lines.append(self._reply(reply, type="thinking", thinking=prose(rng, 0, 2), signature=""))
        if rng.random() < 0.36:
            lines.append(self._reply(reply, type="text", text=prose(rng, 1, 3)))
        tool, given, output, details = self._tool()
        call = f"toolu_{rng.getrandbits(96):x}"
        lines.append(self._reply(reply, type="tool_use", id=call, name=tool, input=given))
        if rng.random() < 0.03:
            lines.append(self._note("queue-operation", operation="enqueue", content=prose(rng, 1, 2)))
            lines.append(self._note("queue-operation", operation="remove"))
        result = [{"tool_use_id": call, "type": "tool_result", "content": output}]
        lines.append(self._user(result, toolUseResult=details, sourceToolAssistantUUID=self.last))
        lines.append(self._attachments(rng.random() < 0.2))
        if rng.random() < 0.09:
            lines.append(self._reply(f"{reply}e", type="text", text=f"{prose(rng, 3, 12)}\n\n{bullets(rng, 6)}"))
            lines += [self._record("system", subtype="turn_duration", durationMs=41_000, isMeta=False), self.prompt()]
            if rng.random() < 0.5:
                lines.append(self._titled())
        return b"".join(lines)

    def compact(self, *, auto=False):
        rng = self.rng
        self.handoffs += 1
        manual = not auto and rng.random() < 0.3
        metadata = {"trigger": "manual" if manual else "auto", "preTokens": self.tokens, "postTokens": 9000}
        lines = self._record("system", subtype="compact_boundary", level="info", compactMetadata=metadata)
        lines += self._user(handoff_text(rng, self.handoffs), isCompactSummary=True)
        self.tokens = 9000
        if manual:
            lines += self._user(
                f"<command-name>/compact</command-name>\n<command-args>{prose(rng, 0, 2)}</command-args>"
            )
            lines += self._user("<local-command-stdout>Compacted</local-command-stdout>")
        return lines + self._attachments(3)

    def _titled(self):
        last = self._note("last-prompt", lastPrompt="ok, go on", leafUuid=self.last)
        return (
            last + self._note("permission-mode", permissionMode="default") + self._note("ai-title", aiTitle=self.title)
        )

    def _attachments(self, count):
        attached = ({"type": "file", "content": code(self.rng, 130)} for _ in range(count))
        return b"".join(self._record("attachment", attachment=attachment) for attachment in attached)

    def _tool(self):
        rng = self.rng
        noun, verb, dice = name(rng), rng.choice(VERBS), rng.random()
        path = f"{self.cwd}/src/{rng.choice(NOUNS)}/{verb}.py"
        if dice < 0.27:
            text = code(rng, 220)
            file = {"filePath": path, "content": text[:60], "numLines": 200, "startLine": 1, "totalLines": 200}
            return "Read", {"file_path": path}, text, {"type": "text", "file": file}
        if dice < 0.46:
            given = {"file_path": path, "old_string": code(rng, 60), "new_string": code(rng, 90), "replace_all": False}
            return "Edit", given, f"The file {path} has been updated.", {"filePath": path, "userModified": False}
        if dice < 0.83:
            words = {"cwd": self.cwd, "noun": noun, "verb": verb, "why": prose(rng, 1, 5)}
            chosen = rng.choice(_COMMANDS) if rng.random() < 0.35 else (rng.choice(_LOOKING), "")
            command, verdict = (part.format(**words) for part in chosen)
            given, output = {"command": command, "description": f"{verb} {noun}"}, code(rng, 170) + verdict
            return "Bash", given, output, {"stdout": output[:60], "stderr": "", "interrupted": False, "isImage": False}
        if dice < 0.96:
            names = [f"src/{noun}/{verb}.py" for verb in rng.sample(VERBS, 4)]
            return "Grep", {"pattern": verb}, "\n".join(names), {"mode": "files", "filenames": names, "numFiles": 4}
        todos = [{"content": prose(rng, 1, 1), "status": status} for status in ("completed", "in_progress", "pending")]
        return "TodoWrite", {"todos": todos}, "Todos have been modified.", {"newTodos": todos}

    def _user(self, content, **fields):
        return self._record("user", message={"role": "user", "content": content}, **fields)

    def _reply(self, identity, **block):
        usage = {
            "input_tokens": 3,
            "cache_creation_input_tokens": 900,
            "cache_read_input_tokens": self.tokens,
            "output_tokens": 120,
            "server_tool_use": {"web_search_requests": 0, "web_fetch_requests": 0},
            "service_tier": "standard",
            "cache_creation": {"ephemeral_1h_input_tokens": 900, "ephemeral_5m_input_tokens": 0},
            "inference_geo": "",
            "iterations": [],
            "speed": "standard",
        }
        message = {"id": identity, "type": "message", "role": "assistant", "model": "claude-opus-5-6"}
        message |= {"content": [block], "stop_reason": None, "stop_sequence": None, "usage": usage}
        return self._record("assistant", message=message, requestId=f"req{identity[3:]}")

    def _record(self, kind, **fields):
        parent, self.last = self.last, self._uuid()
        self.clock += 1
        record = {"parentUuid": parent, "isSidechain": False, "type": kind, **fields, "uuid": self.last}
        record |= {"timestamp": iso(self.clock), "userType": "external", "entrypoint": "cli", "cwd": self.cwd}
        record |= {"sessionId": self.id, "version": "2.1.358", "gitBranch": "main", "slug": "calm-rolling-otter"}
        return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)

    def _note(self, kind, **fields):
        return orjson.dumps({"type": kind, **fields, "sessionId": self.id}, option=orjson.OPT_APPEND_NEWLINE)

    def _uuid(self):
        digits = f"{self.rng.getrandbits(128):032x}"
        return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}"
