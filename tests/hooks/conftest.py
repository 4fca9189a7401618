import json

import pytest

from passdown.hooks.run.call import Call
from passdown.hooks.run.relay import Relay
from passdown.hooks.run.request import Request
from tests.tools.hooks import event


@pytest.fixture
def hook(session, monkeypatch):
    """What one call prints. It runs in this process, so it has no time limit. `pid` is Claude Code's."""

    def run(name="PreCompact", of=session, pid="4242", **fields):
        monkeypatch.setenv("CLAUDE_PID", pid)
        request = Request(json.loads(event(of, name, **fields)))
        relay = Relay(request)
        if not (needed := relay.advance()) and not relay.unarchived():
            return ""
        call = Call(request, relay, bool)
        output = call.answer(lambda _: None) if needed else ""
        call.finish(output, needed=needed)
        assert not any("a bug" in trouble for trouble in call.troubles), call.troubles
        return output

    return run
