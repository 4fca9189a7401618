"""Putting a line into a running Claude Code's input box. Enter is the person's to press."""

import os

from passdown.errors import PassdownError
from passdown.host import tmux
from passdown.host.input_box import obstacle
from passdown.host.processes import process
from passdown.host.registry import Running, read_entry
from passdown.host.tmux import Pane
from passdown.text.display import PASTE_LIMIT, one_line, utf16_length

_NOT_IDLE = {"busy": "Claude Code is busy", "waiting": "Claude Code is waiting for your answer"}


class Refused(PassdownError):
    """Nothing was touched. The message is the reason, to follow "Not sent: "."""


class NotFocused(PassdownError):
    """The line is in the box, but the tmux focus was left where it is."""


def send(line: str, running: Running) -> Pane:
    """Paste the line into the session's pane and move the tmux focus there. Blocks for a few seconds at worst."""
    line = one_line(line)
    if not line:
        raise Refused("the line is empty")
    if utf16_length(line) > PASTE_LIMIT:
        raise Refused(f"a line over {PASTE_LIMIT} characters would not run as a command")
    if line.endswith("\\"):
        raise Refused("a backslash at the end of the line would swallow Enter")
    pane = _ready_pane(running)
    buffer = f"passdown-{os.urandom(8).hex()}"
    if tmux.tmux("load-buffer", "-b", buffer, "-", given=line) is None:
        raise Refused("tmux did not take the line")
    # The status is read last of all, to leave it the least time to change in.
    reason = _not_idle(running)
    if reason or tmux.tmux("paste-buffer", "-p", "-d", "-b", buffer, "-t", pane.id) is None:
        tmux.tmux("delete-buffer", "-b", buffer)
        raise Refused(reason or "tmux did not paste the line")
    if reason := _not_idle(running):
        raise NotFocused(reason)
    if not tmux.go_to(pane):
        raise NotFocused("tmux did not move to its pane")
    return pane


def _not_idle(running: Running) -> str | None:
    now = read_entry(running.entry)
    if now is None or now.pid != running.pid:
        return "the session is no longer running"
    if now.session_id != running.session_id:
        return "its pane has moved on to another session"
    return None if now.status == "idle" else _NOT_IDLE.get(now.status, "Claude Code is not known to be idle")


def _ready_pane(running: Running) -> Pane:
    if not tmux.inside():
        raise Refused("passdown is not running in tmux")
    if reason := _not_idle(running):
        raise Refused(reason)
    pane = tmux.pane_of(running, tmux.panes())
    if pane is None:
        raise Refused("the session is not in a pane of this tmux server")
    if not (alive := process(running.pid)) or not alive.in_foreground:
        raise Refused("Claude Code is not in the foreground of its pane")
    if pane.in_mode:
        raise Refused("its pane is in copy mode")
    if reason := _in_the_way(pane):
        raise Refused(reason)
    return pane


def _in_the_way(pane: Pane) -> str | None:
    facts = "#{pane_synchronized},#{pane_input_off},#{cursor_x},#{cursor_y}"
    seen = tmux.tmux("display", "-p", "-t", pane.id, facts, ";", "capture-pane", "-p", "-e", "-t", pane.id)
    if not seen:
        return "its pane cannot be read"
    first_line, _, capture = seen.partition("\n")
    synchronized, input_off, column, row = first_line.split(",")
    if synchronized == "1":
        # The person's Enter would reach every pane, and approve whatever another one is asking.
        return "synchronize-panes is on"
    return "its pane takes no input" if input_off == "1" else obstacle(capture, int(column), int(row))
