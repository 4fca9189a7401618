"""An environment in which passdown can reach nothing of the person's own."""

import os
import sys
import time
from pathlib import Path

PASSDOWN = str(Path(sys.executable).with_name("passdown"))


def scratch_environment(home):
    return {
        "PATH": os.environ["PATH"],
        "LANG": "C.UTF-8",
        "TERM": "xterm-256color",
        "COLORTERM": "truecolor",
        "SHELL": "/bin/sh",
        "HOME": str(home),
        "CLAUDE_CONFIG_DIR": f"{home}/.claude",
        "XDG_CONFIG_HOME": f"{home}/.config",
        "XDG_DATA_HOME": f"{home}/.local/share",
        "XDG_STATE_HOME": f"{home}/.local/state",
        "XDG_CACHE_HOME": f"{home}/.cache",
        # Over SSH passdown leaves macOS's own clipboard alone.
        "SSH_CONNECTION": "scratch",
    }


def wait(condition, seconds=20):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never held")
        time.sleep(0.02)
    return result
