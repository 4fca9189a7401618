import os
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from passdown.catalog.index import Index
from passdown.demo.writer import Writer
from passdown.hooks.run import log
from passdown.host.folders import relay_dirs
from passdown.services import sessions
from passdown.store.store import Origin
from tests.tools.catalogs import started, stored_bytes
from tests.tools.hooks import configure


@pytest.fixture
def private(projects, library, monkeypatch):
    """A session with the word "zebra" in every store, beside another project's."""
    monkeypatch.setattr(sessions, "_WORTH_A_CHECKPOINT", 1)
    Writer(projects).prompt("Export invoices").compact(files="kept.py")
    private = Writer(projects, "/home/dev/client").prompt("Count the zebra herd")
    library.store.supply(private.id, 1, "zebra from a hook")
    private.compact(focus="zebra stripes", files="zebra.py " * 2000)
    library.store.choose(private.id, private.handoffs[0], lambda old: replace(old, heading="zebra next"))
    library.scanner.scan()
    library.sessions.load(str(private.path))
    return private


@pytest.mark.parametrize("what", ["handoff", "session", "project"])
def test_forget_leaves_no_byte_even_after_more_scans(private, library, home, projects, cli, what):
    if what != "handoff":
        library.store.add_pin("zebra pin", what, private.id if what == "session" else private.cwd)
        private.subagent().prompt("Find the zebra").compact()
    arguments = {"handoff": [private.handoffs[0][:8]], "session": ["--session", private.id[:8]]}
    assert b"zebra" in stored_bytes(home)
    assert (
        private.handoffs[0] in cli("forget", *arguments.get(what, ["--project", "client"]), "--json").json["handoffs"]
    )
    assert b"zebra" not in stored_bytes(home)
    private.reply("More zebra")
    for scanning in (library, started(projects)):
        scanning.scanner.scan()
        scanning.sessions.load(str(private.path))
    assert b"zebra" not in stored_bytes(home)
    for path in list(private.path.parent.rglob("*.jsonl")):
        path.unlink()
    assert [handoff.title for handoff in library.scanner.scan().handoffs] == ["Export invoices"]
    assert b"kept.py" in stored_bytes(home)


def test_a_forgotten_sessions_later_handoffs_are_not_stored(private, home, cli):
    assert "still hold 1" in cli("forget", "--session", private.path).out
    private.compact(files="zebra again")
    assert len(cli("list", "--json").json) == 3
    assert b"zebra" not in stored_bytes(home)


def test_a_scanner_that_has_not_heard_of_the_forgetting_stores_nothing(private, library, home, cli):
    private.title("The zebra count")
    library.scanner.look()
    library.scanner.work(60)
    catalog = library.scanner.catalog()
    cli("forget", "--session", private.id)
    library.scanner.save(catalog)
    assert b"zebra" not in stored_bytes(home)


@pytest.mark.parametrize("shelf", ["outline", "checkpoint"])
def test_forgetting_just_before_another_process_writes_its_index(private, library, home, cli, monkeypatch, shelf):
    def put(*arguments):
        cli("forget", "--session", private.id)
        Index.put(library.index, *arguments)

    monkeypatch.setattr(library.index, "put", put)
    private.reply()
    library.scanner.scan() if shelf == "outline" else library.sessions.load(str(private.path))
    assert b"zebra" not in stored_bytes(home)


def test_forget_reaches_what_came_from_another_projects_directory(home, cli):
    other = Writer(home / "elsewhere").prompt("Count the zebra herd").compact()
    cli("list", "--projects", home / "elsewhere")
    assert cli("forget", other.handoffs[0]).status == 0
    assert b"zebra" not in stored_bytes(home)


def test_forgetting_a_project_reaches_a_forks_copy(private, projects, home, cli):
    Writer(projects, "/home/dev/other").write(b"".join(private.path.read_bytes().splitlines(keepends=True)[1:]))
    cli("forget", "--project", "/home/dev/client")
    cli("list")
    assert b"zebra" not in stored_bytes(home)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give one of"),
        (["a", "--session", "b"], "Give one of"),
        ([""], "No handoff"),
        (["--session", ""], "No session"),
        (["--project", ""], "No project"),
        (["--project", "nowhere"], "No project"),
    ],
)
def test_an_unclear_forget_removes_nothing(home, projects, library, cli, arguments, message):
    Writer(projects, str(home)).prompt("Work in the current folder").compact()
    library.scanner.scan()
    result = cli("forget", *arguments)
    assert (result.status != 0, message in result.err, len(library.archive.handoffs())) == (True, True, 1)


@pytest.mark.parametrize("wanted", ["nosuchproject", "docs", "."])
def test_forgetting_a_project_never_takes_a_folder_in_it_for_the_whole(projects, home, cli, monkeypatch, wanted):
    worktree = home / "app/.claude/worktrees/x"
    (worktree / "docs").mkdir(parents=True)
    session = Writer(projects, str(home / "app")).prompt("Export invoices").compact()
    cli("list")
    session.path.unlink()
    monkeypatch.chdir(worktree)
    assert cli("forget", "--project", wanted).status == 1
    assert len(cli("list", "--json").json) == 1
    assert cli("forget", "--project", "../../..").out == "Forgot 1 handoff of 1 session in ~/app\n"


def test_a_session_that_left_only_a_pin_can_be_forgotten(session, cli):
    cli("pin", "add", "Keep the cents", "--session", session.prompt("Export invoices").id)
    session.path.unlink()
    assert cli("forget", "--session", session.id[:8]).status == 0
    assert cli("pin", "list", "--json").json == []


def store_everything(library, session, word):
    """Each way in which passdown stores what it drew from a session."""
    store, size = library.store, session.path.stat().st_size
    store.supply(session.id, size, f"{word} focus")
    store.give(session.id, size, f"{word} note")
    store.carry(session.id, str(session.path))
    edit = {"ticks": {f"latest:{word}": False}, "edited": f"/compact {word}", "edited_from": f"/compact no {word}"}
    store.choose(session.id, "epoch", lambda old: replace(old, **edit))


def pass_on(library, session, heir):
    library.store.inherit(heir, Origin(session.id, str(session.path), "zebra record"), "")


def subject(what, session):
    return {"handoff": session.handoffs[:1], "session": ["--session", session.id], "project": ["--project", "client"]}[
        what
    ]


@pytest.mark.parametrize("what", ["handoff", "session", "project"])
def test_what_was_drawn_from_it_goes_too_and_is_not_stored_again(private, library, home, projects, cli, what):
    store_everything(library, private, "zebra")
    relayed = Path(relay_dirs()[0], f"{private.id}.1.a.summary")
    relayed.parent.mkdir()
    relayed.write_text("zebra summary")
    log.record("PreCompact", f"there is no transcript at /zebra/{private.id}.jsonl", ok=False)
    assert cli("forget", *subject(what, private)).status == 0
    assert b"zebra" not in stored_bytes(home)
    store_everything(started(projects), private, "zebra")
    assert b"zebra" not in stored_bytes(home)


@pytest.mark.parametrize("what", ["handoff", "session", "project"])
def test_briefs_that_passed_its_words_on_go_too(private, library, home, projects, cli, what):
    heirs = [Writer(projects).prompt("Carry on").reply() for _ in range(2)]
    for old, new in zip([private, *heirs], heirs, strict=False):
        store_everything(library, old, "zebra")
        pass_on(library, old, new.id)
        store_everything(library, new, "zebra")
        new.compact()
    assert sum(row["restored"] == "zebra note" for row in cli("list", "--json").json) == 2
    cli("forget", *subject(what, private))
    assert (b"zebra" in stored_bytes(home), library.store.origins()) == (False, {})
    assert {handoff.session_id for handoff in library.archive.handoffs()} >= {heir.id for heir in heirs}


def test_a_brief_carried_from_a_forgotten_session_is_not_stored_through_its_heir(private, library, projects, home, cli):
    cli("forget", "--session", private.id)
    heir = Writer(projects).prompt("Carry on")
    store_everything(library, private, "zebra")
    pass_on(library, private, heir.id)
    assert library.store.origin(heir.id).path == str(private.path)
    store_everything(library, heir, "zebra")
    assert b"zebra" not in stored_bytes(home)


def test_forgetting_a_handoff_spares_the_earlier_ones_focus_and_takes_the_later_ones(session, library, home, cli):
    for word in ("heron", "zebra", "zebra"):
        store_everything(library, session.prompt("Export invoices").reply(), word)
        session.compact()
    cli("list")
    cli("forget", session.handoffs[1])
    cli("list")
    session.path.unlink()
    assert [(row["hook_focus"], row["restored"]) for row in cli("list", "--json").json] == [
        (None, None),
        ("heron focus", "heron note"),
    ]
    assert b"zebra" not in stored_bytes(home)


@pytest.mark.parametrize("forked", ["before", "after"])
def test_what_is_drawn_from_a_fork_of_a_forgotten_handoff_is_not_kept(private, projects, home, cli, forked):
    if forked == "after":
        cli("forget", private.handoffs[0])
    fork = Writer(projects).write(b"".join(private.path.read_bytes().splitlines(keepends=True)[1:]))
    store_everything(started(projects), fork, "zebra")
    if forked == "before":
        cli("forget", private.handoffs[0])
    assert b"zebra" not in stored_bytes(home)


@pytest.mark.parametrize("named", ["client", "/home/dev/client", "/home/dev/client/"])
def test_a_project_is_forgotten_when_only_a_hook_saw_its_one_session(projects, library, home, cli, named):
    only = Writer(projects, "/home/dev/client").prompt("Count the herd")
    store_everything(library, only, "zebra")
    library.store.add_pin("zebra pin", "session", only.id)
    library.store.leave_out(only.id, "c0ffee")
    only.path.unlink()
    assert cli("forget", "--project", named, "--json").json["sessions"] == [only.id]
    assert not [word for word in (b"zebra", b"client", b"c0ffee") if word in stored_bytes(home)]


@pytest.mark.parametrize("what", ["handoff", "session", "project"])
def test_a_damaged_row_can_be_forgotten(private, library, home, cli, what):
    private.path.unlink()
    library.database.write("UPDATE handoffs SET facts = 'zebra' WHERE session_id = ?", private.id)
    assert cli("forget", *subject(what, private), "--json").json["handoffs"] == private.handoffs
    assert (b"zebra" in stored_bytes(home), cli("list").err) == (False, "")


def test_no_scrap_stays_in_the_files_unused_space(private, library, home, cli):
    with closing(sqlite3.connect(library.database.path)) as careless:
        careless.executescript("PRAGMA secure_delete = OFF; CREATE TABLE t AS SELECT text FROM handoffs; DROP TABLE t;")
    cli("forget", "--session", private.id)
    assert b"zebra" not in stored_bytes(home)


def test_turning_the_archive_off_removes_the_index_and_stores_no_more_text(projects, home, cli, monkeypatch):
    monkeypatch.setattr(sessions, "_WORTH_A_CHECKPOINT", 1)
    session = Writer(projects).prompt("Count the zebra herd").reply()
    cli("list")
    assert b"zebra" in stored_bytes(home)
    configure("archive = false")
    library = started(projects, archive=False)
    store_everything(library, session, "zebra")
    pass_on(library, session, "heir")
    session.compact(files="zebra.py")
    for command in ("list", "draft", "restore", "brief", "stats", "status", "doctor"):
        cli(command)
    assert b"zebra" not in stored_bytes(home)


def test_with_the_archive_off_ticks_hold_everywhere_and_an_edit_in_its_own_process(session, projects):
    library = started(projects, archive=False)
    store_everything(library, session.prompt("Count the herd"), "zebra")
    library.store.choose(session.id, "epoch", lambda old: replace(old, ticks={**old.ticks, "file:a.py": True}))
    own, other = (each.store.choices(session.id, "epoch") for each in (library, started(projects, archive=False)))
    assert [other.ticks.get(key) for key in ("latest:zebra", "file:a.py", "file:b.py")] == [False, True, None]
    assert (own.edited, other.edited) == ("/compact zebra", None)


def test_what_a_killed_hook_left_goes_within_the_hour(projects):
    (folder := Path(relay_dirs()[0])).mkdir(parents=True)
    for name in ("old.1.a.summary", "old.1..unarchived", "young.1.a.summary"):
        (folder / name).touch()
        os.utime(folder / name, (1, 1) if name.startswith("old") else None)
    started(projects)
    assert sorted(os.listdir(folder)) == ["old.1..unarchived", "young.1.a.summary"]
