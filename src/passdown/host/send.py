"""Putting a command or any text into a running Claude Code's input box. Enter is the person's to press."""

from passdown.errors import PassdownError
from passdown.host import tmux
from passdown.host.input_box import TerminalCursor, obstacle
from passdown.host.plain_text import as_plain_text
from passdown.host.processes import process
from passdown.host.registry import Running, read_entry
from passdown.host.tmux import TmuxPane
from passdown.text.display import PASTE_LIMIT, one_line, utf16_length

_NOT_IDLE = {"busy": "Claude Code is busy", "waiting": "Claude Code is waiting for your answer"}


class Refused(PassdownError):
    """Nothing was touched. The message is the reason, to follow "Not sent: "."""


class Obstructed(Refused):
    """The pane cannot take a paste just now."""


class NotIdle(Obstructed):
    """Claude Code is working, or waits for an answer."""


class NotFocused(PassdownError):
    """The text is in the box, but the tmux focus was left where it is."""


def send(line: str, running: Running, *, focus: bool = True) -> TmuxPane:
    """Paste a line that Enter will run as a command, and move the tmux `focus` there. Blocks a few seconds at worst."""
    line = one_line(line)
    if not line:
        raise Refused("the line is empty")
    if utf16_length(line) > PASTE_LIMIT:
        raise Refused(f"a line over {PASTE_LIMIT} characters would not run as a command")
    if line.endswith("\\"):
        raise Refused("a backslash at the end of the line would swallow Enter")
    return _paste(line, running, focus)


def send_text(text: str, running: Running, *, focus: bool = True) -> TmuxPane:
    """The same for text of any length, which Enter will give to the model whatever it begins with."""
    if not (text := as_plain_text(text, running.cwd)):
        raise Refused("the text is empty")
    return _paste(text, running, focus)


def why_not_idle(running: Running) -> str | None:
    return None if running.idle else _NOT_IDLE.get(running.status, "Claude Code is not known to be idle")


def ready_pane(running: Running) -> TmuxPane:
    """The session's pane, if a paste would now stand alone in its box. What no waiting can mend is raised first."""
    if not tmux.inside():
        raise Refused("passdown is not running in tmux")
    if running.headless:
        raise Refused("a headless run has no input box")
    now = _current(running)
    pane = tmux.pane_of(running, tmux.panes())
    if pane is None:
        raise Refused("the session is not in a pane of this tmux server")
    if reason := why_not_idle(now):
        raise NotIdle(reason) if now.status in _NOT_IDLE else Refused(reason)
    if not (alive := process(running.pid)) or not alive.in_foreground:
        raise Obstructed("Claude Code is not in the foreground of its pane")
    if reason := "its pane is in copy mode" if pane.in_mode else _in_the_way(pane):
        raise Obstructed(reason)
    return pane


def _paste(text: str, running: Running, focus: bool) -> TmuxPane:
    pane = ready_pane(running)
    buffer = tmux.new_buffer(text)
    if buffer is None:
        raise Refused("tmux did not take the text")
    try:
        # The status is read last of all, to leave it the least time to change in.
        _require_idle(running)
        # Without -r tmux turns each line break into the byte that Enter sends.
        if tmux.tmux("paste-buffer", "-p", "-r", "-d", "-b", buffer, "-t", pane.id) is None:
            raise Refused("tmux did not paste the text")
    except Refused:
        tmux.tmux("delete-buffer", "-b", buffer)
        raise
    if focus:
        try:
            _require_idle(running)
        except Refused as error:
            raise NotFocused(str(error)) from None
        if not tmux.go_to(pane):
            raise NotFocused("tmux did not move to its pane")
    return pane


def _current(running: Running) -> Running:
    now = read_entry(running.entry)
    if now is None or now.pid != running.pid:
        raise Refused("the session is no longer running")
    if now.session_id != running.session_id:
        raise Refused("its pane has moved on to another session")
    return now


def _require_idle(running: Running) -> None:
    if reason := why_not_idle(_current(running)):
        raise NotIdle(reason)


def _in_the_way(pane: TmuxPane) -> str | None:
    facts = "#{pane_synchronized},#{pane_input_off},#{cursor_x},#{cursor_y},#{cursor_flag}"
    seen = tmux.tmux("display", "-p", "-t", pane.id, facts, ";", "capture-pane", "-p", "-e", "-t", pane.id)
    if not seen:
        return "its pane cannot be read"
    first_line, _, capture = seen.partition("\n")
    synchronized, input_off, column, row, visible = first_line.split(",")
    if synchronized == "1":
        # The person's Enter would reach every pane, and approve whatever another one is asking.
        return "synchronize-panes is on"
    if input_off == "1":
        return "its pane takes no input"
    return obstacle(capture, TerminalCursor(int(column), int(row), visible == "1"))
