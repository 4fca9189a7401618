"""The plugin's files, and the command that answers its module. tests/e2e/test_plugin.py tries both with the client."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from passdown import __version__
from passdown.demo.writer import Writer
from passdown.hooks.install.command import command_line
from passdown.hooks.install.entries import hook_entries
from passdown.store.store import Origin
from tests.tools.scratch import PASSDOWN

PLUGIN = Path(__file__).parents[2] / "plugin"


@pytest.fixture
def ask(cli, session):
    def ask(action, **request):
        request = {"action": action, "session": session.id, "folder": session.cwd} | request
        return cli("plugin", given=json.dumps(request)).json

    return ask


@pytest.fixture
def tool(ask):
    def call(**arguments):
        reply = ask("recall", input=arguments)
        return reply.get("text") or f"Error: {reply['error']}"

    return call


def test_the_plugin_has_the_entries_that_hooks_install_writes():
    usual, late = (
        json.loads((PLUGIN / f"hooks/{name}.json").read_text())["hooks"] for name in ("hooks", "post-compact")
    )
    assert usual | late == hook_entries(command_line(["passdown"]))
    assert usual == hook_entries(command_line(["passdown"]), (2, 0, 77))


def test_the_check_speaks_only_where_passdown_is_missing(tmp_path):
    [group] = json.loads((PLUGIN / "hooks/check.json").read_text())["hooks"]["SessionStart"]

    def check(**variables):
        command = ["/bin/sh", "-c", group["hooks"][0]["command"]]
        return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=True).stdout

    assert check(PATH=os.path.dirname(PASSDOWN)) == check(PATH=str(tmp_path), PASSDOWN_HOOKS="off") == ""
    line = json.loads(check(PATH=str(tmp_path)))["systemMessage"]
    assert line in (PLUGIN / "hooks/register.js").read_text().replace("' +\n  '", "")
    assert line.partition("command, ")[2].split()[0].split(".") <= __version__.split(".")


def test_the_note_names_the_tool_where_the_module_has_registered_it(session, cli, ask, monkeypatch):
    session.prompt("Export invoices").reply().compact()
    name = f"mcp__passdown__{ask('start')['tool']['name']}"
    assert f"$.env.set('PASSDOWN_RECALL_TOOL', '{name}')" in (PLUGIN / "hooks/register.js").read_text()
    assert name not in cli("restore").out
    monkeypatch.setenv("PASSDOWN_RECALL_TOOL", name)
    assert f"call the tool {name}" in cli("restore").out


def test_the_commands_act_on_the_session_that_asks(session, projects, cli, ask, library):
    assert ask("command", arguments="") == {"error": "Nothing has been said in this session yet"}
    assert "Pinned for /home/dev/invoices" in ask("command", arguments=" pin  --global  stay\nin cents")["text"]
    assert [(pin.scope, pin.owner) for pin in library.store.pins()] == [("project", session.cwd)]
    session.prompt("Export invoices as CSV").reply()
    Writer(projects).prompt("A newer session about zebras").reply()
    assert ask("command", arguments="")["fill"] == cli("draft", session.id).out.strip()
    note = ask("command", arguments="note")
    assert "Export invoices as CSV" in note["text"] and "zebras" not in note["text"] and "fill" not in note
    assert "would not arrive by itself" in ask("command", arguments="carry")["error"]
    cli("hooks", "install", "--yes")
    assert ask("command", arguments="carry")["fill"] == "/clear "
    assert library.store.carried(session.id) is not None
    for wrong in ("pin", "note now", "--help"):
        assert ask("command", arguments=wrong)["error"].startswith("Use /passdown for")


def test_the_tool_looks_in_its_own_session_and_never_beyond_the_project(session, projects, library, tool):
    session.prompt("otter mine").reply("otter reply")
    sibling = Writer(projects).prompt("otter sibling")
    foreign = Writer(projects, "/srv/harbour").prompt("otter foreign")
    row = {"display": "otter deleted", "timestamp": 1e12, "project": "/srv/harbour", "sessionId": "gone"}
    (projects.parent / "history.jsonl").write_text(json.dumps(row) + "\n")
    library.store.inherit(session.id, Origin(foreign.id, str(foreign.path), ""), "")
    library.store.inherit(foreign.id, Origin("gone", "gone.jsonl", ""), "")

    def found(**arguments):
        return [line.split()[1] for line in tool(**arguments).splitlines() if line.startswith("  otter")]

    assert found(words="otter") == ["reply", "mine"]
    assert found(speaker="user") == found(line=1) == ["mine"] and found(line="1-2") == ["mine", "reply"]
    assert found(words="otter", session=sibling.id[:8]) == ["sibling"]
    assert sorted(found(words="otter", project=True)) == ["mine", "reply", "sibling"]
    for other in (foreign.id, str(foreign.path), "gone"):
        assert tool(words="otter", session=other) == "Error: That session is not in this project"
    assert tool(words="otter --project /srv/harbour").startswith("No message matches in this session")


def test_the_tool_says_how_to_call_it_for_what_it_cut(session, tool):
    session.prompt("otter " + "word " * 6000 + "end").reply("otter reply")
    arguments = json.loads(tool(words="otter").partition("call this tool with ")[2])
    assert tool(**arguments).endswith("word end")


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({}, "Give words"),
        ({"words": ["a"]}, "words has the wrong type"),
        ({"speaker": "--json"}, "speaker must be user or assistant"),
        ({"line": -1}, "Give a line such as 212"),
        ({"words": "a", "limit": 0}, "limit must be 1 or more"),
        ({"words": "a", "session": "a.jsonl.jsonl"}, "session must be a session's id"),
        ({"words": "a", "session": "no\0such"}, "No session has an id"),
    ],
)
def test_the_tool_names_a_bad_argument(session, tool, arguments, error):
    session.prompt("Export invoices")
    assert tool(**arguments).startswith(f"Error: {error}")


def test_a_request_of_another_shape_gets_an_error(cli, ask):
    assert "not a JSON object" in cli("plugin", given="[").json["error"]
    assert "Update both" in ask("later")["error"]
