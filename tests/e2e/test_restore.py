"""What reaches the model after a compaction and after /clear."""

import json
import os
import re
from pathlib import Path

import pytest

from passdown.demo.writer import Writer, summary
from passdown.hooks.run.log import runs
from tests.e2e.client import FULL, VERSION, recent
from tests.e2e.model import Turn
from tests.tools.hooks import released_hooks
from tests.tools.scratch import PASSDOWN

COLUMNS = ["number", "issued", "due", "customer", "country", "currency", "net", "tax", "gross", "paid", "reminder"]
SPEC = "The export needs exactly these columns, in this order:\n" + "\n".join(
    f"{place}. The {name} column, as the accountant's program expects it, with no padding around it."
    for place, name in enumerate(COLUMNS, 1)
)
RULE = "Never push to main."
PIN = "Ask Zoë first"
ASK = '"Standing"'


@pytest.fixture
def told(claude):
    """Install, start, and say what must not be lost. The turns after it keep it out of the preserved messages."""

    def start(install=True, **options):
        if install:
            claude.passdown("hooks", "install")
        claude.start(**options)
        claude.paste(SPEC)
        claude.say(RULE)
        claude.work()

    return start


def first_request(claude):
    """The first that the model got after the last compaction."""
    return claude.model.after("compaction").everything


def holds_everything(request):
    return RULE in request and all(line in request for line in SPEC.split("\n"))


def last_request(claude):
    return claude.model.asked("turn")[-1].everything


def test_the_first_request_after_each_kind_of_compaction_has_every_message(claude, told):
    told()
    assert ASK in claude.compact()
    claude.shows("passdown gave back your 4 messages")
    claude.say("Add a flag for the delimiter")
    assert holds_everything(first_request(claude))
    assert "passdown gave back" not in first_request(claude)

    assert ASK in claude.fill_up()
    assert holds_everything(first_request(claude))

    claude.model.script.append(Turn("Listing.", context=FULL, shell="ls"))
    claude.say("List the files")
    assert len(claude.model.asked("compaction")) == 3
    assert holds_everything(first_request(claude))

    assert all(holds_everything(handoff["restored"]) for handoff in claude.handoffs())
    assert all(run.ok for run in runs())


@recent
def test_a_full_note_arrives_whole_though_its_json_is_longer(claude):
    claude.passdown("hooks", "install")
    claude.start()
    claude.paste("\n".join(f'Call "{number}" "請求書" then' for number in range(700)))
    claude.work()
    claude.fill_up()
    note = claude.handoffs()[0]["restored"]
    assert (len(json.dumps(note, ensure_ascii=False)) > 10_000, note in first_request(claude)) == (True, True)


def test_old_entries_alone_give_the_note_and_beside_new_ones_repeat_nothing(claude, told):
    hooks = {name: groups for name, groups in released_hooks(2).items() if name != "PostCompact" or VERSION >= (2, 1)}
    (claude.folder / "settings.json").write_text(json.dumps({"hooks": hooks}))
    claude.passdown("hooks", "install", "--project", claude.project)
    told(install=False)
    assert claude.compact().count(ASK) == 1
    claude.shows("passdown gave back")
    assert claude.screen.count("passdown gave back") == 1
    claude.say("Add a flag for the delimiter")
    assert first_request(claude).count(SPEC.split("\n")[1]) == 1

    if VERSION >= (2, 1):  # An older client reads its hooks only at the start.
        claude.passdown("hooks", "uninstall", "--project", claude.project)
        claude.work()
        claude.fill_up()
        assert holds_everything(first_request(claude))


def test_a_pin_reaches_a_new_session_and_a_subagent_also_after_its_compaction(claude, told):
    claude.passdown("pin", "add", PIN, "--project", claude.project)
    told()
    assert PIN in claude.model.asked("turn")[0].everything
    assert "passdown gave the agent your 1 pin" in claude.tmux("capture-pane", "-p", "-S", "-200", "-t", claude.pane)

    claude.model.script.append(Turn("Delegating.", delegate=f"{claude.model.SUBAGENT} look around", agent="Explore"))
    claude.model.for_subagent += [Turn("One.", shell="ls"), Turn("Two.", FULL, "ls"), Turn("Looked.")]
    claude.model.handoffs.append(summary(intent=claude.model.SUBAGENT))
    claude.say("Have a subagent look around")
    claude.until(lambda: not claude.model.for_subagent)
    (compaction,) = claude.model.asked("compaction")
    assert ASK not in compaction.newest
    first, *_, last = (request.everything for request in claude.model.asked("subagent"))
    assert [(text.count(PIN), RULE in text, "passdown gave" in text) for text in (first, last)] == [(1, 0, 0)] * 2


@recent
def test_the_brief_reaches_the_first_request_after_clear_and_not_after_the_next(claude, told):
    told()
    claude.passdown("brief", "--carry")
    claude.passdown("pin", "add", PIN, "--global")
    claude.say("Leave out the drafts")
    claude.clear()
    claude.shows("passdown carried over your 5 messages and 1 pin")
    claude.say("Go on")
    assert (holds_everything(last_request(claude)), "Leave out the drafts" in last_request(claude)) == (True, True)

    claude.work()
    claude.fill_up()
    assert holds_everything(first_request(claude))

    claude.clear()
    claude.say("Start on the importer")
    request = last_request(claude)
    assert (PIN in request, RULE in request, "accountant" in request) == (True, False, False)


@recent
def test_the_record_goes_with_a_plans_clear_context(claude, told):
    (claude.folder / "settings.json").write_text('{"showClearContextOnPlanAccept": true}')
    told(mode="plan")
    plan = Path(re.findall(r"/\S+/plans/\S+\.md", last_request(claude))[0])
    plan.parent.mkdir(exist_ok=True)
    plan.write_text("# Invoice exporter\n\n1. Add the writer\n2. Round the totals\n")
    claude.model.script += [Turn("Here is the plan.", tool=("ExitPlanMode", {})), Turn("Building it.")]
    claude.type("Plan the exporter")
    claude.enter()
    claude.choose("1. Yes, clear context")
    claude.shows("Building it.")
    claude.shows("passdown carried over your 5 messages")
    assert (holds_everything(last_request(claude)), last_request(claude).count("Add the writer")) == (True, 1)

    claude.work()
    claude.fill_up()
    assert holds_everything(first_request(claude))
    assert all(run.ok for run in runs())


@recent
def test_words_typed_after_a_prefilled_brief_are_the_persons_and_the_brief_is_inherited(claude, projects):
    earlier = Writer(projects, cwd=str(claude.project)).prompt(SPEC).reply().prompt(RULE).reply()
    claude.passdown("hooks", "install")
    claude.start("--prefill", claude.passdown("brief", earlier.path).rstrip("\n"))
    claude.say(" Now leave out the drafts")
    claude.work()
    claude.fill_up()
    note = claude.handoffs()[0]["restored"]
    assert (holds_everything(note), note in first_request(claude)) == (True, True)
    assert [note.count(text) for text in (RULE, "Now leave out the drafts", "What the user wrote")] == [1, 1, 1]


@pytest.mark.parametrize("on_path", [True, pytest.param(False, marks=recent)])
def test_the_notes_recall_command_works_in_the_bash_tool(claude, told, home, on_path):
    """On PATH, the permission that install offers is enough."""
    (home / "bin").mkdir()
    if on_path:
        (home / "bin/passdown").symlink_to(PASSDOWN)
        claude.passdown("hooks", "install", "--allow-recall")
    else:
        (claude.folder / "settings.json").write_text('{"permissions": {"allow": ["Bash"]}}')
    told(environment={"PATH": f"{home}/bin:{os.environ['PATH']}"})
    claude.fill_up()
    (command,) = re.findall(r"\S+ recall WORDS --session \S+", first_request(claude))
    assert command.startswith("passdown " if on_path else PASSDOWN)
    claude.model.script.append(Turn("Looking.", shell=command.replace("WORDS", "reminder padding")))
    claude.say("What were the columns?")
    assert SPEC.split("\n")[-1] in claude.model.asked("turn")[-1].newest


def test_the_last_handoff_is_archived_when_the_session_ends(claude, told):
    told()
    claude.model.script.append(Turn("Reading.", context=FULL, shell="ls"))
    claude.say("Read the ledger")
    claude.tmux("set", "-g", "remain-on-exit", "on")
    claude.type("/exit ")
    claude.enter()
    claude.until(lambda: runs()[-1].event == "SessionEnd")
    claude.folder.joinpath("projects").rename(claude.folder / "deleted")
    (claude.folder / "projects").mkdir()
    (handoff,) = claude.handoffs()
    assert (handoff["line"] > 0, handoff["trigger"], RULE in handoff["restored"]) == (True, "auto", True)
