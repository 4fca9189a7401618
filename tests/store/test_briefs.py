import time

import pytest

from passdown.store.store import Carried
from tests.tools.catalogs import started


@pytest.fixture
def store(library):
    library.store.carry("old", "/p/old.jsonl", "An earlier brief", "[]")
    library.store.carry("old", "/p/old.jsonl", "The brief", "[1]")
    return library.store


def test_a_brief_is_taken_once_and_then_belongs_to_the_new_session(store):
    assert (store.take_carried(None, "new"), store.take_carried("other", "new")) == (None, None)
    brief = Carried("old", "/p/old.jsonl", "The brief", "[1]")
    assert (store.take_carried("old", "new"), store.take_carried("old", "newer")) == (brief, None)
    assert (store.inherited("new"), store.inherited("old"), store.origins()) == (brief, None, {"new": "old"})


def test_a_brief_lapses_after_an_hour_and_its_text_goes(store, library, monkeypatch):
    later = time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    assert store.take_carried("old", "new") is None
    store.supply("another", 1, "")
    assert b"The brief" not in library.database.path.read_bytes()


def test_with_the_archive_off_only_the_place_is_carried(projects):
    store = started(projects, archive=False).store
    store.carry("old", "/p/old.jsonl", "The brief", "[1]")
    assert store.take_carried("old", "new") == store.inherited("new") == Carried("old", "/p/old.jsonl", "", "")


def test_looking_for_a_brief_creates_nothing(library, home):
    assert (library.store.take_carried("old", "new"), list(home.iterdir())) == (None, [])


def test_notes_and_dropped_rules_are_kept_by_session(store):
    store.give("s", 9, "second \ud800")
    store.give("s", 2, "first")
    for key in ("a1", "a1", "b2"):
        store.drop_rule("s", key)
    assert (store.given(), store.supplied()) == ({"s": [(2, "first"), (9, "second ?")]}, {})
    assert (store.dropped_rules("s"), store.dropped_rules("t")) == ({"a1", "b2"}, set())
