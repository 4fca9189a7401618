"""A store that release 0.1.0 wrote from made-up transcripts, beside what its `list --full --json` printed.

Neither file ever changes.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from passdown.focus.model import Choices
from passdown.host.paths import create_private
from passdown.store import database
from tests.tools.catalogs import stored_bytes

DATA = Path(__file__).parent / "data"
LISTED = json.loads((DATA / "released-1.json").read_text())
LAST = next(row for row in LISTED if row["focus"])


@pytest.fixture(autouse=True)
def file(library, projects):
    projects.mkdir(parents=True)
    create_private(library.database.path)
    return shutil.copyfile(DATA / "released-1.db", library.database.path)


def assert_whole(library, projects):
    store, session = library.store, LAST["session_id"]
    handoffs = library.archive.handoffs(lambda path: path.startswith(str(projects)), library.roots)
    assert {(h.id, h.title, h.focus, h.hook_focus, library.text(h)) for h in handoffs} == {
        (row["id"], row["title"], row["focus"], row["hook_focus"], row["text"]) for row in LISTED
    }
    assert [(pin.id, pin.text) for pin in store.pins_for(session, "/home/dev/invoices")] == [
        (1, "Keep the cents"),
        (3, "Answer in English"),
        (4, "Never touch the migrations"),
    ]
    ticks = {"latest:Now the refunds": False}
    assert store.choices(session, LAST["id"]) == Choices(ticks, "On to refunds", "/compact mine", "/compact drafted", 9)
    assert "Never use floats" in store.supplied()[session][0][1]
    forgotten = library.store.forgotten()
    assert (len(forgotten.handoffs), len(forgotten.sessions), store.preference("theme")) == (2, 1, "nord ")
    assert (store.given(), store.origins(), store.origin(session)) == ({}, {}, None)


def test_it_is_read_without_being_changed(library, projects, file, cli):
    assert_whole(library, projects)
    for old, new in zip(LISTED, cli("list", "--full", "--json").json, strict=True):
        assert {key: new[key] for key in old} == old | {"path": new["path"]}
    assert file.read_bytes() == (DATA / "released-1.db").read_bytes()


def test_the_first_write_migrates_it_whole(library, projects):
    library.store.leave_out(LAST["session_id"], "1f")
    assert library.database.read("PRAGMA user_version") == [(2,)]
    assert library.store.left_out(LAST["session_id"]) == {"1f"}
    assert_whole(library, projects)


def test_it_is_read_while_another_process_writes(library, projects, file, monkeypatch):
    monkeypatch.setattr(database, "_BUSY_SECONDS", 0)
    with closing(sqlite3.connect(file)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert_whole(library, projects)


def test_it_is_read_where_it_cannot_be_written(library, projects, file, monkeypatch):
    def read_only(path, *arguments, connect=sqlite3.connect, **options):
        return connect(f"file:{path}?mode=ro", *arguments, uri=True, **options)

    monkeypatch.setattr(sqlite3, "connect", read_only)  # The file's mode would not stop root.
    assert_whole(library, projects)
    with pytest.raises(database.StoreError, match="readonly"):
        library.store.add_pin("Use tabs", "global")


def test_its_project_can_be_forgotten(home, cli):
    assert len(cli("forget", "--project", "invoices", "--json").json["handoffs"]) == 3
    assert not [word for word in (b"floats", b"cents", b"refunds", b"migrations") if word in stored_bytes(home)]
    assert [pin["text"] for pin in cli("pin", "list", "--json").json] == ["Answer in English"]
