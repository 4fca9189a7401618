"""Which tasks are open, which are in doubt, and which are finished."""

import pytest

from passdown.progress.open_work import listed_tasks


@pytest.fixture
def tasks(session, fold):
    session.prompt("Export invoices as CSV")
    return lambda sure=True: [task.text for task in listed_tasks(fold(session)) if task.sure == sure]


def test_tasks_are_whole_and_those_in_progress_come_first(session, tasks):
    session.todos("Task 1: Document the flags (incl. VAT)", ("Run `git add .`", "in_progress"), ("Parse", "completed"))
    assert tasks() == ["Run `git add .`", "Document the flags (incl. VAT)"]


@pytest.mark.parametrize(
    "later",
    [
        lambda session: session.edit("a.py").reply("All tasks are complete."),
        lambda session: session.edit("a.py").reply("The flags are documented."),
        lambda session: session.prompt("No need to document the flags"),
        lambda session: session.prompt("Scrap that. Fix the login redirect."),
        lambda session: [session.prompt(f"Fix login page {number}").edit("login.py").reply() for number in range(3)],
    ],
)
def test_a_list_that_was_left_behind_is_in_doubt(session, tasks, later):
    later(session.todos("Document the flags"))
    assert (tasks(), tasks(sure=False)) == ([], ["Document the flags"])


def test_a_reminder_leaves_a_task_open(session, tasks):
    session.todos("Document the flags").prompt("Don't forget to document the flags")
    assert tasks() == ["Document the flags"]


def test_tests_are_still_to_run_after_a_further_edit(session, tasks):
    session.todos(("Run the tests", "in_progress")).run("pytest", "3 passed in 0.1s")
    assert tasks() == []
    session.edit("export.py")
    assert tasks() == ["Run the tests"]


def test_a_handoffs_tasks_go_as_they_are_finished(session, tasks):
    session.compact(pending=["Document the flags", "Run the tests", "Create `docs/vat.md`", "Quote the fields"])
    assert len(tasks()) == 4
    session.edit("docs/vat.md").run("pytest", "3 passed in 0.1s")
    session.reply("The flags are documented. The fields are not quoted yet.")
    assert (tasks(), tasks(sure=False)) == (["Quote the fields"], [])


def test_a_task_whose_file_was_edited_or_that_is_only_an_idea_is_in_doubt(session, tasks):
    session.compact(pending=["Round the totals in export.py", "Possibly add a header", "Write the VAT docs"])
    session.edit("src/export.py", "docs/vat.md")
    assert (tasks(), len(tasks(sure=False))) == ([], 3)


def test_a_handoffs_tasks_give_way_to_a_new_list(session, tasks):
    session.compact(pending=["Document the flags", "Quote all the fields"]).todos("Quote the fields")
    assert (tasks(), tasks(sure=False)) == (["Quote the fields"], ["Document the flags"])


def test_a_handoffs_tasks_are_in_doubt_after_much_work(session, tasks):
    session.compact(pending=["Document the flags"]).edit(*["export.py"] * 8)
    assert (tasks(), tasks(sure=False)) == ([], ["Document the flags"])


def test_a_list_in_a_reply_gives_no_task(session, tasks):
    session.reply("The templates remaining are:\n- invoice.html\n- credit.html")
    assert tasks() == tasks(sure=False) == []
