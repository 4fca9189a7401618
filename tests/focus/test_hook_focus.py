"""The draft as the hook supplies it."""

import re

import pytest

from passdown.focus.model import Choices
from passdown.focus.render import ASK, TYPED_ASK
from passdown.services.draft import drafted, hook_focus

EARLIER_ASK = (
    'Add a section "Standing": my lasting instructions quoted exactly, decisions and rejected approaches with reasons, '
    "and what I lifted."
)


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
    [
        ("keep the long-standing bug", ASK),
        (f"keep the bug. {TYPED_ASK}", ""),
        (EARLIER_ASK, ""),
        ("add a Standing section", ""),
    ],
)
def test_a_typed_focus_gains_only_the_ask(focus, typed, added):
    assert focus(typed).text == added


def test_it_leaves_the_general_words_to_the_hooks_opening(focus):
    assert focus().text.startswith("In the summary, keep the user's latest message")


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
    assert focus(ask=False).text.endswith(
        """the user's latest message and where that work stands: "Fix the login redirect"."""
    )


@pytest.mark.parametrize("edited", [False, True])
def test_it_says_the_users_where_a_typed_line_says_my(session, fold, library, focus, edited):
    now = fold(session.edit("export.py").reply().prompt("Export the invoices nightly too. Never touch my ledger."))
    library.store.choose(now.id, now.epoch, lambda _: Choices(heading="PDF export"))
    typed = drafted(library.store, now).draft.line
    if edited:
        edit(library, now, typed.replace("nightly", "weekly"))
    assert re.findall(r"\b(?:my|I|mine|me)\b.{7}", focus().text) == ["my ledger"] * 2
    assert "where the user is heading" in focus().text and focus().text.endswith(ASK) and "user" not in typed


def test_an_edit_of_an_earlier_release_gets_todays_ask(session, fold, library, focus):
    edit(library, fold(session), f"/compact Keep the rounding. {EARLIER_ASK}")
    assert (focus().text, focus(ask=False).text) == (f"Keep the rounding. {ASK}", "Keep the rounding.")


@pytest.mark.parametrize(
    "line",
    [
        f'/compact In the summary, keep these words of mine: "Never use floats." {EARLIER_ASK}',
        '/compact Where I am heading next: "Refunds". In the summary, keep The goal: "Never use floats."',
        f'/compact In the summary, keep my words, and any later change to them: "Never use floats." {TYPED_ASK}',
    ],
)
def test_a_line_of_any_release_that_went_as_a_prompt_is_no_request(session, focus, line):
    session.prompt(line)
    assert "floats" not in focus().text
