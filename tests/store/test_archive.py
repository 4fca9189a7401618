import stat
from dataclasses import replace

import pytest

from passdown.catalog.index import Index
from passdown.demo.writer import Writer
from passdown.services import sessions
from tests.tools.catalogs import catalog_of, started, stored_bytes


@pytest.fixture
def seen(session, cli):
    session.prompt("Export invoices as CSV").reply().compact(focus="keep tests", pending=["Write the tests"])
    return cli("list", "--full", "--json").json[0]


def test_a_handoff_outlives_its_transcript_and_the_cache(seen, session, library, cli):
    session.path.unlink()
    library.index.erase()
    assert cli("list", "--full", "--json").json == [seen | {"archived": True}]
    assert "Export invoices as CSV (archived)" in cli("list").out
    assert cli("search", "write", "tests", "--json").json[0]["id"] == seen["id"]


def test_a_running_scanner_marks_what_is_deleted(session, library):
    session.prompt("Export invoices").compact().subagent().prompt("Read the notes").compact()
    library.scanner.scan()
    for path in list(session.path.parent.rglob("*.jsonl")):
        path.unlink()
    [entry] = library.scanner.scan().projects[0].sessions
    assert (entry.archived, len(entry.handoffs), entry.subagents[0].handoffs[0].archived) == (True, 1, True)


def test_a_moved_transcript_shows_once_and_is_not_marked(seen, session, projects, cli):
    (projects / "-moved").mkdir()
    moved = session.path.rename(projects / "-moved" / session.path.name)
    assert [(row["path"], row["archived"]) for row in cli("list", "--json").json] == [(str(moved), False)]
    moved.unlink()
    assert [(row["path"], row["archived"]) for row in cli("list", "--json").json] == [(str(moved), True)]


def test_a_handoff_cut_from_its_transcript_stays_in_its_session(seen, session, library):
    session.path.write_bytes(b"")
    session.prompt("Start over on the exporter").compact()
    [entry] = library.scanner.scan().projects[0].sessions
    assert [handoff.archived for handoff in entry.handoffs] == [True, False]
    session.reply()
    library.scanner.look()
    assert len(library.scanner.catalog().handoffs) == 2  # It does not blink while the file waits to be read.


def test_a_focus_written_after_the_summary_reaches_the_archive(session, library, projects):
    whole = session.prompt("Export invoices").compact(focus="keep tests").path.read_bytes()
    session.path.write_bytes(b"".join(whole.splitlines(keepends=True)[:3]))
    library.scanner.scan()
    session.path.write_bytes(whole)
    library.scanner.scan()
    session.path.unlink()
    assert catalog_of(projects).handoffs[0].focus == "keep tests"


def test_the_archive_shows_only_under_the_directory_it_came_from(seen, session, projects):
    session.path.unlink()
    (other := projects.with_name("projects-2")).mkdir()
    assert catalog_of(other).handoffs == ()


def test_archiving_can_be_turned_off(session, home, cli):
    (home / ".config/passdown").mkdir(parents=True)
    (home / ".config/passdown/config.toml").write_text("archive = false")
    session.prompt("Export the zebra").compact(focus="the zebra", files="zebra.py")
    assert len(cli("list", "--json").json) == 1
    session.path.unlink()
    assert cli("list", "--json").json == []
    assert b"zebra" not in stored_bytes(home)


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


def test_export_writes_private_markdown_and_can_be_repeated(seen, session, home, cli):
    session.path.unlink()
    assert cli("export", home / "notes").out == "Wrote 1 handoff to ~/notes\n"
    [name] = cli("export", home / "notes", "--json").json
    [file] = (home / "notes" / "invoices").iterdir()
    assert (str(file), stat.S_IMODE(file.stat().st_mode)) == (name, 0o600)
    assert file.read_text().startswith("# Export invoices as CSV\n")
    assert "- Focus: keep tests" in file.read_text()
    assert "## 7. Pending Tasks\n\n- Write the tests" in file.read_text()


def test_a_transcript_cannot_steer_an_export_out_of_its_folder(projects, home, cli):
    hostile = Writer(projects, "/home/..").prompt("Export invoices")
    hostile.prompt("Text", isCompactSummary=True, uuid="../../escaped", timestamp="../../..")
    assert cli("export", home / "notes", "--json").json == [f"{home}/notes/unknown/unknown-escaped.md"]


def test_export_refuses_the_projects_directory_and_explains_a_failure(seen, home, projects, cli):
    assert "never writes" in cli("export", projects / "notes").err
    (home / "file").touch()
    assert cli("export", home / "file" / "notes").err.startswith("passdown: Cannot write ~/file/notes/")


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


def test_a_fork_that_outlives_its_original_keeps_the_hooks_focus(session, projects, library, cli):
    size = session.prompt("Export invoices").reply().path.stat().st_size
    library.store.supply(session.id, size, "Keep the cents")
    Writer(projects).write(session.compact().path.read_bytes()[size:])
    cli("list")
    session.path.unlink()
    assert [(h["hook_focus"], h["archived"]) for h in cli("list", "--json").json] == [("Keep the cents", False)]
    assert cli("forget", "--session", session.id, "--json").json["handoffs"] == session.handoffs
