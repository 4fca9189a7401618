"""A made-up conversation whose records have the keys and sizes of real ones."""

import random
import uuid
from functools import cache

import orjson

from passdown.demo.writer import summary
from passdown.text.times import iso

NOUNS = "invoice ledger parser session exporter cursor schema queue router token report widget upload cache".split()  # noqa: SIM905
VERBS = "validate round merge retry render migrate stream index refresh encode split resolve".split()  # noqa: SIM905
_COMMANDS = (
    ("cd {cwd} && python -m pytest tests/test_{noun}.py -q 2>&1 | tail -30", "\n41 passed in 2.31s"),
    ("python -m pytest -x -q -k {verb}", "\nFAILED tests/test_app.py::test_total - AssertionError\n1 failed, 9 passed"),
    ("ruff check src && mypy src/{noun}.py", "\nSuccess: no issues found in 1 source file"),
    ("npm run build 2>&1 | tail -20", "\n✓ built in 3.20s"),
    ("git diff --stat && git status --short", ""),
    ('grep -rn "{verb}_{noun}" src tests | head -40', ""),
    ("git add -A && git commit -m \"$(cat <<'EOF'\n{verb} the {noun}\n\nIt was slow.\nEOF\n)\"", ""),
    ("ls -la src/{noun} && sed -n 1,80p src/{noun}/{verb}.py", ""),
)


def sentence(rng):
    a, b, c = rng.choices(NOUNS, k=3)
    verb = rng.choice(VERBS)
    return rng.choice((
        f"The {a} has to {verb} each {b} before the {c} reads it.",
        f"I changed `{verb}_{a}()` in src/{b}/{c}.py so that it keeps the {b}'s order.",
        f"That leaves the {a} — it still can't {verb} an empty {b}.",
        f"Next I'll {verb} the {a} and check the {b} against the {c}.",
        f"**{a.title()}**: we {verb} it once, since the {b} is already in the {c}.",
    ))  # fmt: skip


def ticket(handoff):
    """A word in that handoff's Pending Tasks alone, which shows on a screen that the handoff is painted."""
    return f"ticket{handoff}x"


def _function(rng):
    a, b, verb = *rng.choices(NOUNS, k=2), rng.choice(VERBS)
    # Real code has the words that a scan looks for, now and then.
    note = rng.choices(("", "  # a compact form", "  # → see the docs"), (2000, 1, 40))[0]
    return (
        f'def {verb}_{a}({a}: {a.title()}, {b}: str = "{b}-{rng.randrange(999)}") -> dict[str, int]:{note}\n'
        f"    if not {a}.{b}s or {b} in {a}.settings.excluded_{b}_names:\n"
        f"        raise ValueError(f'cannot {verb} {{{a}!r}}: it has no {b} and no default is configured')\n"
        f"    return {{row.key: {verb}(row, limit={rng.randrange(99)}) for row in {a}.{b}s if row.is_active}}\n\n\n"
    )


@cache
def _pools():
    rng = random.Random(0)
    return "".join(_function(rng) for _ in range(20_000)), rng.randbytes(1 << 16).hex()


class Talk:
    """Each method returns bytes to append. The same seed gives the same bytes."""

    def __init__(self, seed, cwd, clock):
        self.rng, self.cwd, self.clock = random.Random(seed), cwd, clock
        self.id, self.last, self.tokens, self.handoffs = self._uuid(), None, 20_000, 0
        self.title = f"{self.rng.choice(VERBS).title()} the {' '.join(self.rng.sample(NOUNS, 2))} {seed}"

    def opening(self):
        return self.prompt() + self._titled()

    def prompt(self, text=None):
        rng = self.rng
        asks = ("Now {} the {}.", "Can you {} the {} too?", "Don't ever {} a {} by hand.", "ok, {} the {} and commit")
        text = text or " ".join([rng.choice(asks).format(rng.choice(VERBS), rng.choice(NOUNS)), self._prose(0, 3)])
        backups = {f"src/{noun}.py": {"backupFileName": self._uuid(), "version": 2} for noun in NOUNS[:4]}
        snapshot = self._note("file-history-snapshot", messageId=self._uuid(), snapshot={"trackedFileBackups": backups})
        message = {"role": "user", "content": text}
        return snapshot + self._record("user", message=message, permissionMode="default", origin={"kind": "human"})

    def step(self):
        """One reply of the agent, with a tool call and its result; now and then the turn ends."""
        rng, lines = self.rng, []
        self.tokens += rng.randrange(100, 500)
        reply = f"msg_{rng.getrandbits(96):x}"
        if rng.random() < 0.25:
            signature = _pools()[1][: rng.randrange(300, 3000)]
            lines.append(self._reply(reply, type="thinking", thinking=self._prose(2, 12), signature=signature))
        if rng.random() < 0.4:
            lines.append(self._reply(reply, type="text", text=self._prose(1, 3)))
        name, given, output, details = self._tool()
        call = f"toolu_{rng.getrandbits(96):x}"
        lines.append(self._reply(reply, type="tool_use", id=call, name=name, input=given))
        for _ in range(rng.randrange(4)):
            data = {"type": "hook_progress", "hookEvent": "PostToolUse", "hookName": name, "command": "callback"}
            lines.append(self._record("progress", data=data, parentToolUseID=call, toolUseID=call))
        result = {"role": "user", "content": [{"tool_use_id": call, "type": "tool_result", "content": output}]}
        lines.append(self._record("user", message=result, toolUseResult=details, sourceToolAssistantUUID=self.last))
        if rng.random() < 0.08:
            lines.append(self._reply(f"{reply}e", type="text", text=f"{self._prose(3, 8)}\n\n{self._bullets(4)}"))
            lines += [self._record("system", subtype="turn_duration", durationMs=41_000, isMeta=False), self.prompt()]
            if rng.random() < 0.5:
                lines.append(self._titled())
        return b"".join(lines)

    def compact(self, *, auto=False):
        rng = self.rng
        self.handoffs += 1
        files = (
            f"- `src/{rng.choice(NOUNS)}/{verb}.py`\n  - {sentence(rng)}\n  ```python\n"
            + "".join(f"  {line}\n" for line in _function(rng).strip().split("\n") * 2)
            + "  ```"
            for verb in rng.sample(VERBS, rng.randrange(5, 12))
        )
        text = summary(
            intent=self._prose(8, 14),
            concepts=self._bullets(9),
            files="\n".join(files),
            errors=self._bullets(6),
            solving=self._prose(5, 10),
            messages=self._bullets(10),
            pending=f"- Close {ticket(self.handoffs)}\n{self._bullets(3)}",
            current=self._prose(6, 12),
            next=self._prose(2, 4),
        )
        manual = not auto and rng.random() < 0.15
        metadata = {"trigger": "manual" if manual else "auto", "preTokens": self.tokens, "postTokens": 9000}
        lines = self._record("system", subtype="compact_boundary", level="info", compactMetadata=metadata)
        lines += self._record("user", message={"role": "user", "content": text}, isCompactSummary=True)
        self.tokens = 9000
        if manual:
            command = f"<command-name>/compact</command-name>\n<command-args>{self._prose(0, 2)}</command-args>"
            for content in (command, "<local-command-stdout>Compacted</local-command-stdout>"):
                lines += self._record("user", message={"role": "user", "content": content})
        return lines

    def _titled(self):
        last = self._note("last-prompt", lastPrompt="ok, go on", leafUuid=self.last)
        return last + self._note("ai-title", aiTitle=self.title)

    def _tool(self):
        rng = self.rng
        noun, verb, dice = rng.choice(NOUNS), rng.choice(VERBS), rng.random()
        path = f"{self.cwd}/src/{noun}/{verb}.py"
        if dice < 0.3:
            code = self._code(4900)
            file = {"filePath": path, "content": code, "numLines": 200, "startLine": 1, "totalLines": 200}
            return "Read", {"file_path": path}, code, {"type": "text", "file": file}
        if dice < 0.55:
            old, new = self._code(200), self._code(300)
            hunk = {"oldStart": 10, "oldLines": 7, "newStart": 10, "newLines": 9, "lines": new.split("\n")}
            details = {"filePath": path, "oldString": old, "newString": new, "originalFile": self._code(7700)}
            given = {"file_path": path, "old_string": old, "new_string": new, "replace_all": False}
            return "Edit", given, f"The file {path} has been updated.", details | {"structuredPatch": [hunk]}
        if dice < 0.88:
            command, verdict = rng.choice(_COMMANDS)
            output = self._code(400) + verdict
            given = {"command": command.format(cwd=self.cwd, noun=noun, verb=verb), "description": f"{verb} {noun}"}
            return "Bash", given, output, {"stdout": output, "stderr": "", "interrupted": False, "isImage": False}
        if dice < 0.97:
            names = [f"src/{noun}/{verb}.py" for verb in rng.sample(VERBS, 6)]
            return "Grep", {"pattern": verb}, "\n".join(names), {"mode": "files", "filenames": names, "numFiles": 6}
        todos = [
            {"content": sentence(rng), "status": status, "activeForm": verb} for status in ("completed", "pending")
        ]
        return "TodoWrite", {"todos": todos}, "Todos have been modified.", {"oldTodos": todos, "newTodos": todos}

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
        return str(uuid.UUID(int=self.rng.getrandbits(128), version=4))

    def _code(self, median):
        code = _pools()[0]
        length = min(400_000, int(median * self.rng.lognormvariate(0, 1.05)))
        start = self.rng.randrange(len(code) - length)
        return code[start : start + length]

    def _prose(self, least, most):
        return " ".join(sentence(self.rng) for _ in range(self.rng.randint(least, most)))

    def _bullets(self, count):
        return "\n".join(f"- {sentence(self.rng)}" for _ in range(count))
