import asyncio
import threading

import pytest


@pytest.fixture
def long(session):
    """Far more turns than one window holds."""
    for number in range(260):
        session.prompt(f"Question {number}.").run(f"step-{number}", f"output of {number} " + "x" * 600)
        session.reply(f"Answer {number}.")
        if number in (20, 130):
            session.compact(pending=[f"Left at {number}"])
    return session


async def test_it_opens_at_the_boundary_and_moves_by_prompt_and_compaction(navigator, long):
    async with navigator() as screen:
        await screen.press("j", "t")
        await screen.selects("Compaction")
        await screen.shows("Answer 130.", "Question 131.")
        await screen.press("]")
        await screen.selects("You")
        await screen.press("j")
        await screen.selects("step-131")
        await screen.press("{")
        await screen.selects("Compaction")
        await screen.press("{")
        await screen.shows("Answer 20.")
        await screen.press("{")
        await screen.shows("no compaction before this")
        await screen.press("[")
        await screen.selects("You")
        await screen.press("}")
        await screen.selects("Compaction")
        await screen.press("enter")
        await screen.shows("Primary Request")


async def test_a_tool_call_is_one_line_that_opens_and_copies(navigator, exporter, copied):
    exporter.run("pytest -q", "3 passed")
    async with navigator() as screen:
        await screen.press("t")
        await screen.selects("▸ Bash pytest -q")
        assert "3 passed" not in screen.text
        await screen.press("space", "Y")
        await screen.shows("3 passed", "Copied the turn")
        assert copied == ["command: pytest -q\n\n3 passed"]


async def test_search_reaches_past_the_window_and_into_results(navigator, long):
    async with navigator() as screen:
        await screen.press("t")
        await screen.shows("Answer 259.")
        await screen.press("slash")
        await screen.type("of 17")
        await screen.press("enter")
        await screen.selects("step-217")
        await screen.press("N")
        await screen.selects("step-179")
        await screen.press("n")
        await screen.selects("step-217")
        assert "17" in screen.matches


async def test_it_follows_the_end_until_the_person_moves(navigator, long):
    async with navigator() as screen:
        await screen.press("t")
        await screen.shows("following the end")
        long.prompt("One more thing")
        await screen.shows("One more thing")
        await screen.press("k")
        await screen.lacks("following the end")
        selected = screen.selected
        long.title("Renamed").reply("A late answer")
        await screen.shows("Renamed")
        assert screen.selected == selected
        await screen.press("f")
        await screen.shows("A late answer", "following the end")


async def test_paging_runs_on_past_the_window(navigator, long):
    async with navigator((60, 120)) as screen:
        await screen.press("t")
        await screen.shows("Answer 259.")
        await screen.press("g")
        await screen.shows("Answer 0.")
        async with asyncio.timeout(20):  # At the window's end, a key does nothing until more has been read.
            while "Question 110." not in screen.text:
                await screen.press("pagedown")
        await screen.press("G")
        await screen.shows("Answer 259.")


async def test_the_end_that_was_being_followed_does_not_come_back_after_a_jump(navigator, long):
    async with navigator() as screen:
        await screen.press("t")
        await screen.shows("Answer 259.")
        queue, held = screen.app.state.queues.transcript, threading.Event()
        queue.submit(held.wait)
        await screen.press("g")
        before = screen.app.state.snapshot
        long.prompt("One more")
        await screen.until(lambda: screen.app.state.snapshot is not before)
        await screen.press("j")
        queue.submit(lambda: None)
        held.set()
        await screen.until(lambda: not queue.owed)
        assert "Answer 0." in screen.text


async def test_p_pins_the_message_under_the_cursor(navigator, session, library):
    session.prompt("The db is on port 5433").reply("Noted.")
    async with navigator() as screen:
        await screen.press("t")
        await screen.shows("Noted.")
        await screen.press("[")
        await screen.selects("You")
        await screen.press("p")
        await screen.shows("Words to pin")
        await screen.press("enter", "enter")
        await screen.until(library.store.pins)
        assert [pin.text for pin in library.store.pins()] == ["The db is on port 5433"]
