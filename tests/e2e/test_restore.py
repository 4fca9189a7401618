"""What reaches the model after a compaction and after /clear."""

import json
import os
import re

import pytest

from passdown.demo.writer import summary
from passdown.focus.render import ASK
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
RULE, QUIET_RULE = "Never push to main.", "amounts stay in cents all the way to the file"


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


def test_the_first_request_after_each_kind_of_compaction_has_the_specification_and_the_rule(claude, told):
    told()
    assert ASK in claude.compact()
    claude.say("Add a flag for the delimiter")
    assert holds_everything(first_request(claude))

    assert ASK in claude.fill_up()
    assert holds_everything(first_request(claude))

    claude.model.script.append(Turn("Listing.", context=FULL, shell="ls"))
    claude.say("List the files")
    assert len(claude.model.asked("compaction")) == 3
    assert holds_everything(first_request(claude))

    notes = [run.detail.rpartition(" ")[2] for run in runs() if run.event == "SessionStart"]
    assert notes == ["checked" if VERSION >= (2, 1) else "unchecked"] * 3
    assert all(holds_everything(handoff["restored"]) for handoff in claude.handoffs())
    assert all(run.ok for run in runs())


@recent
def test_the_note_leaves_out_what_the_summary_kept_and_a_rule_from_standing_outlives_it(claude, told):
    told(environment={"CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION": "1"})
    claude.say(f"Add the tax column, and {QUIET_RULE}")
    claude.work()
    standing = f'Go on.\n\n10. Standing:\n   - "{RULE}"\n   - "{QUIET_RULE}"'
    claude.model.handoffs.append(summary(next="Go on.").replace("Go on.", standing))
    assert ASK in claude.compact("keep the dialect")
    claude.say("Add a flag for the delimiter")
    request = first_request(claude)
    assert (holds_everything(request), request.count(RULE), request.count(QUIET_RULE)) == (True, 1, 1)

    claude.fill_up()
    assert QUIET_RULE in first_request(claude)


def test_the_released_entries_give_the_unchecked_note(claude, told):
    hooks = {name: groups for name, groups in released_hooks().items() if name != "PostCompact" or VERSION >= (2, 1)}
    (claude.folder / "settings.json").write_text(json.dumps({"hooks": hooks}))
    told(install=False)
    claude.model.handoffs.append(summary(messages=RULE))
    claude.fill_up()
    assert holds_everything(first_request(claude))
    assert RULE in claude.handoffs()[0]["restored"]


@recent
def test_hooks_that_run_twice_give_the_checked_note_once(claude, told):
    claude.passdown("hooks", "install")
    text = (claude.folder / "settings.json").read_text()
    (claude.project / ".claude").mkdir()
    (claude.project / ".claude/settings.json").write_text(text.replace("|| true", "|| :"))
    told()
    claude.model.handoffs.append(summary(messages=RULE))
    assert claude.fill_up().count(ASK) == 2
    assert (first_request(claude).count(SPEC.split("\n")[1]), first_request(claude).count(RULE)) == (1, 1)


def test_a_subagents_compaction_gets_nothing_of_the_session(claude, told):
    told()
    claude.model.script.append(Turn("Delegating.", delegate=f"{claude.model.SUBAGENT} look around"))
    claude.model.for_subagent += [Turn("One.", shell="ls"), Turn("Two.", FULL, "ls"), Turn("Looked.")]
    claude.model.handoffs.append(summary(intent=claude.model.SUBAGENT))
    claude.say("Have a subagent look around")
    claude.until(lambda: not claude.model.for_subagent)
    (compaction,) = claude.model.asked("compaction")
    assert ASK not in compaction.newest
    assert RULE not in claude.model.asked("subagent")[-1].everything


@recent
def test_the_brief_reaches_the_first_request_after_clear_and_not_after_the_next(claude, told):
    told()
    claude.passdown("pin", "add", "Ask Zoë first", "--global")
    claude.passdown("brief", "--carry")
    claude.clear()
    claude.say("Go on")
    assert holds_everything(claude.model.asked("turn")[-1].everything)

    claude.work()
    claude.fill_up()
    assert holds_everything(first_request(claude))

    claude.clear()
    claude.say("Start on the importer")
    request = claude.model.asked("turn")[-1].everything
    assert ("Ask Zoë first" in request, RULE in request, "accountant" in request) == (True, False, False)


@recent
@pytest.mark.parametrize("on_path", [True, False])
def test_the_notes_recall_command_works_in_the_bash_tool(claude, told, home, on_path):
    (home / "bin").mkdir()
    if on_path:
        (home / "bin/passdown").symlink_to(PASSDOWN)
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
