import os

from passdown.ui.pages.navigator import Navigator
from tests.tools.registry import register


async def test_y_copies_the_drafted_line_from_any_page_and_names_the_route(navigator, exporter, copied, cli):
    async with navigator() as screen:
        await screen.press("y", "i", "y")
        await screen.shows("Copied the line to the clipboard")
        await screen.until(lambda: copied == [cli("draft").out.strip()] * 2)


async def test_capital_y_copies_the_handoff_from_the_tree_and_the_section_from_a_pane(navigator, exporter, copied):
    async with navigator() as screen:
        await screen.press("j", "Y")
        await screen.shows("Copied the handoff", "Handoff 2 of 2")
        assert "## 7. Pending Tasks" in copied[0] and "Rounding is half even" in copied[0]
        await screen.press("7", "Y")
        await screen.shows("Copied “Pending Tasks”")
        assert copied[1] == "- Write the tests\n- Document the flags"


async def test_with_no_route_the_line_is_shown_and_no_copy_is_claimed(navigator, exporter, cli):
    async with navigator() as screen:
        await screen.press("y")
        await screen.shows("cannot be confirmed")
        assert cli("draft").out.strip() in "".join(screen.rows)
        assert "Copied" not in screen.text
        await screen.press("escape")
        assert isinstance(screen.app.screen, Navigator)


async def test_s_says_why_it_cannot_send_and_copies_instead(navigator, exporter, copied):
    async with navigator() as screen:
        await screen.press("s")
        await screen.shows("Not sent: this session is not running. Copied the line")
        assert copied[0].startswith("/compact ")


async def test_r_copies_a_quoted_resume_command(navigator, session, copied):
    session.cwd = "/home/dev/it's $(here)"
    session.prompt("Export invoices")
    async with navigator() as screen:
        await screen.press("r")
        await screen.shows("Copy a command that starts from its brief")
        await screen.press("enter")
        await screen.shows("Copied the resume command")
        assert copied[0].startswith("""cd '/home/dev/it'"'"'s $(here)' && """)
        assert copied[0].endswith(f" claude --resume {session.id}")
        register(session)
        await screen.shows("idle")
        await screen.press("r")
        await screen.shows(f"already running, as process {os.getpid()}")
