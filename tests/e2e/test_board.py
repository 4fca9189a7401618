"""Two real clients in two tmux windows, and one navigator."""

import json
import threading
from copy import copy
from functools import partial

import pytest

from passdown.host.registry import running_sessions
from tests.e2e.client import Claude, recent
from tests.e2e.model import Turn
from tests.tools.scratch import PASSDOWN
from tests.tools.tmux import PrivateTmux

pytestmark = recent


class Windowed(Claude):
    """A client in a window and a folder of its own, which shares the first one's config folder and model."""

    def __init__(self, first, name, pane):
        vars(self).update(vars(first))
        self.pane, self.tmux = pane, copy(first.tmux)
        self.tmux.press = partial(first.tmux.press, pane=pane)
        if pane != first.pane:
            # Inside the first one's, so that it is trusted whichever of them last wrote the preferences.
            self.project = first.project / name
            self.project.mkdir()
            self.tmux.start = lambda *command, size: first.tmux("new-window", *command)
        self.start()
        self.tmux("rename-window", "-t", pane, f"{name}-window")

    @property
    def running(self):
        return next((found for found in running_sessions([self.folder]) if found.pane == self.pane), None)

    def begin(self, prompt):
        """Start a turn, and return what lets the model finish it."""
        released = threading.Event()

        class Held:
            def __getattr__(self, name):
                released.wait(90)
                return getattr(Turn("The long job is done."), name)

        self.model.script.append(Held())
        self.type(prompt)
        self.enter()
        self.until(lambda: not self.model.script and self.running.status == "busy")
        return released.set

    def answer(self, prompt, turn):
        self.model.script.append(turn)
        self.type(prompt)
        self.enter()
        self.until(lambda: turn.text in self.screen and self.running.status != "busy")


class Board:
    """The navigator in a third window, with the tmux focus."""

    def __init__(self, claude):
        self._tmux, self._until = claude.tmux, claude.until
        self.pane = claude.tmux("new-window", "-P", "-F", "#{pane_id}", "-c", claude.project, PASSDOWN).strip()
        self.shows("/compact ")
        self.press("b")
        self.shows("2 sessions running")

    def press(self, *keys):
        self._tmux.press(*keys, pane=self.pane)

    def shows(self, text):
        self._tmux.shows(text, self.pane)

    def row_shows(self, window, text):
        self._until(lambda: any(window in row and text in row for row in self._tmux.screen(self.pane).split("\n")))

    @property
    def focus(self):
        return self._tmux("list-windows", "-f", "#{window_active}", "-F", "#{pane_id}").strip()


@pytest.fixture
def clients(claude):
    api, site = Windowed(claude, "api", "%0"), Windowed(claude, "site", "%1")
    api.work()
    site.answer("Translate the pricing page into Japanese", Turn("The page is translated."))
    return api, site


def test_the_board_and_the_command_show_who_needs_the_person(claude, clients):
    api, site = clients
    board = Board(claude)
    board.row_shows("0:api-window", "idle")
    api.answer("Round the totals", Turn("Do you want half up, or half even?"))
    board.row_shows("0:api-window", "asks a question")
    site.answer("Mark it as shipped", Turn("Marking it.", context=300_000, shell="touch shipped"))
    board.row_shows("1:site-window", "permission prompt")
    board.row_shows("1:site-window", "Bash: touch shipped")
    board.shows("2 need you")
    rows = json.loads(claude.passdown("status", "--json"))
    assert [(row["pane"], row["status"], row["limit"]) for row in rows] == [
        ("%0", "asking", 367_000),
        ("%1", "waiting", 367_000),
    ]
    assert "! 1:site-window site · waiting" in claude.passdown("status")
    board.press("G", "Enter")
    claude.until(lambda: board.focus == site.pane)
    assert not (site.project / "shipped").exists()


def test_status_follows_the_window_flag_and_a_switch_of_model(claude, monkeypatch):
    def limit():
        return json.loads(claude.passdown("status", "--json"))[0]["limit"]

    start = claude.tmux.start
    monkeypatch.setattr(claude.tmux, "start", lambda *command, size: start(*command, "--autocompact=300k", size=size))
    claude.start()
    claude.work()
    assert limit() == 267_000
    claude.type("/model claude-haiku-4-5")
    claude.until(lambda: claude.tmux.press("Enter") or "Set model to" in claude.screen)
    claude.until(lambda: limit() == 167_000)


def test_a_command_inside_the_client_acts_on_its_session_after_a_clear(claude):
    claude.start()
    claude.work()
    claude.clear()
    claude.tmux.press("!")
    claude.type(f"env -u TMUX {PASSDOWN} pin add Cents")
    claude.until(lambda: claude.tmux.press("Enter") or "Cents  (session" in claude.screen)
    assert json.loads(claude.passdown("pin", "list", "--json"))[0]["owner"] == claude.running.session_id


def test_a_send_waits_for_its_session_and_an_empty_box_and_leaves_the_focus(claude, clients):
    api, site = clients
    finish = api.begin("Now add a flag for the delimiter")
    board = Board(claude)
    board.press("g", "s")
    board.shows("The line waits")
    board.press("G", "s")
    site.until(lambda: "/compact " in site.screen and board.focus == site.pane)

    claude.passdown("pin", "add", "--global", "Amounts stay in cents")
    api.type("and another thing")
    finish()
    board.press("g")
    board.shows("its input box holds text")
    assert "/compact" not in api.screen
    api.tmux.press("C-u")
    api.until(lambda: "Amounts stay in cents" in api.screen)
    assert (board.focus, claude.model.asked("compaction")) == (site.pane, [])
    assert "Amounts stay in cents" in api.run_compaction()


def test_a_waiting_send_is_cancelled_by_its_key_and_dropped_when_the_session_ends(claude, clients):
    api, site = clients
    site.answer("Mark it as shipped", Turn("Marking it.", shell="touch shipped"))
    finish = api.begin("Now add a flag for the delimiter")
    board = Board(claude)
    board.press("g", "s")
    board.shows("The line waits")
    board.press("s")
    board.shows("No longer waiting")
    finish()
    board.press("G", "s")
    board.shows("waiting for your answer")
    assert "/compact" not in site.screen
    claude.tmux("kill-pane", "-t", site.pane)
    board.shows("no longer running")
    api.until(lambda: api.running.idle)
    assert "/compact" not in api.screen
    assert not (site.project / "shipped").exists()


def test_a_popup_closes_after_its_send(claude, home):
    claude.start()
    claude.work()
    with PrivateTmux(claude.tmux.environment) as outer:
        outer.start("env", "-u", "TMUX", "tmux", "-u", "-S", claude.tmux.socket, "attach", size=(140, 40))
        claude.tmux(
            "bind", "-n", "F5", "display-popup", "-E", "-w", "80%", "-h", "80%", f"{PASSDOWN}; touch {home}/closed"
        )
        outer.shows("Finished step 2")
        outer.press("F5")
        outer.shows("/compact ")
        outer.press("s")
        claude.until(lambda: (home / "closed").exists() and "/compact " in claude.screen)
    assert not claude.model.asked("compaction")
