import os
import random
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from passdown.catalog import files, index, scanner
from passdown.config import Config
from passdown.demo.writer import Writer, summary
from passdown.host import children
from passdown.services import sessions
from passdown.services.library import Library
from passdown.store.archive import Archive
from passdown.transcript.scan import skim
from tests.tools.catalogs import catalog_of, started

TURNS = [
    lambda w: w.prompt("ok"),
    lambda w: w.prompt(f"Export the invoices, take {w.tokens}"),
    lambda w: w.reply(),
    lambda w: w.edit("export.py"),
    lambda w: w.run("pytest", "a compact log\n1 failed" + "." * 3000),
    lambda w: w.todos("Write the tests"),
    lambda w: w.title(f"Title {w.tokens}"),
    lambda w: w.note("relocated", relocatedCwd=f"/home/dev/{w.tokens}"),
    lambda w: w.compact(),
    lambda w: w.compact(focus=f"focus {w.tokens}"),
    lambda w: w.prompt(summary(), isCompactSummary=True),
    lambda w: w.command("compact", "will fail", "Error", failed=True),
    lambda w: w.write(b'{"type":"user","torn'),
    lambda w: w.write(b"\0\0\0"),
]


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    """So that small files cross blocks and strides, and are worth a checkpoint."""
    monkeypatch.setattr(skim, "BLOCK", 2000)
    monkeypatch.setattr(files, "_STRIDE", 9000)
    monkeypatch.setattr(sessions, "_WORTH_A_CHECKPOINT", 1000)


def from_nothing(projects):
    return Library(Config(archive=False), [projects], sandboxed=True)


def seen(library):
    catalog = library.scanner.scan()
    return replace(catalog, skipped={}), {path: library.sessions.load(path) for path in catalog.sessions}


def change(rng, writers, projects):
    writer = rng.choice(writers)
    data = writer.write(b"").path.read_bytes()
    match rng.choice(["append"] * 6 + ["truncate", "rewrite", "regrow", "replace", "move", "copy", "delete"]):
        case "append":
            for turn in rng.choices(TURNS, k=rng.randrange(1, 5)):
                turn(writer)
        case "truncate":
            os.truncate(writer.path, rng.randrange(len(data) + 1))
        case "rewrite":
            writer.path.write_bytes(data.replace(b"focus", b"fOcus").replace(b"Title", b"tItle"))
        case "regrow":
            os.truncate(writer.path, rng.randrange(len(data) + 1))
            while writer.path.stat().st_size <= len(data):
                rng.choice(TURNS)(writer)
        case "replace":
            writer.path.unlink()
            writer.prompt("Start again from the beginning").write(data)
        case "move":
            (folder := projects / f"-moved-{rng.randrange(3)}").mkdir(exist_ok=True)
            writer.path = writer.path.rename(folder / writer.path.name)
        case "copy":
            shutil.copy(writer.path, writer.path.with_name("fork.jsonl"))
        case "delete":
            writer.path.unlink()
            return
    # Changes within one tick of the file system's clock would share a time.
    os.utime(writer.path, (1, rng.randrange(1 << 30)))


@pytest.mark.parametrize("seed", range(10))
def test_an_index_updated_through_any_changes_equals_one_built_fresh(projects, seed, monkeypatch):
    monkeypatch.setattr(Archive, "keep", lambda *_: None)
    rng = random.Random(seed)
    writers = [Writer(projects), Writer(projects, "/home/dev/old", version="0.2.9")]
    writers.append(writers[0].subagent())
    running = started(projects)
    for _ in range(20):
        change(rng, writers, projects)
        if rng.random() < 0.3:
            running = started(projects)
        if rng.random() < 0.2:
            running.scanner.scan(glance=True)
        else:
            assert seen(running) == seen(from_nothing(projects))


@pytest.mark.parametrize("seed", range(10))
def test_a_transcript_that_arrives_in_any_pieces_equals_one_read_whole(session, projects, seed):
    rng = random.Random(seed)
    for turn in rng.choices(TURNS, k=25):
        turn(session)
    data = session.reply().path.read_bytes()
    expected, running, start = seen(from_nothing(projects)), from_nothing(projects), 0
    session.path.write_bytes(b"")
    ends = [end for end, byte in enumerate(data) if byte == 10]
    for cut in sorted({*rng.sample(range(len(data)), 15), *rng.sample(ends, 8), len(data)}):
        session.write(data[start:cut])
        found, start = seen(running), cut
    assert found == expected


def test_the_listing_is_the_same_with_the_standard_librarys_search(session, projects, monkeypatch):
    for turn in TURNS * 2:
        turn(session)
    expected = from_nothing(projects).scanner.scan()
    monkeypatch.setattr(skim, "rfind", bytes.rfind)
    monkeypatch.setattr(skim, "count", bytes.count)
    assert from_nothing(projects).scanner.scan() == expected


@pytest.fixture
def indexed(session, projects, library):
    session.prompt("Export invoices as CSV").reply().compact(focus="tests")
    return seen(library)


@pytest.mark.parametrize("children_fail", [False, True])
def test_a_scan_shared_among_processes_gives_the_same_listing(projects, monkeypatch, children_fail):
    for number in range(7):
        Writer(projects).prompt(f"Export the invoices of {number}").reply().compact(focus="keep tests").reply()
    alone, fork, forked = catalog_of(projects, archive=False), os.fork, []

    def counted_fork():
        forked.append(child := fork())
        return os._exit(1) if children_fail and not child else child

    monkeypatch.setattr(scanner, "_WORTH_SHARING", 1)
    monkeypatch.setattr(children, "usable_cores", lambda: 2)
    monkeypatch.setattr(os, "fork", counted_fork)
    assert catalog_of(projects) == alone and len(forked) == 1
    assert catalog_of(projects) == alone and len(forked) == 1


def test_an_indexed_file_is_not_opened_again(indexed, projects, monkeypatch):
    monkeypatch.setattr(files, "open_transcript", None)
    assert catalog_of(projects) == indexed[0]


def test_a_checkpoint_spares_reading_the_session_again(indexed, session, projects, monkeypatch):
    session.prompt("Now the tests")
    monkeypatch.setattr(sessions, "Ledger", None)
    said = started(projects).sessions.load(str(session.path)).messages
    assert [each.text for each in said] == ["Export invoices as CSV", "Now the tests"]


def test_the_index_of_another_version_is_not_used(indexed, session, library, monkeypatch):
    monkeypatch.setattr(index, "_code_version", lambda: 1)
    assert library.index.get("outline", [str(session.path)]) == {}


def test_a_deleted_transcript_leaves_the_index(indexed, session, projects, library):
    session.path.unlink()
    catalog_of(projects)
    assert library.index.paths() == []


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:100] + random.Random(1).randbytes(len(data) - 100),
        lambda data: data.replace(b"tests", b"TESTS"),
        lambda data: data.replace(b"checksum", b"whatever"),
    ],
)
def test_a_corrupt_index_is_rebuilt(indexed, session, projects, library, spoil):
    library.index.path.write_bytes(spoil(library.index.path.read_bytes()))
    assert seen(started(projects)) == indexed
    assert library.index.get("outline", [str(session.path)])


def test_a_locked_index_is_passed_by_and_left_alone(indexed, session, projects, library, monkeypatch):
    monkeypatch.setattr(index, "_BUSY_SECONDS", 0)
    with closing(sqlite3.connect(library.index.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        locked = started(projects)
        assert seen(locked) == indexed
        assert "locked" in locked.index.trouble
    assert library.index.paths() == [str(session.path)]


@pytest.mark.parametrize("blocked", [".cache", ".cache/passdown/index.db/file"])
def test_an_unwritable_cache_stops_nothing(indexed, home, projects, blocked):
    shutil.rmtree(home / ".cache")
    (home / blocked).parent.mkdir(parents=True, exist_ok=True)
    (home / blocked).touch()
    library = started(projects)
    assert seen(library) == indexed
    assert library.index.trouble
