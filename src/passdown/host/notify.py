"""Telling the person something, in tmux's status line or on the desktop."""

import os
import shutil
import subprocess
import sys
from collections.abc import Collection

from passdown.host import tmux
from passdown.host.clipboard import has_desktop
from passdown.text.display import shorten

# The text is an argument, so that it is never read as AppleScript.
_APPLESCRIPT = 'on run argv\ndisplay notification (item 1 of argv) with title "passdown"\nend run'
# tmux runs #(…), expands %H, and takes a last ; for the end of a command. Notification servers read markup.
_PLAIN = str.maketrans(dict.fromkeys("#%;<>&\\", " "))


def notify(message: str, routes: Collection[str]) -> list[str]:
    """`routes` are `tmux` and `desktop`. One that this process lacks is skipped. Returns those that failed."""
    message = shorten(message.translate(_PLAIN), 120).lstrip("- ")
    failed = []
    if "tmux" in routes and tmux.inside() and not _through_tmux(message):
        failed.append("tmux")
    if "desktop" in routes and has_desktop() and not _through_desktop(message):
        failed.append("desktop")
    return failed


def desktop_notifier() -> str | None:
    return shutil.which("osascript" if sys.platform == "darwin" else "notify-send")


def _through_tmux(message: str) -> bool:
    pane = os.environ.get("TMUX_PANE")
    show = ["display-message", *(["-t", pane] if pane else [])]
    # -d is from tmux 3.2. Without it the message lasts under a second.
    return any(tmux.tmux(*show, *delay, f"passdown: {message}") is not None for delay in (["-d", "4000"], []))


def _through_desktop(message: str) -> bool:
    if not (program := desktop_notifier()):
        return False
    arguments = ["-e", _APPLESCRIPT] if sys.platform == "darwin" else ["--app-name=passdown", "passdown"]
    quiet = subprocess.DEVNULL
    try:
        done = subprocess.run([program, *arguments, message], stdin=quiet, stdout=quiet, stderr=quiet, timeout=2)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.returncode == 0
