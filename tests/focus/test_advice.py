import pytest

from passdown.focus.advice import Advice, advise
from passdown.focus.draft import draft
from passdown.focus.model import Choices
from passdown.ledger.session import Session


@pytest.fixture
def advice(session, fold):
    return lambda choices=None: advise(fold(session), draft(fold(session), choices=choices).items)


def commit(session):
    return session.run("git commit -am Export", "[main 1a2b3c4] Export\n 1 file changed")


@pytest.fixture
def edited(session):
    return session.prompt("Export invoices as CSV").edit("export.py")


def test_an_empty_session_has_nothing_to_clear():
    assert advise(Session(), ()) == Advice(False, ("nothing has been said yet",))


def test_finished_and_committed_work_can_be_cleared(edited, advice):
    commit(edited).reply("The exporter is committed.").prompt("thanks")
    assert advice() == Advice(True, ("nothing is open", "the work is committed"))


def test_a_push_is_mentioned(edited, advice):
    commit(edited).reply().prompt("push it")
    edited.run("git push", "To example.com:a/b.git\n   1a2b3c4..5d6e7f8  main -> main").reply()
    assert advice().reasons[1] == "the work is committed and pushed"


def test_everything_that_would_be_lost_is_named(edited, advice):
    edited.todos("Write the tests", "Document the flags").run("pytest", "1 failed in 0.1s")
    assert advice() == Advice(False, ("2 tasks are open", "1 check is failing", "1 edited file is not committed"))


def test_a_refused_commit_commits_nothing(edited, advice):
    edited.refuse("git commit -am Export").reply()
    assert advice() == Advice(False, ("1 edited file is not committed",))


def test_a_scratch_file_outside_the_worktree_needs_no_commit(edited, advice):
    commit(edited).edit("/tmp/notes.md").reply()
    assert advice().clear


def test_a_discussion_is_not_cleared(session, advice):
    session.prompt("Which tax rules apply to exports?").reply("It depends on the buyer's country.")
    assert advice() == Advice(False, ("no commit has closed the work",))


def test_a_new_request_after_the_commit_keeps_the_context(edited, advice):
    commit(edited).reply().prompt("Why are the totals rounded twice?")
    assert advice() == Advice(False, ("the conversation has gone on since the last commit",))


def test_a_turn_under_way_or_a_question_keeps_the_context(edited, advice):
    commit(edited)
    assert advice() == Advice(False, ("the turn has not ended",))
    edited.reply("Committed. Shall I open a pull request?")
    assert advice() == Advice(False, ("a question waits for your answer",))


def test_a_task_that_the_person_unticked_is_not_open(edited, advice):
    commit(edited.todos("Document the flags")).reply()
    assert not advice().clear
    assert advice(Choices(ticks={"task:Document the flags": False})).clear


def test_a_question_before_a_list_of_choices_still_waits(session, fold):
    session.prompt("Export the invoices").edit("export.py")
    session.run("git commit -am Export", "[main 1a2b3c4] Export\n 1 file changed")
    now = fold(session.reply("Committed. Shall I push it?\n1. To main\n2. To a branch"))
    assert advise(now, draft(now).items).reasons == ("a question waits for your answer",)
