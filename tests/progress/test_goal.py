"""The goal, and the requests that are still open."""

import pytest

from passdown.progress.goal import goal_of, latest_request, leaned_on, open_requests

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
    assert goal() == GOAL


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


def test_committed_work_is_no_goal_and_the_next_order_is(begun, goal):
    commit(begun).reply()
    assert goal() is None
    begun.prompt("Fix the login redirect on expired cookies").edit("login.py").reply().prompt("Test the login redirect")
    assert goal() == "Fix the login redirect on expired cookies"


def test_pushed_work_is_no_goal_either(begun, goal):
    begun.run("git push", "To example.com:a/b.git\n   1a2b3c4..5d6e7f8  main -> main").reply()
    assert goal() is None


def test_a_restraint_that_an_order_lifted_is_no_goal(session, goal):
    session.prompt("Check the invoice totals but don't edit them").reply("They are truncated.")
    session.prompt("Fix the invoice totals").edit("export.py")
    assert goal() != "Check the invoice totals but don't edit them"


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


def test_a_request_is_open_until_the_agent_reports(begun, asked, fold):
    begun.prompt("Add a VAT column").reply("Let me read the exporter.")
    assert asked() == ["Add a VAT column"]
    begun.edit("export.py").reply("That is the header.").edit("export.py")
    assert asked() == ["Add a VAT column"]
    begun.reply(REPORT)
    assert asked() == []
    assert not latest_request(fold(begun)).sure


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


def test_a_yes_stands_for_the_one_thing_offered(begun, asked):
    begun.reply("Want me to move the rounding into `money.py`?").prompt("yes, go ahead")
    assert asked() == ["Want me to move the rounding into `money.py`?"]
    begun.edit("money.py").reply("Shall I round each line, or round the total?").prompt("yes")
    assert asked() == []


def test_a_yes_sets_going_the_request_that_was_only_discussed(begun, asked):
    begun.prompt("Could we stream the rows?").reply("That would halve the memory.").prompt("y").edit("rows.py")
    assert asked() == ["Could we stream the rows?"]


def test_a_question_or_an_addition_leaves_a_stopped_request_open_and_another_order_does_not(begun, asked):
    begun.prompt("Add a VAT column").edit("export.py").prompt("Also sort the rows by date").edit("export.py")
    assert asked() == ["Add a VAT column", "Also sort the rows by date"]
    begun.prompt("Write the rows as JSON")
    assert asked() == ["Write the rows as JSON"]


@pytest.mark.parametrize(
    ("before", "meant"),
    [
        ("Why are credit notes exported twice?", True),
        ("Store the totals in Redis", False),
        ("Don't edit: why so slow?", False),
    ],
)
def test_a_short_order_leans_on_a_question_before_it(begun, fold, before, meant):
    session = fold(begun.prompt(before).reply(REPORT).prompt("rewrite it"))
    assert bool(leaned_on(session, open_requests(session)[0])) == meant


def test_an_order_to_commit_is_open_only_until_it_is_done(begun, asked):
    begun.prompt("commit this")
    assert asked() == ["commit this"]
    commit(begun)
    assert asked() == []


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
    commit(session.prompt(GOAL).edit("export.py"))
    for page in ("login", "logout", "signup"):
        queue(session, f"Fix the {page} page")
    assert asked() == [GOAL, "Fix the logout page", "Fix the signup page"]


def test_what_is_only_for_information_is_no_request(session, asked):
    queue(session.prompt(GOAL).run("ls"), "FYI the sample invoices are in the shared folder")
    assert asked() == [GOAL]


def test_an_answered_question_at_a_refusal_gives_way_to_the_prompt(session, asked):
    session.prompt(GOAL).refuse("rm old.csv", "does the accountant still read that old file?")
    session.reply("Not since May.").edit("export.py")
    assert asked() == [GOAL]


def test_a_long_request_keeps_the_order_that_it_ends_in(session, asked):
    session.prompt(f"{GOAL}. " + "The old tool mangled the accents in every name. " * 10 + "Then deploy it to staging.")
    assert asked()[0].startswith(GOAL) and asked()[0].endswith("name. […] Then deploy it to staging.")
