import json
import time
from contextlib import nullcontext

import pytest

from passdown.hooks.run import copies, log, serve, worker
from passdown.hooks.run.hook_input import HookInput
from passdown.hooks.run.relay import Relay
from tests.tools.hooks import event


@pytest.fixture(autouse=True)
def temporary_files(home, monkeypatch):
    (folder := home.parent / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture
def hook(session, monkeypatch):
    """What one call prints. For speed it all runs in this process. `pid` is Claude Code's."""
    printed = []
    monkeypatch.setattr(worker, "in_child", nullcontext)
    monkeypatch.setattr(worker, "_detach", lambda _: None)
    monkeypatch.setattr(copies, "process_start", time.time)
    monkeypatch.setattr(serve, "print_output", printed.append)

    def run(name="PreCompact", of=session, pid="4242", as_json=False, **fields):
        monkeypatch.setenv("CLAUDE_PID", pid)
        given = HookInput(json.loads(event(of, name, **fields)))
        printed.clear()
        serve.serve(given, Relay(given), time.monotonic() + 600, as_json=as_json)
        assert not any("a bug" in run.detail for run in log.runs()), log.runs()[-1]
        return "".join(printed)

    return run


@pytest.fixture
def start(hook):
    """What the agent is given by a hook with the flag, and the line that the person sees."""

    def run(name="SessionStart", **fields):
        output = json.loads(hook(name, as_json=True, **fields) or "{}")
        specific = output.get("hookSpecificOutput", {"hookEventName": name})
        assert specific["hookEventName"] == name
        return specific.get("additionalContext", ""), output.get("systemMessage", "")

    return run
