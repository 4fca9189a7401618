import pytest

from passdown.text.done import tells_done
from passdown.text.fences import both_ends, fences
from passdown.text.prose import prose_lines
from passdown.text.words import fold, words_of


@pytest.mark.parametrize(
    "fenced",
    [
        "````md\nA policy:\n```\nNever push.\n```\n````",
        "```md\nA policy:\n```sh\nls\n```\nNever push.\n```",
        "~~~\n```\nNever push.\n~~~",
        "- ```\n  Never push.\n  ```\r",
    ],
)
def test_a_nested_fence_is_code_to_its_own_end(fenced):
    assert list(filter(None, prose_lines(f"Fix this page\n{fenced}\nThen stop"))) == ["Fix this page", "Then stop"]


def test_a_fence_that_never_closes_runs_to_the_end():
    (fence,) = fences("Look:\n```py\nx = 1")
    assert (fence.label, fence.code, fence.closed) == ("py", "x = 1", False)


def test_code_stays_code_when_a_texts_middle_is_left_out():
    text = "Read this\n````\n" + "never push this line\n" * 100 + "````\nThen stop"
    assert list(filter(None, prose_lines(both_ends(text, 200)))) == ["Read this", "Then stop"]


def test_case_accents_and_apostrophes_fold_one_way():
    assert fold("GRÖSSE Cafe\u0301 Don’t") == fold("größe café don't")
    assert words_of("STRASSE") == words_of("Straße")


@pytest.mark.parametrize("sentence", ["The flags are documented.", "Renamed the column.", "The export is in place."])
def test_done_has_one_vocabulary(sentence):
    assert tells_done(sentence)
    assert not tells_done(f"Once that is ready: {sentence}")
