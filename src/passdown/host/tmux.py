"""The tmux server that this process runs under."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from passdown.host.processes import descends_from
from passdown.host.registry import Running
from passdown.text.patterns import lazy

_FIELDS = ("pane_id", "window_id", "pane_index", "pane_pid", "pane_active", "pane_last", "pane_in_mode")
_FORMAT = " ".join(f"#{{{name}}}" for name in _FIELDS) + " #{window_index}:#{window_name}"
# `%3 @1 0 4242 1 0 0 2:api`
_ROW = lazy(r"(?m)^(%\d+) (@\d+) (\d+) (\d+) (\d) (\d) (\d+) (.*)")


@dataclass(frozen=True, slots=True)
class TmuxPane:
    """`window` is its window's id, and `window_name` what the status line calls that: `2:api`."""

    id: str
    window: str
    index: int
    pid: int
    active: bool
    last: bool
    in_mode: bool
    window_name: str = ""


def inside() -> bool:
    return bool(os.environ.get("TMUX"))


def tmux(*arguments: str, given: str = "") -> str | None:
    """What the command prints, or None when it fails or there is no server of ours. `given` is its input."""
    if not inside():
        return None
    import subprocess  # Every command imports this module, and most never call tmux.

    try:
        done = subprocess.run(["tmux", "-u", *arguments], input=given.encode(), capture_output=True, timeout=2)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout.decode(errors="replace")


def panes() -> list[TmuxPane]:
    rows = _ROW.findall(tmux("list-panes", "-a", "-F", _FORMAT) or "")
    return [
        TmuxPane(pane, window, int(index), int(pid), active == "1", last == "1", mode != "0", name)
        for pane, window, index, pid, active, last, mode, name in rows
    ]


def pane_of(running: Running, among: Sequence[TmuxPane]) -> TmuxPane | None:
    """The pane that really holds the session's process. Another server's pane can have the same id."""
    named = (pane for pane in among if running.pane in (pane.id, None))
    return next((pane for pane in named if descends_from(running.pid, pane.pid)), None)


def in_popup() -> bool:
    """Whether the server started this process, but in no pane. TMUX_PANE cannot tell: a popup may inherit one."""
    pids = tmux("display", "-p", "#{pid}", ";", "list-panes", "-aF", "#{pane_pid}") or "0"
    server, *in_panes = map(int, pids.split())
    own = os.getpid()
    return bool(server) and descends_from(own, server) and not any(descends_from(own, pid) for pid in in_panes)


def next_door(sessions: Sequence[Running], among: Sequence[TmuxPane]) -> list[tuple[Running, TmuxPane]]:
    """The sessions in this window, the last active pane's first. A headless run counts only if all of them are."""
    own = os.environ.get("TMUX_PANE")
    # A popup has no pane of its own.
    window = (
        next((p.window for p in among if p.id == own), None) or (tmux("display", "-p", "#{window_id}") or "").strip()
    )
    here = [pane for pane in among if pane.window == window]
    interactive = [running for running in sessions if not running.headless]
    found = [(running, pane) for running in interactive or sessions if (pane := pane_of(running, here))]
    return sorted(found, key=lambda pair: (not pair[1].active, not pair[1].last, pair[1].index))


def go_to(pane: TmuxPane) -> bool:
    """Move the person's focus there."""
    tmux("switch-client", "-t", pane.id)
    return tmux("select-window", "-t", pane.id, ";", "select-pane", "-t", pane.id) is not None


def new_buffer(text: str) -> str | None:
    """The name of a new paste buffer that holds the text. The person's own buffers stay as they are."""
    name = f"passdown-{os.urandom(8).hex()}"
    return None if tmux("load-buffer", "-b", name, "-", given=text) is None else name
