"""Sending when idle, against a stand-in for the client in a real tmux."""

import sys
import time

import pytest

from passdown.errors import PassdownError
from passdown.host.registry import running_sessions
from passdown.services.live.monitor import Snapshot
from passdown.services.live.send import Sender
from tests.tools.neighbour import RULE, Neighbour
from tests.tools.scratch import wait
from tests.tools.tmux import PrivateTmux


class Driver:
    """Works a sender as the navigator does, but runs its jobs when the test says."""

    def __init__(self, library):
        self._library, self.jobs, self.outcomes = library, [], []
        self.sender = Sender(library, lambda work, then: self.jobs.append((work, then)), self.outcomes.append)
        self.line = "/compact the first draft"

    def snapshot(self):
        running = {found.session_id: found for found in running_sessions(self._library.homes)}
        return Snapshot(self._library.scanner.scan(), running)

    def press(self, session, what="the line", text=None):
        snapshot = self.snapshot()
        entry = snapshot.catalog.session(session.id)
        self.sender.send(snapshot, entry, what, text or (lambda: self.line), command=text is None)
        return self.work()

    def update(self, snapshot=None):
        self.sender.update(snapshot or self.snapshot())
        return self.work()

    def work(self):
        while self.jobs:
            work, then = self.jobs.pop(0)
            then(work())
        return self.outcomes[-1]


@pytest.fixture
def claude(tmux, session, monkeypatch, tmp_path):
    session.title("CSV exporter").prompt("Export the invoices").reply()
    return Neighbour(tmux, session, monkeypatch, tmp_path / "received", "")


@pytest.fixture
def driver(library):
    return Driver(library)


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


def test_an_idle_session_gets_it_at_once_with_the_focus(claude, driver, session):
    outcome = driver.press(session)
    assert (outcome.state, outcome.close, claude.has_focus) == ("sent", False, True)
    assert outcome.notice.endswith("Press Enter there to compact")
    assert claude.received() == pasted(driver.line)


def test_a_busy_one_gets_a_fresh_draft_once_idle_and_the_focus_stays(claude, driver, session):
    claude.becomes("busy")
    assert driver.press(session).notice == "Waiting to send the line: Claude Code is busy"
    claude.becomes("waiting")
    driver.update()
    driver.update()
    assert "your answer" in driver.sender.waiting[session.id].reason
    assert claude.received() == ""
    driver.line = "/compact the second draft"
    claude.becomes("idle")
    driver.update()
    driver.update()
    assert [outcome.state for outcome in driver.outcomes] == ["waiting", "waiting", "sent"]
    assert (claude.received(), claude.has_focus, driver.sender.waiting) == (pasted(driver.line), False, {})


def test_it_waits_out_a_stale_snapshot_and_a_moment_of_idleness(claude, driver, session, monkeypatch):
    claude.becomes("busy")
    driver.press(session)
    monkeypatch.setattr(time, "time", lambda: 2e9)
    claude.becomes("idle", statusUpdatedAt=2e12)
    idle = driver.snapshot()
    assert driver.update(idle).state == "waiting"
    claude.becomes("waiting")
    assert "your answer" in driver.update(idle).notice
    assert claude.received() == ""


def test_it_waits_for_the_box_to_be_emptied(claude, driver, session, tmux):
    def draw(typed):
        with open(tmux("display", "-p", "-t", claude.pane, "#{pane_tty}").strip(), "w") as terminal:
            terminal.write(f"\x1b[2J\x1b[H{RULE}\r\n❯ {typed}\r\n{RULE}")
        wait(lambda: tmux.screen(claude.pane).split()[1:-1] == ["❯", *typed.split()])

    claude.becomes("busy")
    driver.press(session)
    draw("half a thought")
    claude.becomes("idle")
    assert "holds text" in driver.update().notice
    draw("")
    assert driver.update().state == "sent"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda claude: (claude.session.compact(), claude.becomes("busy")), "compacted"),
        (lambda claude: claude.becomes(sessionId="after-clear"), "another session"),
        (lambda claude: claude.running.entry.unlink(), "no longer running"),
    ],
)
def test_it_is_dropped_with_the_reason(claude, driver, session, change, reason):
    claude.becomes("busy")
    driver.press(session)
    change(claude)
    outcome = driver.update()
    assert (outcome.state, driver.sender.waiting, claude.received()) == ("dropped", {}, "")
    assert "CSV exporter" in outcome.notice
    assert reason in outcome.notice


def test_a_compaction_that_the_snapshot_lacks_drops_it_too(claude, driver, session):
    claude.becomes("busy")
    driver.press(session)
    claude.becomes("idle")
    before = driver.snapshot()
    session.compact()
    assert (driver.update(before).state, claude.received()) == ("dropped", "")


def test_the_same_key_cancels_even_a_try_that_is_under_way(claude, driver, session):
    claude.becomes("busy")
    driver.press(session)
    claude.becomes("idle")
    driver.sender.update(driver.snapshot())
    assert (driver.press(session).state, driver.sender.waiting, claude.received()) == ("cancelled", {}, "")


def test_another_key_replaces_what_waits(claude, driver, session):
    claude.becomes("busy")
    driver.press(session)
    driver.press(session, "the turn", lambda: "!make\ndeploy")
    claude.becomes("idle")
    assert driver.update().notice.startswith("Sent the turn")
    assert claude.received() == pasted("Text:\n!make\ndeploy")


def test_several_sessions_wait_at_once(claude, driver, session, tmux, projects, monkeypatch, tmp_path):
    writer = type(session)(projects).prompt("Translate the pricing page")
    other = Neighbour(tmux, writer, monkeypatch, tmp_path / "other", "")
    for each in (claude, other):
        each.becomes("busy")
        driver.press(each.session)
    other.becomes("idle")
    assert driver.update().session_id == writer.id
    assert list(driver.sender.waiting) == [session.id]
    assert (claude.received(), other.received()) == ("", pasted(driver.line))


def test_what_waiting_cannot_mend_is_refused_with_the_text_to_copy(claude, driver, session, monkeypatch):
    claude.becomes("busy")
    monkeypatch.delenv("TMUX")
    outcome = driver.press(session)
    assert (outcome.state, outcome.text, driver.sender.waiting) == ("refused", driver.line, {})


def test_a_text_that_cannot_be_made_leaves_nothing_waiting(claude, driver, session):
    def fail():
        raise PassdownError("Cannot read the transcript")

    assert "Cannot read" in driver.press(session, "the note", fail).notice
    assert driver.press(session, "the note", lambda: "Keep it").state == "sent"


def test_a_popup_is_told_from_a_pane(tmux, home):
    script = home / "where.py"
    script.write_text(
        "import sys\nfrom passdown.host.tmux import in_popup\nprint(in_popup(), file=open(sys.argv[1], 'w'))"
    )
    pane = tmux.start("cat")
    tmux.split(sys.executable, script, home / "pane")
    # As when the server was started from inside another tmux.
    tmux("set-environment", "-g", "TMUX_PANE", pane)
    with PrivateTmux(tmux.environment) as outer:
        outer.start("env", "-u", "TMUX", "tmux", "-S", tmux.socket, "attach")
        client = wait(lambda: tmux("list-clients", "-F", "#{client_name}").strip())
        tmux("display-popup", "-c", client, "-E", f"{sys.executable} {script} {home}/popup")
        for place, expected in (("pane", "False\n"), ("popup", "True\n")):
            assert wait(lambda file=home / place: file.exists() and file.read_text()) == expected
