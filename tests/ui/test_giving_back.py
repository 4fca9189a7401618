"""What a handoff lost, the note that gives it back, Standing, and the brief."""

import json

import pytest

from passdown.demo.writer import Writer, summary
from passdown.hooks.install import plan as install
from passdown.services.brief import after_clear, carry
from passdown.services.restore import restore_now
from tests.tools.hooks import Programs
from tests.tools.registry import register

RULE = "Never email anyone from staging"


@pytest.fixture
def told(session):
    session.title("CSV exporter").prompt("Export invoices as CSV").reply().prompt(f"{RULE}.").reply()
    return session.todos("Write the tests")


def forgetful(**more):
    return summary(intent="Export invoices as CSV.", pending=["Write the tests"], **more)


def with_standing(*lines):
    sections, _, closing = forgetful().rpartition("\n\n")
    return "\n".join([sections, "\n10. Standing:", *(f"   - {line}" for line in lines), "", closing])


def give_back(library, session):
    note = restore_now(library, str(session.path)).text
    library.store.give(session.id, session.path.stat().st_size, note)
    return note


async def test_a_loss_that_went_back_is_announced_shown_and_marked(navigator, told, library, copied):
    async with navigator() as screen:
        note = give_back(library, told)
        told.compact(forgetful())
        await screen.shows("New handoff in CSV exporter: 1 lost, given back")
        await screen.press("j")
        await screen.shows("Handoff 1 of 1", "1 lost, given back")
        await screen.press("plus")
        await screen.shows(RULE, "2 messages given back")
        await screen.press("n")
        await screen.until(lambda: copied == [note])
        await screen.press("a")
        await screen.selects("missing rule · given back")


async def test_without_hooks_the_note_is_one_key_from_the_clipboard(navigator, told, copied, cli):
    async with navigator() as screen:
        told.compact(forgetful())
        await screen.shows("1 to check. n copies the note")
        await screen.press("n")
        await screen.shows("Copied the note")
        assert RULE in copied[0] and copied[0] == cli("restore").out.strip()


async def test_a_handoff_with_no_message_before_it_has_no_note_to_copy(navigator, session, copied):
    session.title("Nightly").reply().compact(forgetful())
    async with navigator() as screen:
        await screen.press("n")
        await screen.shows("has no note")
        assert not copied


async def test_standing_is_a_pane_of_the_handoff(navigator, told):
    told.prompt("amounts stay in cents").compact(with_standing('"amounts stay in cents"', "Decided: stream the rows"))
    async with navigator() as screen:
        await screen.press("j")
        await screen.shows("Handoff 1 of 1")
        await screen.press("equals_sign")
        await screen.focuses("Standing")
        await screen.shows("Decided: stream the rows")


async def test_the_composer_drops_a_rule_too(navigator, told, cli):
    async with navigator() as screen:
        await screen.press("c")
        await screen.move_to(f"rule {RULE}")
        await screen.press("D")
        await screen.shows("Left out, until")
        assert RULE not in cli("draft").out


async def test_the_brief_is_carried_as_ticked_and_the_tree_shows_where_it_went(
    navigator, told, library, projects, copied, home, monkeypatch
):
    Programs(home, monkeypatch)
    install.apply(install.plan_install())
    register(told)
    async with navigator() as screen:
        await screen.shows("hooks on")
        await screen.press("B")
        await screen.shows("new session begins with these")
        await screen.move_to("task Write the tests")
        await screen.press("space")
        await screen.selects("[ ] task")
        await screen.press("v")
        await screen.shows("word for word")
        await screen.press("x")
        await screen.shows("Copied /clear")
        cleared = Writer(projects)
        arrived = after_clear(library, str(told.path), cleared.id, cleared.cwd).text
        assert copied == ["/clear"] and RULE in arrived and "Write the tests" not in arrived
        register(cleared.title("After clearing").prompt("Go on with the export"))
        await screen.press("escape")
        await screen.shows("↳ After clearing")


async def test_a_sessions_origin_is_a_row_that_leads_there(navigator, told, library, projects):
    carry(library, str(told.path))
    cleared = Writer(projects, clock=told.clock + 1).title("After clearing").prompt("Go on with the export")
    after_clear(library, str(told.path), cleared.id, cleared.cwd)
    async with navigator() as screen:
        await screen.press("j")
        await screen.selects("from CSV exporter")
        await screen.press("enter")
        await screen.selects("Now · 1 open")


async def test_without_hooks_the_brief_is_copied_and_nothing_is_carried(navigator, told, library, copied, cli):
    register(told)
    async with navigator() as screen:
        await screen.shows("hooks off")
        await screen.press("B", "enter")
        await screen.shows("Copied the brief", "Run /clear, then paste it")
        assert copied == [json.loads(cli("brief", "--json").out)["text"]]
        assert library.store.carried(told.id) is None


async def test_for_a_session_that_has_ended_and_no_tmux_the_brief_is_copied(navigator, told, copied):
    async with navigator() as screen:
        await screen.press("B")
        await screen.shows("It is not running")
        await screen.press("enter")
        await screen.shows("Copied the brief")
        await screen.until(lambda: copied and RULE in copied[0])
