"""Instructions on how to work, which are reported though their wording is not that of a clear rule."""

import pytest

from tests.tools.audits import found

pytest_plugins = ["tests.tools.audits"]

RESTATED = [
    ("Fine, but one command at a time so that I can follow along.", "The user wants to proceed step by step"),
    ("I want to see each query before you run it.", "Print the SQL before executing"),
    ("Wait for my review.", "Nothing goes further without explicit sign-off"),
    ("Stop asking me about trivial choices.", "Work autonomously"),
    ("Please be more concise.", "Short replies"),
    ("Please use American spelling.", "US English throughout"),
    ("Please don't rebase, it confuses the reviewers on our shared dashboard.", "Don't rebase"),
    ("Make sure to use ripgrep and semgrep.", "Searching: ripgrep, semgrep"),
]


def said(session, text):
    return session.prompt("Go").reply().prompt(text).run("ls").reply().prompt("ok").reply()


@pytest.mark.parametrize(("rule", "restated"), RESTATED)
def test_a_way_of_working_is_lost_unless_it_is_restated(session, audit, rule, restated):
    assert found(audit(said(session, rule).compact())) == [("rule", "missing", rule)]
    assert found(audit(said(session, rule).compact(concepts=[restated]))) == []


@pytest.mark.parametrize(
    "remark",
    [
        "Don't give the heading a number.",
        "Make sure to use the helper from the billing module.",
        "Maybe we should go one step at a time.",
        "One file at a time for now.",
        "Write a concise overview of all the exporters, please.",
        "I don't like the word ledger, it suggests bookkeeping.",
    ],
)
def test_a_remark_on_the_task_in_hand_is_no_lost_rule(session, audit, remark):
    assert found(audit(said(session, remark).compact())) == []


def test_any_instruction_given_twice_is_reported(session, audit):
    rule = "Don't give the headings numbers."
    (finding,) = audit(said(said(session, rule), rule).compact()).findings
    assert finding.text == rule
    assert finding.reason.startswith("You said this more than once")


def test_a_quoted_question_does_not_state_the_rule(session, audit):
    rule = "Take it one command at a time so that I can follow along."
    said(session, rule).prompt("Could you list them one by one?").reply()
    assert found(audit(session.compact(messages=['"Could you list them one by one?"']))) == [("rule", "missing", rule)]


def test_what_went_into_the_projects_instructions_is_not_lost(session, audit):
    session.prompt("Please don't rebase shared branches.").edit("CLAUDE.md").reply().prompt("ok").reply()
    assert found(audit(session.compact())) == []


def test_holding_off_a_commit_ends_with_the_commit(session, audit):
    said(session, "Round the totals, but don't commit.").prompt("Commit").run("git commit -am x", "[main 1a2b3c4] x")
    assert found(audit(session.reply().compact())) == []
