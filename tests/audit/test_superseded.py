"""A long message is a loss only while the work needs it."""

import pytest

from tests.audit.test_audit import SPECIFICATION, kinds

pytest_plugins = ["tests.tools.audits"]

LOST = [("message", "missing")]


def committed(session):
    return session.edit("mail.py").run("git commit -am x", "[main 1a2b3c4] x")


def moved_on(session):
    return session.reply().prompt("Now speed up the login page with a cached avatar").edit("login.py").reply()


def test_an_approved_plan_replaces_it(session, audit):
    session.prompt(SPECIFICATION).tool(
        "ExitPlanMode", {"plan": "# Reminder mails\n1. Write the scheduler\n2. Write the templates"}
    )
    assert ("message", "missing") not in kinds(audit(session.reply().compact()))


def test_a_plan_from_before_it_does_not(session, audit):
    session.prompt("Go").tool("ExitPlanMode", {"plan": "# Login"}).reply().prompt(SPECIFICATION).reply()
    assert kinds(audit(session.compact())) == LOST


@pytest.mark.parametrize(
    ("path", "named", "expected"),
    [("docs/dunning.md", "docs/dunning.md", []), ("docs/dunning.md", "", LOST), ("README.md", "README.md", LOST)],
)
def test_a_document_replaces_it_if_the_handoff_names_that(session, audit, path, named, expected):
    moved_on(session.prompt(SPECIFICATION).edit(path))
    assert kinds(audit(session.compact(files=["login.py", named]))) == expected


@pytest.mark.parametrize(("pending", "expected"), [("Cache the avatar", []), ("Add the second reminder", LOST)])
def test_a_commit_replaces_it_unless_open_work_comes_from_it(session, audit, pending, expected):
    moved_on(committed(session.prompt(SPECIFICATION)))
    assert kinds(audit(session.compact(files=["login.py"], pending=[pending]))) == expected


def test_a_commit_in_the_middle_of_its_work_does_not_replace_it(session, audit):
    committed(session.prompt(SPECIFICATION)).edit("fees.py")
    assert kinds(audit(session.compact(files=["fees.py"]))) == LOST


def test_only_the_newer_wording_is_missed(session, audit):
    newer = SPECIFICATION.replace("Tuesday", "Friday")
    (finding,) = audit(session.prompt(SPECIFICATION).reply().prompt(newer).reply().compact()).findings
    assert "Friday" in finding.text
