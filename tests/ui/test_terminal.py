"""The real program in a real tmux pane, with no display."""

import os
import shlex
import signal
import sys

import pytest

from passdown.demo.writer import Writer
from passdown.host.processes import process
from tests.tools.registry import register
from tests.tools.scratch import PASSDOWN, wait


@pytest.fixture
def working(session):
    return session.title("CSV exporter").prompt("Export invoices as CSV").compact(pending=["Match the rounding"])


def test_a_compaction_shows_and_y_fills_tmuxs_buffer(tmux, working, cli):
    tmux.start(PASSDOWN, size=(60, 40))
    tmux.shows("1 auto")
    working.compact(pending=["Document the flags"])
    tmux.shows("2 auto")
    tmux.shows("New handoff")
    tmux.press("y")
    tmux.shows("Copied the line to tmux's buffer")
    assert tmux("show-buffer") == cli("draft").out.strip()
    assert "Document the flags" in tmux("show-buffer")


def test_with_no_route_the_line_can_be_selected_without_line_breaks(tmux, working, cli):
    tmux.start("env", "-u", "TMUX", PASSDOWN)
    tmux.shows("/compact")
    tmux.press("y")
    line = cli("draft").out.strip()
    wait(lambda: line in tmux("capture-pane", "-p", "-J"))
    assert tmux("display", "-p", "#{mouse_any_flag}").strip() == "0"


def test_it_follows_the_last_active_session_next_door_from_before_its_first_prompt(tmux, working, projects):
    first = tmux.start("cat", size=(200, 40))
    second = tmux.split("cat")
    neighbour = Writer(projects, "/home/dev/website")
    register(working, pid=tmux.pid(first), pane=first)
    register(neighbour, pid=tmux.pid(second), pane=second)
    own = tmux.split(PASSDOWN)
    tmux.shows("Focus for New session", own)
    neighbour.title("Landing").prompt("Redo the landing page")
    tmux.shows("Focus for Landing", own)
    tmux.press("r", pane=own)
    wait(lambda: tmux("display", "-p", "#{pane_id}").strip() == second)


def test_resume_opens_a_window_in_the_sessions_folder(tmux, projects, home):
    folder = home / "it's #(touch x) here;"
    folder.mkdir()
    client = home / "claude"
    client.write_text('#!/bin/sh\necho "$PWD $*" > "$HOME/resumed"\n')
    client.chmod(0o755)
    tmux.environment["PATH"] = f"{home}:{os.environ['PATH']}"
    session = Writer(projects, str(folder)).prompt("Export invoices")
    tmux.start(PASSDOWN)
    tmux.shows("/compact")
    tmux.press("r")
    tmux.shows("new tmux window")
    tmux.press("Enter")
    resumed = wait(lambda: (home / "resumed").exists() and (home / "resumed").read_text())
    assert resumed == f"{folder} --resume {session.id}\n"


@pytest.mark.parametrize("ending", ["q", "C-c", "SIGTERM", "closed pane"])
def test_every_ending_leaves_the_terminal_clean_and_nothing_behind(tmux, home, ending):
    (scratch := home / "tmp").mkdir()
    launch = f"echo $$ > {home}/pid; TMPDIR={scratch} exec {shlex.quote(PASSDOWN)} demo"
    tmux.start("sh", "-c", f"stty -g; sh -c {shlex.quote(launch)}; stty -g; echo over; exec cat", size=(200, 40))
    tmux.shows("/compact")
    pid = int((home / "pid").read_text())
    if ending == "closed pane":
        tmux("kill-pane")
    elif ending == "SIGTERM":
        os.kill(pid, signal.SIGTERM)
    else:
        tmux.press(ending)
    wait(lambda: process(pid) is None)
    assert not list(scratch.iterdir())
    assert not list(home.glob("**/*.db"))
    if ending != "closed pane":
        tmux.shows("over")
        before, after, _ = tmux.screen().split()
        assert before == after
        assert tmux("display", "-p", "#{alternate_on}#{mouse_any_flag}#{cursor_flag}").strip() == "001"


def test_it_ends_with_its_terminal_under_a_parent_that_keeps_the_hangup_to_itself(tmux, working, home):
    """That is what `make run` does."""
    launch = f"echo $$ > {home}/pid; exec {shlex.quote(PASSDOWN)}"
    tmux.start("sh", "-c", f"trap : HUP; sh -c {shlex.quote(launch)}; exit")
    tmux.shows("/compact")
    pid = int((home / "pid").read_text())
    tmux("kill-pane")
    try:
        wait(lambda: process(pid) is None)
    except TimeoutError:
        os.kill(pid, signal.SIGKILL)
        raise


def test_the_demo_sends_nothing_to_any_pane(tmux):
    tmux.start(PASSDOWN, "demo", size=(120, 40))
    tmux.shows("/800")
    tmux.press("s")
    tmux.shows("Not sent: the demo has no Claude Code beside it")


def test_no_color_has_none(tmux, working):
    tmux.start("env", "NO_COLOR=1", PASSDOWN)
    tmux.shows("Match the rounding")
    painted = tmux("capture-pane", "-p", "-e")
    assert "38;" not in painted and "48;" not in painted and "[34m" not in painted
    assert "▌" in painted
    tmux.press("C-p")
    tmux.shows("Audit the handoff")
    painted = tmux("capture-pane", "-p", "-e")
    tmux.press("Down", "Down")
    wait(lambda: tmux("capture-pane", "-p", "-e") != painted)


def test_a_crash_reports_no_transcript_text(tmux, working):
    script = (
        "from passdown.cli import main; from passdown.ui.pages.navigator import Navigator;"
        "Navigator.action_zoom = lambda self: {}[self.state.target.title]; main()"
    )
    tmux.start("sh", "-c", f"{shlex.join([sys.executable, '-c', script])}; exec cat", size=(200, 40))
    tmux.shows("/compact")
    tmux.press("z")
    tmux.shows("a bug stopped it: KeyError")
    assert "CSV" not in tmux("capture-pane", "-p", "-S", "-")


def test_without_a_terminal_it_says_so(cli):
    result = cli()
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert "needs a terminal" in result.err


def test_keys_that_arrive_together_take_effect_in_order(tmux, working, library):
    tmux.start(PASSDOWN)
    tmux.shows("/800")
    tmux.press("-l", "pkeep the cents\r\r/rounding")
    tmux.shows("│ rounding")
    assert [pin.text for pin in wait(library.store.pins)] == ["keep the cents"]


def test_quitting_right_after_y_still_copies(tmux, working):
    tmux.start("sh", "-c", f"{shlex.quote(PASSDOWN)}; echo over; exec cat")
    tmux.shows("CSV exporter")
    tmux.press("-l", "yq")
    tmux.shows("over")
    assert "Match the rounding" in tmux("show-buffer")


def test_a_double_click_answers_a_dialog_once(tmux, working, library):
    tmux.start(PASSDOWN)
    tmux.shows("/800")
    tmux.press("-l", "pcents\r")
    tmux.shows("everywhere")
    row = next(n for n, line in enumerate(tmux.screen().split("\n"), 1) if "everywhere" in line)
    tmux.press("-l", f"\x1b[<0;6;{row}M\x1b[<0;6;{row}m" * 2)
    tmux.shows("Pinned everywhere")
    assert len(library.store.pins()) == 1


def test_of_two_processes_with_one_session_the_one_next_door_is_the_target(tmux, working):
    tmux.start("cat", size=(200, 40))
    near = tmux.split("cat")
    far = tmux("new-window", "-d", "-P", "-F", "#{pane_id}", "cat").strip()
    for pane in (near, far):
        register(working, pid=tmux.pid(pane), pane=pane)
    own = tmux.split("-l", 70, PASSDOWN)
    tmux.shows("Focus for CSV exporter · 0:", own)


def test_a_neighbour_from_another_projects_directory_is_not_followed(tmux, working, home):
    pane = tmux.start("cat", size=(200, 40))
    register(working, pid=tmux.pid(pane), pane=pane)
    other = Writer(home / "copies").title("Old work").prompt("Translate the pricing page")
    own = tmux.split("sh", "-c", f"{shlex.quote(PASSDOWN)} draft --projects {other.path}; exec cat")
    tmux.shows("Translate the pricing page", own)
    tmux.shows("› Old work", tmux.split("-l", 60, PASSDOWN, "--projects", home / "copies"))


@pytest.mark.parametrize(("size", "typed"), [((60, 2), "\x10"), ((60, 40), "\x10theme")])
def test_paging_in_a_palette_that_is_not_laid_out_does_no_harm(tmux, working, size, typed):
    tmux.start("sh", "-c", f"{shlex.quote(PASSDOWN)}; echo status $?; exec cat", size=(60, 40))
    tmux.shows("/800")
    tmux.press("-l", typed)
    tmux.shows("Change the theme" if size[1] > 2 else "Audit the handoff")
    tmux("resize-window", "-x", size[0], "-y", size[1])
    tmux.press("-l", "\r" * (size[1] > 2) + "\x1b[6~\x1b[6~\x1b[5~" * 20 + "zzzz")
    tmux("resize-window", "-x", 60, "-y", 40)
    tmux.shows("zzzz")
    tmux.press("C-c")
    tmux.shows("status 0")
