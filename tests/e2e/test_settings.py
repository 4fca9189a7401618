"""`hooks status` against the client itself: it is on exactly when a hook's output reaches the model."""

import json
import subprocess

import pytest

from passdown.hooks.install import validity
from passdown.hooks.install.command import command_line
from tests.e2e.client import VERSION, recent

MARK = "The hook was heard"
OTHER = {"type": "command", "command": "true"}
# It stands for passdown's own entry, and speaks at start-up too.
OURS = {"type": "command", "command": f"echo {MARK}; {command_line()}"}
LISTED = sorted({*validity._ANY_CLIENT, *validity._RECENT_CLIENT})


def ours(**values):
    return {name: [{"matcher": "", "hooks": [OURS | values]}] for name in ("PreCompact", "SessionStart")}


def agree(claude, settings):
    (claude.folder / "settings.json").write_text(json.dumps(settings))
    heard = MARK in claude.once()
    assert (json.loads(claude.passdown("hooks", "status", "--json"))["state"] == "on") == heard, settings
    return heard


def test_each_listed_key_with_a_value_of_no_use(claude):
    skipping = [key for key in LISTED if not agree(claude, {"hooks": ours(), key: [[1]]})]
    assert set(skipping) >= validity._ANY_CLIENT.keys()


@pytest.mark.parametrize(
    "values",
    [
        {},
        {"cleanupPeriodDays": 0},
        {"env": {"DEBUG": 1}, "fromALaterClient": 1, "effortLevel": "silly"},
        {"attribution": False},
        {"permissions": {"allow": [5]}},
        {"permissions": {"defaultMode": "yolo"}},
        {"sandbox": {"enabled": "no"}},
        {"statusLine": {"command": "date"}},
        {"hooks": {"FromALaterClient": [{"hooks": [OTHER]}]}},
        {"hooks": {"Stop": [OTHER]}},
        {"hooks": {"PreToolUse": [OTHER]}},
        {"hooks": {"PermissionRequest": [{"hooks": [OTHER | {"timeout": 0}]}]}},
        {"hooks": ours(timeout="10")},
        pytest.param({"hooks": ours(**{"async": True})}, marks=recent),
        pytest.param({"hooks": ours(**{"if": "Bash(git *)"})}, marks=recent),
    ],
    ids=lambda values: json.dumps(values)[:50],
)
def test_values_that_cost_the_file_one_hook_or_nothing(claude, values):
    agree(claude, values | {"hooks": ours() | values.get("hooks", {})})


@recent
@pytest.mark.parametrize("key", ["async", "asyncRewake"])
def test_the_focus_of_a_hook_that_is_not_waited_for_is_lost(claude, key):
    (claude.folder / "settings.json").write_text(json.dumps({"hooks": ours(**{key: True})}))
    claude.start()
    claude.work()
    assert MARK not in claude.compact()
    assert json.loads(claude.passdown("hooks", "status", "--json"))["state"] == "broken"


@pytest.mark.skipif(VERSION < (2, 1), reason="this client keeps its plugins elsewhere")
def test_a_plugin_that_the_client_installed(claude, home):
    shop = {"name": "shop", "owner": {"name": "Dev"}, "plugins": [{"name": "notes", "source": "./notes"}]}
    files = {
        ".claude-plugin/marketplace.json": shop,
        "notes/.claude-plugin/plugin.json": {"name": "notes", "version": "1.0.0"},
        "notes/hooks/hooks.json": {"hooks": ours()},
    }
    for name, value in files.items():
        (home / "shop" / name).parent.mkdir(parents=True)
        (home / "shop" / name).write_text(json.dumps(value))
    for arguments in (["marketplace", "add", home / "shop"], ["install", "notes@shop"]):
        subprocess.run(["claude", "plugin", *arguments], check=True, capture_output=True, stdin=subprocess.DEVNULL)
    settings = json.loads((claude.folder / "settings.json").read_text())
    assert agree(claude, settings)
    assert not agree(claude, settings | {"enabledPlugins": {"notes@shop": False}})
