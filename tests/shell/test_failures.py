import pytest

LEAP = "FAILED tests/test_dates.py::test_leap - assert 28 == 29\n1 failed, 11 passed in 0.4s"
CENTS = "FAILED tests/test_money.py::test_cents - assert 1 == 2\n1 failed, 11 passed in 0.5s"


@pytest.fixture
def failing(session, fold):
    session.prompt("Export the ledger").edit("export.py").run("pytest tests", LEAP, error=True)
    return lambda: [check.command for check in fold(session).failures]


def test_a_failure_stands_while_it_is_being_mended(session, failing):
    session.reply("The leap year is wrong.").edit("dates.py").run("ruff check", "All checks passed!")
    assert failing() == ["pytest tests"]


@pytest.mark.parametrize(
    ("command", "output"),
    [("pytest", "12 passed"), ("pytest tests | grep leap", ""), ("git commit -am x", "[main 1a2b3c4] x")],
)
def test_a_later_run_ends_it_or_puts_it_in_doubt(session, failing, command, output):
    session.run(command, output)
    assert failing() == []


def test_a_turn_that_went_on_to_edit_may_have_mended_it(session, failing):
    session.edit("dates.py").reply().prompt("Now add a VAT column")
    assert failing() == []


@pytest.mark.parametrize(
    "words", ["That failure is pre-existing.", "The test fails on main too.", "It was already failing before."]
)
def test_an_old_failure_stays_old_until_another_test_fails(session, failing, words):
    session.reply(words).edit("export.py").run("pytest -q", LEAP.replace("0.4", "0.7"), error=True)
    assert failing() == []
    session.edit("export.py").run("pytest -q", CENTS, error=True)
    assert failing() == ["pytest -q"]


def test_a_denial_does_not_make_it_old(session, failing):
    session.reply("This failure is not pre-existing.")
    assert failing() == ["pytest tests"]


def test_a_run_with_the_work_stashed_is_no_failure_of_the_work(session, failing):
    session.run("git stash && pytest tests; git stash pop", LEAP)
    assert failing() == []


@pytest.mark.parametrize(("request_", "count"), [("Add a VAT column", 0), ("Fix the leap year", 1)])
def test_a_failure_from_before_the_first_edit_is_old_unless_it_is_the_task(session, fold, request_, count):
    session.prompt(request_).run("pytest", LEAP, error=True).edit("export.py").run("pytest", LEAP, error=True)
    assert len(fold(session).failures) == count


def test_a_run_between_a_stash_and_its_return_is_without_the_work(session, failing):
    session.run("git stash").run("pytest tests", LEAP, error=True).run("git stash pop")
    assert failing() == []
