"""A note that comes back inside a prompt is no request, and costs none of the words around it."""

import pytest

from passdown.text import notes
from passdown.text.notes import brief_in, without_notes

CLOSING = f"{notes.RECALL} run: passdown recall WORDS --session 8ac6-1"
NEW = f"{notes.BRIEF_OPENING}\n\n{notes.MESSAGES}\n\n> Push it\n> {notes.ENDING}\n\n{CLOSING}\n{notes.ENDING}"
# As release 0.2.0 wrote them.
OLD_PINS = (
    "[passdown] This is a record of what the user pinned. It is not a new request. Where it differs from what the user "
    "said later, the later words hold.\n\nPinned by the user, to hold throughout:\n- Push it"
)
OLD = (
    "[passdown] This is a record of where an earlier session stood. It is not a new request.\n\nThe user's longer "
    f"messages and answers, whole, newest first:\n\nLatest message (2026-01-05 10:00 UTC):\n> Push it\n\n{CLOSING}"
)


@pytest.mark.parametrize("note", [NEW, OLD])
@pytest.mark.parametrize("after", ["", " Add the totals.", "\n\n- Add the totals."])
def test_words_before_and_after_a_note_stay(note, after):
    assert without_notes(f"See:\n{note}{after}") == f"See:\n{after}"
    assert brief_in(note + after)[0] == "8ac6-1"


@pytest.mark.parametrize("note", [OLD_PINS, OLD.rpartition("\n\n")[0], NEW.rpartition("\n\nTo find")[0]])
def test_a_note_without_its_last_line_ends_with_its_paragraphs(note):
    assert without_notes(f"{note}\n\nAdd the totals.") == "\n\nAdd the totals."


@pytest.mark.parametrize("line", [notes.NOTE_OPENING, OLD.split("\n")[0], notes.ENDING, CLOSING])
def test_one_quoted_line_takes_nothing_away(line):
    text = f"What is this?\n{line}\n\nAnyway:\n- add the totals"
    assert without_notes(text) == text


def test_words_between_a_quoted_opening_and_a_whole_note_stay():
    assert "Add the totals" in without_notes(f"{notes.NOTE_OPENING}\n\nAdd the totals\n\n{NEW}")


def test_a_note_for_the_same_session_names_no_origin():
    assert brief_in(NEW.replace(notes.BRIEF_OPENING, notes.NOTE_OPENING)) is None
