"""A project's pane: what happened there, day by day."""

import time
from datetime import datetime

import pytest

from passdown.demo.writer import Writer
from passdown.services import recap
from tests.tools.registry import fails

KEY = "sk-ant-api03-" + "Zq8Lw2Xn7Rk4" * 4


def recap_of(library, session):
    return recap.recap_of(library, library.scanner.scan().session(session.id), lambda: False)


@pytest.mark.parametrize(
    ("ending", "outcome", "words"),
    [
        (
            lambda s: s.reply("## Done\n- It is out\n```\nx\n```\nPasses."),
            "ended",
            "Done · It is out · Passes.",
        ),
        (lambda s: s.reply("It is out.").compact(focus=""), "ended", "It is out."),
        (lambda s: s.reply("It is out. Shall I push?"), "asked", "Shall I push?"),
        (lambda s: fails(s, "Resets at 15:00", error="rate_limit"), "stopped", "usage limit: Resets at 15:00"),
        (lambda s: s.run("ls").prompt("[Request interrupted by user]"), "stopped", "interrupted by you"),
        (lambda s: s.reply("Running the tests.").run("pytest"), "unfinished", "Running the tests."),
        (lambda s: s.reply().prompt("Now round the totals"), "unanswered", "Now round the totals"),
    ],
)
def test_how_a_session_ended(session, library, ending, outcome, words):
    found = recap_of(library, ending(session.prompt("Export the invoices as CSV files")) and session)
    assert (found.request, found.outcome, found.words) == ("Export the invoices as CSV files", outcome, words)


def test_a_greeting_is_followed_by_the_request_and_secrets_are_masked(session, library):
    found = recap_of(library, session.prompt("hi").reply().prompt(f"Deploy with {KEY}").reply(f"Used {KEY}"))
    assert found.request.startswith("hi → Deploy with") and "Zq8Lw2" not in str(found)


def test_a_session_that_began_with_a_plan_says_so(session, library):
    session.prompt("Implement the following plan:\n\n# Export invoices").reply().prompt("Go on")
    assert recap_of(library, session).request == "With a plan: Export invoices"


def test_of_a_deleted_session_the_last_handoff_tells_what_was_open(session, library):
    session.prompt("Export the invoices").compact(pending=["Write the tests", "Pick a dialect (DONE)"])
    library.scanner.scan()
    session.path.unlink()
    assert recap_of(library, session)[1:] == ("archived", "", ("Write the tests",))


async def test_sessions_stand_by_day_and_enter_opens_one(navigator, projects, exporter):
    older = Writer(projects, branch="vat", clock=datetime(2024, 3, 4, 9, 30).timestamp()).title("VAT rates")
    older.prompt("Look up the rate for each [/country]").todos("Add Norway").reply("Should I add Iceland?")
    async with navigator() as screen:
        await screen.press("g", "tab")
        await screen.shows("today", "Export invoices as CSV for the accountant", "Starting on the tests.")
        await screen.shows("Monday 4 March 2024", "09:30 VAT rates vat", "each [/country]", "Should I add Iceland?")
        await screen.shows("Open • Add Norway")
        await screen.press("j")
        await screen.shows("invoices › VAT rates", "Monday 4 March")
        await screen.press("t")
        await screen.until(lambda: "Monday 4 March" not in screen.text and "Look up the rate" in screen.text)
        await screen.press("escape", "enter")
        await screen.shows("invoices › VAT rates", "Now")
        assert "Monday 4 March" not in screen.text


async def test_only_the_sessions_in_view_are_read_and_one_that_grows_is_read_again(navigator, projects, monkeypatch):
    sessions = [
        Writer(projects, clock=time.time() - 3600 * n).prompt(f"Export the invoices of shop {n}").reply(f"Sent {n}.")
        for n in range(1, 61)
    ]
    read, real = set(), recap.recap_of
    monkeypatch.setattr(recap, "recap_of", lambda *given: read.add(given[1].id) or real(*given))
    async with navigator((80, 24)) as screen:
        await screen.shows("shop 1")
        await screen.press("g", "tab")
        await screen.shows("Sent 1.", "Sent 3.")
        sessions[0].reply("Sent it again.")
        await screen.shows("Sent it again.")
        await screen.press("G")
        await screen.shows("Sent 60.")
        assert sessions[30].id not in read
