"""The gauge against Claude Code's settings and environment."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from passdown.config import Config
from passdown.demo.writer import Writer
from passdown.host import processes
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


@pytest.mark.parametrize(
    ("model", "label", "tokens", "limit"),
    [
        (LARGE, "`Haiku 4.5` and saved as your default for new sessions", 160_000, 167_000),
        (LARGE, "\x1b[1mDefault (Sonnet 4.6 · Best for everyday tasks)\x1b[22m", 250_000, 167_000),
        (SMALL, "opus (claude-opus-4-7)", 100_000, 367_000),
        (SMALL, "`Sonnet 4.5 (1M context)` for this session only", 100_000, 367_000),
        (LARGE, "Default (recommended)", 100_000, 367_000),
    ],
)
def test_a_switch_of_model_counts_before_the_next_reply(projects, model, label, tokens, limit):
    session = Writer(projects, model=model).prompt("Export invoices").reply(tokens=tokens)
    session.command("model", "", "Set model to `Fable 5`").command("model", "", f"Set model to {label}")
    assert limit_of(session) == limit
    assert limit_of(session.command("model", "", "Kept model as it was").prompt("Go on")) == limit
    session.model = "claude-haiku-4-5"
    assert limit_of(session.reply(tokens=90_000)) == 167_000


def test_from_a_subfolder_the_roots_local_settings_count_and_its_shared_ones_do_not(projects, home):
    for folder in ("repo/.git", "repo/api"):
        (home / folder).mkdir(parents=True)
    session = Writer(projects, str(home / "repo/api")).prompt("Export invoices").reply()
    settle(home / "repo/.claude/settings.json", {"autoCompactWindow": 150_000})
    assert limit_of(session) == 367_000
    settle(home / "repo/api/.claude/settings.local.json", {"autoCompactWindow": 200_000})
    settle(home / "repo/.claude/settings.local.json", {"autoCompactWindow": 300_000})
    assert limit_of(session) == 267_000


@contextmanager
def client_of(session, *arguments, **variables):
    command = [sys.executable, "-c", "print(flush=True); input()", *arguments]
    with subprocess.Popen(command, env=os.environ | variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as client:
        client.stdout.readline()
        register(session, pid=client.pid)
        yield
        client.communicate(b"\n")


@pytest.mark.parametrize("has_proc", {processes.HAS_PROC, False})
@pytest.mark.parametrize(
    ("arguments", "variables", "limit"),
    [
        (["--autocompact", "150k"], {}, 117_000),
        (["--autocompact=150"], {}, 117_000),
        (["--autocompact", "auto"], {}, 367_000),
        (["--autocompact", "150k"], {WINDOW: "300000"}, 267_000),
        (["--settings", '{"autoCompactWindow":250000}'], {}, 217_000),
        (["--settings", "extra.json"], {}, 147_000),
    ],
)
def test_the_clients_flags(projects, home, monkeypatch, has_proc, arguments, variables, limit):
    monkeypatch.setattr(processes, "HAS_PROC", has_proc)
    settle(home / ".claude/settings.json", {"autoCompactWindow": 500_000})
    settle(home / "api/extra.json", {"autoCompactWindow": 180_000})
    session = Writer(projects, str(home / "api")).prompt("Export invoices").reply()
    with client_of(session, *arguments, **variables):
        assert limit_of(session) == limit


def test_a_running_client_is_read_itself_and_gives_one_answer_everywhere(projects, library, cli, monkeypatch):
    session = Writer(projects, model=SMALL).prompt("Export invoices").reply(tokens=100_000)
    with client_of(session, "--model", "sonnet[1m]", **{WINDOW: "533000"}):
        monkeypatch.setenv("DISABLE_COMPACT", "1")
        catalog = library.scanner.scan()
        limits = [
            overview_of(library, catalog.session(session.id), catalog).gauge.limit,
            gauge_of(library, library.sessions.load(str(session.path)), catalog.handoffs).limit,
            cli("status", "--json").json[0]["limit"],
        ]
    assert limits == [500_000] * 3
