import pytest

from passdown.text.excerpts import excerpt, own_words
from passdown.text.sentences import split_sentences


@pytest.mark.parametrize(
    "sentence",
    [
        "Document the flags incl. VAT rates.",
        "Use a list, e.g. Python's own.",
        "Round them (see the law. It is strict) first.",
        "Sort dates, sums etc. before fig. 3 is drawn.",
        "Run git add . and commit.",
        'Say "Stop. Now." to it.',
        "Call `a. B(` once.",
        "Do these: 1. Parse it.",
        "Nutze z. B. Listen.",
    ],
)
def test_a_sentence_is_not_cut_short(sentence):
    assert split_sentences(f"{sentence} Then stop.") == [sentence, "Then stop."]


@pytest.mark.parametrize(
    "first", ["Sort dates, sums etc.", "Never run git checkout .", "A stray ( bracket.", 'A 5" disk.', "(An aside.)"]
)
def test_a_sentence_still_ends(first):
    assert split_sentences(f"{first} Then stop.") == [first, "Then stop."]


def test_a_long_line_of_marks_is_read():
    assert len(split_sentences('"' + "(a. " * 50_000)) == 50_000


def test_a_paste_gives_way_to_a_gap_unless_it_is_all_there_is():
    assert (
        own_words("Translate Dear all into French", ["Dear all"], "Translate into French")
        == "Translate […] into French"
    )
    assert own_words("Dear all", ["Dear all"], "") == "Dear all"


@pytest.mark.parametrize("sentence", ["Добавь экспорт счетов.", "इनवॉइस को निर्यात करें।", "請求書を出力してください。"])
def test_any_script_is_prose(sentence):
    assert own_words(f"{sentence}\n{sentence}") == f"{sentence} {sentence}"


def test_an_excerpt_is_whole_sentences_or_shows_its_cut():
    assert excerpt("Add a header. Quote the fields. Then write the docs.", 35) == "Add a header. Quote the fields."
    assert excerpt("Round each line before adding them up", 25) == "Round each line before…"
