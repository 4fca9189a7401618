"""You said: the note, item by item, on Now and on a handoff."""

import threading

import pytest

from passdown.demo.writer import Writer, summary
from passdown.services.brief import after_clear, carry
from passdown.services.restore import restore_now
from passdown.services.sessions import Sessions
from tests.tools.pilot import piloted
from tests.tools.registry import register

RULE = "Never email anyone from staging."
PORT = "the db is on port 5433"


@pytest.fixture
def told(session):
    session.title("CSV exporter").prompt("Export invoices as CSV for the accountant").reply()
    return session.prompt(RULE).reply().prompt(PORT).reply()


@pytest.fixture
def note_of(library):
    return lambda session: restore_now(library, str(session.path))


def with_decision(line):
    sections, _, closing = summary(pending=["Write the tests"]).rpartition("\n\n")
    return f"{sections}\n\n10. Standing:\n   - {line}\n\n{closing}"


async def choose(screen, text):
    await screen.press("u")
    await screen.focuses("You said")
    await screen.lacks("Reading the transcript")  # The focus line may show the text before the pane does.
    await screen.move_to(text)


async def test_now_shows_every_word_that_would_go_back(navigator, told, library, note_of):
    library.store.add_pin("Amounts stay in cents", "global")
    told.compact(with_decision("Decided: stream the rows")).run("pytest", "1 failed in 0.1s", error=True)
    async with navigator((100, 60)) as screen:
        await screen.shows("You said · 3 messages", "◆ Amounts stay in cents global pin", f"{RULE} likely rule")
        note = note_of(told)
        assert {item.kind for item in note.items} == {"pin", "message", "decision", "state"}
        await screen.shows(*(item.given[2:] for item in note.items))
        await screen.press("u", "v")
        await screen.shows(*(" ".join(line.split()) for line in note.text.split("\n")))


async def test_a_handoff_says_what_it_kept_of_each_message_and_that_they_went_back(navigator, told, library, note_of):
    library.store.give(told.id, told.path.stat().st_size, note_of(told).text)
    told.compact(messages=[f'"{RULE}"'], intent="To export invoices as CSV for the tax office.")
    told.prompt("This came after the handoff")
    library.store.add_pin("Amounts stay in cents", "global")
    async with navigator((80, 40)) as screen:
        await screen.press("j", "u")
        await screen.shows("You said · 3 messages given back", "quotes ✓ 1 whole, ~ 1 in part, ○ 1 not at all")
        await screen.shows(f"✓ {RULE}", "~ Export invoices", f"○ {PORT}", "in cents global pin · not in the note then")
        assert "3 messages given back" in screen.rows[1] and "○ This came after" not in screen.text


@pytest.mark.parametrize(("given", "said"), [("", "No hook gave this back"), ("Other words", "was different")])
async def test_nothing_is_called_given_back_that_was_not(navigator, told, library, given, said):
    if given:
        library.store.give(told.id, told.path.stat().st_size, given)
    told.compact()
    async with navigator() as screen:
        await screen.press("j", "u")
        await screen.shows("You said · 3 messages", said)
        assert "messages given back" not in screen.text


@pytest.mark.parametrize("keys", [[], ["j"]], ids=["on Now", "on a handoff"])
async def test_x_leaves_a_message_out_and_x_again_brings_it_back(navigator, told, note_of, keys):
    told.compact()
    async with navigator() as screen:
        await screen.press(*keys)
        await choose(screen, PORT)
        await screen.press("x")
        await screen.selects(f"{PORT} left out")
        await screen.shows("2 messages")
        assert PORT not in note_of(told).text
        await screen.press("x")
        await screen.shows("3 messages")
        assert PORT in note_of(told).text and PORT in screen.selected


async def test_a_decision_can_be_left_out_opened_and_pinned(navigator, told, note_of, library):
    told.compact(with_decision("Decided: stream the rows"))
    async with navigator(keys={"drop_rule": "X"}) as screen:
        await choose(screen, "Decided: stream the rows")
        await screen.press("X")
        await screen.shows("left out ·")
        assert "stream the rows" not in note_of(told).text
        await screen.press("enter")
        await screen.selects("Compaction")
        await screen.press("escape", "p", "enter", "enter")
        await screen.until(library.store.pins)
        assert [pin.text for pin in library.store.pins()] == ["Decided: stream the rows"]


async def test_p_pins_an_edited_part_and_x_on_the_pin_asks_first(navigator, told, library):
    async with navigator() as screen:
        await choose(screen, PORT)
        await screen.press("p")
        await screen.shows("Words to pin")
        await screen.press("home", *["delete"] * len("the "), "enter", "enter")
        await screen.shows("◆ db is on port 5433 session pin")
        assert PORT in screen.selected
        await screen.press("g", "x")
        await screen.shows("Unpin it")
        assert library.store.pins()
        await screen.press("enter")
        await screen.lacks("◆")


async def test_enter_opens_the_transcript_that_holds_the_message(navigator, told, library, projects):
    carry(library, str(told.path))
    cleared = Writer(projects, clock=told.clock + 1).title("After clearing").prompt("Go on with the export")
    after_clear(library, str(told.path), cleared.id, cleared.cwd)
    async with navigator() as screen:
        await choose(screen, f"{PORT} earlier session")
        await screen.press("enter")
        await screen.shows("╭─ CSV exporter")
        await screen.selects("You")
        assert PORT in screen.rows[next(n for n, row in enumerate(screen.rows) if "▌" in row) + 1]


async def test_a_saved_sentence_that_is_left_out_comes_back_from_its_message(navigator, told, note_of):
    for number in range(80):
        told.prompt(f"Column {number} is next. " + "It holds what the accountant asked for. " * 5).reply()
    async with navigator() as screen:
        await screen.press("u")
        await screen.selects(f"{RULE} saved")
        await screen.press("x")
        await screen.selects(RULE)
        await screen.shows("a sentence left out")
        assert RULE not in note_of(told).text
        await screen.shows("The note has no room for these", "without room")
        await screen.press("x")
        await screen.lacks("a sentence left out")
        assert RULE in note_of(told).text


async def test_zooming_and_new_messages_leave_the_cursor_where_it_is(navigator, told):
    register(told)
    async with navigator((160, 45)) as screen:
        await choose(screen, PORT)
        await screen.press("z")
        await screen.lacks("Sessions")
        assert PORT in screen.selected
        told.prompt("One more thing")
        await screen.shows("4 messages")
        await screen.press("z")
        await screen.shows("Sessions")
        assert PORT in screen.selected


async def test_x_outside_you_said_changes_nothing_and_says_where_it_works(navigator, told, note_of):
    async with navigator() as screen:
        await screen.press("x")
        await screen.shows("u goes to You said")
        assert note_of(told).count("message") == 3


async def test_u_waits_for_a_session_that_is_still_being_read(library, told, monkeypatch):
    may_read, load = threading.Event(), Sessions.load
    monkeypatch.setattr(Sessions, "load", lambda *given: may_read.wait(20) and load(*given))
    async with piloted(library, drafted=False) as screen:
        await screen.shows("Reading the session…")
        await screen.press("u")
        may_read.set()
        await screen.until(lambda: screen.app.navigator.in_you_said)
