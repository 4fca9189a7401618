import pytest
from rich.cells import cell_len

from passdown.demo.writer import HEADINGS
from passdown.transcript.decode.decoder import LEAD_IN


async def open_handoff(screen):
    await screen.press("j")
    await screen.shows("Handoff ")


async def test_wide_shows_every_section_with_the_forward_looking_first(navigator, exporter):
    async with navigator((160, 45)) as screen:
        await open_handoff(screen)
        first = next(row for row in screen.rows if "Pending Tasks" in row)
        assert first.index("7 Pending Tasks · 2") < first.index("8 Current Work") < first.index("9 Next Step")
        await screen.shows("1 Request", "3 Files · 1", "4 Errors")


async def test_an_empty_section_is_a_dimmed_tab_and_no_pane(navigator, exporter):
    async with navigator((160, 45)) as screen:
        await open_handoff(screen)
        await screen.shows("2 Concepts", "5 Solving")
        assert "─ 2 Concepts" not in screen.text and "None." not in screen.text
        await screen.press("2")
        await screen.shows("Concepts: None.")
        assert screen.focused == "Sessions"


@pytest.mark.parametrize("key", ["space", "j", "pagedown"])
async def test_one_key_reads_a_handoff_from_top_to_bottom(navigator, session, key):
    tasks = [f"Task number {n}" for n in range(12)]
    session.prompt("Export invoices").compact(pending=tasks, next="Do the first.", errors=["The last line"])
    async with navigator((60, 20)) as screen:
        await open_handoff(screen)
        await screen.press("enter")
        seen = screen.prose
        for _ in range(16):
            await screen.press(key)
            seen += screen.prose
        assert all(text in seen for text in (*tasks, "Do the first.")) and "Errors" in screen.focused
        await screen.press("k", "k")
        await screen.focuses("Pending")
        await screen.shows("Task number 11")


@pytest.mark.parametrize("size", [(40, 12), (60, 40), (80, 24), (160, 12), (200, 50)])
async def test_every_size_keeps_pending_tasks_the_gauge_and_the_line(navigator, exporter, size):
    async with navigator(size) as screen:
        await open_handoff(screen)
        await screen.shows("Pending Tasks", "Write the tests", " of ~", "/compact", "/800", "? help")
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
        await screen.lacks("Sessions")
        await screen.shows("Totals were a cent off", "/compact")
        await screen.press("backspace")
        await screen.shows("Sessions")
        await screen.press("backspace", "z")
        await screen.lacks("Handoff 2")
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
        await screen.selects("Now")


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
        await screen.shows("1 auto + hook", "Handoff 1 of 1 · auto + hook", "The hook gave Keep the rounding rule")
