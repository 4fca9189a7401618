import json
import sys
from dataclasses import replace

import pytest

from passdown.config import DEFAULT_INSTRUCTIONS
from passdown.demo.writer import Writer
from passdown.focus.render import ASK
from passdown.hooks.run import log
from passdown.host.notify import notify
from passdown.services.draft import drafted
from passdown.text.display import utf16_length
from tests.tools.hooks import Programs, configure

PIN = "Never touch the migrations"


@pytest.fixture(autouse=True)
def work(session):
    session.prompt("Export invoices as CSV for the accountant").todos("Write the rounding tests", "Document the flags")


@pytest.fixture
def choose(library, session, fold):
    return lambda **changes: library.store.choose(session.id, fold(session).epoch, lambda c: replace(c, **changes))


def test_an_automatic_compaction_gets_the_draft_and_the_standing_instructions(hook):
    opening, draft, standing = hook().split("\n")
    assert "keep all work in progress" in opening
    assert "Write the rounding tests" in draft
    assert "/compact" not in draft
    assert standing == DEFAULT_INSTRUCTIONS


@pytest.mark.parametrize("nothing", [None, "", "  "])
def test_a_bare_manual_one_is_asked_to_be_brief_on_what_is_finished(hook, nothing):
    output = hook(trigger="manual", custom_instructions=nothing)
    assert "be brief on what is finished" in output
    assert "Write the rounding tests" in output


@pytest.mark.parametrize("fields", [{}, {"trigger": "manual"}, {"trigger": "manual", "custom_instructions": "keep it"}])
def test_every_focus_asks_for_standing_unless_restore_is_off(hook, fields):
    assert hook(**fields).count(ASK) == 1
    configure("[hooks]\nrestore = false")
    assert "Standing" not in hook(**fields)


def test_the_standing_instructions_are_the_persons_to_set(hook):
    configure('[hooks]\ninstructions = "Name every ticket."')
    assert hook().endswith("\nName every ticket.")
    assert DEFAULT_INSTRUCTIONS not in hook()


def test_it_has_more_room_than_a_paste(hook, library):
    pins = [f"Rule {number}: keep ledger {number} in step with the bank's monthly statement" for number in range(20)]
    for pin in pins:
        library.store.add_pin(pin, "global")
    draft = hook().split("\n")[1]
    assert all(pin in draft for pin in pins)
    assert 1400 < utf16_length(hook()) <= 2000


def test_pins_that_overflow_the_draft_follow_it(hook, library):
    pins = [f"Note {number}: {'balance the ledger, ' * 20}then stop" for number in range(8)]
    for pin in pins:
        library.store.add_pin(pin, "global")
    output = hook()
    assert [output.count(pin) for pin in pins] == [1] * 8


def test_an_unticked_item_stays_out(hook, library, session, fold, choose):
    items = drafted(library.store, fold(session)).draft.items
    choose(ticks={item.key: False for item in items if "Document the flags" in item.text})
    assert "Write the rounding tests" in hook()
    assert "Document the flags" not in hook()


def test_an_edited_line_is_used_and_followed_by_the_pins_that_it_lacks(hook, library, choose):
    choose(edited='/compact {"decision": "block"}')
    library.store.add_pin(PIN, "global")
    output = hook()
    assert output.split("\n")[1].startswith('{"decision": "block"}')
    assert output.count(PIN) == 1
    assert ASK in output


def test_a_typed_focus_gets_only_the_ask_and_the_pins_that_it_lacks(hook, library, session):
    assert hook(trigger="manual", custom_instructions="keep the dialect") == ASK
    library.store.add_pin(f"{PIN}.", "global")
    library.store.add_pin("Use tabs", "session", session.id)
    output = hook(trigger="manual", custom_instructions='Keep "never touch\nthe migrations", and misuse tabs')
    assert output.split("\n")[::2] == [ASK, "- Use tabs"]


def test_the_navigators_own_line_needs_nothing_added(hook, library, session, fold):
    library.store.add_pin(f"{PIN} (all of them).", "global")
    library.store.add_pin("不要修改迁移文件。", "global")
    line = drafted(library.store, fold(session)).draft.line
    assert hook(trigger="manual", custom_instructions=line.removeprefix("/compact ")) == ""


def test_pins_come_back_word_for_word_and_only_this_sessions(hook, library, session):
    library.store.add_pin("Two  spaces,\n  and a second line", "session", session.id)
    library.store.add_pin(PIN, "project", session.cwd)
    library.store.add_pin(PIN, "global")
    library.store.add_pin("Another project's", "project", "/home/dev/website")
    library.store.add_pin("Another session's", "session", "other")
    note = hook("SessionStart")
    assert ("- Two  spaces,\n" in note, note.count(PIN), "Another" in note) == (True, 1, False)


def test_pins_past_the_clients_limit_are_left_out_whole_and_logged(hook, library):
    for text in ("alpha " * 1000, "bravo " * 1000, PIN):
        library.store.add_pin(text, "global")
    output = hook("SessionStart")
    *_, ok, detail = log.runs()[-1]
    assert (output.count("alpha"), output.count("bravo"), PIN in output) == (1000, 0, True)
    assert (ok, "no room for 1 pin" in detail) == (False, True)
    assert utf16_length(hook()) < 10_000


@pytest.mark.parametrize("name", ["PreCompact", "PostCompact"])
def test_a_subagents_summary_is_left_alone(hook, library, name):
    library.store.add_pin(PIN, "global")
    assert hook(name, agent_id="a1b2c3d") == ""
    assert library.store.supplied() == {}


def test_what_was_supplied_shows_on_the_handoff_that_follows(hook, session, cli):
    supplied = hook()
    session.compact().prompt("Carry on").compact()
    assert [handoff["hook_focus"] for handoff in cli("list", "--json").json] == [None, supplied]


@pytest.mark.parametrize("second_attempt", ["typed", "given nothing"])
def test_a_failed_compactions_focus_is_not_credited_to_the_next(hook, session, cli, second_attempt):
    hook(trigger="manual")
    session.command("compact", output="Error", failed=True)
    if second_attempt == "typed":
        hook(trigger="manual", custom_instructions="keep the dialect")
    else:
        configure("[hooks]\nrestore = false")
        assert hook(trigger="manual", custom_instructions="keep the dialect") == ""
    session.compact()
    assert cli("list", "--json").json[0]["hook_focus"] == (ASK if second_attempt == "typed" else None)


def test_a_forgotten_session_gets_its_focus_but_nothing_is_stored(hook, library, session):
    library.archive.forget([], [session.id])
    assert "Write the rounding tests" in hook()
    assert library.store.supplied() == {}


class TestTheGuard:
    @pytest.fixture(autouse=True)
    def guard(self):
        configure("[gauge]\nlimit = 100_000\n[hooks]\nguard_percent = 70")

    def test_blocks_a_bare_compact_below_its_share_and_says_how_to_override(self, hook, session, library):
        session.reply(tokens=69_999)
        refusal = json.loads(hook(trigger="manual"))
        assert refusal["decision"] == "block"
        assert "69%" in refusal["reason"]
        assert "give any focus" in refusal["reason"]
        assert library.store.supplied()[session.id][-1][1] == ""

    def test_lets_one_through_at_its_share(self, hook, session):
        session.reply(tokens=70_000)
        assert "rounding" in hook(trigger="manual")

    @pytest.mark.parametrize("fields", [{}, {"trigger": None}, {"trigger": "manual", "custom_instructions": "x"}])
    def test_never_blocks_an_automatic_or_a_focused_one(self, hook, fields):
        assert "block" not in hook(**fields)

    def test_never_blocks_when_the_context_is_unknown(self, hook, projects, monkeypatch):
        assert "be brief" in hook(of=Writer(projects).prompt("Export invoices"), trigger="manual")
        configure("[hooks]\nguard_percent = 70")
        monkeypatch.setenv("DISABLE_AUTO_COMPACT", "1")
        assert "be brief" in hook(trigger="manual")

    def test_does_not_hand_an_old_client_a_refusal_to_summarise_by(self, hook, projects):
        old = Writer(projects, version="2.1.104").prompt("Export invoices").reply()
        assert "be brief" in hook(of=old, trigger="manual")

    def test_is_off_unless_asked_for(self, hook):
        configure("")
        assert "be brief" in hook(trigger="manual")


class TestNotifying:
    @pytest.fixture(autouse=True)
    def programs(self, home, monkeypatch):
        monkeypatch.setenv("DISPLAY", "a display that only the fake sees")
        return Programs(home, monkeypatch)

    @pytest.mark.parametrize(("platform", "program"), [("linux", "notify-send"), ("darwin", "osascript")])
    def test_on_the_desktop_the_text_is_an_argument(self, programs, home, monkeypatch, platform, program):
        programs.add(program, 'for last; do :; done; printf %s "$last" > "$HOME/shown"; echo noise')
        monkeypatch.setattr(sys, "platform", platform)
        assert notify('--done "$(id)" <b>', ["desktop"]) == []
        assert (home / "shown").read_text() == 'done "$(id)" b'

    def test_it_happens_only_when_asked_for_and_prints_nothing(self, hook, programs, home):
        for program in ("notify-send", "osascript"):
            programs.add(program, 'echo "$@" > "$HOME/shown"')
        assert hook("PostCompact") == ""
        assert not (home / "shown").exists()
        configure('[hooks]\nnotify = ["desktop", "tmux"]')
        assert hook("PostCompact") == ""
        assert "Compacted automatically: invoices" in (home / "shown").read_text()

    def test_a_route_that_fails_is_reported(self, hook):
        configure('[hooks]\nnotify = ["desktop"]')
        hook("PostCompact")
        assert log.runs()[-1][2:] == (False, "could not notify through desktop")

    def test_tmux_shows_a_folders_name_without_expanding_it(self, hook, tmux, monkeypatch):
        configure('[hooks]\nnotify = ["tmux"]')
        pane = tmux.start("cat")
        viewer = tmux.start(f"TMUX= tmux -S {tmux.socket} attach -t '$0'", size=(80, 10))
        tmux.shows("[0]", viewer)
        for name, value in tmux.inside(pane).items():
            monkeypatch.setenv(name, value)
        hook("PostCompact", trigger="manual", cwd="/a#{pane_id}%Y;")
        tmux.shows("passdown: Compacted: a {pane_id} Y", viewer)
