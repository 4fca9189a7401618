import threading

import pytest

from passdown.demo.writer import Writer
from passdown.services.search import recall


@pytest.fixture
def said(session):
    session.title("CSV exporter").prompt("Export invoices as CSV").reply("I will round each line half even.")
    session.prompt("The zeppelin factory pays by cheque, half a year late").reply()
    return session.compact(intent="Export invoices.", current="Rounding is half even now.")


async def search(screen, words):
    await screen.press("slash")
    await screen.type(words)


async def test_a_quoted_phrase_is_found_as_a_phrase(navigator, said):
    async with navigator() as screen:
        await search(screen, '"half even"')
        await screen.shows("1 handoff · 1 message ", "Rounding is half even", "Claude I will")
        assert "zeppelin" not in screen.text


async def test_a_message_that_the_handoff_lost_can_be_opened_copied_and_pinned(navigator, said, copied, library):
    async with navigator() as screen:
        await search(screen, "zeppelin")
        await screen.shows("0 handoffs · 1 message ", "You The zeppelin")
        await screen.press("enter")
        await screen.selects("You")
        await screen.until(lambda: screen.matches == ["zeppelin"])
        await screen.press("escape", "down", "Y", "p")
        await screen.shows("Words to pin")
        await screen.press("enter")
        await screen.shows("for the session CSV exporter")
        await screen.press("enter")
        await screen.until(lambda: copied and library.store.pins())
        assert copied == [pin.text for pin in library.store.pins()]
        assert copied[0] == "The zeppelin factory pays by cheque, half a year late"


async def test_typing_and_the_handoffs_never_wait_for_the_messages(navigator, said, monkeypatch):
    started, release, real = threading.Event(), threading.Event(), recall.recall

    def slow(*arguments, **options):
        started.set()
        release.wait(30)
        return real(*arguments, **options)

    monkeypatch.setattr(recall, "recall", slow)
    async with navigator() as screen:
        await search(screen, "zeppelin")
        await screen.until(started.is_set)
        await screen.press("ctrl+u", *"rounding")
        await screen.shows("1 handoff · 0 messages…")
        release.set()
        await screen.shows("1 handoff · 0 messages ")
        assert "zeppelin" not in screen.text


async def test_many_handoffs_are_folded_so_that_the_messages_are_in_sight(navigator, said, projects):
    other = Writer(projects, "/home/dev/website", clock=1e9).prompt("Translate the site")
    for number in range(20):
        other.compact(current=f"Invoices, part {number}")
    async with navigator() as screen:
        await search(screen, "invoices")
        await screen.shows("▸ 16 more", "Messages", "You Export invoices")
        await screen.until(lambda: "Invoices" in screen.matches)  # A part of the word has the same results.
        await screen.press(*["down"] * 5, "enter")
        await screen.shows("part 10")


async def test_highlights_go_when_the_cursor_leaves_the_handoff(navigator, said):
    said.compact(current="Rounding is still half even.")
    async with navigator() as screen:
        await search(screen, "rounding")
        await screen.press("enter")
        await screen.until(lambda: screen.matches == ["Rounding"])
        await screen.press("comma")
        await screen.shows("Handoff 1 of 2", "half even now")
        assert not screen.matches


async def test_the_match_stays_in_view_through_a_resize_after_the_audit_has_redrawn_the_panes(navigator, session):
    errors = [*(f"Mistake number {n}" for n in range(40)), "The zeppelin was late"]
    session.prompt("Translate the site").edit("forgotten.py").compact(errors=errors)
    async with navigator() as screen:
        await search(screen, "zeppelin")
        await screen.press("enter")
        await screen.until(lambda: screen.matches == ["zeppelin"])
        await screen.until(lambda: "@audit" in str(screen.app.navigator.query_one("#heading").lines_of(0)))
        await screen.resize(60, 30)
        await screen.until(lambda: screen.matches == ["zeppelin"])


async def test_one_key_keeps_to_a_speaker_and_then_needs_no_words(navigator, said):
    async with navigator() as screen:
        await screen.press("slash", "ctrl+t")
        await screen.shows("Search what you said", "2 messages ", "You The zeppelin", "You Export invoices")
        await screen.type("half")
        await screen.shows("1 message ", "You The zeppelin")
        await screen.press("ctrl+t")
        await screen.shows("Search what Claude said", "1 message ", "Claude I will")
        await screen.press("ctrl+t")
        await screen.shows("1 handoff · 2 messages ")
