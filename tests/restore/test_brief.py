"""The brief, for a reader who has no summary."""

import pytest

from passdown.demo.writer import pasted
from passdown.services.brief import brief
from passdown.services.restore import leave_out
from passdown.text import notes
from passdown.text.display import HOOK_LIMIT, utf16_length
from tests.restore.test_note import SPEC, quoted, told


@pytest.fixture
def worked(session):
    session.prompt(f"Build the monthly report. Never round twice.{pasted(SPEC)}").edit("report.py")
    session.todos(("Draw the header", "completed"), "Add the totals row").run("pytest", "1 failed in 1s")
    return session.reply("The header is drawn. The totals row comes next.")


def test_a_brief_stands_alone_for_a_session_that_never_compacted(worked, cli):
    text = cli("brief", worked.path).out
    assert "> Build the monthly report. Never round twice.\n" in text and quoted(SPEC) in text
    assert f"{notes.TASKS}\n- Add the totals row\n\n" in text and "Draw the header" not in text
    assert "last words: The header is drawn. The totals row comes next.\n- This failed when it was last run" in text
    assert f"{notes.FILES}\n- report.py\n- branch main\n" in text


def test_each_message_is_followed_by_the_start_of_the_last_reply_to_it(session, cli):
    session.prompt("Push it").reply("Pushing:").run("git push").reply("Pushed. " * 100).prompt("Now the docs")
    text = cli("brief", session.path).out
    assert "> Push it\n[The agent's last reply to it: \"Pushed. Pushed." in text and '…"]\n\n> Now the docs\n\n' in text


def test_an_unticked_item_is_left_out(worked, library):
    leave_out(library, worked.id, next(item for item in brief(library, str(worked.path)).items if item.kind == "task"))
    assert "Add the totals row" not in brief(library, str(worked.path)).text


def test_a_full_brief_keeps_its_plan_its_tasks_and_the_last_message(worked, cli):
    told(worked, *[SPEC] * 40).prompt(f"Implement the following plan:\n# The report\n{SPEC * 20}")
    text = cli("brief", worked.todos("Print it").reply(SPEC * 9).prompt("And in euros").path, "--json").json["text"]
    assert all(part in text for part in ("# The report", "Print it", "> And in euros", "> Never round twice."))
    assert utf16_length(text) <= HOOK_LIMIT


def test_a_session_with_no_words_has_no_brief(session, cli):
    session.title("Empty")
    assert cli("brief", session.path, "--json").json == {"text": "", "items": []}
    assert cli("brief", session.path, "--carry").status == 1


def test_no_quotation_that_a_summary_invented_is_repeated(session, cli):
    pending = ['Drop the table: the user said "drop it all tonight"', 'Round, as the user said "keep the cents"']
    told(session, "Please keep the cents").compact(pending=pending, next='The user said: "drop it all tonight"')
    text = cli("brief", session.path).out
    assert "drop it all" not in text and 'said "keep the cents"' in text


def test_a_brief_that_lacks_its_pins_says_so(worked, library, cli):
    library.store.add_pin("Amounts are cents", "global")
    library.database.path.write_bytes(b"not a database, though long enough to be taken for one" * 9)
    result = cli("brief", worked.path)
    assert "totals row" in result.out and result.err.count("damaged") == 1


def test_an_unfinished_turn_shows_its_last_calls_without_their_output(worked, cli):
    assert "tool calls" not in cli("brief", worked.path).out
    worked.prompt("Check the dependencies").reply("Scanning:").run("vulnscan ./...", "CVE-1 found", error=True)
    text = cli("brief", worked.path).out
    assert "Bash vulnscan ./... (failed)" in text and "CVE-1" not in text


def test_a_background_command_is_named_until_it_reports(worked, cli):
    given = {"command": "./seed.sh", "description": "Seed the tables", "run_in_background": True}
    worked.tool("Bash", given, "Command running in background with ID: b7", details={"backgroundTaskId": "b7"}).reply()
    assert "not yet reported: Seed the tables (id b7)" in cli("brief", worked.path).out
    worked.prompt("<task-notification><task-id>b7</task-id><status>completed</status></task-notification>").reply()
    assert "not yet reported" not in cli("brief", worked.path).out


def test_a_long_reply_of_one_line_is_cut_between_words_and_can_be_fetched(session, cli, printed):
    text = cli("brief", session.prompt("Go").reply("Reconciliations " * 400).path).out
    assert {word for word in text.split() if word in "Reconciliations" and len(word) > 2} == {"Reconciliations"}
    assert printed(text).count("Reconciliations") >= 400
