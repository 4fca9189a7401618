"""What reaches the session after a `/clear`, and what that session gives back after its own compactions."""

import json
import sqlite3
import time
from contextlib import closing

import pytest

from passdown.demo.writer import REFUSED, Writer, pasted
from passdown.services.brief import after_clear, brief, carry
from passdown.services.restore import leave_out, restore_now
from passdown.store import database
from passdown.text import notes
from tests.ledger.test_standing import compact
from tests.restore.test_note import SPEC, body, quoted, told
from tests.tools.catalogs import copied, started, stored_bytes


@pytest.fixture
def old(session):
    return told(session, f"Build the report. Never round twice.{pasted(SPEC)}")


@pytest.fixture
def heir(projects):
    return Writer(projects, clock=time.time() + 60)


def cleared(library, old, heir):
    return after_clear(library, str(old.path), heir.id, old.cwd)


def given_later(library, heir):
    return restore_now(library, str(told(heir, "Go on").path)).text


def test_a_carried_brief_is_made_at_the_clear_and_goes_once(old, heir, library, projects):
    library.store.add_pin("Only for that work", "session", old.id)
    assert cleared(library, old, Writer(projects)).text == ""
    carry(library, str(old.path))
    told(old, "and in euros")
    library.store.add_pin("Amounts are cents", "global")
    text = cleared(library, old, heir).text
    assert text == brief(library, str(old.path)).text and "> and in euros" in text and "- Amounts are cents" in text
    assert "report" not in cleared(library, old, Writer(projects)).text
    assert "- Only for that work" in given_later(library, heir)


def test_a_carry_lapses_after_an_hour(old, heir, library, monkeypatch):
    carry(library, str(old.path))
    later = time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    assert cleared(library, old, heir).text == ""


@pytest.mark.parametrize("archive", [True, False])
def test_the_heir_gives_back_the_record_as_it_stood_at_the_clear(old, heir, projects, home, archive):
    library = started(projects, archive=archive)
    compact(told(old, "a private aside"), "Rejected: pandas")
    leave_out(library, old.id, brief(library, str(old.path)).items[1])
    carry(library, str(old.path))
    cleared(library, old, heir)
    old.path.unlink() if archive else told(old, "Always answer in French.")
    text = given_later(library, heir)
    assert quoted(SPEC) in text and text.count("[Pasted") == 1 and "French" not in text and "private" not in text
    assert "by the user]\n\n[A new session began here.]\n> Go on" in text and "- Rejected: pandas" in text
    assert (b"round twice" in stored_bytes(home)) == archive and b"private" not in stored_bytes(home)


def test_a_record_passes_down_a_line_of_sessions_and_its_cuts_name_their_own(old, library, projects, printed):
    last = old
    for number in range(3):
        carry(library, str(told(last, *(f"Report {number}{n}.\n{SPEC}" for n in range(6))).path))
        cleared(library, last, last := Writer(projects))
    text = given_later(library, last)
    assert text.count("[A new session began here.]") == 3 and "> Build the report. Never round twice." in text
    assert "Report 00.\n" in printed(text)


def test_a_carried_brief_arrives_though_the_store_is_locked(old, heir, library, monkeypatch):
    monkeypatch.setattr(database, "_BUSY_SECONDS", 0)
    carry(library, str(old.path))
    with closing(sqlite3.connect(library.database.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        note = cleared(library, old, heir)
    assert "Never round twice" in note.text and "locked" in note.troubles[0]
    heir.record("attachment", attachment={"type": "hook_additional_context", "content": [note.text]})
    assert "Never round twice" in given_later(library, heir)


def test_a_pasted_brief_is_inherited_and_is_no_message(old, heir, library):
    heir.prompt(f"{brief(library, str(old.path)).text} Add the totals").reply()
    text = body(given_later(library, heir))
    assert text.count("Never round twice") == 1 and text.endswith("began here.]\n> Add the totals\n\n> Go on")


def test_a_pasted_brief_is_inherited_as_it_was_pasted(old, heir, library):
    text = brief(library, str(compact(old, "Rejected: pandas").path)).text.replace("round twice", "round up")
    told(old, "drop the table")
    given = given_later(library, told(heir, "Hello", pasted(text)))
    assert "> Build the report. Never round up." in given and "drop the table" not in given
    assert f"{notes.PASTE_OPENS}\n{quoted(SPEC)}\n" in given and "- Rejected: pandas" in given


@pytest.mark.parametrize("how", ["fork", "sdk"])
def test_a_fork_gives_back_what_was_said_before_its_first_handoff(old, projects, library, how):
    records = old.compact().path.read_bytes().splitlines(keepends=True)
    told(old, "Export it")
    fork = copied(old, projects, how)
    if how == "sdk":
        fork.path.write_bytes(b"".join(fork.path.read_bytes().splitlines(keepends=True)[len(records) - 2 :]))
    told(old, "Always answer in French.")
    text = given_later(library, fork)
    assert text.count("Never round twice") == text.count("Export it") == 1 and "French" not in text


def test_an_origin_that_can_no_longer_be_read_is_said_to_be_missing(old, heir, projects):
    library = started(projects, archive=False)
    carry(library, str(old.path))
    cleared(library, old, heir)
    old.path.unlink()
    assert body(given_later(library, heir)).startswith("[Some messages of earlier sessions")


def test_no_secret_is_stored_with_the_record(session, heir, library):
    carry(library, str(told(session, f"Connect. The password is{pasted('madeUpHeron42x')}").path))
    cleared(library, session, heir)
    assert b"madeUpHeron" not in library.database.path.read_bytes()
    assert "\n\n> Connect. The password is\n" in given_later(library, heir)


def test_a_plans_clear_context_takes_the_record_along_with_no_command(old, heir, library):
    old.clock = time.time()
    old.tool("ExitPlanMode", {"plan": "# The report"}, REFUSED, error=True)
    assert "Never round twice" in cleared(library, old, heir).text
    assert "Never round twice" in given_later(library, heir)


def test_a_clear_typed_after_refusing_a_plan_is_a_clean_start(projects, heir, library):
    old = told(Writer(projects, clock=time.time() - 30), "Plan it")
    assert cleared(library, old.tool("ExitPlanMode", {"plan": "# It"}, REFUSED, error=True), heir).text == ""


def test_a_session_begun_by_a_plan_finds_the_record_without_any_hook(old, heir, library, cli):
    closing_words = "If you need specific details from before exiting plan mode, read the full transcript at:"
    heir.prompt(f"Implement the following plan:\n\n# The report\n\n{closing_words} {old.path}").reply()
    old.clock = heir.clock + 60
    told(old, "Always answer in French.")
    text = given_later(library, heir)
    assert "Never round twice" in text and "French" not in text
    assert [hit["session_id"] for hit in cli("recall", "twice", "--session", heir.id, "--json").json] == [old.id]


def test_a_clear_in_the_middle_of_the_heirs_file_ends_the_inheritance(old, heir, library):
    carry(library, str(old.path))
    cleared(library, old, heir)
    assert body(given_later(library, told(heir, "Hello").command("clear"))) == "> Go on"


def test_what_the_release_before_carried_and_inherited_still_arrives(old, heir, library, projects):
    rows = [
        ["rule", "Never push to main.", True, "2026-01-05T10:02:00Z"],
        ["decision", "Rejected: pandas", True, None],
        ["message", "The agent asked: Which separator?\nThe user answered: Semicolons", True, "2026-01-05T10:01:00Z"],
        ["message", "Do:\n[pasted, and perhaps not the user's own words:]\nthis\n[end of the paste]", True, None],
    ]
    library.database.write("INSERT INTO inherited VALUES (?, 'gone', '/gone', 'x', ?)", heir.id, json.dumps(rows))
    text = given_later(library, heir)
    assert f"{notes.SAVED}\n> Never push to main.\n" in text
    assert body(text).split("\n\n")[:3] == [
        "[Some messages of earlier sessions are not here.]",
        "> Do:\n[Pasted, so perhaps not the user's own words:]\n> this",
        '[The agent asked: "Which separator?"]\n> Semicolons',
    ]
    assert f"{notes.DECISIONS}\n- Rejected: pandas" in text
    library.database.write("INSERT INTO carried VALUES (?, '/p', 'Stored words', '[]', ?)", old.id, time.time())
    assert "Never round twice" in cleared(library, old, Writer(projects)).text


def test_carrying_names_its_session_and_says_when_no_hook_can_deliver(old, cli):
    said = cli("brief", old.path, "--carry").err
    assert old.id[:8] in said and "hooks install" in said and "--copy" in said
    cli("hooks", "install", "--yes")
    assert f"next /clear in session {old.id[:8]} (Build the report" in cli("brief", old.path, "--carry").err
    result = cli("brief", old.prompt("Go on", entrypoint="claude-desktop").path, "--carry", "--json")
    assert "desktop app" in result.err and "--copy" in result.err and result.json["carried"] is False
