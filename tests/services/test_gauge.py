"""The gauge against Claude Code's settings and environment."""

import json
import os
import subprocess
import sys

import pytest

from passdown.config import Config
from passdown.demo.writer import Writer
from passdown.host.processes import HAS_PROC
from passdown.services.library import Library
from passdown.services.live.gauge import gauge_of
from passdown.services.overview import overview_of
from tests.tools.registry import register

LARGE, SMALL = "claude-opus-5-6", "claude-sonnet-4-5-20250929"
WINDOW, PERCENT = "CLAUDE_CODE_AUTO_COMPACT_WINDOW", "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"
NO_MILLION = "CLAUDE_CODE_DISABLE_1M_CONTEXT"


def settle(path, settings):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(settings))


def limit_of(session, *roots, **config):
    library = Library(Config(**config), roots or [session.path.parents[1]])
    catalog = library.scanner.scan()
    return gauge_of(library, catalog.session(session.id), catalog.handoffs).limit


@pytest.mark.parametrize(
    ("model", "settings", "limit"),
    [
        (SMALL, {"model": "sonnet[1m]"}, 367_000),
        (SMALL, {"model": "claude-sonnet-4-5[1M]"}, 367_000),
        (SMALL, {"model": "opus[1m]"}, 167_000),
        (SMALL, {"model": "sonnet", "env": {"ANTHROPIC_DEFAULT_SONNET_MODEL": f"{SMALL}[1m]"}}, 367_000),
        (SMALL, {"model": "sonnet[1m]", "env": {"ANTHROPIC_MODEL": "sonnet"}}, 167_000),
        (SMALL, {"model": "sonnet[1m]", "env": {NO_MILLION: "1"}}, 167_000),
        (LARGE, {"env": {NO_MILLION: "1"}}, 167_000),
        (LARGE, {"env": {NO_MILLION: "0"}}, 367_000),
        (LARGE, {"autoCompactWindow": 500_000}, 467_000),
        (LARGE, {"autoCompactWindow": 5_000_000}, 967_000),
        (SMALL, {"autoCompactWindow": 500_000}, 167_000),
        (LARGE, {"autoCompactWindow": 500_000, "env": {NO_MILLION: "true"}}, 167_000),
        (LARGE, {"env": {WINDOW: "50000"}}, 67_000),
        (LARGE, {"env": {WINDOW: "200k"}, "autoCompactWindow": 500_000}, 167_000),
        (LARGE, {"modelSettings": {"opus": {"autoCompactWindow": 300_000}}, "autoCompactWindow": 500_000}, 267_000),
        (SMALL, {"modelSettings": {"claude-sonnet-4-5": {"autoCompactWindow": 150_000}}}, 117_000),
        (SMALL, {"modelSettings": {"claude-sonnet-4": {"autoCompactWindow": 150_000}}}, 167_000),
        (LARGE, {"env": {PERCENT: "20"}}, 196_000),
        (SMALL, {"env": {PERCENT: 50}}, 90_000),
        (SMALL, {"env": {PERCENT: "100"}}, 167_000),
        (LARGE, {"env": {PERCENT: "50", WINDOW: "300000"}}, 140_000),
        (LARGE, {"env": {PERCENT: "150", WINDOW: "lots"}, "model": [], "modelSettings": 3}, 367_000),
        (LARGE, {"env": {"DISABLE_AUTO_COMPACT": "Yes"}}, None),
        (LARGE, {"env": {"DISABLE_COMPACT": True}}, None),
        (LARGE, {"env": {"DISABLE_COMPACT": "false"}}, 367_000),
        (LARGE, {"autoCompactEnabled": False}, None),
    ],
)
def test_each_setting(projects, home, model, settings, limit):
    settle(home / ".claude/settings.json", settings)
    assert limit_of(Writer(projects, model=model).prompt("Export invoices").reply()) == limit


def test_the_config_outranks_settings_which_outrank_own_compactions(projects, home, monkeypatch):
    session = Writer(projects, str(home / "invoices")).prompt("Export invoices").reply(tokens=250_000).compact().reply()
    Writer(projects, model="claude-haiku-4-5").prompt("Another model").reply(tokens=99_000).compact().reply()
    Writer(projects, str(home / "small")).prompt("Other settings").reply(tokens=70_000).compact().reply()
    settle(home / "small/.claude/settings.json", {"autoCompactWindow": 100_000})
    assert limit_of(session) == 250_000
    settle(home / ".claude/settings.json", {"autoCompactWindow": 200_000})
    assert limit_of(session) == 167_000
    settle(home / "invoices/.claude/settings.local.json", {"autoCompactWindow": 300_000})
    assert limit_of(session) == 267_000
    monkeypatch.setenv(WINDOW, "500000")
    assert limit_of(session) == 467_000
    settle(home / ".claude/.claude.json", {"autoCompactEnabled": False})
    assert limit_of(session) is None
    assert limit_of(session, limit=123_000) == 123_000


def test_each_session_goes_by_its_own_config_folder(session, projects, home):
    other = Writer(home / "work/projects").prompt("Export invoices").reply()
    settle(home / "work/settings.json", {"autoCompactWindow": 200_000})
    session.prompt("Export invoices").reply()
    assert [limit_of(each, projects, home / "work/projects") for each in (session, other)] == [367_000, 167_000]


@pytest.mark.skipif(not HAS_PROC, reason="only /proc gives another process's environment")
def test_a_running_client_is_read_itself_and_gives_one_answer_everywhere(projects, library, cli, monkeypatch):
    session = Writer(projects, model=SMALL).prompt("Export invoices").reply(tokens=100_000)
    command = [sys.executable, "-c", "print(flush=True); input()", "--model", "sonnet[1m]"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=os.environ | {WINDOW: "533000"}, **pipes) as client:
        client.stdout.readline()
        register(session, pid=client.pid)
        monkeypatch.setenv("DISABLE_COMPACT", "1")
        catalog = library.scanner.scan()
        limits = [
            overview_of(library, catalog.session(session.id), catalog).gauge.limit,
            gauge_of(library, library.sessions.load(str(session.path)), catalog.handoffs).limit,
            cli("status", "--json").json[0]["limit"],
        ]
        client.communicate(b"\n")
    assert limits == [500_000] * 3
