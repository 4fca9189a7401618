"""Which long messages the line asks to keep in full."""

import pytest

from passdown.focus.draft import draft

FIELDS = ["date", "payee", "amount", "currency", "tax", "account", "project", "reference", "memo"]


def listing(lead, count=9):
    rows = (
        f"{n}. The {field} column is quoted, trimmed and never left empty in any row."
        for n, field in enumerate(FIELDS[:count], 1)
    )
    return "\n".join([lead, *rows])


SPEC = listing("The exporter must meet all of these requirements:")
SMALL = listing("Please tidy these columns of the exporter:", 4)


@pytest.fixture
def kept(session, fold):
    return lambda: "in full" in draft(fold(session)).line


def commit(session):
    return session.run("git commit -am Export", "[main 1a2b3c4] Export\n 1 file changed")


def test_a_pointer_does_not_call_its_parts_open(session, fold):
    session.prompt(SPEC).edit("export.py").reply().prompt("No, start with the login page instead")
    assert 'requirements:" (marking what is done or has changed).' in draft(fold(session)).line


@pytest.mark.parametrize("step", ["continue", "Now do requirement {n}", "Now the {field} column"])
def test_a_specification_that_is_built_step_by_step_keeps_its_pointer(session, kept, step):
    session.prompt(SPEC)
    for n, field in enumerate(FIELDS[:7], 2):
        commit(session.edit("export.py")).reply("That column is in.").prompt(step.format(n=n, field=field))
    session.edit("export.py")
    assert kept()


def test_a_specification_lasts_while_a_task_from_it_is_open(session, kept):
    session.prompt(SPEC).task("Quote the memo column").edit("export.py").reply()
    for page in ("login", "logout"):
        commit(session.prompt(f"Fix the {page} page").edit("pages.py")).reply()
    assert kept()


def test_a_message_that_the_work_has_left_has_none(session, kept):
    session.prompt(SPEC).edit("export.py").reply()
    for page in ("login", "logout", "signup"):
        session.prompt(f"Fix the {page} page").edit("pages.py").reply()
    assert not kept()


def test_a_short_list_has_none_once_the_work_turns_to_something_else(session, kept):
    session.prompt(SMALL).edit("export.py").reply().prompt("Why is the login page so slow?")
    assert not kept()


def test_an_approved_plan_takes_its_place(session, kept):
    session.prompt(SPEC).tool("ExitPlanMode", {"plan": "# CSV exporter"})
    assert not kept()


@pytest.mark.parametrize(
    "row",
    [
        "12:00:01 INFO the worker retried the upload",
        "web-1  | Waiting for the database to accept connections",
        "    at render (app.js:3:14) in tree",
    ],
)
def test_a_pasted_log_has_none(session, kept, row):
    session.prompt("Why does this happen?\n" + f"{row}\n" * 40).reply("The queue is full.").prompt("Empty the queue")
    assert not kept()


def test_a_specification_that_is_mostly_a_table_has_one(session, kept):
    rows = "".join(f"| {field} | 24 | quoted and trimmed, and never left empty in any row |\n" for field in FIELDS)
    session.prompt(f"Export these columns for the accountant:\n{rows}").edit("export.py")
    assert kept()
