"""The goal, and the requests that are still open."""

import pytest

from passdown.progress.goal import goal_of
from passdown.progress.requests import open_requests

GOAL = "Export invoices as CSV for the accountant"
PLAN = "# Plan: CSV exporter\n## Step 1: Parse the ledger\n## Step 2: Write the rows"
REPORT = "The export now has that column, and the tests pass."


@pytest.fixture
def goal(session, fold):
    return lambda: found.text if (found := goal_of(fold(session))) and found.sure else None


@pytest.fixture
def asked(session, fold):
    return lambda: [request.text for request in open_requests(fold(session))]


@pytest.fixture
def begun(session):
    return session.prompt(GOAL).edit("export.py").reply(REPORT)


def commit(session):
    return session.run("git commit -am Export", "[main 1a2b3c4] Export\n 1 file changed")


def queue(session, text):
    return session.record("attachment", attachment={"type": "queued_command", "prompt": text})


def test_the_opening_request_is_the_goal_through_chatter_and_follow_ups(session, goal):
    session.prompt("hi").reply("Hello.").prompt(GOAL).edit("export.py").reply()
    for _ in range(60):
        session.prompt("please continue").run("ls")
    session.prompt("Add a VAT column to the export").edit("export.py")
    assert goal() == GOAL


def test_an_aside_is_not_the_goal(session, goal):
    session.prompt("Write a limerick about ledgers").reply("There once was a clerk.").prompt(GOAL).edit("export.py")
    session.reply().prompt("Export the credit notes too")
    assert goal() is None


@pytest.mark.parametrize(
    "turn",
    [
        "Fix the login redirect on expired cookies",
        "Use JSON for the invoices",
        "Export invoices as JSON for the accountant",
    ],
)
def test_a_thread_that_turned_has_no_sure_goal(begun, goal, turn):
    begun.prompt(turn).edit("other.py")
    assert goal() is None


def test_an_order_on_another_subject_ends_the_goal_once_it_is_taken_up(begun, goal):
    begun.prompt("Which version is installed here?").run("pip list").reply("It is 3.")
    assert goal() == GOAL
    begun.prompt("Fix the login redirect").run("cat login.py")
    assert goal() is None


def test_nor_has_a_long_conversation(begun, goal):
    for number in range(5):
        begun.prompt(f"Why does invoice {number} export so slowly?").reply()
    assert goal() is None


def test_committed_work_is_no_goal(begun, goal):
    commit(begun).reply()
    assert goal() is None


def test_pushed_work_is_no_goal_either(begun, goal):
    begun.run("git push", "To example.com:a/b.git\n   1a2b3c4..5d6e7f8  main -> main").reply()
    assert goal() is None


def test_a_plan_is_the_goal_until_it_is_called_off(session, goal, asked):
    session.prompt("Please think about exports").tool("ExitPlanMode", {"plan": PLAN})
    assert (goal(), asked()) == ("CSV exporter", [])
    session.edit("export.py").prompt("Never mind, fix the login redirect")
    assert goal() != "CSV exporter"


def test_the_goal_command_sets_and_clears_the_goal(begun, goal):
    begun.command("goal", "every ledger test passes on Windows").reply()
    assert goal() == "every ledger test passes on Windows"
    begun.command("goal", "clear")
    assert goal() != "every ledger test passes on Windows"


@pytest.mark.parametrize(("name", "words"), [("loop", "stop"), ("terse", "on"), ("spec:dev", "task 3.2")])
def test_a_commands_control_words_are_no_goal(session, goal, name, words):
    session.command(name, words).run("ls").reply()
    assert goal() is None


def test_a_request_is_open_until_the_agent_reports(begun, asked):
    begun.prompt("Add a VAT column").reply("Let me read the exporter.")
    assert asked() == ["Add a VAT column"]
    begun.edit("export.py").reply("That is the header.").edit("export.py")
    assert asked() == ["Add a VAT column"]
    begun.reply(REPORT)
    assert asked() == []


def test_continue_resumes_only_a_turn_that_was_stopped(begun, asked):
    begun.prompt("Add a VAT column").edit("export.py").prompt("continue")
    assert asked() == ["Add a VAT column"]
    begun.reply(REPORT).prompt("continue").run("ls")
    assert asked() == []


def test_orders_typed_mid_turn_join_the_request_and_answered_questions_do_not(begun, asked):
    queue(begun.prompt("Add a VAT column").edit("export.py"), "Also sort the rows by date")
    queue(begun, "where is the staging database hosted?").reply("In Lyon. Now the rows:").edit("export.py")
    assert asked() == ["Add a VAT column", "Also sort the rows by date"]
    queue(begun, "Actually, make it a net column instead")
    assert asked() == ["Actually, make it a net column instead"]


def test_a_question_or_an_addition_leaves_a_stopped_request_open_and_another_order_does_not(begun, asked):
    begun.prompt("Add a VAT column").edit("export.py").prompt("Also sort the rows by date").edit("export.py")
    assert asked() == ["Add a VAT column", "Also sort the rows by date"]
    begun.prompt("Write the rows as JSON")
    assert asked() == ["Write the rows as JSON"]


def test_a_refusal_replaces_the_request(session, asked):
    session.prompt("Delete the old reports").refuse("rm -r out", "move them to the archive folder")
    assert asked() == ["move them to the archive folder"]


@pytest.mark.parametrize("words", ["Undo it with `git checkout .`", "ok, rename __init__ in **all** *.py files!"])
def test_a_quotation_is_exact(session, asked, words):
    session.prompt(words)
    assert asked() == [words]


def test_output_gives_way_to_a_gap(session, asked):
    paste = "$ make all\nCheck the configured search paths first\n" + "=== step ===\n" * 12
    session.prompt(f"The nightly export job broke:\n{paste}Can you fix it?")
    assert asked() == ["The nightly export job broke: […] Can you fix it?"]


def test_a_commit_in_mid_turn_leaves_the_turns_prompt_open(session, asked):
    commit(session.prompt(GOAL).edit("export.py").prompt("continue"))
    for page in ("login", "logout", "signup"):
        queue(session, f"Fix the {page} page")
    assert asked() == [GOAL, "Fix the logout page", "Fix the signup page"]


def test_an_answered_question_at_a_refusal_gives_way_to_the_prompt(session, asked):
    session.prompt(GOAL).refuse("rm old.csv", "does the accountant still read that old file?")
    session.reply("Not since May.").edit("export.py")
    assert asked() == [GOAL]


def test_a_long_request_keeps_the_order_that_it_ends_in(session, asked):
    session.prompt(f"{GOAL}. " + "The old tool mangled the accents in every name. " * 10 + "Then deploy it to staging.")
    assert asked()[0].startswith(GOAL) and asked()[0].endswith("name. […] Then deploy it to staging.")


@pytest.mark.parametrize("answer", ["yes", "2", "Yeah, but only on Monday"])
def test_a_short_reply_is_quoted_with_its_question(begun, fold, answer):
    begun.reply("Which way do you want?\n1. Stream the rows\n2. Buffer the file").prompt(answer).edit("rows.py")
    [request] = open_requests(fold(begun))
    assert request.text == answer and request.question.startswith("Which way do you want?")
    assert answer != "2" or "2. Buffer the file" in request.question


def test_a_command_with_no_words_is_a_request_once_the_agent_takes_it_up(begun, asked):
    assert begun.command("review", "") and asked() == []
    begun.run("git diff")
    assert asked() == ["/review"]
