"""Starting Claude Code in a session's folder: to resume it, or afresh with a brief in the box. All of these block."""

import os
import shlex
import shutil
import sys
from pathlib import Path, PureWindowsPath

from passdown.catalog.model import SessionEntry
from passdown.errors import PassdownError
from passdown.host import tmux
from passdown.host.plain_text import as_plain_text
from passdown.services.library import Library
from passdown.text.patterns import lazy

_CONFIG = "CLAUDE_CONFIG_DIR"
# `3e11a0c4-…`, but nothing that a shell or Claude Code would take for more than an id.
_SESSION_ID = lazy(r"[A-Za-z0-9][\w-]*")


def resume_command(library: Library, entry: SessionEntry) -> str:
    if not _SESSION_ID.fullmatch(entry.id):
        raise PassdownError("This transcript's name is not a session id, so Claude Code cannot resume it")
    return _claude(library, entry, f"--resume {entry.id}")


def fresh_command(library: Library, entry: SessionEntry) -> str:
    """The brief is passdown's output, which no shell interprets, so the command holds none of the session's text."""
    program = "passdown" if shutil.which("passdown") else os.path.join(os.path.dirname(sys.executable), "passdown")
    return _claude(library, entry, f'--prefill "$({_quoted(program)} brief {_quoted(entry.path)})"')


def resume_in_window(library: Library, entry: SessionEntry) -> None:
    _open_window(entry.cwd, resume_command(library, entry))


def fresh_in_window(library: Library, entry: SessionEntry, brief: str) -> None:
    """The brief travels in a tmux buffer, which the new window empties at once. `--prefill` never submits."""
    cwd, command = entry.cwd, _claude(library, entry, '--prefill "$brief"')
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


def _claude(library: Library, entry: SessionEntry, arguments: str) -> str:
    """A shell command that runs Claude Code in the session's folder, with the config folder that it belongs to."""
    windows = PureWindowsPath(entry.cwd).is_absolute() and entry.cwd[1] == ":"
    cwd = entry.cwd.replace("\\", "/") if windows else entry.cwd
    if not (windows or cwd.startswith("/")) or not _can_quote(cwd):
        raise PassdownError(f"This session's folder cannot be quoted safely. In it, run: claude {arguments}")
    return f"cd {shlex.quote(cwd)} && {_config_prefix(library.home_of(entry.path))}claude {arguments}"


def _config_prefix(home: Path) -> str:
    """The default folder is never named, because Claude Code would then look for its login elsewhere."""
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
