"""The running sessions, as the command prints them and as the monitor keeps them for the board."""

import subprocess
import time

import pytest

from passdown.demo.writer import Writer
from passdown.services.live.monitor import Monitor
from passdown.services.sessions import Sessions
from tests.tools.registry import register
from tests.tools.scratch import PASSDOWN, wait
from tests.tools.tmux import PrivateTmux


@pytest.fixture
def run():
    """Registers a writer's session in a process of its own."""
    children = []

    def start(writer, **fields):
        children.append(subprocess.Popen(["sleep", "600"]))
        register(writer, pid=children[-1].pid, startedAt=int(time.time() * 1000) + len(children), **fields)
        return children[-1].pid

    yield start
    for child in children:
        child.kill()
        child.wait()


@pytest.fixture
def monitor(library):
    """Started, with its last `snapshot`."""

    def keep(snapshot):
        monitor.snapshot = snapshot

    monitor = Monitor(library, keep)
    monitor.snapshot = None
    monitor.start()
    monitor.carry_on()
    wait(lambda: monitor.snapshot)
    yield monitor
    monitor.stop()


def test_the_json_has_each_running_session(session, projects, run, cli):
    session.title("CSV exporter").prompt("Export the invoices").compact()
    session.todos("Round the totals", "Write the docs", ("Pick a dialect", "completed")).reply(tokens=120_000)
    Writer(projects).prompt("A session that has ended")
    run(session, status="shell", pane="%7")
    assert cli("status", "--json").json == [
        {
            "session_id": session.id,
            "title": "CSV exporter",
            "project": "/home/dev/invoices",
            "branch": "main",
            "status": "shell",
            "pane": "%7",
            "tokens": 120_000,
            "limit": 367_000,
            "handoffs": 1,
            "open_tasks": 2,
            "need": None,
            "need_detail": None,
        }
    ]


def test_with_none_running_it_prints_nothing(cli):
    assert (cli("status").status, cli("status").out, cli("status", "--json").json) == (0, "", [])


def test_those_that_need_the_person_are_marked(projects, run, cli):
    def start(name, reply, tokens, **fields):
        run(Writer(projects, f"/w/{name}").title("Work").prompt("Do the work").reply(reply, tokens=tokens), **fields)

    start("api", "Shall I push?", 50_000, statusUpdatedAt=(time.time() - 200) * 1000, status="busy")
    start("web", "Shall I push?", 50_000)
    start("cli", "Running it.", 50_000, status="waiting", waitingFor="permission prompt")
    start("app", "Done.", 300_000)
    start("ops", "Done.", 380_000)
    run(Writer(projects, "/w/new"))
    assert cli("status").out.splitlines() == [
        "  api (main) · busy 3m · 50k of ~367k · Work",
        "! web (main) · asking · Shall I push? · 50k of ~367k · Work",
        "! cli (main) · waiting: permission prompt · 50k of ~367k · Work",
        "! app (main) · idle: near compaction · 300k of ~367k · Work",
        "! ops (main) · idle: due to compact · 380k, past ~367k · Work",
        "  new · idle · New session",
    ]


def test_an_unchanged_session_is_not_read_again_and_its_words_are_not_kept(session, run, cli, library, monkeypatch):
    session.prompt("Export the invoices").todos("Round the totals").compact().reply("Shall I ask the quokka?")
    run(session)
    first = cli("status").out
    assert "1 to check" in first
    with monkeypatch.context() as patch:
        patch.delattr(Sessions, "load")
        patch.delattr(Sessions, "segment")
        assert cli("status").out == first
    assert b"quokka" not in library.index.path.read_bytes()
    session.prompt("No").todos("Round the totals", "Write the docs")
    assert [(row["status"], row["open_tasks"]) for row in cli("status", "--json").json] == [("idle", 2)]


def test_in_tmuxs_status_line_a_title_is_only_text(session, tmux, home):
    session.title("#(touch ran) #[fg=red]%H ##{pid}").prompt("Export the invoices").reply("Shall I push?")
    pane = tmux.start("-c", home, "-n", "api", "cat")
    register(session, pid=tmux.pid(pane), pane=pane)
    tmux("set", "-g", "status-right", f"#({PASSDOWN} status | grep '^!' | head -n 1)")
    tmux("set", "-g", "status-right-length", 150, ";", "set", "-g", "status-interval", 1)
    with PrivateTmux(tmux.environment) as outer:
        outer.start("env", "-u", "TMUX", "tmux", "-u", "-S", tmux.socket, "attach", size=(180, 10))
        outer.shows("! 0:api invoices (main) · asking")
        outer.shows("＃(touch ran) ＃[fg=red]%H ＃＃{pid}")
    assert not (home / "ran").exists()


def test_a_question_shows_before_the_board_does_and_its_rows_stay_put(session, projects, run, monitor):
    def board():
        return [(row.entry.id, row.status, row.open_tasks) for row in monitor.snapshot.board]

    other = Writer(projects).prompt("Translate the pricing page").reply("Which language?")
    first, _ = run(session.prompt("Export the invoices").todos("Round the totals")), run(other)
    wait(lambda: [row[:2] for row in board()] == [(session.id, "idle"), (other.id, "asking")])
    monitor.show_board(True)
    wait(lambda: board() == [(session.id, "idle", 1), (other.id, "asking", 0)])
    other.todos("Ask for the glossary").compact().reply("Formal or informal?")
    wait(
        lambda: (
            monitor.snapshot.board[1].wants.detail == "Formal or informal?"
            and "check" in monitor.snapshot.board[1].lost
        )
    )
    register(session, pid=first, sessionId="after-clear", startedAt=monitor.snapshot.board[0].running.started * 1000)
    wait(lambda: [row[:2] for row in board()] == [("after-clear", "idle"), (other.id, "asking")])


def test_a_headless_run_next_door_is_followed_only_while_no_other_runs(projects, tmux, monkeypatch, run, request):
    pane = tmux.start("cat")
    for name, value in tmux.inside(tmux.split("cat")).items():
        monkeypatch.setenv(name, value)
    script = Writer(projects).prompt("Summarise the log", entrypoint="sdk-cli")
    register(script, pid=tmux.pid(pane), entrypoint="sdk-cli")
    monitor = request.getfixturevalue("monitor")
    wait(lambda: monitor.snapshot.next_door == (script.id,))
    run(Writer(projects).prompt("Export the invoices"))
    wait(lambda: len(monitor.snapshot.running) == 2)
    assert monitor.snapshot.next_door == ()
