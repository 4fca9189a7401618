import shutil

import orjson
import pytest

from passdown.catalog.files import TranscriptFile
from passdown.demo.writer import Writer, summary
from passdown.transcript.decode.decoder import LEAD_IN
from tests.tools.catalogs import catalog_of, copied, handoffs_of


def facts(projects):
    return [(handoff.trigger, handoff.focus) for handoff in handoffs_of(projects)]


def begun(writer):
    return writer.prompt("Export invoices as CSV for the accountant").reply()


def test_a_recent_compaction_with_all_its_facts(session, projects):
    begun(session).reply(tokens=301_000).compact(focus="keep the tests\nand the dialect", pending=["Write the tests"])
    [handoff] = handoffs_of(projects)
    assert (handoff.id, handoff.session_id, handoff.line) == (session.handoffs[0], session.id, 5)
    assert (handoff.trigger, handoff.focus) == ("manual", "keep the tests\nand the dialect")
    assert (handoff.pre_tokens, handoff.post_tokens, handoff.version) == (301_000, 9_000, "2.1.358")
    assert handoff.sections[6] == ("pending", "Pending Tasks")


def test_each_compaction_has_its_own_focus(session, projects):
    begun(session).compact().reply().compact(focus="one").compact(focus="").compact(focus="two").reply().compact()
    assert facts(projects) == [("auto", None), ("manual", "one"), ("manual", None), ("manual", "two"), ("auto", None)]


@pytest.mark.parametrize("version", ["0.2.9", ""])
def test_version_0_2_has_no_flag(projects, version):
    old = begun(Writer(projects))
    old.path.unlink()
    old.version = version
    begun(old).prompt(f"{LEAD_IN}. A stray sentence.").reply().prompt([{"type": "text", "text": summary()}])
    assert [len(handoff.sections) for handoff in handoffs_of(projects)] == [1, 9]


def test_version_1_0_has_no_boundary_so_the_command_shows_a_manual_one(projects):
    old = begun(Writer(projects, version="1.0.83"))
    old.prompt(summary(), isCompactSummary=True).command("compact", "keep tests", "Compacted").reply()
    old.prompt(summary(), isCompactSummary=True).reply()
    assert facts(projects) == [("manual", "keep tests"), (None, None)]


def test_attachments_can_stand_between_boundary_summary_and_command(session, projects):
    begun(session).record("system", subtype="compact_boundary", compactMetadata={"trigger": "manual", "preTokens": 7})
    session.record("attachment", attachment={"type": "file"}).prompt(summary(), isCompactSummary=True)
    session.record("attachment", attachment={"type": "todo"}).note("queue-operation", operation="enqueue", content="Go")
    session.command("compact", "keep it", "Compacted")
    [handoff] = handoffs_of(projects)
    assert (handoff.focus, handoff.pre_tokens, handoff.post_tokens) == ("keep it", 7, None)


def test_a_rewind_summary_takes_no_later_focus(session, projects):
    begun(session).record("system", subtype="compact_boundary", compactMetadata={"trigger": "manual"})
    session.prompt(summary(), isCompactSummary=True, summarizeMetadata={"direction": "up_to"})
    session.command("compact", "too soon", "Not enough messages", failed=True)
    assert facts(projects) == [("manual", None)]


@pytest.mark.parametrize("version", ["2.1.358", "1.0.83"])
def test_a_failed_compact_gives_its_focus_to_no_handoff(projects, version):
    session = begun(Writer(projects, version=version)).command("compact", "before", "Error", failed=True)
    session.compact() if version.startswith("2") else session.prompt(summary(), isCompactSummary=True)
    session.command("compact", "after", "Error: cancelled", failed=True)
    assert [focus for _, focus in facts(projects)] == [None]
    assert len(catalog_of(projects).sessions[str(session.path)].failed) == 2


def test_what_only_looks_like_a_compaction(session, projects):
    nested = {"type": "user", "isCompactSummary": True, "message": {"content": summary()}}
    begun(session).record("system", subtype="microcompact_boundary").note("summary", summary="A title", leafUuid="x")
    session.record("progress", data={"message": nested}).note("api-request-blob", message=nested)
    session.prompt(summary()).reply(summary()).run("cat log", orjson.dumps(nested).decode())
    session.record("system", subtype="compact_boundary").reply()
    assert handoffs_of(projects) == []


def test_a_boundary_whose_summary_was_lost_lends_nothing_to_the_next(session, projects):
    begun(session).record("system", subtype="compact_boundary", compactMetadata={"trigger": "manual"}).reply()
    session.prompt(summary(), isCompactSummary=True)
    assert facts(projects) == [(None, None)]


def test_a_fork_leaves_the_handoff_with_the_session_where_it_happened(session, projects):
    begun(session).compact(focus="keep tests").reply()
    forked = copied(session, projects, "fork").prompt("Try it another way instead").reply().compact()
    session.clock += 3600
    session.reply()
    assert [(h.session_id, h.focus) for h in handoffs_of(projects)] == [(session.id, "keep tests"), (forked.id, None)]


def test_a_fork_holds_the_handoff_when_its_origin_is_gone(session, projects):
    forked = copied(begun(session).compact(focus="keep tests"), projects, "fork")
    session.path.unlink()
    assert [(h.session_id, h.focus, h.archived) for h in handoffs_of(projects)] == [(forked.id, "keep tests", False)]


def test_records_replayed_with_other_bytes_count_once(session, projects):
    begun(session).compact(focus="keep tests").reply()
    session.write(session.path.read_bytes().replace(b'"external"', b'"replayed"'))
    assert facts(projects) == [("manual", "keep tests")]
    assert catalog_of(projects).sessions[str(session.path)].failed == ()


def test_a_summary_with_no_uuid_has_a_steady_id(session, projects):
    begun(session).prompt(summary(), isCompactSummary=True, uuid=None)
    shutil.copy(session.path, session.path.with_name("copy.jsonl"))
    [handoff] = handoffs_of(projects)
    assert len(handoff.id) == 8


@pytest.mark.parametrize("beside", [False, True])
def test_a_subagent_with_handoffs_nests_under_its_session(session, projects, beside):
    begun(session)
    agent = session.subagent()
    if beside:
        agent.path = session.path.with_name("agent-a1.jsonl")
    agent.prompt("Read the notes on rounding").reply().compact()
    session.subagent("quiet").prompt("Look around the repository").reply()
    session.subagent("acompact-1").prompt("Summarise").compact()
    [entry] = catalog_of(projects).projects[0].sessions
    [nested] = entry.subagents
    assert (entry.handoffs, nested.title) == ((), "Read the notes on rounding")
    assert [(handoff.subagent, handoff.session_id) for handoff in nested.handoffs] == [(True, session.id)]


def test_a_sidechain_compaction_in_the_main_file_is_a_subagents(session, projects):
    begun(session).reply(tokens=50_000).sidechain = True
    session.compact()
    [entry] = catalog_of(projects).projects[0].sessions
    assert (entry.handoffs[0].subagent, entry.tokens) == (True, 50_000)


def test_projects_group_worktrees_and_tell_namesakes_apart(projects):
    for cwd in (
        "/home/dev/shop/api",
        "/home/dev/shop/api/.worktrees/fix",
        "/home/dev/shop/api/.claude/worktrees/try",
        "/home/dev/blog/api",
        "D:\\code\\posh",
        "D:\\code\\posh\\.claude\\worktrees\\x",
    ):
        begun(Writer(projects, cwd))
    found = {project.name: len(project.sessions) for project in catalog_of(projects).projects}
    assert found == {"api (shop)": 3, "api (blog)": 1, "posh": 2}


def test_the_project_is_the_first_folder_until_the_session_is_moved(session, projects):
    begun(session.note("mode", mode="normal")).cwd = "/home/dev/invoices/src"
    session.reply()
    assert catalog_of(projects).projects[0].path == "/home/dev/invoices"
    session.note("relocated", relocatedCwd="/home/dev/website").reply().reply()
    assert catalog_of(projects).projects[0].path == "/home/dev/website"


def test_sessions_sort_by_their_last_message_and_not_by_the_files_time(projects):
    old, new = begun(Writer(projects, clock=1e9)), begun(Writer(projects, clock=1.5e9))
    old.title("Renamed later")
    assert [entry.id for entry in catalog_of(projects).projects[0].sessions] == [new.id, old.id]


def test_the_ending_gives_branch_model_and_context(session, projects):
    begun(session).branch = "csv"
    session.reply(tokens=120_000).prompt("x" * (2 << 20))
    session.record("assistant", message={"model": "<synthetic>", "usage": {"input_tokens": 1}})
    entry = catalog_of(projects).sessions[str(session.path)]
    assert (entry.branch, entry.model, entry.tokens) == ("csv", session.model, 120_000)
    session.compact()
    assert catalog_of(projects).sessions[str(session.path)].tokens == 9_000


@pytest.mark.parametrize("early", [True, False])
def test_a_glance_gives_titles_before_the_handoffs(session, library, early):
    begun(session).title("CSV exporter" if early else "First guess").run("cat log", "x" * 100_000).compact()
    session.run("cat log", "x" * 100_000)
    if not early:
        session.title("CSV exporter").reply().reply()
    glanced = library.scanner.scan(glance=True)
    assert (glanced.projects[0].sessions[0].title, glanced.handoffs, glanced.unread) == ("CSV exporter", (), 1)
    assert len(library.scanner.scan().handoffs) == 1


def test_a_file_with_no_conversation_is_no_session(session, projects):
    session.note("file-history-snapshot", snapshot={})
    session.path.with_name("empty.jsonl").touch()
    assert catalog_of(projects).projects == ()


def test_a_file_that_trips_a_bug_hides_no_other(projects, cli, monkeypatch):
    odd = Writer(projects).prompt("Odd").compact()
    Writer(projects).prompt("Ordinary").compact()
    update = TranscriptFile.update
    monkeypatch.setattr(TranscriptFile, "update", lambda f, **how: 1 / (f.path != str(odd.path)) and update(f, **how))
    listed = cli("list", "--json")
    assert [row["title"] for row in listed.json] == ["Ordinary"] and "ZeroDivisionError" in listed.err
