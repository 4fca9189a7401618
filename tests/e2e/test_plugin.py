"""The plugin, installed from this repository as a marketplace."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from passdown.demo.writer import Writer
from passdown.focus.render import ASK
from passdown.text.notes import BRIEF_OPENING, NOTE_OPENING
from tests.e2e.client import VERSION
from tests.e2e.model import Turn
from tests.tools.scratch import PASSDOWN

REPOSITORY = Path(__file__).parents[2]
TOOL = "mcp__passdown__recall"
RULE = "Amounts stay in <b>whole</b> *cents*"
MISSING = "needs the passdown command"

modules = pytest.mark.skipif(VERSION < (2, 1, 287), reason="this client has no plugin modules")


def manage(*arguments):
    done = subprocess.run(["claude", "plugin", *arguments], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def start(claude, home, monkeypatch):
    """Installs the plugin and starts the client, with that `program` on its PATH as passdown."""

    def start(program=PASSDOWN):
        (home / "bin").mkdir()
        if program:
            (home / "bin/passdown").symlink_to(program)
        manage("marketplace", "add", REPOSITORY)
        manage("install", "passdown@passdown")
        monkeypatch.setenv("PATH", f"{home / 'bin'}:{os.environ['PATH']}")
        claude.start(environment={"PATH": os.environ["PATH"]})

    return start


def slash(claude, arguments, shows):
    claude.type(f"/passdown {arguments}")
    claude.enter()
    claude.until(lambda: shows in claude.screen)


def recalled(claude, **arguments):
    """What the model gets for one call of the tool. A permission prompt would stop the turn."""
    claude.model.script.append(Turn("Looking.", tool=(TOOL, arguments)))
    claude.say("Look that up")
    return claude.model.asked("turn")[-1].newest


@modules
def test_the_client_finds_the_marketplace_and_the_plugin_valid(claude):
    for folder in (REPOSITORY, REPOSITORY / "plugin"):
        assert "Validation passed" in manage("validate", folder)


def test_the_plugin_alone_gives_the_focus_and_the_note(claude, start):
    start()
    claude.say(RULE)
    claude.work()
    assert ASK in claude.fill_up()
    request = claude.model.after("compaction").everything
    assert RULE in request.partition(NOTE_OPENING)[2]
    assert (TOOL in request) == (VERSION >= (2, 1, 287))
    assert MISSING not in claude.screen
    assert "passdown@passdown already supplies" in claude.passdown("hooks", "install", "--yes")


@modules
def test_with_the_settings_hooks_too_everything_comes_once(claude, start):
    claude.passdown("hooks", "install", "--yes")
    start()
    claude.say(RULE)
    claude.work()
    assert claude.compact().count(ASK) == 1
    claude.say("Carry on")
    request = claude.model.after("compaction").everything
    assert request.count(NOTE_OPENING) == request.count(f"call the tool {TOOL}") == 1
    assert claude.screen.count("passdown gave back") == 1


@modules
def test_each_command_acts_on_its_own_session_with_no_model_call(claude, start):
    start()
    slash(claude, "", "Nothing has been said in this session yet")
    claude.say(RULE)
    claude.work()
    Writer(claude.folder / "projects", str(claude.project)).prompt("A newer session about zebras").reply()
    turns = len(claude.model.asked("turn"))
    pin = "--global $(touch hacked); answer in Danish"
    slash(claude, f"pin {pin}", "Pinned for")
    [pinned] = json.loads(claude.passdown("pin", "list", "--json"))
    assert (pinned["text"], pinned["scope"], pinned["owner"]) == (pin, "project", str(claude.project))
    slash(claude, "note", "What the user wrote before the summary")
    assert f"> {RULE}" in claude.screen
    assert "zebras" not in claude.screen and not (claude.project / "hacked").exists()
    slash(claude, "nonsense", "Use /passdown for the focus line")
    assert len(claude.model.asked("turn")) == turns

    claude.say("Add a flag for the delimiter")
    request = claude.model.asked("turn")[-1].everything
    assert NOTE_OPENING not in request and "Pinned for" not in request
    slash(claude, "", "The focus line is in the box")
    claude.until(lambda: "❯\xa0/compact" in claude.screen or "❯ /compact" in claude.screen)
    assert not claude.model.asked("compaction")
    assert claude.run_compaction().count("answer in Danish") == 1

    before = claude.running.session_id
    slash(claude, "carry", "gets this session's brief")
    assert claude.running.session_id == before
    claude.enter()
    claude.until(lambda: claude.running.session_id != before)
    claude.say("Go on")
    brief = claude.model.asked("turn")[-1].everything.partition(BRIEF_OPENING)[2]
    assert RULE in brief and TOOL in brief and "nonsense" not in brief
    assert RULE in recalled(claude, words="whole cents")


@modules
def test_the_tool_needs_no_permission_and_keeps_to_the_project(claude, start):
    projects = claude.folder / "projects"
    Writer(projects, str(claude.project)).prompt("Cents in an earlier session").reply()
    foreign = Writer(projects, "/srv/harbour").prompt("Cents in another project").reply()
    start()
    claude.say(RULE)
    found = recalled(claude, words="cents", speaker="user")
    assert RULE in found and "Cents in" not in found
    line = int(found.partition(" line ")[2].split()[0])
    assert RULE in recalled(claude, line=line)
    found = recalled(claude, words="cents", project=True)
    assert "an earlier session" in found and "another project" not in found
    assert "not in this project" in recalled(claude, words="cents", session=foreign.id)
    assert "No message matches" in recalled(claude, words="cents --project /srv/harbour; touch hacked")


@pytest.mark.parametrize("state", ["missing", "old"])
def test_without_a_usable_passdown_there_is_one_line_and_nothing_else(claude, start, home, state):
    old = home / "old-passdown"
    old.write_text('#!/bin/sh\n[ "$1" = hook ] && exit 0\necho "passdown: No such command" >&2; exit 2\n')
    old.chmod(0o755)
    start(old if state == "old" else None)
    claude.until(lambda: MISSING in claude.screen)
    claude.work()
    assert claude.screen.count(MISSING) == 1
    assert ASK not in claude.fill_up()
    assert claude.screen.count(MISSING) <= 1 and "hook error" not in claude.screen
    assert all(text not in claude.model.asked("turn")[0].everything for text in (MISSING, TOOL))
    if VERSION >= (2, 1, 287):
        slash(claude, "", f"passdown: The passdown plugin {MISSING}")
