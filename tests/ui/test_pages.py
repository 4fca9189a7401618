import json

import pytest

from passdown.demo.writer import Writer
from passdown.errors import PassdownError
from passdown.hooks.install import plan as install
from passdown.ui import keys
from tests.tools.hooks import Programs
from tests.tools.registry import register


@pytest.fixture
def faulty(session):
    session.prompt("Export invoices as CSV").edit("export.py", "download.py")
    session.run("pytest | tail", "FAILED test_export.py::test_totals\n1 failed, 3 passed in 0.2s")
    return session.compact(intent="Export invoices as CSV.", files=["export.py"], current="All tests pass.")


async def test_the_header_counts_gaps_and_the_pane_marks_the_claim(navigator, faulty):
    async with navigator() as screen:
        await screen.press("j")
        await screen.shows("2 to check", "All tests pass. [✗ contradicted]")


async def test_a_finding_opens_its_evidence_and_a_loss_can_be_pinned_and_copied(navigator, faulty, copied, library):
    async with navigator() as screen:
        await screen.press("a")
        await screen.selects("contradicted claim")
        await screen.press("p")
        await screen.shows("Only something that was lost")
        await screen.press("enter")
        await screen.selects("Bash pytest | tail")
        await screen.shows("1 failed, 3 passed")
        await screen.press("escape", "j", "p")
        await screen.shows("Pinned for the session")
        assert "download.py" in library.store.pins()[0].text
        await screen.press("Y")
        await screen.shows("Copied the note")
        assert "download.py" in copied[0]


async def test_d_compares_with_the_handoff_before(navigator, exporter):
    async with navigator() as screen:
        await screen.press("d")
        await screen.shows("+ new Write the tests", "Match the rounding", "▸ gained 1 in Files")
        assert "money.py" not in screen.text
        await screen.press("enter")
        await screen.shows("+ gained money.py")
        await screen.press("escape", "j", "j", "d")
        await screen.shows("first handoff")


async def test_search_filters_as_you_type_and_opens_the_section_at_the_match(navigator, exporter, projects):
    errors = [*(f"Mistake number {n}" for n in range(40)), "税率 was read from a.b[0]"]
    Writer(projects, "/home/dev/website", clock=1e9).prompt("Translate the site").compact(errors=errors)
    async with navigator() as screen:
        await screen.press("slash")
        await screen.shows("3 handoffs")
        await screen.press("down", "down")
        await screen.selects("website")
        await screen.press("tab")
        await screen.type("税率 b[0")
        await screen.shows("1 handoff", "was read from")
        await screen.press("enter")
        await screen.focuses("Errors")
        await screen.until(lambda: screen.matches == ["税率", "b[0"])
        await screen.resize(60, 30)
        await screen.until(lambda: screen.matches == ["税率", "b[0"])
        await screen.press("escape")
        await screen.until(lambda: not screen.matches)
        await screen.press("slash")
        await screen.type("qy")
        await screen.shows("Nothing matches")


async def test_statistics_overall_and_for_the_project(navigator, exporter, projects):
    Writer(projects, "/home/dev/website", clock=1e9).prompt("Translate the site").compact()
    async with navigator() as screen:
        await screen.press("i")
        await screen.shows("all projects", "Compactions 3", "typed 1 (33%)", "1 of 2")
        await screen.shows("Context of CSV exporter", "an estimate")
        assert screen.text.count("▴") == 2
        await screen.press("tab")
        await screen.shows("Statistics for invoices", "Compactions 2")


async def test_help_and_the_bar_follow_the_persons_keymap(navigator, exporter, copied):
    async with navigator((80, 70), keys={"copy": "Z,f5", "down": "b"}) as screen:
        await screen.shows("Z copy")
        await screen.press("y", "b", "Z")
        await screen.shows("Handoff 2 of 2", "Copied")
        assert len(copied) == 1
        await screen.press("question_mark")
        await screen.shows("no key Show or leave the board")
        await screen.shows("Z f5 Copy the focus line", *(action.line for action in keys.PAGES["navigator"].values()))
        await screen.press("question_mark")
        await screen.shows("Sessions")


async def test_the_palette_runs_what_a_key_does(navigator, exporter):
    async with navigator() as screen:
        await screen.press("ctrl+p")
        await screen.type("statis")
        await screen.shows("Show statistics (i)")
        await screen.lacks("Zoom")
        await screen.press("enter")
        await screen.shows("Statistics for all projects")


async def test_hooks_are_offered_shown_and_installed_only_when_asked(navigator, exporter, home, monkeypatch):
    Programs(home, monkeypatch)
    settings = home / ".claude" / "settings.json"
    async with navigator() as screen:
        await screen.shows("hooks off")
        await screen.press("ctrl+p")
        await screen.type("install")
        await screen.shows("Install hooks")
        await screen.lacks("Zoom")
        await screen.press("enter")
        await screen.shows("Change ~/.claude/settings.json?", "PreCompact")
        assert not settings.exists()
        await screen.press("j", "enter")
        await screen.shows("hooks on")
        assert "PreCompact" in json.loads(settings.read_text())["hooks"]


async def test_hooks_installed_from_outside_show_at_once(navigator, exporter, home, monkeypatch):
    Programs(home, monkeypatch)
    async with navigator() as screen:
        await screen.shows("hooks off")
        install.apply(install.plan_install())
        await screen.shows("hooks on")


async def test_the_palette_has_no_movement(navigator, exporter):
    async with navigator() as screen:
        titles = [command.title for command in screen.app.get_system_commands(screen.app.screen)]
        assert "Audit the handoff (a)" in titles
        assert not [title for title in titles if any(word in title for word in ("Down", "pane before", "Older"))]


async def test_the_focus_line_takes_one_row_except_on_the_main_page_of_a_running_session(navigator, exporter):
    async with navigator((100, 40)) as screen:
        await screen.shows("Focus /compact …")
        assert screen.app.navigator.focus_box.size.height == 1 and "/compact" in screen.rows[-2]
        register(exporter)
        await screen.shows("Focus for CSV exporter")
        await screen.press("d")
        await screen.lacks("Focus for")
        assert screen.rows[-2].startswith(" Focus /compact …") and "Write the tests" in screen.rows[-2]


async def test_the_chosen_theme_is_remembered_until_the_config_changes(navigator, exporter, library):
    async with navigator(theme="nord") as screen:
        assert screen.app.theme == "nord"
        screen.app.theme = "passdown-light"
        await screen.until(lambda: library.store.preference("theme"))
    for configured, expected in (("nord", "passdown-light"), ("gruvbox", "gruvbox")):
        async with navigator(theme=configured) as screen:
            assert screen.app.theme == expected


async def test_every_theme_can_be_shown(navigator, exporter):
    async with navigator() as screen:
        for name in screen.app.available_themes:
            before, screen.app.theme = screen.colours, name
            await screen.until(lambda before=before: screen.colours != before)
            await screen.shows("Write the tests")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"theme": "nope"}, "theme must be one of"),
        ({"keys": {"cpy": "y"}}, "keys.cpy is not a binding id"),
        ({"keys": {"copy": "control-y"}}, 'keys.copy has "control-y", which is not a key'),
        ({"keys": {"copy": "j"}}, 'keys.copy has "j", which is taken by down'),
        ({"keys": {"audit": "?"}}, 'keys.audit has "?", which is taken by help'),
    ],
)
async def test_a_mistake_in_the_config_names_its_key(navigator, settings, message):
    with pytest.raises(PassdownError) as error:
        async with navigator(**settings):
            pass
    assert message in str(error.value)


async def test_q_quits(navigator, exporter):
    async with navigator() as screen:
        await screen.press("q")
    assert screen.app.return_code == 0
