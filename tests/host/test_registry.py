"""Running sessions: the registry and the pane next door."""

import os
import subprocess
import sys

from passdown.demo.writer import Writer
from passdown.host import processes
from passdown.host.registry import Registry, running_sessions
from tests.tools.registry import register


def running(home):
    return [(found.session_id, found.status, found.pane) for found in running_sessions([home / ".claude"])]


def test_a_live_entry_is_read_and_its_neighbours_are_not(session, home):
    entry = register(session, status="waiting", pane="%7")
    os.mkfifo(entry.with_suffix(".key"))
    entry.with_name("12.json").write_text('{"pid": ')
    entry.with_name("13.json").write_text("[]")
    assert running(home) == [(session.id, "waiting", "%7")]


def test_dead_and_reused_pids_are_ignored(session, home):
    child = subprocess.Popen([sys.executable, "-c", ""])
    child.wait()
    register(session, pid=child.pid)
    register(session, procStart="1", startedAt=1000)
    assert running(home) == []


def test_a_registry_at_rest_still_notices_each_change(session, home):
    def at_rest():
        for path in (entry, entry.parent):
            os.utime(path, (1e9, 1e9))
        assert registry.running() == registry.running() != ()

    registry = Registry([home / ".claude"])
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as child:
        entry = register(session, pid=child.pid)
        at_rest()
        entry.write_text(entry.read_text().replace("idle", "busy"))
        assert [found.status for found in registry.running()] == ["busy"]
        at_rest()
    assert registry.running() == ()


def test_without_proc_ps_tells_a_reused_pid_by_its_age(session, home, monkeypatch):
    monkeypatch.setattr(processes, "HAS_PROC", False)
    register(session, procStart="Fri Dec 25 05:27:17 2026", startedAt=4_000_000_000_000)
    assert len(running(home)) == 1
    assert processes.descends_from(os.getpid(), os.getppid())
    register(session, startedAt=1000)
    assert running(home) == []


def test_commands_default_to_the_session_next_door_not_one_that_only_names_its_pane(tmux, projects, cli, monkeypatch):
    pane = tmux.start("cat")
    for name, value in tmux.inside(tmux.split("cat")).items():
        monkeypatch.setenv(name, value)
    neighbour = Writer(projects, clock=1e9).prompt("Translate the pricing page into Japanese")
    Writer(projects).prompt("Export invoices as CSV for the accountant")
    register(neighbour, pane=pane)
    assert "invoices" in cli("draft").out
    register(neighbour, pid=tmux.pid(pane), pane=pane)
    assert "pricing page" in cli("draft").out
