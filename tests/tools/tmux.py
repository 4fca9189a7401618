"""A tmux server on a socket of its own."""

import shutil
import subprocess
import tempfile

import pytest

from tests.tools.scratch import wait


class PrivateTmux:
    def __init__(self, environment):
        self.environment = environment

    def __enter__(self):
        if not shutil.which("tmux"):
            pytest.skip("tmux is not installed")
        # A socket's path must be short.
        self._folder = tempfile.mkdtemp(prefix="pd-", dir="/tmp")
        self.socket = f"{self._folder}/tmux"
        return self

    def __exit__(self, *_):
        self("kill-server")
        shutil.rmtree(self._folder, ignore_errors=True)

    def __call__(self, *arguments):
        command = ["tmux", "-u", "-S", self.socket, "-f", "/dev/null", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=20).stdout

    def start(self, *command, size=(60, 40)):
        """Run the command in a new session, and return its pane."""
        return self("new-session", "-d", "-P", "-F", "#{pane_id}", "-x", size[0], "-y", size[1], *command).strip()

    def split(self, *command):
        return self("split-window", "-h", "-P", "-F", "#{pane_id}", *command).strip()

    def inside(self, pane):
        """The variables that a process in that pane has."""
        return {"TMUX": f"{self.socket},0,0", "TMUX_PANE": pane}

    def pid(self, pane):
        return int(self("display", "-p", "-t", pane, "#{pane_pid}"))

    def screen(self, pane="%0"):
        return self("capture-pane", "-p", "-t", pane)

    def shows(self, text, pane="%0"):
        try:
            wait(lambda: text in self.screen(pane))
        except TimeoutError:
            raise AssertionError(f"{text!r} never showed on:\n{self.screen(pane)}") from None

    def press(self, *keys, pane="%0"):
        self("send-keys", "-t", pane, *keys)
