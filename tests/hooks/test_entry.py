"""The hook as a process: whatever it meets, it exits 0 and prints all or nothing."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from passdown.demo.writer import Writer
from passdown.focus.render import ASK
from passdown.hooks.run import log
from tests.tools.hooks import call_hook, event
from tests.tools.scratch import PASSDOWN

SECRET = "the accountant's private ledger"
RULE, PIN = "Never push to main.", "Use tabs"
# It backtracks for longer than anyone will wait.
STUCK = "lambda *_, **__: re.match('(a+)+$', 'a' * 99 + '!')"


@pytest.fixture(autouse=True)
def work(session):
    session.prompt(f"Export {SECRET} as CSV").reply().prompt(RULE).todos(f"Round {SECRET}")


def python(code, **options):
    command = [sys.executable, "-c", f"from passdown.hooks.run.entry import run\n{code}"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)


def failure():
    run = log.runs()[-1]
    assert not run.ok
    return run.detail


def test_it_answers_without_waiting_for_its_input_to_close_or_loading_the_interface(session):
    code = "import sys\nsys.modules.update(dict.fromkeys(('click', 'textual', 'rich')))\nrun()"
    with python(code) as hook:
        hook.stdin.write(event(session))
        hook.stdin.flush()
        assert hook.wait() == 0
        assert SECRET in hook.stdout.read().decode()
    assert [(run.event, run.ok) for run in log.runs()] == [("PreCompact", True)]
    assert "ledger" not in log.log_path().read_text()
    assert log.log_path().stat().st_mode & 0o777 == 0o600


def test_a_call_with_nothing_to_do_loads_next_to_nothing_and_writes_nothing(session, home):
    heavy = "typing dataclasses pathlib sqlite3 orjson passdown.config passdown.hooks.run.serve"
    with python(f"import sys, passdown.cli\nrun()\nprint(*set({heavy!r}.split()) & set(sys.modules))") as hook:
        assert hook.communicate(event(session, "SubagentStop", last_assistant_message="run the tests"))[0] == b"\n"
    assert os.listdir(home) == [".claude"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (b"", "not JSON"),
        (b'\xff\x00{"hook_event_name": "PreCom', "not JSON"),
        (b"[]", "not a JSON object"),
        (b'{"hook_event_name": "Stop"}', "does not serve"),
        (b'{"hook_event_name": "PreCompact", "transcript_path": 3}', "transcript_path is not text"),
        (b'{"hook_event_name": "PreCompact"}', "names no transcript"),
        (b'{"hook_event_name": "SessionStart", "source": "compact", "transcript_path": "/a\\u0000"}', "no transcript"),
    ],
)
def test_bad_input(given, cause):
    assert call_hook(given) == ""
    assert cause in failure()


def test_half_a_surrogate_pair_in_a_summary_is_not_bad_input(session):
    assert call_hook(event(session, "PostCompact", compact_summary="cut \ud83d")) == ""
    assert log.runs()[0].ok


def test_an_unknown_flag(session):
    assert call_hook(event(session), "--from-a-later-release") == ""
    assert "takes no argument but --json" in failure()


def test_a_transcript_that_would_block_a_reader(session):
    session.path.unlink()
    os.mkfifo(session.path)
    assert call_hook(event(session)) == ""
    assert "no transcript at" in failure()


def both(session):
    return call_hook(event(session)), call_hook(event(session, "SessionStart"))


@pytest.mark.parametrize("content", [b"not a database" * 100, b""])
def test_a_damaged_store_costs_only_the_pins_and_stays_as_it_is(session, library, content):
    library.store.add_pin(PIN, "global")
    library.database.path.write_bytes(content)
    focus, note = both(session)
    assert (SECRET in focus, RULE in note) == (True, True)
    assert "passdown.db" in failure()
    assert library.database.path.read_bytes() == content


@pytest.mark.parametrize("lock", ["IMMEDIATE", "EXCLUSIVE"])
def test_a_locked_store(session, library, lock):
    library.store.add_pin(PIN, "global")
    with closing(sqlite3.connect(library.database.path)) as other:
        other.execute(f"BEGIN {lock}")
        focus, note = both(session)
    assert (SECRET in focus, RULE in note, PIN in focus, PIN in note) == (True,) * 4
    assert "lock" in failure()


def test_a_full_disk_still_gives_the_carried_brief_and_says_what_failed(session, cli, projects, monkeypatch):
    def on_a_full_disk(given):
        with python("import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))\n" + code) as hook:
            return hook.communicate(given)[0].decode()

    code = "import sys\nsys.argv += ['hook', '--json']\nrun()"
    monkeypatch.setenv("CLAUDE_PID", "4242")
    cli("brief", session.path, "--carry")
    on_a_full_disk(event(session, "SessionEnd"))
    output = json.loads(on_a_full_disk(event(Writer(projects), "SessionStart", source="clear")))
    assert RULE in output["hookSpecificOutput"]["additionalContext"]
    assert "could not be stored" in output["systemMessage"]


def test_nowhere_to_write(session, home):
    for name in (".cache", ".local"):
        (home / name).write_text("a file in the way")
    focus, note = both(session)
    assert (SECRET in focus, RULE in note) == (True, True)


def with_fault(target, fault, given, *flags):
    """The modules are loaded first, so that a slow machine does not use up the time."""
    imports = "os, re, sys, passdown.hooks.run.focus, passdown.hooks.run.note, passdown.hooks.run.serve"
    target = f"passdown.hooks.run.{target}"
    with python(
        f"import {imports}\nassert {target}\n{target} = {fault}\nsys.argv += ['hook', *{flags}]\nrun(2)"
    ) as hook:
        output = hook.communicate(given)[0].decode()
    assert hook.returncode == 0
    return output


def test_stuck_in_a_pattern_it_still_asks_for_standing_and_the_pins(session, library):
    library.store.add_pin(PIN, "global")
    focus = with_fault("focus.hook_focus", STUCK, event(session))
    assert (ASK in focus, PIN in focus, SECRET in focus) == (True, True, False)
    assert "ran out of time" in failure()


def test_stuck_in_the_note_it_gives_and_records_the_pins(session, library):
    library.store.add_pin(PIN, "global")
    note = with_fault("note.restore_now", STUCK, event(session, "SessionStart"))
    assert PIN in note
    assert library.store.given()[session.id][-1][1] == note.strip()


def test_a_transcript_too_long_to_read_in_time_still_leaves_the_pins(session, library, start, monkeypatch):
    library.store.add_pin(PIN, "global")
    monkeypatch.setattr("passdown.hooks.run.worker._READING", -1)
    note, line = start()
    assert (PIN in note, RULE in note) == (True, False)
    assert ("ran out of time reading" in line, line.endswith("passdown restore --copy")) == (True, True)


def test_stuck_in_archiving_it_has_given_everything(session):
    assert RULE in with_fault("archiving.archive", STUCK, event(session, "SessionStart"))
    assert "ran out of time archiving" in failure()


def test_a_bug_before_any_reading_still_leaves_the_pins(session, library):
    library.store.add_pin(PIN, "global")
    assert PIN in with_fault("job.Library", "None", event(session, "SessionStart"))
    assert "TypeError at" in failure()


def test_a_child_that_dies_is_a_crash_and_the_person_is_told(session):
    dying = "lambda *_: os.kill(os.getpid(), 9)"
    (line,) = json.loads(with_fault("note.restore_now", dying, event(session, "SessionStart"), "--json")).values()
    assert line.startswith("passdown gave the agent nothing. Its process crashed")
    assert ("crashed" in failure(), "time" in failure()) == (True, False)


def test_giving_pins_loads_little(session, library):
    library.store.add_pin(PIN, "global")
    heavy = {"dataclasses", "orjson", "pickle", "passdown.config"}
    with python(f"import sys, passdown.cli\nrun()\nprint(*{heavy} & set(sys.modules))") as hook:
        *given, loaded = hook.communicate(event(session, "SessionStart", source="startup"))[0].decode().splitlines()
    assert (f"- {PIN}" in given, loaded) == (True, "")


def test_input_that_never_ends():
    with python("run(0.1)") as hook:
        assert (hook.wait(), hook.stdout.read()) == (0, b"")
    assert "no complete input" in failure()


def test_a_bug_is_logged_without_its_message_and_the_last_good_answer_stands(session):
    assert ASK in with_fault("focus.hook_focus", f"lambda *_, **__: {{}}[{SECRET!r}]", event(session))
    assert "KeyError at" in failure()
    assert "ledger" not in failure()


def test_nobody_reading_its_answer(session):
    with subprocess.Popen([PASSDOWN, "hook"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hook:
        hook.stdout.close()
        hook.stdin.write(event(session))
    assert hook.returncode == 0
    assert "not taken" in failure()


def test_the_log_keeps_its_newest_runs_and_stays_small():
    for number in range(400):
        log.record("PreCompact", f"{number} \x1b[2J\n{'long ' * 200}", ok=False)
    assert sum(file.stat().st_size for file in log.log_path().parent.iterdir()) < 70_000
    assert log.runs()[-1].detail.startswith("399 long")
