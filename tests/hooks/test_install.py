import json
import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passdown.demo.writer import Writer
from passdown.errors import PassdownError
from passdown.hooks.client import client_version
from passdown.hooks.install.command import command_line, recognise
from passdown.hooks.install.permission import RULE
from passdown.hooks.install.plan import apply, plan_install, plan_uninstall
from passdown.hooks.install.status import hook_status
from tests.tools.hooks import Programs, event, released_hooks
from tests.tools.scratch import PASSDOWN
from tests.tools.strategies import any_text

THEIRS = {"type": "command", "command": "backup-transcript --passdown"}


def hooks_state(cwd):
    return hook_status(cwd).state


@pytest.fixture(autouse=True)
def programs(home, monkeypatch):
    return Programs(home, monkeypatch)


@pytest.fixture
def file(home):
    (home / ".claude").mkdir(exist_ok=True)
    return home / ".claude" / "settings.json"


def hooks_in(file):
    return json.loads(file.read_text("utf-8-sig"))["hooks"]


def command_in(file):
    return hooks_in(file)["PreCompact"][0]["hooks"][0]["command"]


def test_install_says_what_it_does_and_writes_the_form_that_claude_code_runs(cli, file, home, programs):
    programs.claude("2.1.76")
    assert hooks_state(str(home)) == "off"
    said = cli("hooks", "install", "--yes").out
    assert ("add the hooks for PreCompact" in said, "{" in said, said.count("\n") < 8) == (True, False, True)
    hook = {"type": "command", "command": f"{PASSDOWN} hook --json 2>/dev/null || true", "timeout": 10}
    events = ["PreCompact", "PostCompact", "SessionStart", "SessionEnd", "SubagentStart"]
    assert json.loads(file.read_text()) == {"hooks": {name: [{"matcher": "", "hooks": [hook]}] for name in events}}
    assert hooks_state(str(home)) == "on"


def test_a_dry_run_and_an_idle_uninstall_write_nothing(cli, home):
    assert '+    "PreCompact": [' in cli("hooks", "install", "--dry-run").out
    assert "Nothing to remove" in cli("hooks", "uninstall").out
    assert not list(home.iterdir())


def test_at_a_terminal_it_asks_first(tmux, file):
    pane = tmux.start(f"{PASSDOWN} hooks install; echo ended; cat", size=(100, 60))
    tmux.shows("Make this change?", pane)
    tmux.press("n", "Enter", pane=pane)
    tmux.shows("ended", pane)
    assert not file.exists()


class TestThePermission:
    @pytest.fixture
    def allowed(self, file):
        return lambda: json.loads(file.read_text()).get("permissions", {}).get("allow", [])

    @pytest.mark.parametrize(("keys", "expected"), [(["y", "Enter"], [RULE]), (["Enter"], [])])
    def test_is_offered_at_a_terminal(self, tmux, allowed, keys, expected):
        pane = tmux.start(f"{PASSDOWN} hooks install; cat", size=(100, 60))
        tmux.shows("Make this change?", pane)
        tmux.press("Enter", pane=pane)
        tmux.shows(f"Allow {RULE}?", pane)
        tmux.press(*keys, pane=pane)
        tmux.shows("Installed.", pane)
        assert allowed() == expected

    def test_is_never_added_unasked_and_goes_with_the_hooks(self, cli, allowed):
        assert "--allow-recall" in cli("hooks", "install", "--yes").out
        assert allowed() == []
        cli("hooks", "install", "--allow-recall")
        cli("hooks", "install")
        assert allowed() == [RULE]
        assert "remove the permission" in cli("hooks", "uninstall").out
        assert allowed() == []

    @pytest.mark.parametrize("hooks", [{}, released_hooks(2)])
    @pytest.mark.parametrize("commands", [["uninstall"], ["install", "install", "uninstall"]])
    def test_stays_if_it_was_there_before_them(self, cli, file, allowed, hooks, commands):
        file.write_text(json.dumps({"permissions": {"allow": [RULE]}, "hooks": hooks}))
        for command in commands:
            cli("hooks", command)
        assert allowed() == [RULE]

    def test_has_the_older_form_for_an_older_client(self, cli, programs, allowed):
        programs.claude("2.0.77")
        cli("hooks", "install", "--allow-recall")
        assert allowed() == ["Bash(passdown recall:*)"]
        cli("hooks", "uninstall")
        assert allowed() == []

    def test_is_refused_where_it_has_no_list_to_go_in(self, cli, file):
        file.write_text(before := '{"permissions": {"allow": "Bash"}}')
        assert "not a list" in cli("hooks", "install", "--allow-recall").err
        assert file.read_text() == before


@pytest.mark.parametrize(
    "original",
    [
        '{\n  "model": "opus",\n  "env": {"A": "\\u00e9 é", "n": 1.50, "big": 123456789012345678901234567890}\n}\n',
        '\ufeff{\r\n\t"model": "opus"\r\n}',
        '{"model":"opus","nested":{"hooks":{}},"text":"}{\\"hooks\\":"}',
        json.dumps({"hooks": {"PreCompact": [{"hooks": [THEIRS]}], "Stop": [], "Odd": "\ud83d"}, "z": 1}, indent=4),
        '{\n  "permissions": {"allow": ["Bash(ls)", "Read"],\n\n    "deny": [ ]} ,"a": 1, "a": 2\n}',
        '{\n  "permissions": {\n    "deny": [\n      "Read"\n    ]\n  }\n}\n',
        "{}\n",
    ],
)
def test_install_is_idempotent_and_uninstall_gives_back_every_byte(cli, file, original):
    file.write_bytes(original.encode())
    cli("hooks", "install", "--allow-recall")
    assert RULE in json.loads(file.read_text("utf-8-sig"))["permissions"]["allow"]
    installed = file.read_bytes()
    assert command_line() in installed.decode()
    assert "\r" not in original or b"\n" not in installed.replace(b"\r\n", b"")
    assert "Already installed" in cli("hooks", "install").out
    assert file.read_bytes() == installed
    assert file.with_name("settings.json.passdown-backup").read_bytes() == original.encode()
    cli("hooks", "uninstall")
    assert file.read_bytes() == original.encode()


_KEYS = st.sampled_from(["hooks", "PreCompact", "SessionStart", "command", "matcher", "}", "é"])
_VALUES = st.recursive(
    st.none() | st.integers() | any_text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=60)
@given(others=st.dictionaries(_KEYS, _VALUES, max_size=3), indent=st.sampled_from([None, 0, 2, "\t"]))
def test_any_settings_are_either_refused_or_kept(file, home, others, indent):
    file.write_text(json.dumps(others, indent=indent))
    try:
        apply(plan_install())
    except PassdownError:
        assert json.loads(file.read_text()) == others
        return
    assert json.loads(file.read_text()) | {"hooks": 0} == others | {"hooks": 0}
    assert hooks_state(str(home)) == "on"
    assert not plan_install().diff


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"model": "opus",}', "not valid JSON (line 1"),
        (b'// mine\n{"a": 1}', "not valid JSON"),
        (b'{"a": NaN}', "not valid JSON"),
        ("{}".encode("utf-16"), "not UTF-8"),
        (b"[]", "not hold a JSON object"),
        (b'{"hooks": []}', "not an object"),
        (b'{"hooks": {"PreCompact": "echo"}}', "not a list"),
        (b'{"hooks": {"Stop": [1], "Stop": [2]}}', "twice"),
    ],
)
def test_a_file_that_cannot_be_edited_safely_is_refused_untouched(cli, file, content, cause):
    file.write_bytes(content)
    result = cli("hooks", "install")
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert cause in result.err
    assert file.read_bytes() == content
    assert os.listdir(file.parent) == [file.name]


def test_a_link_and_the_mode_survive(cli, file, home):
    (home / "dotfiles").mkdir()
    (real := home / "dotfiles" / "claude.json").write_text("{}")
    real.chmod(0o640)
    file.symlink_to(real)
    cli("hooks", "install")
    assert file.is_symlink()
    assert "PreCompact" in hooks_in(real)
    assert real.stat().st_mode & 0o777 == 0o640
    assert os.listdir(real.parent) == [real.name]


def test_a_change_made_since_the_plan_is_not_overwritten(file):
    plan = plan_install()
    file.write_text('{"model": "opus"}')
    with pytest.raises(PassdownError, match="changed"):
        apply(plan)
    assert file.read_text() == '{"model": "opus"}'


def test_a_full_disk_leaves_the_file_whole(file, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    file.write_text('{"model": "opus"}')
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(PassdownError, match="No space left"):
        apply(plan_install())
    assert (file.read_text(), os.listdir(file.parent)) == ('{"model": "opus"}', [file.name])


def test_a_projects_hooks_count_only_there_and_its_backup_stays_out_of_it(cli, home, file):
    (local := home / "invoices/.claude/settings.local.json").parent.mkdir(parents=True)
    local.write_text('{"env": {"TOKEN": "private"}}')
    result = cli("hooks", "install", "--project", home / "invoices")
    assert (hooks_state(str(home / "invoices")), hooks_state(str(home))) == ("on", "off")
    assert (os.listdir(local.parent), file.exists()) == ([local.name], False)
    assert "The file as it was is in ~/" in result.out
    cli("hooks", "uninstall", "--project", home / "invoices")
    assert hooks_state(str(home / "invoices")) == "off"


def test_the_command_runs_from_an_awkward_path_and_is_harmless_once_that_is_gone(
    cli, file, programs, session, monkeypatch
):
    program = programs.add("it's $my bin/passdown", f'exec {PASSDOWN} "$@"')
    monkeypatch.setattr(sys, "argv", [str(program)])
    cli("hooks", "install")
    session.prompt("Export invoices as CSV")

    def call():
        done = subprocess.run(["/bin/sh", "-c", command_in(file)], input=event(session), capture_output=True)
        return done.returncode, b"work in progress" in done.stdout or done.stdout, done.stderr

    assert call() == (0, True, b"")
    program.unlink()
    assert call() == (0, b"", b"")
    status = cli("hooks", "status", "--json").json
    assert status["state"] == "broken"
    assert status["problems"] == [
        {
            "text": f"~/.claude/settings.json: the hook calls {program}, which is no longer there",
            "remedy": "Run: passdown hooks install",
        }
    ]
    cli("hooks", "install")
    assert command_in(file).startswith(PASSDOWN)


def test_with_no_script_to_call_it_goes_through_python(monkeypatch, programs):
    monkeypatch.setattr(sys, "executable", str(programs.add("python")))
    assert command_line() == f"{sys.executable} -P -m passdown hook --json 2>/dev/null || true"


@pytest.mark.parametrize(
    ("command", "program"),
    [
        ("/opt/bin/passdown hook 2>/dev/null || true", "/opt/bin/passdown"),
        ("'/my bin/passdown' hook 2>/dev/null || true", "/my bin/passdown"),
        ("/usr/bin/python3 -P -m passdown hook 2>/dev/null || true", "/usr/bin/python3"),
        ("/opt/bin/passdown hook --json 2>/dev/null || true", "/opt/bin/passdown"),
        ("passdown hook", "passdown"),
    ],
)
def test_every_form_ever_installed_is_known(command, program):
    assert recognise(command).program == program


@pytest.mark.parametrize("command", ["my-passdown hook", "passdown draft", "echo 'passdown hook'", "passdown 'hook", 3])
def test_other_commands_are_not(command):
    assert recognise(command) is None


@pytest.mark.parametrize(
    ("groups", "cause"),
    [
        ([{"type": "command", "command": command_line()}], "flat form"),
        ({"type": "command", "command": command_line()}, "flat form"),
        ([{"hooks": [{"type": "command", "command": f"{PASSDOWN} hook"}]}], "does not swallow"),
        ([{"matcher": "manual", "hooks": [{"type": "command", "command": command_line()}]}], "passdown for auto"),
    ],
)
def test_status_spots_a_hook_that_would_not_work_and_install_mends_it(cli, file, groups, cause):
    file.write_text(json.dumps({"hooks": {"PreCompact": groups}}))
    assert cause in cli("hooks", "status").out
    assert cli("hooks", "status", "--json").json["state"] == "broken"
    cli("hooks", "install")
    assert cli("hooks", "status", "--json").json == {
        "state": "on",
        "files": [{"path": str(file), "events": ["PreCompact", "SessionStart", "SessionEnd", "SubagentStart"]}],
        "problems": [],
    }
    assert len(hooks_in(file)["PreCompact"]) == 1


def test_a_path_that_only_claude_code_can_expand_is_not_called_stale():
    assert not recognise('"$CLAUDE_PROJECT_DIR"/.venv/bin/passdown hook || true').missing_program()


def test_status_points_out_anothers_flat_hook_and_a_switch_that_stops_ours(cli, file, home):
    file.write_text(json.dumps({"hooks": {"PreCompact": [THEIRS]}}))
    cli("hooks", "install")
    assert "Hooks are on" in cli("hooks", "status").out
    assert "another PreCompact hook is in the flat form" in cli("hooks", "status").out
    file.write_text(json.dumps(json.loads(file.read_text()) | {"disableAllHooks": True}))
    assert "disableAllHooks" in cli("hooks", "status").out
    assert hooks_state(str(home)) == "broken"


def test_invalid_settings_break_the_hooks_only_if_they_hold_them(cli, file, home):
    file.write_text("{")
    assert hooks_state(str(home)) == hooks_state("") == hooks_state("/\0") == "off"
    file.write_text(f'{{"command": "{command_line()}"')
    assert hooks_state(str(home)) == "broken"


def test_uninstall_keeps_a_hook_that_shares_our_group_and_the_persons_own_wrapper(cli, file):
    wrapper = {"hooks": [{"type": "command", "command": "tee /tmp/seen | passdown hook || true"}]}
    shared = {"matcher": "compact", "hooks": [THEIRS, {"type": "command", "command": command_line()}]}
    file.write_text(json.dumps({"hooks": {"PreCompact": [wrapper], "SessionStart": [shared]}}))
    assert "A command of your own" in plan_install().notes[-1]
    apply(plan_install())
    apply(plan_uninstall())
    assert hooks_in(file) == {"PreCompact": [wrapper], "SessionStart": [{"matcher": "compact", "hooks": [THEIRS]}]}


def test_post_compact_is_there_only_for_a_client_known_to_take_it(cli, file, programs):
    assert "again" not in cli("hooks", "install").out
    assert "PostCompact" not in hooks_in(file)
    programs.claude("2.1.100")
    cli("hooks", "install")
    (programs.folder / "claude").unlink()
    cli("hooks", "install")
    assert "PostCompact" in hooks_in(file)
    programs.claude("2.1.75")
    assert "2.1.75 is too old for PostCompact" in cli("hooks", "install").out
    assert "PostCompact" not in hooks_in(file)


def test_a_client_gets_no_event_that_it_does_not_know(cli, file, programs):
    programs.claude("1.0.84")
    cli("hooks", "install")
    assert list(hooks_in(file)) == ["PreCompact", "SessionStart"]


def test_what_a_killed_install_left_is_removed_by_the_next_status(cli, file):
    code = "import os, passdown.hooks.install.plan as i\nos.fsync = lambda _: os._exit(9)\ni.apply(i.plan_install())"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 9
    (left,) = file.parent.iterdir()
    os.utime(left, (0, 0))
    cli("hooks", "status")
    assert not left.exists()


def test_the_clients_version_is_the_older_of_the_one_installed_and_the_one_last_used(programs, projects):
    programs.claude("2.1.200", "Caskroom/claude-code/{}/claude")
    assert client_version() == (2, 1, 200)
    programs.claude("", "npm/bin/claude.exe")
    assert client_version() is None
    (programs.folder / "share/npm/package.json").write_text('{"name": "@anthropic-ai/claude-code", "version": "2.1.9"}')
    assert client_version() == (2, 1, 9)
    Writer(projects, version="2.0.77").prompt("Export invoices")
    assert client_version() == (2, 0, 77)
