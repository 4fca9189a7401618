import json
import os
import sqlite3
from contextlib import closing
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import watchfiles

from passdown.hooks.run import log
from passdown.services.doctor import machine
from tests.tools.hooks import Programs, configure
from tests.tools.registry import register

CHECKS = ["config", "paths", "watcher", "clipboard", "tmux", "hooks", "hook-log", "store", "index", "transcripts"]


@pytest.fixture(autouse=True)
def programs(home, monkeypatch):
    return Programs(home, monkeypatch)


@pytest.fixture
def doctor(cli):
    """One check's findings, each as a line. Every run is held to the promises that all findings make."""

    def run(check, *arguments):
        result = cli("doctor", "--json", *arguments)
        rows = json.loads(result.out)
        assert list(dict.fromkeys(row["check"] for row in rows)) == CHECKS
        assert all(bool(row["remedy"]) == (row["status"] != "ok") for row in rows)
        assert result.status == any(row["status"] == "problem" for row in rows)
        assert "A bug" not in result.out
        return "\n".join(f"{row['status']}: {row['detail']} → {row['remedy']}" for row in rows if row["check"] == check)

    return run


def test_a_new_machine_has_only_warnings_and_is_left_as_it_was(cli, home):
    result = cli("doctor")
    assert result.status == 0
    assert "~/.claude/projects does not exist" in result.out
    assert "→ Run: passdown hooks install" in result.out
    assert not list(home.iterdir())


def test_a_broken_config_is_reported_and_the_rest_still_checked(doctor):
    configure("[hooks]\ngaurd_percent = 70")
    assert "problem: " in doctor("config")
    assert "gaurd_percent is not a setting" in doctor("config")


def test_damage_is_counted_wherever_it_lies_but_a_line_being_written_is_not(doctor, session, cli):
    session.prompt("Export invoices").reply()
    assert doctor("transcripts").startswith("ok: 2 lines read")
    session.write(b'{"type": "assistant", "torn\n').reply().write(b"junk\n").reply().write(b'{"type": "us')
    assert f"warning: 2 damaged lines in ~/.claude/projects/-home-dev-invoices/{session.id}" in doctor("transcripts")


def test_projects_may_be_given_and_may_be_wrong(doctor, session, home):
    session.prompt("Export invoices")
    found = doctor("paths", "--projects", session.path, "--projects", home / "nowhere").split("\n")
    assert found[0].startswith("ok: 1 transcript (1 kB)")
    assert found[1].startswith("warning: ~/nowhere does not exist")


def test_a_system_out_of_watches(doctor, session, monkeypatch):
    def exhausted(*_, **__):
        raise OSError("OS file watch limit reached")

    session.prompt("Export invoices")
    assert doctor("watcher").startswith("ok")
    monkeypatch.setattr(watchfiles, "watch", exhausted)
    assert "fs.inotify.max_user_watches" in doctor("watcher")


def test_on_macos_the_remedies_are_its_own(doctor, session, monkeypatch):
    session.prompt("Export invoices")
    monkeypatch.setattr(watchfiles, "watch", Mock(side_effect=OSError("Too many open files")))
    monkeypatch.setattr(machine, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(machine, "has_desktop", lambda: True)
    assert doctor("watcher").endswith("ulimit -n")
    assert doctor("clipboard").endswith("which holds pbcopy, on PATH")


def test_the_clipboard_is_judged_without_being_used(doctor, programs, home, monkeypatch):
    assert "cannot be confirmed" in doctor("clipboard")
    monkeypatch.setenv("DISPLAY", "a display that only the fake sees")
    assert "No clipboard program" in doctor("clipboard")
    for helper in ("xclip", "pbcopy"):
        programs.add(helper, 'echo > "$HOME/used"')
    assert doctor("clipboard").startswith("ok: Copies go through")
    assert not (home / "used").exists()


def test_in_tmux_it_finds_the_pane_next_door_and_the_options_that_get_in_the_way(doctor, tmux, session, monkeypatch):
    pane = tmux.start("cat")
    for name, value in tmux.inside(tmux.split("cat")).items():
        monkeypatch.setenv(name, value)
    tmux("set", "-s", "set-clipboard", "off", ";", "set", "-s", "escape-time", 500)
    assert "No Claude Code" in doctor("tmux")
    register(session, pid=tmux.pid(pane), pane=pane)
    assert "ok: Claude Code is in pane 0 of this window (idle)" in doctor("tmux")
    assert "escape-time 10" in doctor("tmux")
    assert "tmux's buffer" in doctor("clipboard")
    assert tmux("list-buffers") == ""
    monkeypatch.setenv("TMUX", f"{tmux.socket}-gone,0,0")
    assert doctor("tmux").startswith("problem")


def test_hooks_that_ask_more_than_the_client_can_do(doctor, cli, programs):
    programs.claude("2.1.200")
    cli("hooks", "install")
    configure('[hooks]\nguard_percent = 70\nnotify = ["tmux"]')
    assert doctor("hooks") == "ok: On, in ~/.claude/settings.json → None"
    programs.claude("2.0.77")
    assert "problem: Claude Code skips all of ~/.claude/settings.json, since hooks.PostCompact" in doctor("hooks")
    cli("hooks", "install")
    assert "The guard cannot block" in doctor("hooks")
    assert "problem" not in doctor("hooks")
    assert "PostCompact is not installed" in doctor("hooks")


def test_a_hooks_failure_stands_until_that_event_goes_well(doctor):
    log.record("PreCompact", "it ran out of time", ok=False)
    log.record("PostCompact", "compacted", ok=True)
    assert "warning: PreCompact failed" in doctor("hook-log")
    assert "it ran out of time" in doctor("hook-log")
    log.record("PreCompact", "gave 900 characters", ok=True)
    assert doctor("hook-log").startswith("ok: 3 runs, 1 failed")


def test_a_store_that_is_exposed_then_too_new_then_damaged(doctor, library):
    library.store.add_pin("Use tabs", "global")
    assert doctor("store").startswith("ok: 0 handoffs and 1 pin")
    os.chmod(library.database.path, 0o644)
    assert "chmod 600" in doctor("store")
    with closing(sqlite3.connect(library.database.path)) as connection:
        connection.execute("PRAGMA user_version = 999")
    assert doctor("store").endswith("→ Upgrade passdown")
    library.database.path.write_bytes(b"junk" * 100)
    assert "is damaged" in doctor("store")
    assert library.database.path.read_bytes() == b"junk" * 100


def test_a_file_where_a_folder_of_ours_should_be(doctor, library):
    for path in (library.database.path, library.index.path):
        path.parent.parent.mkdir(parents=True, exist_ok=True)
        path.parent.write_text("in the way")
    assert doctor("store").startswith("problem")
    assert "every start reads everything again" in doctor("index")
