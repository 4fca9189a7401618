import pytest

from passdown.ledger.rules import Rule, Waiver, may_be_sure, rules_in, standing
from passdown.transcript.events import Place, UserMessage


def heard(text, via="prompt"):
    return [(rule.text, rule.clear) for rule in rules_in(UserMessage(Place(1, 0, "", ""), text, via))]


@pytest.mark.parametrize(
    "sentence",
    [
        "Never push to main.",
        "Please always run the linter before a commit.",
        "From now on, write amounts in cents.",
        "Don’t touch the migrations without asking me.",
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
    assert may_be_sure(UserMessage(Place(1, 0, "", ""), f"Two things:\n1. The export is slow. {sentence}"))


@pytest.mark.parametrize(
    "sentence",
    [
        "Use pnpm, not npm.",
        "Avoid global state.",
        "Don't add comments.",
        "Stick to the standard library.",
        "Could you not reformat my files?",
        "Make sure you update the changelog.",
        "I'd rather have small commits.",
        "No emojis in the docs.",
        "Reply in Spanish.",
        "All public functions must have types.",
        "Don't deploy anything yet.",
        "不要修改测试文件。",
        "This project uses pnpm.",
        "Commit after each step.",
        "I'll do the releases myself.",
        "Next time ask me first.",
        "Each migration should have a test.",
        "dont make any changes just tell me why it fails",
    ],
)
def test_what_may_be_meant_only_once_is_suggested_but_not_clear(sentence):
    assert heard(sentence) == [(sentence, False)]


@pytest.mark.parametrize(
    "message",
    [
        "Never mind, it works now.",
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
        "error: do not call this from any thread",
    ],
)
def test_remarks_questions_and_pasted_text_are_not_rules(message):
    assert heard(message) == []


def test_only_the_sentence_that_rules_is_quoted():
    assert heard("The totals are off. Never use floats, e.g. in `tax.py`. Thanks!") == [
        ("Never use floats, e.g. in `tax.py`.", True)
    ]
    assert heard("先修复导出。永远不要用浮点数。") == [("永远不要用浮点数。", True)]


def test_an_option_that_the_person_only_picked_is_never_clear():
    assert heard("Always show the banner", via="answer") == [("Always show the banner", False)]


def test_a_rule_outlives_compactions_and_hundreds_of_messages(session, fold):
    session.prompt("Never push to main.").compact()
    for number in range(200):
        session.prompt(f"Don't rename column {number}. Always quote paths.")
    session.compact()
    assert [rule.text for rule in fold(session).rules if rule.clear] == ["Never push to main.", "Always quote paths."]


def test_a_repeated_rule_keeps_its_first_wording_and_is_counted(session, fold):
    session.prompt("Don't use mocks.").reply().prompt("Never use mocks!")
    assert [(rule.text, rule.clear, rule.times) for rule in fold(session).rules] == [("Don't use mocks.", True, 2)]


@pytest.mark.parametrize(
    "words", ["You can push now.", "Forget the rule about pushing.", "Scratch that rule.", "Feel free to push."]
)
def test_a_rule_can_be_taken_back(session, fold, words):
    session.prompt("Always quote paths.").prompt("Never push to the remote.").prompt(words)
    assert [rule.text for rule in fold(session).rules] == ["Always quote paths."]


@pytest.mark.parametrize("words", ["You can edit the README.", "You can edit the migrations this once."])
def test_a_permission_for_something_else_or_for_once_leaves_the_rule(session, fold, words):
    session.prompt("Never edit the migrations.").prompt(words)
    assert len(fold(session).rules) == 1


def test_a_chinese_rule_can_be_taken_back(session, fold):
    session.prompt("永远不要推送代码。").prompt("现在可以推送代码了。")
    assert fold(session).rules == ()


def test_the_opposite_order_replaces_a_rule(session, fold):
    session.prompt("Never squash commits.").prompt("Always squash commits.")
    assert [rule.text for rule in fold(session).rules] == ["Always squash commits."]


def test_rewinding_past_a_waiver_brings_the_rule_back(session, fold):
    fork = session.prompt("Never push to the remote.").reply().last
    session.prompt("You can push now.").reply()
    session.last = fork
    session.prompt("Add the tests")
    assert [rule.text for rule in fold(session).rules] == ["Never push to the remote."]


@pytest.mark.parametrize(
    "rule",
    [
        "From now on, do not just list a warning. Find its cause too.",
        "Never push to main. Instead, open a draft.",
        "Never edit the schema. Unless I name the table.",
        "Never push to main. But you can push to a branch.",
        "The lock file is generated. Never edit it by hand.",
    ],
)
def test_a_rule_takes_in_the_sentence_that_makes_it_whole(rule):
    assert heard(f"{rule} The totals are short.") == [(rule, True)]


def test_a_request_beside_a_rule_is_no_part_of_it():
    assert heard("Revert the lock file. Never edit it by hand. But first fix the totals.") == [
        ("Never edit it by hand.", True)
    ]


def test_a_few_quoted_letters_lift_no_rule():
    rule = Rule("Do not touch the schema.", True, Place(1, 0, "", ""))
    assert standing([rule, Waiver("no", False, Place(2, 0, "", ""), listed=True)])[0] == (rule,)


@pytest.mark.parametrize(
    ("rule", "later"),
    [
        ("Never delete the production database.", "You can delete the test database."),
        (
            "Admins must always be able to delete archived customer invoices from the billing page.",
            "Guests must never be able to delete archived customer invoices from the billing page.",
        ),
        ("Never  round twice.", "Go on"),
    ],
)
def test_like_words_about_another_thing_leave_the_rule(session, fold, rule, later):
    assert fold(session.prompt(rule).prompt(later)).rules[0].text == rule


def test_another_verb_for_the_same_act_lifts_the_rule(session, fold):
    assert fold(session.prompt("Never remove old tables.").prompt("You can delete old tables.")).rules == ()
