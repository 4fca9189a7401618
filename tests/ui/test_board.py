"""Several sessions at once: the board, the target, and sends that wait."""

import os

import pytest
from rich.cells import cell_len

from passdown.demo.writer import Writer
from passdown.hooks.install import plan as install
from passdown.services.brief import after_clear
from tests.tools.hooks import Programs
from tests.tools.neighbour import Neighbour
from tests.tools.registry import calls, fails, register


def run(session, number, status="idle", **fields):
    """This process stands in for each Claude Code."""
    entry = register(session, status=status, **fields)
    entry.replace(entry.with_name(f"{number}.json"))


@pytest.fixture
def landing(projects, exporter):
    other = Writer(projects, "/home/dev/website", clock=exporter.clock - 600, branch="hero").title("Landing page")
    other.prompt("Redo the landing page").todos("Shoot the photos").reply("Should the logo be blue?")
    run(exporter, 1, "busy")
    run(other, 2)
    return other


@pytest.fixture
def claude(tmux, exporter, monkeypatch, tmp_path):
    return Neighbour(tmux, exporter, monkeypatch, tmp_path / "received", "")


@pytest.mark.parametrize("size", [(60, 40), (80, 24), (160, 12)])
async def test_each_running_session_has_a_row_and_those_that_need_you_stand_out(navigator, landing, size):
    async with navigator(size) as screen:
        await screen.press("b")
        await screen.shows("2 sessions running · 1 needs you", "◐ busy", "! Landing page", "? asks a question")
        await screen.shows("website", "Should the logo be blue?", "2 open", "no loss found")
        assert {cell_len(row) for row in screen.rows} == {size[0]}


async def test_keys_act_on_the_row_which_no_change_moves(navigator, exporter, landing, copied):
    async with navigator() as screen:
        await screen.press("b", "j", "y")
        await screen.shows("Copied", "Should the logo be blue?")
        assert "Shoot the photos" in copied[0]
        place = next(n for n, row in enumerate(screen.rows) if "▌" in row)
        run(exporter.reply(), 1, "waiting", waitingFor="permission prompt")
        await screen.shows("◆ permission prompt", "2 need you")
        assert "▌! Landing page" in screen.rows[place]
        await screen.press("c")
        await screen.shows("Focus for Landing page")
        await screen.press("escape", "B")
        await screen.shows("characters · Landing page")
        await screen.press("escape", "o")
        await screen.shows("Sessions", "Focus for Landing page")


@pytest.mark.parametrize("size", [(60, 40), (80, 24), (160, 12)])
async def test_a_row_shows_the_command_that_waits_and_the_error_that_stopped_it(navigator, exporter, landing, size):
    run(calls(exporter, ("Bash", {"command": "rm -r [/build]"})), 1, "waiting", waitingFor="permission prompt")
    fails(landing, "Resets at 15:00", error="rate_limit")
    async with navigator(size) as screen:
        await screen.press("b")
        await screen.shows("2 need you", "Bash: rm -r [/build]", "■ usage limit", "Resets at 15:00")


async def test_an_empty_board_says_so_and_acts_on_nothing(navigator, exporter, copied):
    async with navigator() as screen:
        await screen.press("b", "y")
        await screen.shows("0 sessions running", "No session is running")
        assert not copied


async def test_the_selected_session_is_the_target_if_it_is_running(navigator, projects, exporter, landing):
    Writer(projects, "/home/dev/website", clock=landing.clock - 60).title("Old work").prompt("Translate the site")
    async with navigator((60, 50)) as screen:
        await screen.press("f")
        await screen.move_to("Landing page")
        await screen.shows("Focus for Landing page")
        await screen.move_to("Old work")
        await screen.shows("Focus for CSV exporter · followed")


async def test_a_headless_run_is_not_the_target_beside_an_interactive_session(navigator, landing, copied):
    run(landing, 2, "busy", entrypoint="sdk-cli")
    async with navigator() as screen:
        await screen.move_to("Landing page")
        await screen.shows("Now · Landing page", "Focus for CSV exporter")
        await screen.press("b")
        await screen.move_to("Landing page headless")
        await screen.press("y")
        await screen.shows("This is a headless run")
        assert not copied


async def test_a_background_shell_is_idle_and_a_gauge_past_its_limit_says_so(navigator, exporter):
    register(exporter.reply(tokens=380_000), status="shell")
    async with navigator(limit=367_000) as screen:
        await screen.shows("● idle", "! 380k, past ~367k", "! full")


async def test_a_send_waits_visibly_and_then_pastes_a_fresh_draft(navigator, exporter, claude):
    claude.becomes("busy")
    async with navigator() as screen:
        await screen.press("s")
        await screen.shows("The line waits: Claude Code is busy", "s cancels")
        exporter.todos("Add a date range")
        claude.becomes("idle")
        await screen.shows("Sent the line")
        assert "waits" not in screen.text and not claude.has_focus
        assert "Add a date range" in claude.received()


async def test_the_same_key_cancels_a_send_wherever_the_cursor_has_gone(navigator, exporter, claude):
    claude.becomes("busy")
    async with navigator() as screen:
        for keys, again in ((["s"], ["i", "s"]), (["escape", "1", "S"], ["3", "S"])):
            await screen.press(*keys)
            await screen.shows(f"{again[-1]} cancels")
            await screen.press(*again)
            await screen.shows("No longer waiting")
        assert claude.received() == ""


async def test_quitting_first_says_that_a_send_still_waits(navigator, exporter, claude):
    claude.becomes("busy")
    async with navigator() as screen:
        await screen.press("s")
        await screen.shows("s cancels")
        await screen.press("q")
        await screen.shows("A send still waits")
        await screen.pilot.press("q")
        await screen.until(lambda: screen.app.return_code == 0)


async def test_the_cursor_goes_to_a_neighbour_that_starts_while_another_session_runs(
    navigator, projects, exporter, tmux, monkeypatch, tmp_path
):
    run(exporter, 1)
    other = Writer(projects, clock=exporter.clock - 600).title("Next door").prompt("Redo the landing page")
    async with navigator() as screen:
        await screen.shows("Focus for CSV exporter")
        Neighbour(tmux, other, monkeypatch, tmp_path / "received", "").becomes("busy")
        await screen.shows("Focus for Next door")


async def test_the_brief_is_carried_only_when_its_clear_is_sent(
    navigator, exporter, claude, library, home, monkeypatch
):
    Programs(home, monkeypatch)
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{claude.tmux.environment['PATH']}")
    install.apply(install.plan_install())
    claude.becomes("busy")
    async with navigator() as screen:
        await screen.shows("hooks on")
        await screen.press("B", "enter")
        await screen.shows("/clear waits", "Sessions")
        assert library.store.carried(exporter.id) is None
        exporter.todos("Add a date range")
        claude.becomes("idle")
        await screen.shows("Sent /clear")
        assert "/clear" in claude.received()
        assert "Add a date range" in after_clear(library, str(exporter.path), "next", exporter.cwd).text


async def test_capital_s_sends_what_capital_y_copies(navigator, exporter, claude, copied):
    async with navigator() as screen:
        await screen.press("1", "Y", "S")
        await screen.shows("Sent “Open”")
        assert copied == ["- Write the tests\n- Document the flags"]
        assert "- Document the flags" in claude.received() and claude.has_focus


async def test_enter_goes_to_the_pane_and_a_popup_then_closes(navigator, exporter, claude, monkeypatch):
    async with navigator() as screen:
        await screen.press("b", "enter")
        await screen.shows("Moved to its pane")
        assert claude.has_focus
        monkeypatch.setattr("passdown.host.tmux.in_popup", lambda: True)
        await screen.pilot.press("s")
        await screen.until(lambda: screen.app.return_code == 0)
    assert "/compact" in claude.received()
