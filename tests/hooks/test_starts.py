"""What an agent is given when it starts, and the line that tells the person."""

import json
import os

import pytest

from passdown.demo.writer import Writer
from passdown.hooks.run import log
from tests.tools.hooks import call_hook, configure, event

WORDS = "Round the totals to whole cents"
PINS = {"session": "Keep the notes", "project": "Amounts stay in cents", "global": "Answer in Danish"}
SUBAGENT = {"agent_id": "a1b2c3d", "agent_type": "Explore"}


@pytest.fixture(autouse=True)
def work(session):
    session.prompt("Export the invoices").reply().prompt(WORDS).reply()


@pytest.fixture
def pinned(library, session):
    for scope, owner in (("session", session.id), ("project", session.cwd), ("global", "")):
        library.store.add_pin(PINS[scope], scope, owner)


def scopes(text):
    return [scope for scope, pin in PINS.items() if pin in text]


@pytest.mark.usefixtures("pinned")
class TestWithPins:
    @pytest.mark.parametrize("source", ["startup", "resume", "from a later client"])
    def test_a_session_gets_its_pins_and_none_of_the_record(self, start, hook, source):
        text, line = start(source=source)
        assert (scopes(text), WORDS in text, line) == ([*PINS], False, "passdown gave the agent your 3 pins")
        assert hook("SessionStart", source=source) == text

    def test_a_new_session_gets_those_of_its_own_project(self, start, projects):
        assert scopes(start(of=Writer(projects), source="startup")[0]) == ["project", "global"]
        assert scopes(start(of=Writer(projects), source="startup", cwd="/srv/harbour")[0]) == ["global"]

    @pytest.mark.parametrize("name", ["SubagentStart", "SessionStart"])
    def test_so_does_a_subagent_at_its_start_and_after_its_compaction(self, start, library, name):
        text, line = start(name, **SUBAGENT)
        assert (scopes(text), WORDS in text, line) == ([*PINS], False, "passdown gave the subagent your 3 pins")
        assert library.store.given() == {}

    def test_subagent_start_is_answered_in_json_even_without_the_flag(self, hook):
        (specific,) = json.loads(hook("SubagentStart", **SUBAGENT)).values()
        assert scopes(specific["additionalContext"]) == [*PINS]

    def test_the_projects_hold_in_its_subfolders_but_not_after_a_move_away(self, start, session, monkeypatch):
        monkeypatch.setenv("CLAUDE_PROJECT_DIR", session.cwd)
        assert scopes(start("SubagentStart", cwd=f"{session.cwd}/src", **SUBAGENT)[0]) == [*PINS]
        assert scopes(start("SubagentStart", cwd=f"{session.cwd}-2", **SUBAGENT)[0]) == ["session", "global"]

    def test_the_line_counts_what_went_back(self, start):
        text, line = start()
        assert (WORDS in text, line) == (True, "passdown gave back your 2 messages and 3 pins")

    def test_the_line_after_a_clear_says_whether_it_was_carried(self, start, hook, cli, session, projects):
        def clear():
            hook("SessionEnd")
            return start(of=Writer(projects), source="clear")[1]

        assert clear() == "passdown gave the agent your 2 pins"
        cli("brief", session.path, "--carry")
        assert clear() == "passdown carried over your 2 messages and 3 pins"

    def test_with_no_transcript_they_still_go_and_the_line_says_what_did_not(self, start, hook, session):
        session.path.unlink()
        assert scopes(hook()) == [*PINS]
        text, line = start()
        assert scopes(text) == [*PINS]
        assert line.startswith("passdown gave the agent your 3 pins. There is no transcript at ~/")

    def test_a_store_that_cannot_be_read_gets_a_line_with_the_way_out(self, start, library):
        library.database.path.write_bytes(b"junk" * 100)
        text, line = start(source="startup")
        assert (text, "is damaged" in line, "Restore it from a backup" in line) == ("", True, True)
        assert not log.runs()[-1].ok

    @pytest.mark.parametrize("given", ["PreCompact", "SessionStart", "SubagentStart", "SessionEnd", "Stop"])
    def test_one_variable_silences_every_hook(self, session, home, monkeypatch, given):
        before = sorted(home.rglob("*"))
        monkeypatch.setenv("PASSDOWN_HOOKS", "off")
        assert call_hook(event(session, given), "--json") == ""
        assert sorted(home.rglob("*")) == before


@pytest.mark.parametrize("fields", [{"source": "startup"}, {"name": "SubagentStart", **SUBAGENT}])
def test_with_no_pins_nothing_is_printed_or_written(hook, home, fields):
    assert hook(**{"name": "SessionStart"} | fields, as_json=True) == ""
    assert os.listdir(home) == [".claude"]


def test_the_line_says_when_messages_had_no_room(start, session):
    for number in range(200):
        session.prompt(f"Check invoice {number} against the bank's statement for that month").reply()
    text, line = start()
    assert line == f"passdown gave back {text.count('Check invoice')} of your 202 messages"


def test_the_focus_stays_plain_text_under_the_flag(hook):
    assert hook(as_json=True) == hook()


@pytest.mark.parametrize("named", ["", "elsewhere", "another session's"])
def test_a_transcript_that_is_named_wrongly_is_found_by_its_id(hook, start, session, projects, cli, named):
    other = Writer(projects).prompt("Rebuild the index").reply()
    paths = {"": "", "elsewhere": str(projects / "-worktree" / session.path.name), "another session's": str(other.path)}
    wrong = {"transcript_path": paths[named]}
    assert "Standing" in hook(**wrong)
    text = start(**wrong)[0]
    assert (WORDS in text, "Rebuild" in text) == (True, False)
    session.compact()
    assert cli("list", "--json").json[0]["restored"] == text
    cli("brief", session.path, "--carry")
    hook("SessionEnd", **wrong)
    assert WORDS in start(of=Writer(projects), source="clear")[0]


class TestATypoInTheConfig:
    def test_costs_only_that_setting_and_is_named(self, hook, start):
        configure('[hooks]\nnotfy = ["tmux"]\ninstructions = "Name every ticket."')
        assert hook().endswith("Name every ticket.")
        text, line = start()
        assert (WORDS in text, "hooks.notfy is not a setting" in line) == (True, True)

    @pytest.mark.parametrize(
        ("config", "stores"),
        [
            ('thme = "nord"', True),
            ("theme = nord", True),
            ('archive = false\nthme = "nord"', False),
            ("archive = False", False),
            ('archive = "false"', False),
            ("achive = false", False),
            ("archive = true\nno_archiving = true", False),
            ("[hooks]\narchive = false", False),
            ("[storage]\nArchive = false", False),
        ],
    )
    def test_stores_no_text_if_the_person_may_have_forbidden_it(self, hook, home, config, stores):
        configure(config)
        hook()
        assert WORDS in hook("SessionStart")
        files = (path for name in (".cache", ".local") for path in (home / name).rglob("*") if path.is_file())
        assert any(WORDS.encode() in path.read_bytes() for path in files) == stores
