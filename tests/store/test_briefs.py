import pytest

from passdown.store.store import Origin
from tests.tools.catalogs import started

ORIGIN = Origin("old", "/p/old.jsonl", "The record")


@pytest.fixture
def store(library):
    return library.store


def test_inheriting_uses_up_the_carry(store):
    store.carry("old", ORIGIN.path)
    assert (store.carried("old"), store.carried("other")) == ("", None)
    store.inherit("new", ORIGIN, "How far")
    assert (store.carried("old"), store.origin("old")) == (None, None)
    assert (store.origin("new"), store.origins()) == (ORIGIN, {"new": "old"})


def test_with_the_archive_off_only_the_place_is_inherited(projects):
    store = started(projects, archive=False).store
    store.inherit("new", ORIGIN, "How far")
    assert store.origin("new") == ORIGIN._replace(stored="How far")


def test_looking_for_a_brief_creates_nothing(store, home):
    assert (store.carried("old"), store.origin("new"), list(home.iterdir())) == (None, None, [])


def test_notes_and_what_is_left_out_are_kept_by_session(store):
    store.give("s", 9, "second \ud800")
    store.give("s", 2, "first")
    for key in ("a1", "a1", "b2", "c3"):
        store.leave_out("s", key)
    store.bring_back("s", "c3")
    assert (store.given(), store.supplied()) == ({"s": [(2, "first"), (9, "second ?")]}, {})
    assert (store.left_out("s"), store.left_out("t")) == ({"a1", "b2"}, set())
