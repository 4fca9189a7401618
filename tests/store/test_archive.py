import json
import os
import stat
from pathlib import Path

import pytest

from passdown.demo.writer import Writer
from tests.tools.catalogs import catalog_of, stored_bytes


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


def test_a_fork_that_outlives_its_original_keeps_the_hooks_focus(session, projects, library, cli):
    size = session.prompt("Export invoices").reply().path.stat().st_size
    library.store.supply(session.id, size, "Keep the cents")
    Writer(projects).write(session.compact().path.read_bytes()[size:])
    cli("list")
    session.path.unlink()
    assert [(h["hook_focus"], h["archived"]) for h in cli("list", "--json").json] == [("Keep the cents", False)]
    assert cli("forget", "--session", session.id, "--json").json["handoffs"] == session.handoffs


def listed(cli, *arguments):
    return [(row["id"], row["archived"]) for row in cli("list", "--json", *arguments).json]


@pytest.mark.parametrize("how", ["linked", "projects linked", "variable", "link replaced", "link redirected"])
def test_the_archive_follows_claude_codes_folder(session, home, projects, cli, monkeypatch, how):
    claude, first, second = home / ".claude", home / "first", home / "second"
    session.prompt("Export invoices").compact()
    if how.startswith("link "):
        claude.symlink_to(claude.rename(first))
    cli("list")
    session.path.unlink()
    if how == "linked":
        claude.symlink_to(claude.rename(second))
    elif how == "projects linked":
        projects.symlink_to(projects.rename(second))
    elif how == "variable":
        monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(claude.rename(second)))
    else:
        claude.unlink()
        first.rename(claude) if how == "link replaced" else claude.symlink_to(first.rename(second))
    assert listed(cli) == [(session.handoffs[0], True)]
    assert "Pending Tasks" in cli("show", session.handoffs[0]).out


def test_it_follows_another_directory_that_took_a_transcript_along(home, cli):
    gone, stays = (Writer(home / "before").prompt("Export invoices").compact() for _ in range(2))
    cli("list", "--projects", home / "before")
    gone.path.unlink()
    after = (home / "before").rename(home / "after")
    assert set(listed(cli, "--projects", after)) == {(gone.handoffs[0], True), (stays.handoffs[0], False)}
    Writer(home / ".claude/projects").prompt("Other work")
    assert listed(cli) == []


def test_two_set_ups_that_both_exist_stay_apart(seen, session, home, cli, monkeypatch):
    session.path.unlink()
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "work"))
    Writer(home / "work/projects").prompt("Other work")
    assert listed(cli) == []


def test_facts_that_a_cut_transcript_has_lost_stay_known(seen, session, library, cli):
    [record] = [json.loads(line) for line in session.path.read_text().splitlines() if "isCompactSummary" in line]
    bare = {key: value for key, value in record.items() if key not in ("cwd", "version")}
    session.path.write_text(json.dumps(bare) + "\n")
    assert cli("list", "--json").json[0]["pre_tokens"] is None
    before = library.database.path.read_bytes()
    cli("list")
    assert library.database.path.read_bytes() == before
    session.path.unlink()
    assert cli("list", "--full", "--json").json == [seen | {"archived": True, "line": 1}]


@pytest.mark.parametrize("moved", [False, True])
def test_a_rewritten_summary_replaces_every_old_copy(session, projects, home, cli, moved):
    session.prompt("Export invoices").compact(files="The client is Zebra Holdings")
    cli("list")
    if moved:
        (projects / "-moved").mkdir()
        session.path = session.path.rename(projects / "-moved" / session.path.name)
    session.path.write_bytes(session.path.read_bytes().replace(b"Zebra", b"[cut]"))
    cli("list")
    session.path.unlink()
    assert "[cut] Holdings" in cli("show", session.handoffs[0]).out
    assert b"Zebra" not in stored_bytes(home)


DAMAGE = [
    "facts = '{torn'",
    "facts = '[]'",
    "facts = x'ff00'",
    "facts = CAST(x'7bff' AS TEXT)",
    "facts = replace(facts, 'timestamp', 'timestanp')",
    """facts = replace(facts, '"title":"Export invoices"', '"title":7')""",
    """facts = replace(facts, '"sections":[', '"sections":[1,')""",
    "path = 7",
]


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_row_costs_that_row_and_a_warning(session, library, cli, damage):
    first, second, third = session.prompt("Export invoices").compact().compact().compact().handoffs
    cli("list")
    transcript = session.path.read_bytes()
    session.path.unlink()
    library.database.write(f"UPDATE handoffs SET {damage} WHERE id = ?", second)
    result = cli("list", "--json")
    assert ([row["id"] for row in result.json], "Skipped 1 damaged handoff" in result.err) == ([third, first], True)
    assert "warning  store        Skipped 1 damaged handoff" in cli("doctor").out
    session.path.write_bytes(transcript)
    cli("list")
    session.path.unlink()
    assert (len(listed(cli)), cli("list").err) == (3, "")


def test_a_row_that_sqlite_cannot_read_costs_only_itself(session, library, cli):
    session.prompt("Export invoices").compact().compact().compact()
    cli("list")
    session.path.unlink()
    data = bytearray(library.database.path.read_bytes())
    start = data.index(f"{session.handoffs[1]}{session.path}{session.id}{{".encode())
    data[start - 2 : start] = b"\xff\x7f"  # The record's header now gives its text more bytes than it has.
    library.database.path.write_bytes(data)
    result = cli("list", "--json")
    assert ([row["id"] for row in result.json], "1 damaged handoff" in result.err) == (session.handoffs[::-2], True)


def test_damage_deep_in_one_text_stops_no_search_and_spoils_no_export(session, library, home, cli):
    session.prompt("Export invoices").compact(files="zebra " * 5000).compact(files="heron")
    files = cli("export", home / "notes", "--json").json
    session.path.unlink()
    data = bytearray(library.database.path.read_bytes())
    page = next(at for at in range(0, len(data), 4096) if data[at : at + 4096].count(b"zebra") > 680)
    data[page : page + 4] = b"\x7f\xff\xff\xff"  # The number of the text's next page.
    library.database.path.write_bytes(data)
    assert [hit["id"] for hit in cli("search", "heron", "--json").json] == session.handoffs[1:]
    assert "is damaged" in cli("show", session.handoffs[0]).out
    assert (cli("export", home / "notes", "--json").json, "zebra" in Path(files[1]).read_text()) == (files[:1], True)


def test_an_early_handoff_shows_only_if_its_record_never_does(seen, session, library, projects):
    [real] = library.archive.handoffs()

    def keep_early(name):
        library.archive.keep([(real._replace(id=name, line=0, offset=session.path.stat().st_size), name)])

    keep_early("superseded")
    session.compact()
    keep_early("last")
    assert len(catalog_of(projects).handoffs) == 2
    session.path.unlink()
    assert {handoff.id for handoff in catalog_of(projects).handoffs} == {*session.handoffs, "last"}


def test_an_export_removes_its_own_partial_files_only_and_follows_a_change(seen, session, library, home, cli):
    [name] = cli("export", home / "notes", "--json").json
    folder = home / "notes/invoices"
    for leftover in (".passdown-writing-1a2b", "mine.partial"):
        (folder / leftover).touch()
        os.utime(folder / leftover, (0, 0))
    library.store.give(session.id, 1, "Never use floats")
    cli("export", home / "notes")
    assert {str(file) for file in folder.iterdir()} == {name, str(folder / "mine.partial")}
    assert Path(name).read_text().endswith("## Given back\n\nNever use floats\n")
