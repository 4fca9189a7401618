"""`hooks status` says what Claude Code would do with the settings. The e2e tests ask the client itself."""

import json

import pytest

from passdown.hooks.install.command import command_line
from passdown.hooks.install.status import survey
from tests.tools.hooks import Programs, released_hooks

OTHER = {"type": "command", "command": "true"}


@pytest.fixture(autouse=True)
def programs(home, monkeypatch):
    return Programs(home, monkeypatch)


@pytest.fixture
def file(home, cli):
    cli("hooks", "install")
    return home / ".claude" / "settings.json"


@pytest.fixture
def status(cli):
    def run(*arguments):
        found = cli("hooks", "status", "--json", *arguments).json
        return found["state"], "\n".join(f"{problem['text']}. {problem['remedy']}" for problem in found["problems"])

    return run


def change(file, hooks=(), **values):
    settings = json.loads(file.read_text()) | values
    settings["hooks"].update(hooks)
    file.write_text(json.dumps(settings))


def change_hook(file, event, **values):
    settings = json.loads(file.read_text())
    settings["hooks"][event][0]["hooks"][0].update(values)
    file.write_text(json.dumps(settings))


def test_the_released_entries_stay_on_and_install_improves_them(file, status, cli, home):
    file.write_text(json.dumps({"hooks": released_hooks()}))
    state, problems = status()
    assert (state, survey(str(home)).improvable, survey(str(home)).carries) == ("on", True, False)
    assert problems.endswith("will improve them. Run: passdown hooks install")
    assert "will improve them" in cli("doctor").out
    cli("hooks", "install")
    assert (status(), survey(str(home)).improvable, survey(str(home)).carries) == (("on", ""), False, True)


@pytest.mark.parametrize(
    ("values", "key"),
    [
        ({"cleanupPeriodDays": "30"}, "cleanupPeriodDays"),
        ({"cleanupPeriodDays": 0}, "cleanupPeriodDays"),
        ({"model": None}, "model"),
        ({"verbose": 1}, "verbose"),
        ({"permissions": {"allow": "Bash"}}, "permissions.allow"),
        ({"permissions": {"defaultMode": "yolo"}}, "permissions.defaultMode"),
        ({"statusLine": {"command": "date"}}, "statusLine"),
        ({"hooks": {"PreToolUse": [OTHER]}}, "hooks.PreToolUse"),
        ({"hooks": {"PermissionRequest": [{"hooks": [OTHER | {"timeout": "5"}]}]}}, "hooks.PermissionRequest"),
    ],
)
def test_one_invalid_value_costs_the_whole_file(file, status, cli, values, key):
    change(file, **values)
    state, problems = status()
    assert state == "broken"
    assert f"skips all of ~/.claude/settings.json, since {key} is not valid" in problems
    assert f"{key} is not valid" in cli("hooks", "install").out


@pytest.mark.parametrize(
    "values",
    [
        {"fromALaterClient": [1], "effortLevel": "silly", "autoCompactWindow": "200k", "env": {"DEBUG": 1}},
        {"permissions": {"allow": [5, "Bash(("], "defaultMode": "manual"}, "cleanupPeriodDays": 30.0},
        {"attribution": False, "enabledPlugins": {"a@b": ["1.0"]}},
        {"hooks": {"FromALaterClient": [{"hooks": [OTHER]}], "Stop": [{"hooks": [OTHER | {"timeout": "5"}]}]}},
        {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "http", "url": "http://localhost"}]}]}},
    ],
)
def test_what_the_client_passes_over_breaks_nothing(file, status, values):
    change(file, **values)
    assert status() == ("on", "")


@pytest.mark.parametrize(
    ("values", "states"),
    [
        ({"hooks": {"PostCompact": []}}, ["broken", "on", "on", "on"]),
        ({"hooks": {"Stop": [OTHER]}}, ["broken", "on", "on", "on"]),
        ({"cleanupPeriodDays": 0}, ["on", "on", "broken", "broken"]),
        ({"permissions": {"defaultMode": "careful"}}, ["broken", "broken", "broken", "on"]),
    ],
)
def test_it_depends_on_the_client(file, status, programs, values, states):
    change(file, **values)
    for version, state in zip(("2.0.77", "2.1.200", "2.1.358", "2.2.0"), states, strict=True):
        programs.claude(version)
        assert status()[0] == state, version


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("{", '{"note": "é",', 1).encode("latin-1"),
        lambda text: text.replace("{", '{"permissions": {"allow": [], "allow": []},', 1).encode(),
    ],
)
def test_a_file_that_only_install_would_refuse_is_on(file, status, saved):
    file.write_bytes(saved(file.read_text()))
    assert status() == ("on", "")


def test_a_skipped_file_without_the_hooks_is_a_warning_and_disables_nothing(file, status, home):
    (local := home / "invoices/.claude/settings.json").parent.mkdir(parents=True)
    local.write_text('{"disableAllHooks": true, "model": 5}')
    state, problems = status("--project", home / "invoices")
    assert (state, "model is not valid" in problems) == ("on", True)


@pytest.mark.parametrize("event", ["PreCompact", "SessionStart"])
@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"async": True}, "is async"),
        ({"asyncRewake": True}, "is async"),
        ({"timeout": "10"}, "drops it"),
        ({"type": "prompt"}, "drops it"),
        ({"if": "Bash(git *)"}, "never runs it"),
    ],
)
def test_an_entry_whose_output_is_not_used_is_broken_until_installed_again(file, status, cli, event, values, cause):
    change_hook(file, event, **values)
    state, problems = status()
    assert (state, cause in problems) == ("broken", True)
    cli("hooks", "install")
    assert status() == ("on", "")


@pytest.mark.parametrize(
    ("tail", "state"),
    [(">/dev/null 2>&1", "broken"), ("> /tmp/log", "broken"), ("&", "broken"), ("2>&1 | tee x", "on")],
)
def test_output_that_is_redirected(file, status, tail, state):
    change_hook(file, "PreCompact", command=f"passdown hook {tail}")
    assert status()[0] == state


@pytest.mark.parametrize(
    ("matcher", "state"), [("^(auto|man.*)$", "on"), ("auto, manual", "on"), ("Auto|Manual", "broken"), ("(", "broken")]
)
def test_matchers(file, status, matcher, state):
    change(file, {"PreCompact": [{"matcher": matcher, "hooks": [OTHER | {"command": command_line()}]}]})
    assert status()[0] == state


class TestAPlugin:
    @pytest.fixture
    def root(self, file, home):
        """It brings what was installed, and the settings only enable it."""
        root = home / ".claude/plugins/cache/shop/notes/1.0.0"
        for folder in ("hooks", ".claude-plugin"):
            (root / folder).mkdir(parents=True)
        (root / "hooks/hooks.json").write_text(file.read_text())
        installed = {"version": 2, "plugins": {"notes@shop": [{"scope": "user", "installPath": str(root)}]}}
        (home / ".claude/plugins/installed_plugins.json").write_text(json.dumps(installed))
        file.write_text('{"hooks": {}, "enabledPlugins": {"notes@shop": true, "gone@shop": true}}')
        return root

    def test_counts_while_it_is_enabled(self, root, file, status, home):
        assert status() == ("on", "")
        (local := home / "invoices/.claude/settings.local.json").parent.mkdir(parents=True)
        local.write_text('{"enabledPlugins": {"notes@shop": false}}')
        assert status("--project", home / "invoices") == ("off", "")

    def test_is_not_loaded_from_a_skipped_file(self, root, file, status):
        change(file, model=5)
        assert status()[0] == "broken"

    @pytest.mark.parametrize("inline", [True, False])
    def test_may_name_its_hooks_in_its_manifest(self, root, status, inline):
        own = (root / "hooks/hooks.json").rename(root / "own.json")
        assert status()[0] == "off"
        hooks = json.loads(own.read_text())["hooks"] if inline else ["./own.json"]
        (root / ".claude-plugin/plugin.json").write_text(json.dumps({"name": "notes", "hooks": hooks}))
        assert status() == ("on", "")

    def test_runs_beside_the_settings(self, root, status, cli):
        change_hook(root / "hooks/hooks.json", "PreCompact", **{"async": True})
        assert status()[0] == "broken"
        cli("hooks", "install")
        state, problems = status()
        assert (state, "so it runs twice" in problems) == ("on", True)
