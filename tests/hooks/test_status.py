"""`hooks status` says what Claude Code would do with the settings. The e2e tests ask the client itself."""

import json

import pytest

from passdown.hooks.install.command import command_line
from passdown.hooks.install.status import hook_status
from passdown.hooks.run import log
from tests.tools.hooks import Programs, configure, released_hooks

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


@pytest.mark.parametrize("release", [1, 2])
def test_released_entries_stay_on_and_status_says_what_installing_would_add(file, status, cli, home, release):
    file.write_text(json.dumps({"hooks": released_hooks(release)}))
    (state, problems), found = status(), hook_status(str(home))
    assert (state, found.improvable, found.carries) == ("on", True, release == 2)
    assert ("the brief" in problems) == (release == 1)
    assert "pins for new and resumed sessions, pins for subagents and a line" in problems
    assert "Installing again would add" in cli("doctor").out
    cli("hooks", "install")
    found = hook_status(str(home))
    assert (status(), found.improvable, found.carries) == (("on", ""), False, True)
    assert "SubagentStop" not in file.read_text()


def test_on_a_fresh_home_nothing_asks_to_install_again_until_the_client_is_known(file, status, cli, programs):
    def doctor():
        return [row["status"] for row in cli("doctor", "--json").json if row["check"] == "hooks"]

    assert (status(), doctor()) == (("on", ""), ["ok"])
    programs.claude("2.1.358")
    assert (status()[1].startswith("Installing again would add archiving"), doctor()) == (True, ["ok", "warning"])


def test_what_the_persons_own_entry_misses_is_not_promised_of_installing(file, status, home):
    own = {"matcher": "compact|clear", "hooks": [OTHER | {"command": "tee seen | passdown hook"}]}
    change(file, {"SessionStart": [own]})
    assert status()[1].startswith("Your own SessionStart entry does not give pins for new")
    assert not hook_status(str(home)).improvable


def test_a_hook_that_cannot_work_here_is_not_on(file, status, cli, monkeypatch):
    monkeypatch.setattr("sqlite3.connect", lambda *_, **__: len(None))
    state, problems = status()
    assert (state, "A trial of the hook failed" in problems, "TypeError" in problems) == ("broken", True, True)


def test_nor_is_one_whose_python_is_gone(file, status, programs):
    (program := programs.add("passdown")).write_text("#!/opt/gone/bin/python3.11\n")
    change_hook(file, "PreCompact", command=command_line([str(program)]))
    state, problems = status()
    assert (state, "/opt/gone/bin/python3.11, which is no longer there" in problems) == ("broken", True)


def test_nor_are_silenced_ones(file, status, monkeypatch):
    monkeypatch.setenv("PASSDOWN_HOOKS", "off")
    assert status()[1].startswith("The environment sets PASSDOWN_HOOKS=off")
    change(file, env={"PASSDOWN_HOOKS": "on"})
    assert status() == ("on", "")
    change(file, env={"PASSDOWN_HOOKS": "off"})
    assert status()[0] == "broken"


def test_it_names_each_typo_a_damaged_store_and_a_failure(file, status, library):
    configure("achive = false\n[hooks]\nnotfy = []")
    library.store.add_pin("Use tabs", "global")
    library.database.path.write_bytes(b"junk" * 100)
    log.record("SessionStart", "it ran out of time", ok=False)
    state, problems = status()
    assert state == "on"
    for cause in ("achive is not", "hooks.notfy is not", "archive nothing", "is damaged", "ran out of time"):
        assert cause in problems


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

    def test_is_named_by_status_install_and_uninstall(self, root, status, cli):
        assert "The plugin notes@shop supplies them" in cli("hooks", "status").out
        assert "The plugin notes@shop already supplies" in cli("hooks", "install").out
        assert status() == ("on", "")
        assert "The plugin notes@shop still supplies" in cli("hooks", "uninstall").out

    def test_that_is_broken_is_made_up_for_by_the_settings(self, root, status, cli):
        change_hook(root / "hooks/hooks.json", "PreCompact", **{"async": True})
        assert status()[0] == "broken"
        assert "already supplies" not in cli("hooks", "install").out
        assert status()[0] == "on"
