import json
import shutil

from passdown.config import DEFAULT_INSTRUCTIONS
from passdown.hooks.run.log import runs
from tests.e2e.client import recent
from tests.e2e.model import Turn
from tests.tools.hooks import configure
from tests.tools.scratch import PASSDOWN

PIN = "Never touch the `legacy/` migrations; ask Zoë first"


def test_the_focus_reaches_manual_and_automatic_compactions_and_shows_on_their_handoffs(claude):
    claude.passdown("hooks", "install")
    claude.start()
    claude.work()

    manual = claude.compact()
    assert "be brief on what is finished" in manual
    assert '"Standing"' in manual
    assert DEFAULT_INSTRUCTIONS in manual

    claude.say("Add a flag for the delimiter")
    automatic = claude.fill_up()
    assert "keep all work in progress" in automatic

    second, first = claude.handoffs()
    assert (first["trigger"], first["focus"], second["trigger"]) == ("manual", None, "auto")
    assert first["hook_focus"] in manual
    assert second["hook_focus"] in automatic
    assert all(run.ok for run in runs())


def test_a_pin_follows_a_typed_focus_and_reaches_the_first_request_after(claude):
    claude.passdown("hooks", "install", "--project", claude.project)
    claude.start()
    claude.work()
    claude.passdown("pin", "add", PIN, "--project", claude.project)
    assert PIN not in claude.model.asked("turn")[-1].everything

    request = claude.compact("keep the dialect")
    assert request.index("keep the dialect") < request.index(PIN)
    assert DEFAULT_INSTRUCTIONS not in request

    claude.say("What next?")
    assert f"- {PIN}" in claude.model.asked("turn")[-1].everything


def test_a_pin_reaches_the_request_that_an_automatic_compaction_interrupted(claude):
    claude.passdown("hooks", "install")
    claude.start()
    claude.work()
    claude.passdown("pin", "add", PIN, "--global")
    assert PIN in claude.fill_up()
    assert PIN in claude.model.asked("turn")[-1].everything


@recent
def test_a_subagent_gets_the_pins_of_the_project_that_the_session_has_moved_to(claude, home):
    (other := home / "harbour").mkdir()
    claude.passdown("hooks", "install")
    claude.passdown("pin", "add", PIN, "--project", other)
    claude.start()
    claude.type(f"/cd {other}")
    claude.enter()
    claude.shows("Yes, move here")
    claude.until(lambda: "❯ Yes, move here" in claude.screen or claude.tmux.press("End"))
    claude.choose("Yes, move here")
    claude.model.script.append(Turn("Delegating.", delegate=f"{claude.model.SUBAGENT} look around"))
    claude.say("Have a subagent look around")
    assert PIN in claude.until(lambda: claude.model.asked("subagent"))[0].everything


def test_the_switch_silences_one_client(claude):
    claude.passdown("hooks", "install")
    claude.passdown("pin", "add", PIN, "--global")
    assert PIN not in claude.once(PASSDOWN_HOOKS="off")
    assert PIN in claude.once()


@recent
def test_the_guard_blocks_only_a_bare_compact_of_a_small_context(claude):
    configure("[hooks]\nguard_percent = 70\n[gauge]\nlimit = 1_000_000")
    claude.passdown("hooks", "install")
    claude.start()
    claude.work()

    claude.type("/compact ")
    claude.enter()
    claude.shows("To compact anyway")
    assert not claude.model.asked("compaction")

    assert "keep the dialect" in claude.compact("keep the dialect")
    claude.say("Add a flag for the delimiter")
    assert "keep all work in progress" in claude.fill_up()

    configure("[hooks]\nguard_percent = 70")
    claude.say("Read the archive", context=300_000)
    assert "be brief on what is finished" in claude.compact()


def test_a_removed_executable_blocks_nothing(claude, home):
    program = home / "it's my bin" / "passdown"
    program.parent.mkdir()
    shutil.copy(PASSDOWN, program)
    claude.passdown("hooks", "install", program=program)
    claude.start()
    claude.work()
    assert DEFAULT_INSTRUCTIONS in claude.compact()

    program.unlink()
    claude.work()
    assert DEFAULT_INSTRUCTIONS not in claude.compact()
    claude.say("Add a flag for the delimiter")
    assert DEFAULT_INSTRUCTIONS not in claude.fill_up()
    assert "hook error" not in claude.screen
    assert json.loads(claude.passdown("hooks", "status", "--json"))["state"] == "broken"


@recent
def test_a_compaction_is_announced_in_tmux(claude):
    configure('[hooks]\nnotify = ["tmux"]')
    claude.passdown("hooks", "install")
    claude.start()
    watching = claude.tmux.start(
        "env", "-u", "TMUX", "tmux", "-S", claude.tmux.socket, "attach", "-t", "$0", size=(200, 51)
    )
    claude.work()
    claude.type("/compact ")
    claude.enter()
    claude.tmux.shows("passdown: Compacted: invoices", watching)
