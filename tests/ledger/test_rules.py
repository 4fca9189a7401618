import pytest

from passdown.ledger.rules import rules_in
from passdown.transcript.events import Place, UserMessage


def heard(text, via="prompt"):
    return [(rule.text, rule.clear) for rule in rules_in(UserMessage(Place(1, 0, "", ""), text, via))]


@pytest.mark.parametrize(
    "sentence",
    [
        "Never push to main.",
        "Please always run the linter before a commit.",
        "From now on, write amounts in cents.",
        "From\u00a0now on, write amounts in cents.",
        "Don’t touch the migrations without asking me.",
        "Don't ever edit the lock file by hand.",
        "You must not edit generated files.",
        "以后都用中文回答。",
        "絶対にmainへプッシュしないでください。",
        "앞으로는 한국어로 답해 줘.",
        "Nunca uses tabuladores.",
        "Ne pousse jamais sur main.",
        "Ab jetzt schreibst du zuerst die Tests.",
        "Никогда не меняй схему базы.",
    ],
)
def test_a_plain_standing_order_is_clear_in_any_of_these_languages(sentence):
    assert heard(sentence) == [(sentence, True)]
    assert heard(f"Two things:\n1. The export is slow. {sentence}") == [(sentence, True)]


@pytest.mark.parametrize(
    "sentence",
    [
        "Show me the command before you run it.",
        "One step at a time, please.",
    ],
)
def test_what_may_be_meant_only_once_is_suggested_but_not_clear(sentence):
    assert heard(sentence) == [(sentence, False)]


@pytest.mark.parametrize(
    "message",
    [
        "Never mind, it works now.",
        "Don't deploy anything yet.",
        "I don't know why it always fails.",
        "The callback is never called.",
        "Never displayed after a restart.",
        "Don't we always round down?",
        "Don't worry about the warning.",
        "要不要加一个测试？",
        "That should work now.",
        "I think we should add a test for this.",
        "Here is the log:\n```\nAlways restart the daemon.\n```",
        "The linter says\n> Never use eval.",
        "+    // Always written in cents.\n\nIs this comment right?",
        "error: do not call this from any thread",
    ],
)
def test_remarks_questions_and_pasted_text_are_not_rules(message):
    assert heard(message) == []


def test_only_the_sentence_that_rules_is_quoted_with_its_exception():
    assert heard("Export it. Never push to main. Except for docs. Thanks.") == [
        ("Never push to main. Except for docs.", True)
    ]


def test_a_rule_that_is_wrapped_over_two_lines_is_whole():
    assert heard("Never push to main\n  unless I say so\nalways use tabs") == [
        ("Never push to main unless I say so", True),
        ("always use tabs", True),
    ]


def test_an_option_that_the_person_only_picked_is_no_rule():
    assert heard("Always use semicolons", "answer") == []


def test_the_first_and_the_last_rules_outlive_hundreds_of_others(session, fold):
    for number in range(300):
        session.prompt(f"Never rename column {number}.")
    rules = [rule.text for rule in fold(session.compact()).rules]
    assert (rules[0], rules[-1], len(rules)) == ("Never rename column 0.", "Never rename column 299.", 200)


def test_no_later_words_lift_or_merge_a_rule(session, fold):
    said = ["Never touch the UI code.", "Never touch the DB code.", "You can touch it now.", "Forget that rule."]
    for text in (*said, said[0]):
        session.prompt(text)
    assert [(rule.text, rule.at.line) for rule in fold(session).rules] == [(said[1], 2), (said[0], 5)]
