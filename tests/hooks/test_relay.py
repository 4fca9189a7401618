"""The note's way from one hook to the next: across a compaction, and across /clear."""

import os
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from passdown.demo.writer import Writer, summary
from passdown.hooks.run import log
from passdown.hooks.run.archiving import as_stored
from passdown.host.folders import relay_dirs
from tests.tools.hooks import call_hook, configure, event, raw_summary

KEPT, LOST = "Never push to main.", "Always use tabs in the Makefile."
SUMMARY = summary(intent="Export invoices for the auditor.", messages=f'- "{KEPT}"')
RAW = raw_summary(SUMMARY)
SUBAGENT = {"agent_id": "a7a7ea7a", "agent_type": "general-purpose"}


def told(session):
    return session.prompt("Export the invoices as CSV").reply().prompt(KEPT).reply().prompt(LOST).reply()


@pytest.fixture(autouse=True)
def work(session):
    told(session)


@pytest.fixture
def stop(hook):
    def run(message=RAW, **fields):
        assert hook("SubagentStop", last_assistant_message=message, **fields) == ""

    return run


@pytest.fixture
def note(hook):
    """Whether SessionStart gives the person's words back."""
    return lambda **fields: LOST in hook("SessionStart", **fields)


def left():
    return sorted(Path(relay_dirs()[0]).glob("*"))


def pass_time(seconds):
    for path in left():
        os.utime(path, (time.time() - seconds,) * 2)


@pytest.mark.parametrize("pid", ["4242", ""])
@pytest.mark.parametrize("trigger", ["auto", "manual"])
def test_the_note_shows_on_the_handoff(hook, session, cli, trigger, pid):
    hook(trigger=trigger, pid=pid)
    assert {path.stat().st_mode & 0o777 for path in left()} == {0o600}
    given = hook("SessionStart", pid=pid)
    assert (KEPT in given, LOST in given) == (True, True)
    assert hook("PostCompact", trigger=trigger, compact_summary=RAW, pid=pid) == ""
    session.compact(SUMMARY)
    assert [handoff["restored"] for handoff in cli("list", "--json").json] == [given]


def test_a_large_session_is_read_once_for_both_hooks(hook, note, session, monkeypatch):
    monkeypatch.setattr("passdown.services.sessions._WORTH_A_CHECKPOINT", session.path.stat().st_size)
    hook()
    session.prompt("Carry on").reply()
    hook()
    monkeypatch.delattr("passdown.transcript.decode.decoder.Decoder.read")
    assert note()


def test_an_installed_subagent_stop_entry_keeps_and_changes_nothing(hook, stop):
    hook()
    alone = hook("SessionStart")
    hook()
    stop()
    assert not any("auditor" in path.read_text() for path in left())
    assert hook("SessionStart") == alone


def test_a_summary_counts_with_or_without_its_tags_and_in_any_language():
    assert as_stored(RAW.partition("<summary>")[2].removesuffix("</summary>")) in as_stored(RAW)
    assert as_stored(f"Here it is.\n{RAW}\n\nStanding:\n- {LOST}").endswith(LOST)
    assert as_stored("<summary>\n請求書をCSVで出力する。\n</summary>") == "Summary:\n\n請求書をCSVで出力する。"
    assert as_stored("See <details><summary>the log</summary></details>") is None


class TestASubagentsCompaction:
    def test_that_ends_first_takes_nothing_away(self, hook, stop, note):
        hook()
        stop()
        for name in ("PreCompact", "SessionStart", "PostCompact"):
            assert hook(name, **SUBAGENT) == ""
        assert note()

    def test_on_a_client_that_does_not_mark_it_is_known_by_the_open_call(self, hook, note, projects):
        old = told(Writer(projects, version="2.0.77"))
        old.reply([{"type": "tool_use", "id": "toolu_1", "name": "Task", "input": {}}])
        assert (hook(of=old), note(of=old)) == ("", False)
        old.prompt([{"type": "tool_result", "tool_use_id": "toolu_1", "content": "Found it"}])
        assert "Standing" in hook(of=old)
        assert note(of=old)


def test_stale_files_are_not_used_and_go_at_any_call(hook, stop, note, projects):
    hook()
    Path(relay_dirs()[0], "left.by.a.kill.123").write_text(RAW)
    pass_time(3600)
    stop("run the tests", of=Writer(projects))
    assert left() == []
    assert note()


def test_with_restore_off_only_the_pins_go_back(hook, stop, library):
    configure("[hooks]\nrestore = false")
    library.store.add_pin("Ask Zoë first", "global")
    hook()
    stop()
    given = hook("SessionStart")
    assert ("Ask Zoë first" in given, LOST in given) == (True, False)


@pytest.mark.parametrize("why", ["archive = false", "forgotten"])
def test_where_no_text_may_be_stored_none_is_even_for_a_moment(hook, stop, note, session, library, home, why):
    library.archive.forget([], [session.id]) if why == "forgotten" else configure(why)

    def holders():
        files = (path for name in (".cache", ".local") for path in (home / name).rglob("*") if path.is_file())
        return [path for path in files if b"auditor" in path.read_bytes() or LOST.encode() in path.read_bytes()]

    hook()
    stop()
    assert holders() == []
    assert note()
    hook("PostCompact", compact_summary=RAW)
    session.compact(SUMMARY)
    hook("SessionEnd", reason="other")
    assert holders() == []


def test_forgetting_a_session_erases_its_files(hook, stop, session, cli):
    hook()
    stop()
    assert cli("forget", "--session", session.id, "--json").status == 0
    assert left() == []


def test_a_session_id_is_never_a_path(hook, stop, note, home):
    odd = {"session_id": "../../é\0" + "x" * 300}
    hook(**odd)
    stop(**odd)
    assert note(**odd)


class TestArchiving:
    @pytest.fixture
    def kept(self, cli, session):
        def run():
            session.path.unlink()
            return [handoff["id"] for handoff in cli("list", "--json").json]

        return run

    @pytest.mark.parametrize("later", ["PreCompact", "SessionEnd", "another session's idle call"])
    def test_a_later_call_archives_what_was_written_after_the_last_hook(
        self, hook, stop, session, projects, kept, later
    ):
        hook()
        hook("SessionStart")
        session.prompt("Queued meanwhile")
        stop("run the tests")
        session.compact(SUMMARY)
        stop("run the tests", of=Writer(projects)) if " " in later else hook(later)
        assert kept() == session.handoffs

    def test_with_no_later_call_the_summary_that_the_hooks_saw_is_kept(self, hook, session, cli, kept):
        hook(trigger="manual")
        hook("SessionStart")
        hook("PostCompact", trigger="manual", compact_summary=RAW)
        assert cli("list", "--json").json == []
        session.compact(SUMMARY)
        (early,) = kept()
        assert "Export invoices for the auditor." in cli("show", early).out
        assert cli("show", early, "--json").json["trigger"] == "manual"

    def test_and_gives_way_to_the_real_one(self, hook, session, kept):
        hook("PostCompact", compact_summary=RAW)
        session.compact(SUMMARY)
        hook("SessionEnd", reason="prompt_input_exit")
        assert kept() == session.handoffs

    def test_no_mark_stays_behind(self, hook, stop, session):
        hook()
        stop()
        hook("SessionStart")
        hook("PostCompact", compact_summary=RAW)
        session.compact(SUMMARY)
        pass_time(100)
        stop("run the tests")
        assert {path.suffix for path in left()} == {".served"}


class TestClear:
    @pytest.fixture
    def clear(self, hook, projects, session, cli):
        cli("brief", session.path, "--carry")

        def run(of=session, ended_in="4242", began_in="4242", reason="clear"):
            assert hook("SessionEnd", of=of, pid=ended_in, reason=reason) == ""
            new = Writer(projects)
            return new, hook("SessionStart", of=new, source="clear", pid=began_in)

        return run

    def test_the_brief_arrives_once(self, clear, hook):
        new, given = clear()
        assert LOST in given
        assert hook("SessionStart", of=new, source="clear") == ""
        assert clear(new)[1] == clear()[1] == ""

    @pytest.mark.parametrize("lock", ["IMMEDIATE", "EXCLUSIVE"])
    def test_a_locked_store_gives_it_and_is_not_logged_as_ok(self, clear, library, lock):
        with closing(sqlite3.connect(library.database.path)) as other:
            other.execute(f"BEGIN {lock}")
            assert LOST in clear()[1]
        assert (log.runs()[-1].ok, "is locked" in log.runs()[-1].detail) == (False, True)

    def test_with_no_cache_to_write_to_it_goes_through_the_temporary_files(self, clear, home, temporary_files):
        shutil.rmtree(home / ".cache", ignore_errors=True)
        (home / ".cache").write_text("a file in the way")
        assert LOST in clear()[1]
        assert [folder.stat().st_mode & 0o777 for folder in temporary_files.iterdir()] == [0o700]

    def test_on_a_full_disk_the_files_name_is_enough(self, clear, monkeypatch):
        monkeypatch.setattr("passdown.hooks.run.relay._overwrite", lambda descriptor, _: os.close(descriptor))
        assert LOST in clear()[1]

    def test_the_new_sessions_compaction_gives_back_what_it_inherited(self, clear, note):
        new, _ = clear()
        assert note(of=new.prompt("Go on").reply())

    @pytest.mark.parametrize("how", [{"began_in": "777"}, {"ended_in": "", "began_in": ""}, {"reason": "logout"}])
    def test_only_its_own_clear_gets_it(self, clear, projects, how):
        assert clear(**how)[1] == ""
        assert clear(told(Writer(projects)))[1] == ""

    def test_not_after_an_hour(self, clear, monkeypatch):
        later = time.time() + 3700
        monkeypatch.setattr("passdown.store.store.time", type("Clock", (), {"time": lambda: later}))
        assert clear()[1] == ""

    def test_a_plain_one_gets_the_projects_and_the_global_pins(self, library, session, projects):
        library.store.add_pin("For this session", "session", session.id)
        library.store.add_pin("For this project", "project", session.cwd)
        library.store.add_pin("For all", "global")
        call_hook(event(session, "SessionEnd"))
        given = call_hook(event(Writer(projects), "SessionStart", source="clear"))
        assert [text in given for text in ("For this session", "For this project", "For all", LOST)] == [0, 1, 1, 0]
