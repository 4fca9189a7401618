"""Resuming a session in Claude Code."""

import os
import re
import shlex

from passdown.errors import PassdownError
from passdown.host.tmux import tmux


def resume_command(session_id: str, cwd: str) -> str:
    """Both values come from a transcript, so one that quoting cannot make safe in every shell is refused."""
    if not re.fullmatch(r"[A-Za-z0-9][\w-]*", session_id):
        raise PassdownError("This transcript's name is not a session id, so Claude Code cannot resume it")
    windows = re.match(r"[A-Za-z]:[\\/]", cwd)
    cwd = cwd.replace("\\", "/") if windows else cwd
    # In fish a backslash escapes even inside single quotes.
    if not (windows or cwd.startswith("/")) or not cwd.isprintable() or "\\" in cwd:
        raise PassdownError(f"This session's folder cannot be quoted safely. In it, run: claude --resume {session_id}")
    return f"cd {shlex.quote(cwd)} && claude --resume {session_id}"


def resume_in_window(session_id: str, cwd: str) -> None:
    command = resume_command(session_id, cwd)
    if not os.path.isdir(cwd):
        raise PassdownError("This session's folder no longer exists")
    # Not `new-window -c`: tmux expands formats there, and a format can run a command.
    script = f"{command} || {{ echo 'Press Enter to close'; read -r _; }}"
    if tmux("new-window", "-n", "claude", "sh", "-c", script) is None:
        raise PassdownError("tmux did not open a window")
