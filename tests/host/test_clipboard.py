import base64
import os

import pytest

from passdown.host import clipboard
from passdown.host.processes import process
from tests.tools.scratch import wait

WORKING = 'case "$*" in *-o*) cat "$HOME/clip";; *) cat > "$HOME/clip";; esac'


@pytest.fixture
def xclip(home, monkeypatch):
    """A stand-in for the desktop's helper, first on the path, so that no display is ever reached."""

    def install(script):
        (home / "xclip").write_text(f"#!/bin/sh\n{script}\n")
        (home / "xclip").chmod(0o755)
        monkeypatch.setenv("PATH", f"{home}:{os.environ['PATH']}")
        monkeypatch.setenv("DISPLAY", str(home / "no-display"))

    if os.uname().sysname != "Linux" or "microsoft" in os.uname().release.lower():
        pytest.skip("pyperclip would use the system's own clipboard")
    return install


def test_a_desktop_copy_counts_once_it_reads_back_and_holds_no_escape(xclip, home):
    xclip(WORKING)
    assert clipboard.copy("/compact 税率\x1b[201~ ok").routes == ("the clipboard",)
    assert (home / "clip").read_text() == "/compact 税率 ok"


def test_a_failing_helper_is_no_copy_and_writes_nothing_on_the_screen(xclip, capfd):
    xclip("echo cannot open display >&2; exit 1")
    copied = clipboard.copy("hello")
    assert (copied.routes, copied.escape) == ((), f"\x1b]52;c;{base64.b64encode(b'hello').decode()}\a")
    assert capfd.readouterr() == ("", "")


def test_a_hanging_helper_is_given_up_and_ended(xclip, home, monkeypatch):
    monkeypatch.setattr(clipboard, "_DEADLINE", 1)
    xclip('echo $$ > "$HOME/pid"; exec sleep 600')
    assert clipboard.copy("hello").routes == ()
    assert not (home / "pid").exists() or wait(lambda: process(int((home / "pid").read_text())) is None)


def test_inside_tmux_both_routes_are_used(xclip, tmux, monkeypatch):
    xclip(WORKING)
    for name, value in tmux.inside(tmux.start("cat")).items():
        monkeypatch.setenv(name, value)
    assert clipboard.copy("ends in;").where == "the clipboard and tmux's buffer"
    assert tmux("show-buffer") == "ends in;"


def test_a_dead_tmux_server_is_no_route(home, monkeypatch):
    monkeypatch.setenv("TMUX", f"{home}/gone,0,0")
    assert clipboard.copy("hello").routes == ()


def test_over_ssh_the_far_machines_own_clipboard_is_left_alone(monkeypatch):
    monkeypatch.setenv("WSL_DISTRO_NAME", "Debian")
    assert not clipboard.has_desktop()
    monkeypatch.delenv("SSH_CONNECTION")
    assert clipboard.has_desktop()
