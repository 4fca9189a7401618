import socket

import pytest

from passdown.host.processes import process
from tests.e2e.client import VERSION, Claude
from tests.e2e.model import Model
from tests.tools.scratch import wait


@pytest.fixture
def claude(home, tmux, monkeypatch):
    """Not started yet. This process counts as being inside its tmux server."""
    if not any(VERSION) or [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.exit("Run these with make e2e, which keeps Claude Code off the network", returncode=2)
    for name, value in tmux.inside(Claude.pane).items():
        monkeypatch.setenv(name, value)
    with Model() as model:
        yield Claude(home, tmux, model)
        pids = tmux("list-panes", "-a", "-F", "#{pane_pid}").split()
        tmux("kill-server")
        wait(lambda: not any(process(int(pid)) for pid in pids))
