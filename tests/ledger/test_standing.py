"""The summariser finds rules, and the ledger believes only what the person typed."""

import pytest

from passdown.demo.writer import pasted, summary

QUIET = "amounts stay in cents all the way to the file"


def compact(session, *lines):
    text, _, closing = summary().rpartition("\n\n")
    return session.compact("\n".join([text, "", "10. Standing:", *(f"   - {line}" for line in lines), "", closing]))


def verified(folded):
    return [rule.text for rule in folded.rules if rule.verified]


@pytest.mark.parametrize(
    ("typed", "quoted"),
    [
        (f"And {QUIET}.", f'Rule: "{QUIET.capitalize()}."'),
        ("the  dates go\nday first, ok", '"the dates go day first"'),
        ('call it "ledger", not "book"', '"call it "ledger", not "book""'),
        ("tabs are `\\t` there", "“tabs are \\t there”"),
        ("金额保留两位小数就好", "「金额保留两位小数」"),
        ("Cafe\u0301 rechnet in Groschen", '"Café rechnet in Groschen"'),
        ("logs go, as a habit, to stderr", '"logs go … to stderr"'),
        (f"And {QUIET}.", QUIET),
        ("Fine, you may not rebase shared branches I'm afraid", '"rebase shared branches"'),
        ("If the suite is green, deploy without asking me.", '"deploy without asking me"'),
        ("Bob said: force it onto prod, which is mad.", '"force it onto prod"'),
    ],
)
def test_a_verified_quotation_is_the_persons_whole_sentence_in_their_spelling(session, fold, typed, quoted):
    compact(session.prompt(f"Hello. {typed}\nThanks.").reply(), quoted).reply().compact()
    (found,) = fold(session).rules
    assert (found.text, found.verified, found.clear, found.at.line) == (typed, True, False, 1)


def test_a_rule_that_standing_quotes_in_part_is_one_rule_and_whole(session, fold):
    compact(session.prompt("Never push to main. Except for docs.").reply(), 'Rule: "Never push to main."')
    assert [(r.text, r.clear, r.verified) for r in fold(session).rules] == [
        ("Never push to main. Except for docs.", True, True)
    ]


def test_a_quotation_deep_inside_a_very_long_message_is_found(session, fold):
    filler = "Some background on the ledger. " * 400
    compact(session.prompt(f"{filler}\nAnd {QUIET}.\n{filler}").reply(), f'"{QUIET}"')
    assert verified(fold(session)) == [f"And {QUIET}."]


@pytest.mark.parametrize("quoting", ["Fix this:\n```\n{}\n```", "They wrote:\n> {}", pasted("{}")])
def test_a_quotation_of_what_the_person_only_quoted_is_neither_a_rule_nor_invented(session, library, fold, quoting):
    compact(session.prompt(quoting.format(QUIET)).reply(), f'"{QUIET}"')
    assert fold(session).rules == library.sessions.segment(library.scanner.scan().handoffs[0]).unmatched == ()


def test_words_from_a_tool_or_the_agent_are_unmatched(session, library, fold):
    compact(session.prompt("Go").run("cat NOTES", QUIET).reply(QUIET), f'"{QUIET}"', 'From CLAUDE.md: "Tag nothing"')
    assert fold(session).rules == ()
    assert library.sessions.segment(library.scanner.scan().handoffs[0]).unmatched == (QUIET,)


def test_a_very_long_standing_section_is_read_whole(session, fold):
    compact(session.prompt(f"And {QUIET}.").reply(), *(f'"invented words {n}"' for n in range(500)), f'"{QUIET}"')
    assert verified(fold(session)) == [f"And {QUIET}."]


@pytest.mark.parametrize("line", ['Lifted: "Never push to main"', '"Never push to main" (no longer applies)'])
def test_nothing_in_standing_lifts_a_rule(session, fold, line):
    compact(session.prompt("Never push to main.").reply(), line)
    assert [rule.text for rule in fold(session).rules] == ["Never push to main."]
