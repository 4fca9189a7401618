"""The draft as the hook supplies it."""

import pytest

from passdown.focus.model import Choices
from passdown.focus.render import ASK
from passdown.services.draft import drafted, hook_focus


@pytest.fixture
def focus(session, fold, library):
    session.prompt("Export invoices as CSV")
    return lambda *typed, **options: hook_focus(library.store, fold(session), *typed, **options)


def edit(library, session, line):
    made = Choices(edited=line, edited_from=drafted(library.store, session).draft.drafted, edited_at=session.last.line)
    library.store.choose(session.id, session.epoch, lambda _: made)


def test_it_ends_in_the_ask_unless_that_is_off(focus):
    assert focus().text.startswith("In the summary, keep") and focus().text.endswith(ASK)
    assert "Export invoices" in focus(ask=False).text and "Standing" not in focus(ask=False).text


@pytest.mark.parametrize(
    ("typed", "added"),
    [("keep the long-standing bug", ASK), (f"keep the bug. {ASK}", ""), ("add a Standing section", "")],
)
def test_a_typed_focus_gains_only_the_ask(focus, typed, added):
    assert focus(typed).text == added


def test_after_a_manual_compaction_it_holds_no_finished_request(session, focus):
    session.edit("export.py").reply()
    assert "Export invoices" in focus().text and "Export invoices" not in focus(manual=True).text


def test_an_edit_gains_fresh_tasks_but_not_those_edited_out(session, fold, library, focus):
    edit(library, fold(session.todos("Write the tests")), "/compact Keep the rounding")
    assert focus().text == f"Keep the rounding. {ASK}"
    session.todos("Write the tests", "Document the flags")
    assert focus().text == f"Keep the rounding. Keep this open task: Document the flags. {ASK}"


def test_an_edit_gains_the_request_that_is_open_now(session, fold, library, focus):
    edit(library, fold(session), "/compact Keep the rounding")
    session.edit("export.py").reply().prompt("Fix the login redirect")
    assert focus(ask=False).text.endswith('Keep my latest request and where it stands: "Fix the login redirect".')
