import os
import resource
import signal
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from passdown.config import Config
from passdown.errors import PassdownError
from passdown.focus.model import Choices
from passdown.host.paths import create_private
from passdown.services.library import Library
from passdown.store import database
from tests.tools.catalogs import started
from tests.tools.scratch import PASSDOWN


def sql(library, script):
    library.database.path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(library.database.path)) as connection:
        connection.executescript(script)


def intact(library):
    with library.database.transaction() as connection:
        return connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def pinned(library):
    return [pin.text for pin in library.store.pins()]


def test_pins_apply_by_session_project_or_everywhere(library):
    store = library.store
    for text, scope, owner in [
        ("a", "session", "s"),
        ("b", "project", "/p"),
        ("c", "global", ""),
        ("d", "session", "t"),
    ]:
        store.add_pin(text, scope, owner)
    assert [pin.text for pin in store.pins_for("s", "/p")] == ["a", "b", "c"]
    assert store.add_pin(" a ", "session", "s").id == 1


def test_a_removed_pins_number_is_never_given_again(library):
    library.store.remove_pin(library.store.add_pin("first", "global").id)
    assert library.store.add_pin("'); DROP TABLE pins; --", "global").id == 2


def test_choices_last_until_the_next_compaction(library):
    library.store.choose("s", "first", lambda old: replace(old, heading="On to refunds"))
    library.store.choose("s", "first", lambda old: replace(old, ticks={"goal": False}))
    kept = library.store.choices("s", "first")
    assert (kept.heading, kept.ticks) == ("On to refunds", {"goal": False})
    assert library.store.choices("s", "second") == Choices()


def test_what_a_hook_supplied_joins_the_next_summary_only(session, library):
    def supply(text):
        library.store.supply(session.id, session.path.stat().st_size, text)

    session.prompt("Export invoices")
    supply("for an attempt that failed")
    session.reply()
    supply("keep decisions")
    session.compact().reply().compact()
    assert [handoff.hook_focus for handoff in library.scanner.scan().handoffs] == [None, "keep decisions"]


def test_reading_creates_nothing(library, home):
    assert (pinned(library), library.archive.handoffs()) == ([], [])
    assert list(home.iterdir()) == []


def test_stored_files_are_private_whatever_the_umask(session, library, home):
    session.prompt("Export invoices").compact()
    umask = os.umask(0)
    try:
        library.scanner.scan()
    finally:
        os.umask(umask)
    for file in (library.database.path, library.index.path):
        assert [stat.S_IMODE(path.stat().st_mode) for path in (file, file.parent)] == [0o600, 0o700]


@pytest.fixture
def first_release(home):
    library = started("/nowhere/projects")
    sql(library, (Path(__file__).parent / "data" / "store-1.sql").read_text())
    return library


def test_the_first_releases_store_opens(first_release):
    store, [handoff] = first_release.store, first_release.scanner.scan().handoffs
    assert (handoff.title, handoff.focus, handoff.hook_focus) == ("CSV exporter", "keep tests", "keep decisions")
    assert "Write the tests" in first_release.text(handoff)
    assert [pin.id for pin in store.pins_for("session-1", handoff.project)] == [3]
    assert store.choices("session-1", "handoff-1") == Choices({"goal": False}, "On to refunds", "/compact mine", "x")
    assert (store.supplied(), store.preference("theme")) == ({"session-1": [(8000, "keep decisions")]}, "nord")
    assert first_release.store.forgotten().sessions == {"session-0"}


def test_a_migration_happens_whole_or_not_at_all(first_release, monkeypatch):
    released, step = database.MIGRATIONS, "CREATE TABLE colours (name)"
    monkeypatch.setattr(database, "MIGRATIONS", (*released, (step, "NONSENSE")))
    with pytest.raises(PassdownError):
        first_release.store.prefer("theme", "light")
    monkeypatch.setattr(database, "MIGRATIONS", (*released, (step,)))
    first_release.store.prefer("theme", "light")
    assert pinned(first_release) == ["Never touch the migrations"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda library: sql(library, "PRAGMA user_version = 99"), "newer passdown"),
        (lambda library: library.database.path.write_bytes(b"not a database" * 99), "is damaged"),
    ],
)
def test_a_newer_or_damaged_store_is_refused_untouched(first_release, session, cli, spoil, message):
    spoil(first_release)
    before = first_release.database.path.read_bytes()
    session.prompt("Export invoices").compact()
    listed, refused = cli("list", "--json"), cli("pin", "add", "x", "--global")
    assert (len(listed.json), refused.status) == (1, 1)
    assert message in listed.err
    assert message in refused.err
    assert first_release.database.path.read_bytes() == before


def test_a_damaged_row_is_reported(first_release):
    sql(first_release, "UPDATE handoffs SET facts = '{torn'")
    assert first_release.scanner.scan().handoffs == ()
    assert "1 damaged handoff" in first_release.scanner.trouble


def test_a_locked_store_says_so_and_archiving_catches_up(first_release, session, library, monkeypatch):
    monkeypatch.setattr(database, "_BUSY_SECONDS", 0)
    session.prompt("Export invoices").compact()
    with closing(sqlite3.connect(library.database.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert len(library.scanner.scan().handoffs) == 1
        assert "locked" in library.scanner.trouble
    library.scanner.scan()
    assert (len(library.archive.handoffs()), library.scanner.trouble) == (2, "")


def test_a_full_disk_loses_nothing_and_says_so(first_release, session, library):
    session.prompt("Export invoices").compact(files="x" * 500_000)
    room = library.database.path.stat().st_size + 8192

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    done = subprocess.run([PASSDOWN, "list"], preexec_fn=fill, capture_output=True, text=True, check=True)
    assert "Export invoices" in done.stdout
    assert "Handoffs are not being archived" in done.stderr
    assert (intact(library), pinned(library), len(library.archive.handoffs())) == (True, pinned(first_release), 1)
    library.scanner.scan()
    assert len(library.archive.handoffs()) == 2


# It dies at the nth step of SQLite's virtual machine. A small page cache puts half a transaction on the disk.
DYING = """
import os, signal, sqlite3, sys
from passdown.config import Config
from passdown.services.library import Library

def connect(*arguments, real=sqlite3.connect, **options):
    connection = real(*arguments, **options)
    connection.execute("PRAGMA cache_size = 2")
    connection.set_progress_handler(lambda: 0 if next(steps, None) else os.kill(os.getpid(), signal.SIGKILL), 1)
    return connection

sqlite3.connect = connect
for last in range(1, 100_000, 37):
    if not (child := os.fork()):
        steps = iter(range(1, last))
        Library(Config()).scanner.scan()
        os._exit(0)
    status = os.waitpid(child, 0)[1]
    print(os.waitstatus_to_exitcode(status), flush=True)
    if not status or not sys.stdin.readline():
        break
"""


def test_a_kill_at_any_moment_loses_nothing(session, library, projects):
    library.store.add_pin("Never touch the migrations", "global")
    session.prompt("Export invoices").compact()
    library.scanner.scan()
    for _ in range(5):
        session.compact(files="x" * 40_000)
    statuses, torn = [], 0
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", DYING], **pipes) as dying:
        for line in dying.stdout:
            statuses.append(int(line))
            torn += Path(f"{library.database.path}-journal").exists()
            assert intact(library)
            assert (pinned(library), len(library.archive.handoffs()) in (1, 6)) == (
                ["Never touch the migrations"],
                True,
            )
            if statuses[-1]:
                print(file=dying.stdin, flush=True)
    assert (set(statuses[:-1]), statuses[-1], torn > 0) == ({-signal.SIGKILL}, 0, True)
    session.path.unlink()
    after = started(projects)
    assert [len(after.text(handoff)) > 40_000 for handoff in after.scanner.scan().handoffs] == [True] * 5 + [False]


BUSY = """
import sys
from dataclasses import replace
from passdown.config import Config
from passdown.services.library import Library

library, name = Library(Config()), sys.argv[1]
print(flush=True), sys.stdin.readline()
for number in range(5):
    library.scanner.scan()
    assert not library.scanner.trouble
    library.store.add_pin(f"{name} {number}", "global")
    library.store.supply(name, number, "keep it")
    library.store.choose("s", "", lambda old: replace(old, ticks={**old.ticks, f"{name} {number}": True}))
"""


def test_several_processes_at_once_keep_each_others_writes(session, library):
    session.prompt("Export invoices").compact().compact()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen([sys.executable, "-c", BUSY, name], **pipes) for name in "abcd"]
    for process in processes:
        process.stdout.readline()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda process: process.communicate(b"\n"), processes))
    assert [process.returncode for process in processes] == [0] * 4
    assert (len(pinned(library)), len(library.store.choices("s", "").ticks)) == (20, 20)
    assert (sum(map(len, library.store.supplied().values())), len(library.archive.handoffs())) == (20, 2)
    assert intact(library)


@pytest.mark.parametrize("used", [True, False])
def test_reading_takes_no_write_lock(session, library, projects, monkeypatch, used):
    monkeypatch.setattr(database, "_BUSY_SECONDS", 0)
    session.prompt("Export invoices").compact()
    for file in (Path(f"{library.database.path}-new"), library.database.path, library.index.path):
        create_private(file)
    if used:
        library.scanner.scan()
    with closing(sqlite3.connect(library.database.path)) as one, closing(sqlite3.connect(library.index.path)) as other:
        one.execute("BEGIN IMMEDIATE")
        other.execute("BEGIN IMMEDIATE")
        reader = started(projects)
        assert (len(reader.archive.handoffs()), pinned(reader), reader.store.supplied()) == (used, [], {})
        assert (len(reader.index.get("outline", [str(session.path)])), reader.index.trouble) == (used, "")


@pytest.mark.parametrize("left", [b"", b"\n"])
def test_an_emptied_store_is_reported_until_it_is_deleted(session, library, cli, left):
    session.prompt("Export invoices").compact()
    cli("list")
    library.database.path.write_bytes(left)
    for _ in range(2):
        assert "has been emptied" in cli("list").err
    assert "problem  store" in cli("doctor").out
    library.database.path.unlink()
    assert (cli("list").err, len(library.archive.handoffs())) == ("", 1)


def test_a_store_whose_first_write_failed_is_not_taken_for_an_emptied_one(library):
    with pytest.raises(PassdownError):
        library.database.write("NONSENSE")
    assert (library.database.path.stat().st_size, pinned(library)) == (0, [])
    library.store.add_pin("Use tabs", "global")
    assert os.listdir(library.database.path.parent) == ["passdown.db"]


def test_a_killed_writers_journal_goes_at_the_next_start(library, projects):
    library.store.add_pin("Use tabs", "global")
    dying = "import os, sqlite3, sys; c = sqlite3.connect(sys.argv[1]); c.execute('DELETE FROM pins'); os._exit(0)"
    subprocess.run([sys.executable, "-c", dying, library.database.path], check=True)
    assert len(os.listdir(library.database.path.parent)) == 2
    assert (pinned(started(projects)), os.listdir(library.database.path.parent)) == (["Use tabs"], ["passdown.db"])


@pytest.mark.parametrize(("hurried", "first"), [(False, 3), (True, 0.5)])
def test_waits_for_a_lock_do_not_add_up(library, monkeypatch, hurried, first):
    def connect(path, timeout, real=sqlite3.connect):
        waits.append(timeout)
        return real(path, timeout=0)

    library.store.add_pin("Use tabs", "global")
    waits, hurrying = [], Library(Config(), hurried=hurried)
    with closing(sqlite3.connect(library.database.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        monkeypatch.setattr(sqlite3, "connect", connect)
        for _ in range(3):
            with pytest.raises(PassdownError, match="locked by another process"):
                hurrying.store.remove_pin(1)
    assert waits == [first, 0.02, 0.02]
    assert "is locked" in hurrying.database.trouble


def test_damaged_ticks_are_reported_and_the_next_choice_replaces_them(library):
    library.store.choose("s", "", lambda old: old)
    library.database.write("""UPDATE choices SET choices = '{"ticks": 1}'""")
    with pytest.raises(PassdownError, match="damaged"):
        library.store.choices("s", "")
    library.store.choose("s", "", lambda old: replace(old, heading="On to refunds"))
    assert library.store.choices("s", "").heading == "On to refunds"


def test_a_bad_byte_in_one_pin_costs_that_character(library):
    for text in ("Use tabs", "Keep the cents"):
        library.store.add_pin(text, "global")
    library.database.write("UPDATE pins SET text = CAST(x'55ff65' AS TEXT) WHERE id = 1")
    assert pinned(library) == ["U\ufffde", "Keep the cents"]
