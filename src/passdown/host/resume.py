"""Starting Claude Code in a session's folder: to resume it, or afresh with a brief in the box."""

import os
import re
import shlex
from pathlib import Path

from passdown.errors import PassdownError
from passdown.host import tmux
from passdown.host.plain_text import as_plain_text

_CONFIG = "CLAUDE_CONFIG_DIR"


def resume_command(session_id: str, cwd: str, home: Path) -> str:
    """`home` is the config folder that the session belongs to."""
    if not re.fullmatch(r"[A-Za-z0-9][\w-]*", session_id):
        raise PassdownError("This transcript's name is not a session id, so Claude Code cannot resume it")
    return _claude(cwd, home, f"--resume {session_id}")


def fresh_command(transcript: str, cwd: str, home: Path, program: str) -> str:
    """The brief is `program`'s output, which no shell interprets, so the command holds none of the session's text."""
    return _claude(cwd, home, f'--prefill "$({_quoted(program)} brief {_quoted(transcript)})"')


def resume_in_window(session_id: str, cwd: str, home: Path) -> None:
    _open_window(cwd, resume_command(session_id, cwd, home))


def fresh_in_window(brief: str, cwd: str, home: Path) -> None:
    """The brief travels in a tmux buffer, which the new window empties at once. `--prefill` never submits."""
    command = _claude(cwd, home, '--prefill "$brief"')
    if (buffer := tmux.new_buffer(as_plain_text(brief, cwd))) is None:
        raise PassdownError("tmux did not take the brief")
    try:
        _open_window(cwd, command, f"brief=$(tmux -u show-buffer -b {buffer} \\; delete-buffer -b {buffer}); ")
    except PassdownError:
        tmux.tmux("delete-buffer", "-b", buffer)
        raise


def _open_window(cwd: str, command: str, before: str = "") -> None:
    if not os.path.isdir(cwd):
        raise PassdownError("This session's folder no longer exists")
    # Not `new-window -c`: tmux expands formats there, and a format can run a command.
    # The server's own config folder need not be ours, and the command names one wherever ours is not the default.
    script = f"unset {_CONFIG}; {before}{command} || {{ echo 'Press Enter to close'; read -r _; }}"
    if tmux.tmux("new-window", "-n", "claude", "sh", "-c", script) is None:
        raise PassdownError("tmux did not open a window")


def _claude(cwd: str, home: Path, arguments: str) -> str:
    windows = re.match(r"[A-Za-z]:[\\/]", cwd)
    cwd = cwd.replace("\\", "/") if windows else cwd
    if not (windows or cwd.startswith("/")) or not _can_quote(cwd):
        raise PassdownError(f"This session's folder cannot be quoted safely. In it, run: claude {arguments}")
    return f"cd {shlex.quote(cwd)} && {_choosing(home)}claude {arguments}"


def _choosing(home: Path) -> str:
    """Naming the default folder is not the same as naming none: the client then looks for its login elsewhere."""
    ours = os.path.expanduser(os.environ.get(_CONFIG, ""))
    if ours and os.path.realpath(ours) == os.path.realpath(home):
        return f"{_CONFIG}={_quoted(os.path.abspath(ours))} "
    if os.path.realpath(home) != os.path.realpath(os.path.expanduser("~/.claude")):
        return f"{_CONFIG}={_quoted(os.path.abspath(home))} "
    return f"env -u {_CONFIG} " if ours else ""


def _can_quote(text: str) -> bool:
    # In fish a backslash escapes even inside single quotes.
    return text.isprintable() and "\\" not in text


def _quoted(path: str) -> str:
    if not _can_quote(path):
        raise PassdownError(f"The path {path!r} cannot be quoted safely for every shell")
    return shlex.quote(path)
