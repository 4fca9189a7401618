"""A reference: nine Rich Markdown statics. Its argument is a JSON file of handoffs, and `j` shows the next."""

import json
import sys
from pathlib import Path

from rich.markdown import Markdown
from textual.app import App
from textual.containers import VerticalScroll
from textual.widgets import Static


class Nine(App):
    CSS = "Screen { layout: grid; grid-size: 3 3; } VerticalScroll { border: round grey; }"

    def __init__(self, handoffs):
        super().__init__()
        self._handoffs = iter(handoffs)

    def compose(self):
        for _ in range(9):
            yield VerticalScroll(Static("ready"))

    def key_j(self):
        for static, section in zip(self.query(Static), next(self._handoffs)["sections"], strict=True):
            static.update(Markdown(section["body"]))


if __name__ == "__main__":
    Nine(json.loads(Path(sys.argv[1]).read_text())).run()
