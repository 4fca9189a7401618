import pytest

from passdown.audit.language import ENGLISH, OTHER_LATIN, OTHER_SCRIPT, language_of


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Keep the résumé field", ENGLISH),
        ("Never email José", ENGLISH),
        ("Garde le résumé", OTHER_LATIN),
        ("Исправь округление в export.py", OTHER_SCRIPT),
        ("Conferir fatura mensal", ""),
    ],
)
def test_a_few_words_show_their_language_or_none(text, language):
    assert language_of(text) == language
