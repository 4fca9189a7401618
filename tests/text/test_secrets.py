import pytest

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
