"""A command that runs inside a session acts on that session."""

import pytest

from passdown.demo.writer import Writer
from tests.tools.registry import register

COMMANDS = ["draft", "brief", "show", "restore", "audit", "diff"]


@pytest.fixture
def newer(projects):
    return Writer(projects, clock=2e9).prompt("Translate the pricing page").reply().compact().reply()


@pytest.fixture
def inside(session, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", session.id)
    return session


@pytest.mark.parametrize("elsewhere", [False, True])
def test_every_default_is_the_enclosing_session_even_outside_the_projects_given(inside, newer, cli, home, elsewhere):
    inside.prompt("Export invoices as CSV").reply().compact().reply().compact().reply()
    Writer(home / "backup", clock=2e9).prompt("Translate the pricing page").reply().compact()
    flags = ["--json", *(["--projects", home / "backup"] if elsewhere else [])]
    assert "invoices" in cli("draft", *flags).json["line"]
    assert "invoices" in cli("brief", *flags).json["text"]
    for command in ("show", "restore", "audit", "diff"):
        assert cli(command, *flags).json["id"] == inside.handoffs[1]
    assert cli("diff", *flags).json["before"] == inside.handoffs[0]
    assert cli("pin", "add", "Keep the header row", *flags).json["owner"] == inside.id


@pytest.mark.parametrize("command", COMMANDS)
def test_no_other_session_stands_in_for_one_without_a_transcript(inside, newer, cli, command):
    result = cli(command)
    assert (result.status, result.out) == (1, "")
    assert f"The current session, {inside.id[:8]}, has no" in result.err


def test_a_pin_can_come_before_the_first_prompt(inside, newer, cli):
    assert cli("pin", "add", "Keep the header row", "--json").json["owner"] == inside.id
    inside.prompt("Export invoices as CSV")
    assert "Keep the header row" in cli("draft").out


def test_a_session_or_a_transcript_that_is_named_comes_first(inside, newer, cli):
    inside.prompt("Export invoices as CSV").reply().compact()
    assert "pricing" in cli("draft", newer.id[:8]).out
    assert cli("show", "--projects", newer.path, "--json").json["id"] == newer.handoffs[0]


def test_an_empty_variable_names_no_session(newer, cli, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "")
    assert "pricing" in cli("draft").out


def test_the_enclosing_session_comes_before_the_one_next_door(session, newer, tmux, cli, monkeypatch):
    pane = tmux.start("cat")
    for name, value in tmux.inside(tmux.split("cat")).items():
        monkeypatch.setenv(name, value)
    register(session, pid=tmux.pid(pane), pane=pane)
    assert f"{session.id[:8]}, has no handoff yet" in cli("show").err
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", newer.id)
    assert cli("show", "--json").json["id"] == newer.handoffs[0]
