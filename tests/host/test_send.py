import os
import signal

import pytest

from passdown.host import processes
from passdown.host import send as sending
from passdown.host.input_box import TerminalCursor, obstacle
from passdown.host.processes import process
from passdown.host.registry import read_entry
from passdown.host.send import NotFocused, Refused, send, send_text
from tests.tools.neighbour import RULE, Neighbour
from tests.tools.registry import register
from tests.tools.scratch import wait


@pytest.fixture
def neighbour(tmux, session, monkeypatch, tmp_path):
    return lambda typed="": Neighbour(tmux, session, monkeypatch, tmp_path / "received", typed)


def test_the_line_is_pasted_whole_with_no_enter_and_the_focus_follows(neighbour, tmux):
    claude = neighbour()
    tmux("set-buffer", "-b", "mine", "what I copied")
    assert send("/compact keep #{pane_id}\r\n請求書 \x1b[201~$(id);", claude.running).id == claude.pane
    assert claude.has_focus
    assert claude.received() == "\x1b[200~/compact keep #{pane_id} 請求書 $(id);\x1b[201~"
    assert tmux("list-buffers", "-F", "#{buffer_name}") == "mine\n"


def test_any_text_is_one_paste_with_no_byte_that_enter_sends(neighbour):
    claude = neighbour()
    body = "請求書 line\n" * 20_000
    send_text(f"/clear\r\n{body}\x1b[201~end\r", claude.running)
    assert claude.received() == f"\x1b[200~Text:\n/clear\n{body}end\x1b[201~"


def test_without_proc_the_box_takes_the_line(neighbour, monkeypatch):
    claude = neighbour()
    monkeypatch.setattr(processes, "HAS_PROC", False)
    send("/clear", claude.running)
    assert claude.received() == "\x1b[200~/clear\x1b[201~"


def test_a_command_in_the_background_is_no_obstacle(neighbour):
    claude = neighbour()
    send("/clear", claude.becomes("shell"))
    assert claude.received() == "\x1b[200~/clear\x1b[201~"


def test_a_headless_run_in_the_pane_is_sent_nothing(neighbour):
    claude = neighbour()
    claude.refuses("headless", running=claude.becomes(pane=None, entrypoint="sdk-cli"))


@pytest.mark.parametrize("has_proc", {processes.HAS_PROC, False})
@pytest.mark.parametrize("shown", ["", f"{RULE}\\n> \\n{RULE}\\n"], ids=["any text", "what looks like the box"])
def test_an_editor_that_the_client_opened_is_sent_nothing(tmux, session, monkeypatch, has_proc, shown):
    monkeypatch.setattr(processes, "HAS_PROC", has_proc)
    pane = tmux.start("/bin/sh", "-c", f"printf '{shown}editing'; cat; true")
    tmux.shows("editing", pane)
    monkeypatch.setenv("TMUX", tmux.inside(pane)["TMUX"])
    with pytest.raises(Refused, match="no empty input box"):
        send_text("dd", read_entry(register(session, pid=tmux.pid(pane), pane=pane)))


@pytest.mark.parametrize(("status", "reason"), [("busy", "busy"), ("waiting", "your answer"), ("", "not known")])
def test_the_status_is_read_afresh(neighbour, status, reason):
    claude = neighbour()
    claude.becomes(status)
    claude.refuses(reason)


def test_a_session_that_was_cleared_or_has_ended(neighbour):
    claude = neighbour()
    claude.becomes(sessionId="another")
    with pytest.raises(Refused, match="another session"):
        send("/compact keep it", claude.running)
    claude.becomes(procStart="1", startedAt=1)
    claude.refuses("no longer running")


def test_a_pane_with_the_same_id_on_another_server(neighbour):
    claude = neighbour()
    claude.refuses("not in a pane", running=claude.becomes(pid=os.getpid()))


def test_a_suspended_client(tmux, session, monkeypatch, home):
    pane = tmux.start("/bin/sh", "-c", "sh -c 'echo $$ > \"$HOME/pid\"; exec sleep 60'; true")
    pid = int(wait(lambda: (home / "pid").exists() and (home / "pid").read_text()))
    monkeypatch.setenv("TMUX", tmux.inside(pane)["TMUX"])
    os.kill(pid, signal.SIGSTOP)
    try:
        wait(lambda: not process(pid).in_foreground)
        with pytest.raises(Refused, match="foreground"):
            send("/compact keep it", read_entry(register(session, pid=pid, pane=pane)))
    finally:
        os.kill(pid, signal.SIGKILL)


@pytest.mark.parametrize(
    ("command", "reason"),
    [("copy-mode", "copy mode"), ("select-pane -d", "no input"), ("set -w synchronize-panes on", "synchronize-panes")],
)
def test_a_pane_in_no_state_for_it(neighbour, tmux, command, reason):
    claude = neighbour()
    verb, *arguments = command.split()
    tmux(verb, "-t", claude.pane, *arguments)
    claude.refuses(reason)


def test_text_in_the_box(neighbour):
    neighbour("and another thing").refuses("holds text")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("/compact " + "𠮷" * 396, "over 800"),
        ("/compact C:\\", "backslash"),
        (" ", "empty"),
        ("/clear", "not running in"),
    ],
)
def test_what_would_not_run_or_has_nowhere_to_go(session, line, reason):
    with pytest.raises(Refused, match=reason):
        send(line, read_entry(register(session)))


def test_a_prompt_that_appears_just_before_the_paste(neighbour, monkeypatch):
    claude = neighbour()
    monkeypatch.setattr(sending, "obstacle", lambda *_: claude.becomes("waiting") and None)
    claude.refuses("your answer")


def test_a_prompt_that_appears_just_after_it_keeps_the_focus_away(neighbour, tmux, monkeypatch):
    claude = neighbour()
    real = sending.tmux.tmux

    def asking_after_the_paste(*arguments, **options):
        if arguments[0] == "paste-buffer":
            claude.becomes("waiting")
        return real(*arguments, **options)

    monkeypatch.setattr(sending.tmux, "tmux", asking_after_the_paste)
    with pytest.raises(NotFocused, match="your answer"):
        send("/compact keep it", claude.running)
    assert not claude.has_focus
    assert "keep it" in claude.received()


DIM, CURSOR, PLAIN = "\x1b[0;2m", "\x1b[7m", "\x1b[0m"


@pytest.mark.parametrize(
    ("box", "cursor", "reason"),
    [
        (f"❯\xa0{CURSOR} {PLAIN}", (2, 0), None),
        (f'❯\xa0{CURSOR}T{DIM}ry{PLAIN} {DIM}"fix the tests"{PLAIN}', (2, 0), None),
        (f"> {DIM}a suggestion that\n  wraps, with the terminal out of focus{PLAIN}", (2, 0), None),
        (f'❯\xa0{CURSOR}T{PLAIN}ry "with NO_COLOR"', (2, 0), None),
        ('❯\xa0Try "typed"', (13, 0), "holds text"),
        (f"❯\xa0{CURSOR}h{PLAIN}ello", (2, 0), "holds text"),
        (f"❯\xa0{CURSOR}y{PLAIN}", (2, 0), "holds text"),
        (f"❯\xa0{CURSOR}/{PLAIN}co{DIM}mpact{PLAIN}", (2, 0), "holds text"),
        (f"❯\xa0\x1b[38;5;2mgreen\x1b[38;2;2;2;2m and grey{PLAIN}", (2, 0), "holds text"),
        ("❯\xa0", (3, 0), "holds text"),
        ("❯\xa0\n", (2, 1), "holds text"),
        (f"❯\xa0\n  {RULE}\n  > quoted", (2, 0), "holds text"),
        ("  the end of a long prompt,\n  scrolled", (10, 1), "no empty input box"),
        (f'!\xa0{CURSOR}T{DIM}ry "ls"{PLAIN}', (2, 0), "shell mode"),
    ],
)
def test_hints_are_told_from_typed_text(box, cursor, reason):
    screen = f"❯ an earlier prompt\n● Press esc to cancel\n{RULE} a name ─\n{box}\n{RULE}\n  ? for shortcuts\n"
    found = obstacle(screen, TerminalCursor(cursor[0], cursor[1] + 3, visible=False))
    assert reason in found if reason else found is None


@pytest.mark.parametrize(
    "screen",
    [
        f"❯ an earlier prompt\n{RULE}\n  Showing detailed transcript · ctrl+o to toggle\n\n",
        f"{RULE}\n❯ {DIM}describe a task for a new session{PLAIN}\n{RULE}\n  enter to return\n",
        "  ⌕ Filter history…\n  ↑/↓ to navigate · enter to use\n",
    ],
)
def test_another_view_is_an_obstacle(screen):
    assert "covers" in obstacle(screen, TerminalCursor(2, 1, visible=False))


@pytest.mark.parametrize(
    "screen", ["", "What shall we do? _\n", f"{RULE}\n> \n~\n~\n", f"{RULE}\n  Save and close the editor\n{RULE}\n"]
)
def test_a_screen_that_is_not_recognised_is_an_obstacle(screen):
    assert "no empty input box" in obstacle(screen, TerminalCursor(2, 1, visible=False))
