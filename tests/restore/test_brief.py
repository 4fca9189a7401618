"""The brief, and what the session after `/clear` takes over from it."""

import pytest

from passdown.config import Config
from passdown.demo.stage import set_stage
from passdown.demo.writer import Writer, pasted
from passdown.services.brief import after_clear, brief, carry
from passdown.services.library import Library
from tests.ledger.test_standing import compact
from tests.restore.test_note import SPEC, quoted
from tests.tools.catalogs import started


@pytest.fixture
def worked(session):
    session.prompt(f"Build the monthly report. Never round twice.{pasted(SPEC)}").edit("report.py")
    session.todos(("Draw the header", "completed"), "Add the totals row").run("pytest", "1 failed in 1s")
    return session.reply("The header is drawn. The totals row comes next.")


def test_a_brief_stands_alone_for_a_session_that_never_compacted(worked, cli):
    text = cli("brief", worked.path).out
    wanted = (
        "Build the monthly report",
        "- Add the totals row",
        "totals row comes next",
        "Failing when last run: pytest",
    )
    assert all(part in text for part in (*wanted, '- "Never round twice."', quoted(SPEC), "report.py", "branch main"))
    assert "- Draw the header" not in text


def test_an_unticked_item_is_left_out(worked, library):
    rule = next(item for item in brief(library, str(worked.path)).items if item.kind == "task")
    assert "- Add the totals row" not in brief(library, str(worked.path), {rule.key: False}).text


def test_a_carried_brief_goes_to_its_own_sessions_successor_once(worked, library):
    library.store.add_pin("Amounts are cents", "global")
    library.store.add_pin("Only for that session", "session", worked.id)
    note = carry(library, str(worked.path))
    plain = after_clear(library, "another", "first", worked.cwd)
    assert "Amounts are cents" in plain and "report" not in plain and "Only for" not in plain
    assert after_clear(library, worked.id, "second", worked.cwd) == note.text
    assert after_clear(library, worked.id, "third", worked.cwd) == plain


@pytest.mark.parametrize("archive", [True, False])
def test_the_next_session_gives_back_what_it_inherited(worked, projects, cli, archive):
    library, successor = started(projects, archive=archive), Writer(projects)
    carry(library, str(worked.path))
    assert "Never round twice" in after_clear(library, worked.id, successor.id, worked.cwd)
    if archive:
        worked.path.unlink()
    successor.prompt("Go on").reply().compact()
    text = cli("restore", successor.handoffs[0], "--json").json["text"]
    assert '- "Never round twice."' in text and quoted(SPEC) in text and text.count("[pasted") == 1


def test_carrying_without_hooks_says_that_nothing_will_deliver_it(worked, cli):
    assert "hooks install" in cli("brief", worked.path, "--carry").err


def test_a_session_with_no_words_has_no_brief(session, cli):
    session.title("Empty")
    assert cli("brief", session.path, "--json").json == {"text": "", "items": []}
    assert cli("brief", session.path, "--carry").status == 1


def test_a_handoffs_claim_is_not_repeated_while_a_check_fails(worked, cli):
    text = cli("brief", worked.compact(current="The header is drawn. All tests pass.").path).out
    assert "The header is drawn" in text and "All tests pass" not in text


def test_a_brief_that_lacks_its_pins_says_so(worked, library, cli):
    library.store.add_pin("Amounts are cents", "global")
    library.database.path.write_bytes(b"not a database, though long enough to be taken for one" * 9)
    result = cli("brief", worked.path)
    assert "totals row" in result.out and result.err.count("damaged") == 1


def test_an_unfinished_turn_shows_its_last_calls_without_their_output(worked, cli):
    worked.prompt("Check the dependencies").reply("Scanning:").run("vulnscan ./...", "CVE-1 found", error=True)
    text = cli("brief", worked.path).out
    assert "Bash vulnscan ./... (failed)" in text and "CVE-1" not in text
    assert 'not yet reported back on: "Check the dependencies"' in text


def test_an_inherited_question_does_not_become_the_persons_words(session, library, projects):
    question, successor = "Do we skip the backups for good?", Writer(projects)
    session.prompt("Go").tool(
        "AskUserQuestion", {"questions": [{"question": question}]}, details={"answers": {question: "No"}}
    )
    carry(library, str(session.path))
    after_clear(library, session.id, successor.id, session.cwd)
    compact(successor.prompt("Go on").reply(), '"skip the backups for good"')
    assert library.sessions.load(str(successor.path)).rules == ()
    assert f"{question}\n> The user answered: No" in brief(library, str(successor.path)).text


def test_a_lifted_rule_leaves_the_goal_and_the_plan(session, library):
    session.prompt("Implement the following plan:\n# Export the invoices\nNever push to main.").reply()
    compact(session.prompt("Never push to main.").reply(), 'Lifted: "Never push to main."')
    text = brief(library, str(session.path)).text
    assert "Export the invoices" in text and "push to main" not in text


def test_a_turn_that_has_ended_is_not_called_unreported(session, cli):
    text = cli("brief", session.prompt("Add a date range to the export command").reply("Done.").path).out
    assert "The agent said: Done." in text and "not yet reported" not in text


def test_a_long_reply_of_one_line_is_cut_between_words(session, cli):
    text = cli("brief", session.prompt("Go").reply("Reconciliations " * 400).path).out
    assert {word for word in text.split() if word in "Reconciliations" and len(word) > 2} == {"Reconciliations"}


def test_the_demos_brief_states_its_goal_once(projects):
    library = Library(Config(), [projects], sandboxed=True)
    live = set_stage(projects.parent, library)
    assert sum(item.kind == "goal" for item in brief(library, str(live.path)).items) == 1
