import pytest

from passdown.focus.draft import draft
from passdown.focus.wording import clause, passage, sentences
from passdown.text.secrets import masked

KEY = "q7Zp2Lk9Xw4Rt8Vb3Nm6Yc1Hd5"


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        (f"use sk-ant-{KEY} here", "use [secret] here"),
        (f"use ghp_{KEY}.", "use [secret]."),
        (f"the key {KEY} expired", "the key [secret] expired"),
        ("id AKIA" + "A1" * 8, "id [secret]"),
        ("jwt eyJhbGciOiJub25l.eyJzdWIiOiJ4In0.abc", "jwt [secret]"),
        ("DB_PASSWORD=swordfish make test", "DB_PASSWORD=[secret] make test"),
        ('{"api_key": "open sesame"}', '{"api_key": "[secret]"}'),
        ("the password is hunter22.", "the password is [secret]."),
        ("密码是hunter22，请登录", "密码是[secret]，请登录"),
        ("deploy --token abc123def", "deploy --token [secret]"),
        ("postgres://app:p4ss@db/main", "postgres://app:[secret]@db/main"),
        ("hash " + "0f" * 32, "hash [secret]"),
        ("-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY----- ok", "[secret] ok"),
        ("commit " + "1a2b" * 10, "commit 1a2b1a2"),
    ],
)
def test_secrets_are_masked(text, safe):
    assert masked(text) == safe


@pytest.mark.parametrize(
    "text",
    [
        "the token is expired",
        "count the token usage",
        "TOKEN=$CI_TOKEN",
        "docs/plans/2026-02-04-export-v2-rounding.md",
        "TestExportInvoices_RoundsHalfUp2Places",
        "session 123e4567-e89b-12d3-a456-426614174000",
        "http://localhost:5173/login",
    ],
)
def test_names_and_plain_words_are_not(text):
    assert masked(text) == text


def test_no_item_of_any_kind_holds_a_secret(session, fold):
    session.prompt(f"Deploy the exporter with {KEY} today. Always log in with {KEY}.").todos(f"Rotate {KEY} soon")
    session.edit(f"{KEY}.txt").run(f"pytest --key {KEY}", "1 failed in 1s").reply(f"The server rejects {KEY} as stale.")
    drafted = draft(fold(session))
    assert {item.kind for item in drafted.items if "[secret]" in item.text} >= {
        "goal",
        "rule",
        "task",
        "file",
        "problem",
    }
    assert KEY not in repr(drafted) + "".join(item.key for item in drafted.items)


def test_a_secret_on_the_line_after_its_name_is_masked():
    assert passage(sentences("Log in with this password:\nswordfish"), 100) == "Log in with this password: [secret]"


@pytest.mark.parametrize("sentence", ["Добавь экспорт счетов.", "इनवॉइस को निर्यात करें।", "請求書を出力してください。"])
def test_any_script_is_prose(sentence):
    assert sentences(sentence) == [sentence]


def test_a_request_may_be_wrapped_in_a_tag():
    assert sentences("<task>Export the invoices.</task>") == ["Export the invoices."]


def test_markup_and_opening_noises_go():
    message = "## Result\nPerfect! ✅ The **totals** in [the report](https://example.com/r) are _now_ right.\n| a | b |"
    assert sentences(message) == ["The totals in the report are now right."]


def test_names_with_underscores_and_stars_stay():
    assert sentences("Rename `__init__` and max_line_length in *.py files.") == [
        "Rename __init__ and max_line_length in *.py files."
    ]


def test_a_pull_requests_address_becomes_its_number():
    assert sentences("Review https://github.com/acme/invoices/pull/12/files") == ["Review PR #12"]


def test_a_long_sentence_stops_where_a_thought_does():
    sentence = "Round each line (half up, as the tax office does) before adding, because the totals drift otherwise."
    assert clause(sentence, 70) == "Round each line before adding, because the totals drift otherwise"
    assert clause(sentence, 50) == "Round each line before adding"


def test_a_condition_is_never_left_without_its_consequence():
    assert clause("If the ledger has no rows at all, then write only the header line", 45) == ""


def test_a_passage_holds_whole_sentences():
    assert (
        passage(["Add a header.", "Quote the fields.", "Then write the docs."], 35) == "Add a header. Quote the fields"
    )
