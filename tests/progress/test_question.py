from passdown.ledger.turns import turn_ended
from passdown.progress.question import waiting_question


def test_it_stands_until_the_person_speaks_or_compacts(session, fold):
    session.prompt("Round the totals").reply("Half up, or half even?")
    assert waiting_question(fold(session)) == "Half up, or half even?"
    assert waiting_question(fold(session.prompt("Half even"))) == ""
    assert waiting_question(fold(session.reply("Shall I push?").compact())) == ""


def test_a_question_that_the_agent_worked_on_from_does_not_wait(session, fold):
    session.prompt("Round the totals").reply("Should I use the helper?").run("cat helper.py")
    assert (waiting_question(fold(session)), turn_ended(fold(session))) == ("", False)


def test_a_question_ends_the_turn_though_a_plan_follows_it(session, fold):
    session.prompt("Round the totals").reply("Do you want half even? I'll change the helper then.")
    assert (waiting_question(fold(session)), turn_ended(fold(session))) == ("Do you want half even?", True)
