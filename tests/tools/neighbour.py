"""A stand-in for Claude Code in a tmux pane, which keeps all that it is sent."""

import sys

import pytest

from passdown.host.registry import read_entry
from passdown.host.send import Refused, send
from tests.tools.registry import register
from tests.tools.scratch import wait

RULE = "─" * 40
# Asks for bracketed paste, draws an input box, and keeps every byte that it is sent.
CLIENT = """
import os, sys, tty
tty.setraw(0)
with open(sys.argv[1], "wb", buffering=0) as received:
    os.write(1, b"\\x1b[?2004h" + os.fsencode(sys.argv[2]))
    while True:
        received.write(os.read(0, 4096))
"""


class Neighbour:
    def __init__(self, tmux, session, monkeypatch, file, typed):
        self.tmux, self.session, self._file = tmux, session, file
        self.pane = tmux.start(sys.executable, "-ISc", CLIENT, file, f"{RULE}\r\n❯ {typed}\r\n{RULE}", size=(100, 20))
        tmux.shows("❯", self.pane)
        self.own = tmux.split("cat")
        for name, value in tmux.inside(self.own).items():
            monkeypatch.setenv(name, value)
        self.running = self.becomes()

    def becomes(self, status="idle", **fields):
        fields = {"pid": self.tmux.pid(self.pane), "pane": self.pane} | fields
        return read_entry(register(self.session, status=status, **fields))

    @property
    def has_focus(self):
        return self.tmux("display", "-p", "-t", self.pane, "#{pane_active}").strip() == "1"

    def received(self):
        """All that was sent, which a marker sent after it proves."""
        self.tmux("copy-mode", "-q", "-t", self.pane, ";", "select-pane", "-e", "-t", self.pane)
        self.tmux.press("^", pane=self.pane)
        wait(lambda: self._file.read_bytes().endswith(b"^"))
        return self._file.read_bytes().decode().replace("^", "")

    def refuses(self, reason, line="/compact keep it", running=None):
        with pytest.raises(Refused, match=reason):
            send(line, running or self.running)
        assert (self.has_focus, self.tmux("list-buffers"), self.received()) == (False, "", "")
