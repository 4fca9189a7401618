"""Make `screenshots/`: the real program, in a private tmux, on the demo's made-up sessions."""

import tempfile
import time
from pathlib import Path

from passdown.demo.stage import set_stage
from tests.tools.picture import picture
from tests.tools.scratch import PASSDOWN, scratch_environment, wait
from tests.tools.tmux import PrivateTmux

FOLDER = Path(__file__).parents[2] / "screenshots"
SIZES = {"narrow": (60, 40), "wide": (140, 38)}
# Each view's keys, and what shows once it is ready.
VIEWS = {
    "now": ([], "Open Tasks"),
    "handoff": (["j"], "contradicted"),
    "composer": (["c"], "[x]"),
    "audit": (["a"], "Checked"),
    "diff": (["d"], "carried"),
    "transcript": (["j", "t"], "Compaction"),
    "search": (["/", "round"], "ound"),
    "stats": (["i"], "by week"),
}


def save(tmux, name):
    def still():
        before = tmux("capture-pane", "-p", "-e", "-N")
        time.sleep(0.5)
        return before if before == tmux("capture-pane", "-p", "-e", "-N") else None

    picture(wait(still)).save(FOLDER / f"{name}.png", optimize=True)


def shoot(environment, name, size, keys, ready):
    with PrivateTmux(environment) as tmux:
        tmux.start(PASSDOWN, size=size)
        tmux.shows("/800")
        for key in keys:
            tmux.press(key)
            time.sleep(0.5)
        tmux.shows(ready)
        save(tmux, name)


def main():
    with tempfile.TemporaryDirectory() as home:
        environment = scratch_environment(home)
        set_stage(Path(environment["CLAUDE_CONFIG_DIR"]))
        for view, (keys, ready) in VIEWS.items():
            for shape, size in SIZES.items():
                shoot(environment, f"{view}-{shape}", size, keys, ready)
        config = Path(environment["XDG_CONFIG_HOME"], "passdown", "config.toml")
        config.parent.mkdir(parents=True)
        config.write_text('theme = "passdown-light"\n')
        shoot(environment, "handoff-light", SIZES["narrow"], *VIEWS["handoff"])


if __name__ == "__main__":
    main()
