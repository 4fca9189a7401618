import os
import subprocess

from passdown.config import Config
from passdown.demo.invoices import future
from passdown.demo.stage import set_stage, staged


def test_the_live_session_grows_and_compacts_while_the_others_rest(home, cli, library):
    session = set_stage(home / ".claude", library)
    before = cli("list", "--json").json
    assert {handoff["title"] for handoff in before} >= {"CSV exporter", "Fix login", "料金ページの翻訳"}
    assert "credit notes" in cli("draft").out
    assert list(future(session, library))[-1] == "idle"
    assert {handoff["id"] for handoff in cli("list", "--json").json} == {
        *(h["id"] for h in before),
        session.handoffs[3],
    }


def test_it_shows_a_loss_that_came_back_and_a_board(home, cli, library):
    session = set_stage(home / ".claude", library)
    handoff = cli("show", session.handoffs[-1], "--json").json
    assert "Semicolons between fields" in handoff["restored"] and "Never email anyone" in handoff["restored"]
    assert "all given back" in cli("audit", session.handoffs[-1]).out
    assert sorted(row["status"] for row in cli("status", "--json").json) == ["asking", "busy", "idle", "waiting"]


def test_the_live_sessions_newest_handoff_is_as_long_as_a_real_one(home, cli, library):
    session = set_stage(home / ".claude", library)
    sections = cli("show", session.handoffs[-1], "--json").json["sections"]
    assert sum(len(section["body"]) for section in sections) > 11_000


def test_the_folder_of_a_killed_demo_is_removed_by_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with subprocess.Popen(["true"]) as ended:
        abandoned, in_use = (tmp_path / f"passdown-demo-{pid}-x" for pid in (ended.pid, os.getpid()))
    abandoned.mkdir()
    in_use.mkdir()
    with staged(Config()):
        assert (abandoned.exists(), in_use.exists()) == (False, True)
