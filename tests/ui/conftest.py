import gc

import pytest

from passdown.config import Config
from passdown.host import clipboard
from passdown.services.library import Library
from tests.tools.pilot import piloted


@pytest.fixture(autouse=True)
def rare_collections():
    """Painting makes many small objects, and each collection would walk all that pytest has loaded."""
    before = gc.get_threshold()
    gc.set_threshold(50_000, 10, 10)
    yield
    gc.set_threshold(*before)


@pytest.fixture
def navigator(projects, monkeypatch):
    """Its pauses are short, so that a test does not sit them out."""
    monkeypatch.setattr("passdown.services.live.monitor._POLL_SECONDS", 0.1)
    monkeypatch.setattr("passdown.catalog.watcher._STEP_MS", 10)
    monkeypatch.setattr("passdown.ui.pages.browser._AUDIT_SECONDS", 0.05)
    return lambda size=(60, 40), **settings: piloted(Library(Config(**settings), [projects]), size)


@pytest.fixture
def copied(monkeypatch):
    """Every text that reaches a clipboard that works."""
    texts = []
    monkeypatch.setattr(clipboard, "copy", lambda text: texts.append(text) or clipboard.Copied(("the clipboard",)))
    return texts


@pytest.fixture
def exporter(session):
    """A session with two handoffs and open tasks."""
    session.title("CSV exporter").prompt("Export invoices as CSV for the accountant").edit("export.py")
    session.compact(focus="keep the dialect", pending=["Match the rounding"], files=["export.py"], current="A sketch.")
    session.prompt("Now make the totals match the printed invoices").edit("money.py")
    session.compact(
        intent="Export invoices as CSV for the accountant, with totals that match the printed invoices.",
        files=["money.py rounds each line"],
        errors=["Totals were a cent off"],
        pending=["Write the tests", "Document the flags"],
        current="Rounding is half even now.",
        next="Write the tests.",
    )
    return session.todos("Write the tests", "Document the flags").reply("Starting on the tests.")
