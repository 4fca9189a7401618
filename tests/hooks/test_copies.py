"""With the plugin beside the settings, or old entries beside new ones, everything still comes once."""

import json
import os
import subprocess
from contextlib import ExitStack

import pytest

from passdown.demo.writer import Writer
from tests.tools.hooks import event
from tests.tools.scratch import PASSDOWN

WORDS, PIN = "Round the totals to whole cents", "Answer in Danish"


@pytest.fixture(autouse=True)
def work(session, library):
    session.prompt(WORDS).reply()
    library.store.add_pin(PIN, "global")


def at_once(given, *flags):
    """All that the copies print, with one copy for each list of flags."""
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": os.environ | {"CLAUDE_PID": "4242"}}
    with ExitStack() as stack:
        copies = [stack.enter_context(subprocess.Popen([PASSDOWN, "hook", *each], **options)) for each in flags]
        for copy in copies:
            copy.stdin.write(given)
            copy.stdin.close()
        return "".join(copy.stdout.read().decode() for copy in copies)


def test_copies_that_run_at_once(session, projects, cli):
    cli("brief", session.path, "--carry")

    def counts(*arguments, **fields):
        printed = at_once(event(*arguments, **fields), [], ["--json"], ["--json"])
        return printed.count(PIN), printed.count("systemMessage")

    assert counts(session, "SessionStart", source="startup") == (1, 1)
    assert counts(session, "SubagentStart", agent_id="a1") == (1, 1)
    assert counts(session, "PreCompact") == (1, 0)
    assert counts(session, "SessionStart") == (1, 1)
    assert counts(session, "SessionEnd") == (0, 0)
    printed = at_once(event(Writer(projects), "SessionStart", source="clear"), [], ["--json"])
    assert [printed.count(text) for text in (WORDS, PIN, "carried over")] == [1, 1, 1]


@pytest.mark.parametrize(
    ("name", "fields"),
    [("PreCompact", {}), ("SessionStart", {}), ("SessionStart", {"source": "resume"}), ("SubagentStart", {})],
)
def test_the_plugins_copy_may_start_late(hook, monkeypatch, name, fields):
    assert PIN in hook(name, as_json=True, **fields)
    monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", "/plugin")
    assert hook(name, as_json=True, **fields) == ""


def test_a_copy_with_the_flag_adds_the_line_that_a_plain_one_could_not_show(hook):
    hook()
    assert WORDS in hook("SessionStart")
    line = "passdown gave back your 1 message and 1 pin"
    assert json.loads(hook("SessionStart", as_json=True)) == {"systemMessage": line}
    assert hook("SessionStart", as_json=True) == ""


def test_the_same_event_again_is_no_copy(hook):
    for name, fields in (("SessionStart", {"source": "resume"}), ("PreCompact", {})):
        assert PIN in hook(name, **fields)
        assert PIN in hook(name, **fields)


def test_nor_is_another_subagents_or_another_clients(hook, monkeypatch):
    assert PIN in hook("SubagentStart", agent_id="a1")
    assert PIN in hook()
    monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", "/plugin")
    assert PIN in hook("SubagentStart", agent_id="a2")
    assert PIN in hook(pid="777")
