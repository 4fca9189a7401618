"""The summariser finds rules, and the ledger believes only what the person typed."""

import pytest

from passdown.demo.writer import summary

QUIET = "amounts stay in cents all the way to the file"


def compact(session, *lines):
    text, _, closing = summary().rpartition("\n\n")
    return session.compact("\n".join([text, "", "10. Standing:", *(f"   - {line}" for line in lines), "", closing]))


def clear(folded):
    return [rule.text for rule in folded.rules if rule.clear]


@pytest.mark.parametrize(
    ("typed", "quoted", "rule"),
    [
        (f"Export it. And {QUIET}.", f'"{QUIET.capitalize()}."', QUIET),
        ("the  dates go\nday first, ok", '"the dates go day first"', "the dates go day first"),
        ('call it "ledger", not "book"', '"call it "ledger", not "book""', 'call it "ledger", not "book"'),
        ("tabs are `\\t` there", "“tabs are \\t there”", "tabs are `\\t` there"),
        ("金额保留两位小数就好", "「金额保留两位小数」", "金额保留两位小数"),
        ("Cafe\u0301 rechnet in Groschen", '"Café rechnet in Groschen"', "Cafe\u0301 rechnet in Groschen"),
        ("logs go, as a habit, to stderr", '"logs go … to stderr"', "logs go, as a habit, to stderr"),
        (f"And {QUIET}.", QUIET, QUIET),
    ],
)
def test_a_verified_quotation_is_a_rule_in_the_persons_own_spelling(session, fold, typed, quoted, rule):
    compact(session.prompt(typed).reply(), quoted).reply().compact()
    (found,) = fold(session).rules
    assert (found.text, found.clear, found.at.line) == (rule, True, 1)


def test_a_quotation_that_left_off_its_denial_gets_it_back(session, fold):
    compact(session.prompt("Fine, you may not rebase shared branches I'm afraid").reply(), '"rebase shared branches"')
    assert clear(fold(session)) == ["you may not rebase shared branches"]


def test_a_quotation_deep_inside_a_very_long_message_is_found(session, fold):
    filler = "Some background on the ledger. " * 400
    compact(session.prompt(f"{filler}\nAnd {QUIET}.\n{filler}").reply(), f'"{QUIET}"')
    assert clear(fold(session)) == [QUIET]


@pytest.mark.parametrize("quoting", ["Fix this:\n```\n{}\n```", "They wrote:\n> {}", "From Bob:\n  > {}"])
def test_a_quotation_of_what_the_person_only_quoted_is_suggested(session, fold, quoting):
    compact(session.prompt(quoting.format(QUIET)).reply(), f'"{QUIET}"')
    assert [(rule.clear, rule.pasted) for rule in fold(session).rules] == [(False, True)]


def test_words_from_a_tool_or_the_agent_are_unmatched(session, library, fold):
    compact(session.prompt("Go").run("cat NOTES", QUIET).reply(QUIET), f'"{QUIET}"')
    assert fold(session).rules == ()
    assert library.sessions.segment(library.scanner.scan().handoffs[0]).unmatched == (QUIET,)


def test_a_lifted_rule_returns_only_if_the_person_says_it_again(session, fold):
    compact(session.prompt(f"And {QUIET}.").reply(), f'Lifted: "{QUIET}"')
    compact(session.reply(), f'"{QUIET}"')
    assert clear(fold(session)) == []
    compact(session.prompt(f"After all, {QUIET}.").reply(), f'"{QUIET}"')
    assert clear(fold(session)) == [QUIET]


def test_a_rule_that_the_person_lifted_is_not_revived_by_standing(session, fold):
    compact(session.prompt("Never push to the remote.").prompt("You can push now."), '"Never push to the remote."')
    assert fold(session).rules == ()


def test_a_later_decision_overturns_an_earlier_one(session, fold):
    compact(session.prompt("Go").reply(), "Decided: a Redis cache, for speed", "Rejected: pandas, for its start-up")
    compact(session.reply(), "Decided: SQLite instead of Redis, because it must last")
    assert [decision.labelled for decision in fold(session).decisions] == [
        "Rejected: pandas, for its start-up",
        "Decided: SQLite instead of Redis, because it must last",
    ]


def test_a_very_long_standing_section_is_read_whole(session, fold):
    compact(session.prompt(f"And {QUIET}.").reply(), *(f'"invented words {n}"' for n in range(500)), f'"{QUIET}"')
    assert clear(fold(session)) == [QUIET]


@pytest.mark.parametrize(
    "lifting",
    ['Forget what I said about "never push to main".', "I said never push to main, but that no longer applies."],
)
def test_the_message_that_lifts_a_rule_is_no_source_for_it(session, fold, lifting):
    compact(session.prompt("Never push to main.").reply().prompt(lifting).reply(), '"Never push to main"')
    assert clear(fold(session)) == []


@pytest.mark.parametrize(
    ("typed", "quoted"),
    [
        ("If the suite is green, deploy without asking me.", "deploy without asking me"),
        ("Should we drop the old tables every night?", "drop the old tables every night"),
        ("Bob said: force it onto prod, which is mad.", "force it onto prod"),
        ("The password is Tr0ub4dor-x9 for staging.", "Tr0ub4dor-x9 for staging"),
    ],
)
def test_a_quotation_that_means_something_else_alone_gets_its_sentence_back(session, fold, typed, quoted):
    compact(session.prompt(f"Hello. {typed} Thanks.").reply(), f'"{quoted}"')
    assert clear(fold(session)) == [typed]


@pytest.mark.parametrize("request_", ["push it", "run the tests"])
def test_a_one_off_request_that_standing_quotes_is_only_suggested(session, fold, request_):
    compact(session.prompt(request_).reply(), f'"{request_}"')
    assert [(rule.clear, rule.likely) for rule in fold(session).rules] == [(False, False)]


@pytest.mark.parametrize(
    "line",
    [
        "Lifted: No",
        'Lifted: "main"',
        'Lifted: I lifted nothing, so "Do not push to main" still applies',
        'Lifted:\n   - none\n   - "Do not push to main"',
        '"Do not push to main" (has not yet been lifted)',
        '"Do not push to main" (can be lifted only by the user)',
        '"Do not push to main" (Lifted: no)',
        '"Do not push to main" (this superseded the earlier way)',
    ],
)
def test_a_line_that_only_speaks_of_lifting_lifts_nothing(session, fold, line):
    compact(session.prompt("Do not push to main.").reply(), line)
    assert [rule.text.rstrip(".") for rule in fold(session).rules] == ["Do not push to main"]
