"""Copying, by every route that applies, and knowing which of them worked."""

import base64
import os
import signal
import subprocess
import sys
from dataclasses import dataclass

from passdown.host import tmux
from passdown.text.display import harmless

_DEADLINE = 2.5
# pyperclip can hang, ignores its helper's exit status and lets the helper write over the screen. So it runs in a
# process of its own, and a copy counts only if it can be read back.
_PYPERCLIP = """
import sys, time, pyperclip
text = sys.stdin.buffer.read().decode()
pyperclip.copy(text)
for _ in range(5):
    if pyperclip.paste().split() == text.split():
        sys.exit(0)
    time.sleep(0.05)
sys.exit(1)
"""


@dataclass(frozen=True, slots=True)
class Copied:
    """`routes` are known to hold the text. With none, `escape` asks the terminal, which never says if it obeyed."""

    routes: tuple[str, ...]
    escape: str = ""

    @property
    def where(self) -> str:
        return " and ".join(self.routes)


def copy(text: str) -> Copied:
    """Blocks for a few seconds at worst."""
    text = harmless(text)
    in_tmux = tmux.inside() and _to_tmux(text)
    routes = ["the clipboard"] if has_desktop() and _to_desktop(text) else []
    routes += ["tmux's buffer"] if in_tmux else []
    return Copied(tuple(routes), "" if routes else f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\a")


def has_desktop() -> bool:
    """Whether there may be a clipboard at the person's end. Over SSH, macOS's and Windows' own are at the far end."""
    if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        return True
    native = sys.platform == "darwin" or "WSL_DISTRO_NAME" in os.environ
    return native and "SSH_CONNECTION" not in os.environ


def _to_tmux(text: str) -> bool:
    # With -w, from tmux 3.2, tmux passes it on to the terminal by OSC 52. It discards an application's own.
    return any(tmux.tmux("load-buffer", *flag, "-", given=text) is not None for flag in (["-w"], []))


def _to_desktop(text: str) -> bool:
    quiet = subprocess.DEVNULL
    try:
        helper = subprocess.Popen(
            [sys.executable, "-P", "-c", _PYPERCLIP],
            stdin=subprocess.PIPE,
            stdout=quiet,
            stderr=quiet,
            start_new_session=True,
        )
    except OSError:
        return False
    try:
        helper.communicate(text.encode(), timeout=_DEADLINE)
    except subprocess.TimeoutExpired:
        os.killpg(helper.pid, signal.SIGKILL)
        helper.wait()
    return helper.returncode == 0
