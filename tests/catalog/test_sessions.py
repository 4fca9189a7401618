"""Copies of a session, spellings of a project, the default session, and what the hooks add to a listing."""

import unicodedata

import pytest

from passdown.demo.writer import Writer
from passdown.host.repos import project_key
from passdown.services.brief import after_clear
from passdown.services.lookup import newest_session
from tests.tools.catalogs import catalog_of, copied, handoffs_of, started

COPIES = ["fork", "sdk", "branch", "background"]


def compacted(writer):
    return writer.prompt("Export invoices as CSV").reply().compact(pending=["Write the tests"]).reply()


@pytest.mark.parametrize("how", COPIES)
@pytest.mark.parametrize("origin_goes_on", [False, True])
def test_a_copied_handoff_is_listed_once_where_it_happened(session, projects, cli, how, origin_goes_on):
    copy = copied(compacted(session), projects, how).prompt("Try tabs instead").reply()
    session.clock += 3600 * origin_goes_on
    session.reply()
    assert [(row["id"], row["session_id"]) for row in cli("list", "--json").json] == [(session.handoffs[0], session.id)]
    assert cli("stats", "--json").json["compactions"] == 1
    for named in ([], [copy.handoffs[0]], [copy.handoffs[0][:8]]):
        assert cli("show", *named, "--json").json["id"] == session.handoffs[0]


@pytest.mark.parametrize("how", COPIES)
def test_a_copy_stands_in_for_a_transcript_that_is_gone(session, projects, cli, how):
    copy = copied(compacted(session), projects, how)
    cli("list")
    session.path.unlink()
    assert [(row["session_id"], row["archived"]) for row in cli("list", "--json").json] == [(copy.id, False)]
    assert cli("show", session.handoffs[0], "--json").json["path"] == str(copy.path)
    copy.path.unlink()
    assert [(row["session_id"], row["archived"]) for row in cli("list", "--json").json] == [(session.id, True)]


def test_forgetting_a_copys_id_forgets_the_handoff(session, projects, cli):
    copy = copied(compacted(session), projects, "sdk")
    cli("list")
    assert cli("forget", copy.handoffs[0]).status == 0
    cli("list")
    for writer in (session, copy):
        writer.path.unlink()
    assert cli("list", "--json").json == []


def test_forks_of_forks_are_one_handoff_even_without_the_one_between(session, projects):
    between = copied(compacted(session), projects, "sdk")
    last = copied(between, projects, "sdk").prompt("Try tabs instead").reply().compact()
    expected = [session.handoffs[0], last.handoffs[1]]
    assert [handoff.id for handoff in handoffs_of(projects)] == expected
    between.path.unlink()
    catalog = catalog_of(projects, archive=False)
    assert [handoff.id for handoff in catalog.handoffs_in(catalog.session(last.id))] == expected


def test_two_sessions_that_wrote_the_same_summary_at_once_keep_both(projects):
    for _ in range(2):
        compacted(Writer(projects, clock=1.7e9))
    assert len(handoffs_of(projects)) == 2


def test_a_replay_at_the_end_makes_a_session_neither_old_nor_full(projects):
    replayed = Writer(projects, clock=1e9).prompt("Export invoices as CSV").reply()
    early = replayed.path.read_bytes()
    replayed.clock = 1.6e9
    replayed.compact().write(early)
    compacted(Writer(projects, clock=1.5e9))
    newest = newest_session(catalog_of(projects))
    assert (newest.id, newest.tokens) == (replayed.id, 9_000)


@pytest.mark.parametrize(
    "spellings",
    [
        ["/srv/café", unicodedata.normalize("NFD", "/srv/café")],
        ["/srv/shop", "/srv/shop/", "/srv//shop", "/srv/shop/."],
        ["C:\\Code\\Shop", "c:/code/shop/", "\\\\?\\C:\\Code\\Shop", "/mnt/c/Code/Shop"],
        ["\\\\nas\\Code\\shop", "//NAS/code/shop"],
        ["/Users/dev/Shop", "/Users/dev/shop"],
    ],
)
def test_one_project_however_it_is_spelled(projects, cli, spellings):
    for cwd in spellings:
        compacted(Writer(projects, cwd))
    assert {row["project"] for row in cli("list", "--json").json} == {catalog_of(projects).projects[0].path}
    assert catalog_of(projects).projects[0].path in spellings
    for spelling in spellings:
        assert cli("stats", "--project", spelling, "--json").json["compactions"] == len(spellings)


@pytest.mark.parametrize(
    ("project", "folders"),
    [
        ("/w/conductor/workspaces/shop", ["oslo", "lima/api", "kyiv/.claude/worktrees/fix"]),
        ("/w/shop", [".conductor/oslo", ".conductor/lima/api", ".claude/worktrees/fix", ".worktrees/a/b"]),
    ],
)
def test_worktrees_that_are_gone_are_one_project_and_what_was_stored_under_one_follows(
    projects, library, cli, project, folders
):
    sessions = [compacted(Writer(projects, f"{project}/{folder}")) for folder in folders]
    handoffs = catalog_of(projects, archive=False).handoffs
    library.archive.keep((h._replace(project=sessions[0].cwd), "Summary") for h in handoffs)
    library.store.add_pin("Amounts stay in cents", "project", sessions[0].cwd)
    assert {handoff.project for handoff in handoffs} == {project}
    assert "Amounts stay in cents" in cli("draft", sessions[1].path).out
    other = compacted(Writer(projects, sessions[0].cwd.replace("shop", "blog")))
    assert "Amounts stay in cents" not in cli("draft", other.path).out
    for session in (*sessions, other):
        session.path.unlink()
    assert [(found.path, len(found.sessions)) for found in catalog_of(projects).projects] == [(project, len(folders))]


def test_a_conductor_workspace_that_is_gone_joins_the_checkout_that_a_live_one_names(home, projects):
    workspaces, admin = home / "conductor/workspaces/shop", home / "code/shop/.git/worktrees/lima"
    for folder in (workspaces / "lima", admin):
        folder.mkdir(parents=True)
    (workspaces / "lima/.git").write_text(f"gitdir: {admin}\n")
    (admin / "commondir").write_text("../..\n")
    for cwd in (workspaces / "lima", workspaces / "oslo", home / "code/shop"):
        compacted(Writer(projects, str(cwd)))
    assert [project.path for project in catalog_of(projects).projects] == [str(home / "code/shop")]


def test_other_folders_are_other_projects():
    assert (
        len({project_key(path) for path in ("/srv/shop", "/srv/shop2", "/srv/shop/api", "C:\\shop", "D:\\shop")}) == 5
    )


def test_a_link_is_its_folder_and_a_pin_under_either_name_applies(home, projects, library, cli):
    folder, link = home / "ledger", home / "books"
    folder.mkdir()
    link.symlink_to(folder)
    sessions = [compacted(Writer(projects, str(cwd))) for cwd in (link, folder)]
    library.store.add_pin("Amounts stay in cents", "project", str(link))
    assert [project.path for project in catalog_of(projects).projects] == [str(folder)]
    assert all("Amounts stay in cents" in cli("draft", session.path).out for session in sessions)
    assert len(cli("forget", "--project", link, "--json").json["sessions"]) == 2


@pytest.mark.parametrize(
    ("first", "last", "headless"),
    [
        ({"entrypoint": "sdk-cli"}, {"entrypoint": "sdk-cli"}, True),
        ({"entrypoint": "sdk-py", "promptSource": "sdk"}, {"entrypoint": "sdk-py"}, True),
        ({"entrypoint": "sdk-cli"}, {"entrypoint": "cli"}, False),
        ({"entrypoint": "cli"}, {"entrypoint": "sdk-cli"}, False),
        ({"entrypoint": "sdk-cli", "origin": {"kind": "human"}}, {"entrypoint": "sdk-cli"}, False),
        ({"entrypoint": "claude-desktop", "promptSource": "sdk"}, {"entrypoint": "claude-desktop"}, False),
    ],
)
def test_a_headless_run_is_the_default_only_when_there_is_no_other(home, projects, library, first, last, headless):
    run = Writer(projects, str(home)).prompt("Write a commit message for the exporter", **first)
    run.record("assistant", message={"model": "m", "content": "Add it", "usage": {"input_tokens": 9}}, **last)
    assert newest_session(catalog_of(projects)).headless == headless
    older = compacted(Writer(projects, clock=1e9))
    assert newest_session(started(projects).scanner.scan(glance=True)).id == (older if headless else run).id


def test_each_handoff_has_the_note_that_went_back_after_it(session, projects, library, cli):
    session.prompt("Export invoices as CSV").reply()
    for note in ("Amounts stay in cents", "", "Never push"):
        library.store.give(session.id, session.path.stat().st_size, note)
        session.compact(pending=["Write the tests"]).reply()
    session.compact(pending=["Write the tests"])
    library.store.give(session.id, session.path.stat().st_size, "For a summary that is not written yet")
    expected = [None, "Never push", None, "Amounts stay in cents"]
    for command in (["list"], ["search", "tests"]):
        assert [row["restored"] for row in cli(*command, "--json").json] == expected
    assert cli("show", session.handoffs[2], "--json").json["restored"] == "Never push"
    assert cli("stats", "--json").json["restored"] == 2
    assert "Notes given back 2 (50%)" in cli("stats").out
    copy = copied(session, projects, "background")
    session.path.unlink()
    assert [row["restored"] for row in cli("list", "--json").json] == expected
    copy.path.unlink()
    assert [row["restored"] for row in cli("list", "--json").json] == expected


def test_a_session_knows_whose_brief_it_began_with(session, projects, library):
    fresh = Writer(projects).prompt("Carry on with the exporter")
    library.store.carry(compacted(session).id, str(session.path))
    after_clear(library, str(session.path), fresh.id, session.cwd)
    catalog = catalog_of(projects)
    assert (catalog.session(fresh.id).origin, catalog.session(session.id).origin) == (session.id, "")


def test_one_transcript_is_archived_with_its_subagents_and_no_other(session, projects, library):
    agent, other = compacted(compacted(session).subagent()), compacted(Writer(projects))
    assert library.scanner.archive_transcript(str(session.path)) == ""
    for writer in (session, agent, other):
        writer.path.unlink()
    assert {handoff.id for handoff in handoffs_of(projects)} == {*session.handoffs, *agent.handoffs}


def test_show_prints_standing(session, cli):
    compacted(session).compact('1. Primary Request and Intent:\n   CSV\n\n2. Standing:\n   - "stay in cents"')
    assert cli("show", "--section", "standing").out == '## 2. Standing\n\n- "stay in cents"\n'


def test_a_subagents_handoff_in_the_sessions_file_is_not_its_last(session, library):
    session.prompt("Go").reply().compact().reply().compact().reply().sidechain = True
    session.compact()
    catalog = library.scanner.scan()
    assert len(catalog.handoffs) == 3 and catalog.last_handoff(catalog.session(session.id)).id == session.handoffs[1]
