import re

import pytest
from rich.cells import cell_len
from textual.events import AppBlur, MouseScrollDown

from passdown.demo.writer import HEADINGS, summary
from passdown.transcript.decode.decoder import LEAD_IN
from tests.tools.registry import register


async def open_handoff(screen):
    await screen.press("j")
    await screen.until(lambda: re.search(r"Handoff \d of", screen.text))


def sentences(name, count):
    return [
        f"{name} {n} turns on `invoices/export_{n}.py`, which the accountant reads each month." for n in range(count)
    ]


# As long as the median of real handoffs, section by section.
ORDINARY = {
    "intent": " ".join(sentences("Request", 14)),
    "concepts": sentences("Concept", 15),
    "files": sentences("File", 45),
    "errors": sentences("Error", 15),
    "solving": sentences("Solution", 6),
    "messages": sentences("Message", 15),
    "pending": sentences("Task", 8),
    "current": " ".join(sentences("Work", 16)),
    "next": " ".join(sentences("Step", 13)),
}
NAMES = ("7 Pending", "8 Current", "9 Next", "1 Request", "2 Concepts", "3 Files", "4 Errors", "Solving", "Messages")


@pytest.fixture
def ordinary(session):
    assert len(summary(**ORDINARY)) > 12_000
    return session.prompt("Export invoices").compact(**ORDINARY)


def is_whole(screen, section):
    """Whether each of its sentences is on the screen, to the last word."""
    panes, body = screen.app.navigator.panes, ORDINARY[section]
    rows = [row[panes.region.x :] for row in screen.rows[panes.region.y : panes.region.bottom]]
    half = panes.size.width // 2
    cells = [row[:half] for row in rows] + [row[half:] for row in rows] if half >= 56 else rows
    text = " ".join(word for cell in cells if "continued" not in cell for word in cell.split() if word != "│")
    return all(part.replace("`", "") in text for part in ([body] if isinstance(body, str) else body))


@pytest.mark.parametrize("running", [False, True])
async def test_open_work_is_whole_with_no_key_pressed_and_every_section_shows_by_name(navigator, ordinary, running):
    if running:
        register(ordinary)
    async with navigator((160, 45)) as screen:
        await open_handoff(screen)
        await screen.shows(*NAMES)
        assert all(is_whole(screen, section) for section in ("pending", "current", "next"))
        await screen.resize(60, 40)
        await screen.shows(*NAMES)
        await screen.until(lambda: is_whole(screen, "pending"))


async def test_at_80_by_24_twelve_rows_hold_text_and_every_section_is_one_key_away(navigator, ordinary):
    register(ordinary)
    async with navigator((80, 24)) as screen:
        await open_handoff(screen)
        await screen.shows(*NAMES)
        for digit, word in zip(
            "789123456",
            ["Task", "Work", "Step", "Request", "Concept", "File", "Error", "Solution", "Message"],
            strict=True,
        ):
            await screen.press(digit)
            await screen.shows(f"{word} 0 turns on", *NAMES)
            panes = screen.app.navigator.panes.region
            rows = screen.rows[panes.y : panes.bottom]
            assert sum(row[0] in "│ " and not re.match(r" +\S [A-Z]\w+ ", row.replace("•", "")) for row in rows) >= 12


async def test_a_pane_stays_unfolded_while_the_person_is_in_another_tmux_pane(navigator, ordinary):
    async with navigator() as screen:
        await open_handoff(screen)
        await screen.press("3")
        screen.app.post_message(AppBlur())
        await screen.pilot.pause()
        await screen.shows("File 0 turns")
        assert screen.focused == "Files"


async def test_a_section_that_says_nothing_takes_one_row(navigator, exporter):
    async with navigator((160, 45)) as screen:
        await open_handoff(screen)
        await screen.shows("7 Pending Tasks · 2", "3 Files · 1", "2 Concepts", "None.")


async def test_the_wheel_scrolls_the_pane_under_it_and_a_click_on_a_name_unfolds_that_pane(navigator, ordinary):
    async with navigator() as screen:
        await open_handoff(screen)
        await screen.click("3 Files")
        await screen.shows("File 0 turns")
        screen.app.navigator.panes.post_message(MouseScrollDown(None, 5, 8, 0, 0, 0, False, False, False))
        await screen.lacks("File 0 turns")
        assert screen.focused == "Files"


@pytest.mark.parametrize("key", ["space", "j", "pagedown"])
async def test_one_key_reads_a_handoff_from_top_to_bottom(navigator, session, key):
    tasks = [f"Task number {n}" for n in range(12)]
    session.prompt("Export invoices").compact(pending=tasks, next="Do the first.", errors=["The last line"])
    async with navigator((60, 20)) as screen:
        await open_handoff(screen)
        await screen.press("enter")
        seen = screen.prose
        for _ in range(20):
            await screen.press(key)
            seen += screen.prose
        assert all(text in seen for text in (*tasks, "Do the first.", "The last line")) and "Messages" in screen.focused
        await screen.press("8", "k")
        await screen.focuses("Pending")
        await screen.shows("Task number 11")


@pytest.mark.parametrize("size", [(40, 12), (60, 40), (80, 24), (160, 12), (200, 50)])
async def test_every_size_keeps_pending_tasks_the_gauge_and_the_line(navigator, exporter, size):
    async with navigator(size) as screen:
        await open_handoff(screen)
        await screen.shows("Pending Tasks", "Write the tests", " of ~", "/compact", "? help")
        assert {cell_len(row) for row in screen.rows} == {size[0]}
        assert size[0] >= 120 or screen.app.navigator.sessions.outer_size.height <= size[1] / 3


async def test_resizing_keeps_the_focused_section(navigator, exporter):
    async with navigator((160, 45)) as screen:
        await open_handoff(screen)
        await screen.press("4")
        for size in [(40, 12), (80, 24), (12, 5), (160, 12), (60, 40)]:
            await screen.resize(*size)
            await screen.focuses("Errors")
        await screen.shows("Totals were a cent off")


async def test_keys_move_between_panes_and_zoom(navigator, exporter):
    async with navigator() as screen:
        await open_handoff(screen)
        steps = [("enter", "Pending"), ("tab", "Current"), ("l", "Next"), ("h", "Current"), ("shift+tab", "Pending")]
        digits = zip("134789", ["Request", "Files", "Errors", "Pending", "Current", "Next"], strict=True)
        for key, title in [*steps, *digits, ("escape", "Sessions"), ("4", "Errors")]:
            await screen.press(key)
            await screen.focuses(title)
        await screen.press("z")
        await screen.shows("Totals were a cent off", "/compact")
        await screen.lacks("7 Pending")
        await screen.press("backspace")
        await screen.shows("7 Pending")
        await screen.press("backspace", "z")
        await screen.lacks("Handoff 2 of 2")
        await screen.press("z", "0")
        await screen.shows("Handoff 2", "was given no focus")


async def test_older_and_newer_stay_on_the_same_section(navigator, exporter):
    async with navigator() as screen:
        await screen.press("[")
        await screen.shows("Handoff 2 of 2")
        await screen.press("8", "comma")
        await screen.shows("Handoff 1 of 2 · focused", "A sketch.")
        assert "Current Work" in screen.focused
        await screen.press("0", "[")
        await screen.shows("You typed keep the dialect", "first handoff")
        await screen.press("]", "full_stop")
        await screen.shows("Now · main")


async def test_the_raw_text_is_one_key_away(navigator, exporter):
    async with navigator() as screen:
        await screen.press("v")
        await screen.shows("Raw text", LEAD_IN, "1. Primary Request and Intent:")
        await screen.press("v")
        await screen.shows("7 Pending Tasks")


async def test_nothing_in_a_transcript_acts_as_markup_or_an_escape(navigator, session):
    hostile = "[/green] <Tag> [@click=app.quit]x[/] \x1b]52;c;aGk=\x07\x1b[2J\x9b1m"
    session.title(hostile).prompt(hostile).compact(f"{LEAD_IN}.\n## 7. Pending Tasks\n{hostile}\n## 8. [/b] <i>\nx")
    async with navigator((160, 45)) as screen:
        await open_handoff(screen)
        await screen.shows("[/b] <i>")
        for keys in ([], ["t"], ["escape", "a"], ["escape", "c"], ["escape", "slash"]):
            await screen.press(*keys)
            await screen.shows("[/green] <Tag> [@click=app.quit]x[/]")
            assert screen.text.replace("\n", "").replace("\xa0", " ").isprintable()


async def test_a_summary_with_no_headings_shows_its_text(navigator, session):
    session.prompt("Export invoices").compact("You've hit your limit · resets 3pm")
    async with navigator() as screen:
        await open_handoff(screen)
        await screen.shows("You've hit your limit", "1 auto · no sections", "broken")


async def test_sections_past_the_ninth_can_be_reached(navigator, session):
    text = "\n\n".join(f"## {n}. {title}\nBody {n}." for n, title in enumerate([*HEADINGS.values(), "Decisions"], 1))
    session.prompt("Export invoices").compact(text)
    async with navigator((160, 45)) as screen:
        await open_handoff(screen)
        await screen.press("shift+tab")
        await screen.shows("Decisions", "Body 10.")


async def test_a_hooks_focus_is_told_from_a_typed_one(navigator, session, library):
    session.prompt("Export invoices").reply()
    library.store.supply(session.id, session.path.stat().st_size, "Keep the rounding rule")
    session.compact()
    async with navigator() as screen:
        await open_handoff(screen)
        await screen.press("0")
        await screen.shows("Handoff 1 of 1 · auto ·", "The hook gave Keep the rounding rule")
        assert "+ hook" not in screen.text
