"""The private names of Textual that the navigator relies on. The terminal's tests show their effects."""

import re
from pathlib import Path

from textual.app import App
from textual.screen import Screen
from textual.widget import Widget

from passdown.ui import internals


def test_textual_still_has_them():
    app = App()
    for name in ("_fatal_error", "_exception", "_close_messages_no_wait", "_driver"):
        assert hasattr(app, name), name


async def test_no_other_module_uses_or_replaces_one():
    """A widget's own `_running` or `_size` would replace Textual's without a word."""
    theirs = {name for node in (App(), Screen(), Widget()) for name in (*dir(type(node)), *vars(node))}
    folder = Path(internals.__file__).parent
    for file in [folder / "app.py", *folder.glob("pages/*.py"), *folder.glob("widgets/*.py")]:
        assert not theirs.intersection(re.findall(r"(?:\.|def )(_[a-z]\w*)", file.read_text())), file.name
