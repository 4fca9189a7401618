"""Make `screenshots/`: the real program, in a private tmux, on the demo's made-up sessions.

Arguments name the pictures to draw. By default it draws all.
"""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

from passdown.config import Config
from passdown.demo.stage import set_stage
from passdown.hooks.install import plan as install
from passdown.services.library import Library
from tests.tools.picture import picture
from tests.tools.scratch import PASSDOWN, scratch_environment, wait
from tests.tools.tmux import PrivateTmux

FOLDER = Path(__file__).parents[2] / "screenshots"
NARROW = (60, 40)
WIDE = (160, 45)
WINDOWS = ("export", "remind", "search", "auth")
# Each picture's size, its keys, and what shows once it is ready.
VIEWS = {
    "handoff-wide": (WIDE, ["j"], "messages given back"),
    "handoff-narrow": (NARROW, ["j"], "given back"),
    "you-said-narrow": (NARROW, ["j", "u", *"jjjjjjj"], "The handoff quotes"),
    "now-narrow": (NARROW, [], "messages to give back"),
    "board-wide": ((160, 24), ["b", "j", "j"], "npm install"),
    "project-wide": ((160, 36), ["g"], "Fix login"),
    "composer-narrow": (NARROW, ["c", "j"], "[x]"),
    "pins-narrow": ((60, 20), ["P"], "Use uv"),
}


def save(tmux, name):
    def still():
        before = tmux("capture-pane", "-p", "-e", "-N")
        time.sleep(0.5)
        return before if before == tmux("capture-pane", "-p", "-e", "-N") else None

    picture(wait(still)).save(FOLDER / f"{name}.png", optimize=True)


def shoot(name, size, keys, ready):
    """Each running session gets a window of its own, for the board to name."""
    with PrivateTmux(dict(os.environ)) as tmux:
        own = tmux.start("cat", size=size)
        entries = sorted(Path(os.environ["CLAUDE_CONFIG_DIR"], "sessions").iterdir())
        for entry, window in zip(entries, WINDOWS, strict=True):
            pane = tmux("new-window", "-d", "-P", "-F", "#{pane_id}", "-n", window, "cat").strip()
            entry.write_text(
                json.dumps(json.loads(entry.read_text()) | {"pid": tmux.pid(pane), "tmux": f"0:@0.{pane}"})
            )
        tmux("respawn-pane", "-k", "-t", own, PASSDOWN)
        for text in ("hooks on", "3 handoffs", "1 Open"):
            tmux.shows(text)
        for key in keys:
            tmux.press(key)
            time.sleep(0.5)
        tmux.shows(ready)
        save(tmux, name)


def main():
    with tempfile.TemporaryDirectory() as home:
        environment = scratch_environment(home)
        os.environ.clear()
        os.environ.update(environment, PATH=f"{Path(PASSDOWN).parent}:{environment['PATH']}")
        set_stage(Path(environment["CLAUDE_CONFIG_DIR"]), Library(Config()))
        install.apply(install.plan_install())
        for name in sys.argv[1:] or VIEWS:
            shoot(name, *VIEWS[name])


if __name__ == "__main__":
    main()
