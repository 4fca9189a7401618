import os
import subprocess
import sys

import pytest

from passdown.demo.writer import Writer
from tests.tools.scratch import PASSDOWN


@pytest.fixture
def compacted(session):
    session.prompt("Export invoices as CSV").reply(tokens=301_000).compact(pending=["Write the tests"])
    return session.reply(tokens=120_000).compact(focus="keep tests", pending="- Document the flags\n  - in the README")


def test_list_json_keeps_the_contract(compacted, cli):
    newest, oldest = cli("list", "--json").json
    assert oldest["id"] == compacted.handoffs[0]
    assert newest.pop("sections")[6] == {"key": "pending", "title": "Pending Tasks"}
    assert newest.pop("timestamp").endswith("Z")
    assert newest == {
        "id": compacted.handoffs[1],
        "session_id": compacted.id,
        "title": "Export invoices as CSV",
        "project": "/home/dev/invoices",
        "path": str(compacted.path),
        "line": 7,
        "version": "2.1.358",
        "trigger": "manual",
        "focus": "keep tests",
        "hook_focus": None,
        "restored": None,
        "pre_tokens": 120_000,
        "post_tokens": 9_000,
        "subagent": False,
        "archived": False,
    }


def test_list_prints_a_row_each_or_the_whole_text(compacted, cli):
    rows = [row.split() for row in cli("list").out.splitlines()]
    assert [(row[0], row[3], row[4]) for row in rows] == [
        (compacted.handoffs[1][:8], "focused", "invoices"),
        (compacted.handoffs[0][:8], "auto", "invoices"),
    ]
    assert cli("list", "--full").out.count("## 7. Pending Tasks") == 2


def test_list_keeps_to_a_project_and_a_time(compacted, projects, cli):
    old = Writer(projects, clock=1e9).prompt("Tune the cache").compact()
    other = Writer(projects, "/home/dev/website").prompt("Translate the site").compact()

    def listed(*options):
        return {row["session_id"] for row in cli("list", *options, "--json").json}

    assert listed("--project", "invoices") == {compacted.id, old.id}
    assert listed("--since", "7d") == {compacted.id, other.id}
    assert listed("--since", "2001-09-01", "--project", "/home/dev/website") == {other.id}
    assert "No handoff matches" in cli("list", "--since", "2999-01-01").err


def test_show_defaults_to_the_last_handoff(compacted, cli):
    shown = cli("show", "--json").json
    assert shown == cli("list", "--full", "--json").json[0]
    assert (shown["pending"][0]["text"], shown["pending"][0]["state"]) == ("Document the flags", "open")
    assert "- Compaction: manual, 120k → 9k tokens" in cli("show").out


def test_show_takes_a_prefix_and_a_section(compacted, cli):
    arguments = ("show", compacted.handoffs[0][:8], "--section", "pending")
    assert cli(*arguments).out == "## 7. Pending Tasks\n\n- Write the tests\n"
    assert [section["body"] for section in cli(*arguments, "--json").json["sections"]] == ["- Write the tests"]


def test_the_current_session_is_the_newest_in_this_folders_project(projects, home, cli):
    here = Writer(projects, str(home), clock=1e9).prompt("Older, but here").compact()
    Writer(projects).prompt("Newer, elsewhere").compact()
    assert cli("show", "--json").json["session_id"] == here.id


def test_projects_takes_folders_and_transcripts_and_repeats(compacted, home, projects, cli):
    other = Writer(home / "other").prompt("Restyle the footer").compact()
    assert len(cli("list", "--json", "--projects", other.path).json) == 1
    assert len(cli("--projects", home / "other", "list", "--json", "--projects", projects).json) == 3
    assert len(cli("list", "--json", "--projects", projects, "--projects", compacted.path).json) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["show", "zzz"], "No handoff has an id that starts with zzz"),
        (["show", "same"], "2 handoffs have an id that starts with same"),
        (["show", "same-1", "--section", "pending"], "has no section pending. It has: other"),
        (["show", "--section", "nonsense"], "Invalid value for '--section'"),
        (["list", "--projects", "nowhere"], "nowhere does not exist"),
        (["search"], "Missing argument"),
        (["pin", "add", " "], "A pin needs some text"),
        (["pin", "add", "x", "--global", "--project", "."], "Give only one of"),
        (["pin", "add", "x", "--session", "zzz"], "No session has an id"),
        (["pin", "remove", "9"], "No pin has that number"),
    ],
)
def test_an_error_is_one_line_with_the_cause(session, cli, arguments, message):
    session.prompt("Export invoices")
    session.prompt("One", isCompactSummary=True, uuid="same-1").prompt("Two", isCompactSummary=True, uuid="same-2")
    result = cli(*arguments)
    assert (result.status != 0, result.out, result.err.count("\n")) == (True, "", 1)
    assert message in result.err


def test_with_nothing_to_list_it_says_why(session, cli):
    assert (cli("list", "--json").json, cli("show").status) == ([], 1)
    assert "No transcripts in ~/.claude/projects" in cli("list").err
    session.prompt("Export invoices")
    assert "No session has been compacted yet" in cli("list").err
    assert "has no handoff yet" in cli("show").err


@pytest.mark.parametrize("arguments", [["list"], ["list", "--full"], ["show"], ["show", "--json"], ["search", "red"]])
def test_no_escape_from_a_transcript_reaches_the_terminal(projects, cli, arguments):
    evil = "red\x1b]52;c;aGk=\x07\x1b[2J\x9b1m\x1bc"
    Writer(projects, f"/home/{evil}").prompt(evil).title(evil).compact(focus=evil, pending=[evil])
    Writer(projects, session_id="\x1bc", clock=1e9).prompt(f"Paint it {evil}")
    out = cli(*arguments).out
    assert "red" in out
    assert not set(out) & set("\x1b\x07\x9b")


def test_pins_are_added_listed_and_removed(compacted, home, cli):
    assert cli("pin", "add", "Keep the dialect", "--json").json["owner"] == compacted.id
    assert cli("pin", "add", "No migrations", "--project", "invoices", "--json").json["owner"] == compacted.cwd
    assert cli("pin", "add", "Here", "--project", ".", "--json").json["owner"] == str(home)
    assert cli("pin", "add", "British spelling", "--global").out == "  4  British spelling  (global)\n"
    assert cli("pin", "remove", "1").out == "Removed: Keep the dialect\n"
    cli("pin", "remove", "Here")
    assert [pin["text"] for pin in cli("pin", "list", "--json").json] == ["No migrations", "British spelling"]


@pytest.mark.parametrize("arguments", [["list", "--full"], ["list", "--json"]])
def test_a_closed_pipe_is_quiet(compacted, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([PASSDOWN, *arguments], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.stderr == b""


def test_listing_imports_nothing_of_the_navigator(compacted):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "passdown", "list"], capture_output=True, text=True
    )
    assert "Export invoices" in done.stdout
    assert not [name for name in ("textual", "rich", "watchfiles", "pyperclip") if f" {name}\n" in done.stderr]


def test_no_command_writes_under_projects(compacted, home, projects, cli):
    def state():
        return {path: path.stat().st_mtime_ns for path in projects.rglob("*")}

    before = state()
    for arguments in (
        ["list"],
        ["search", "x"],
        ["stats"],
        ["export", home / "out"],
        ["forget", "--project", "invoices"],
    ):
        assert cli(*arguments).status == 0
    assert state() == before
