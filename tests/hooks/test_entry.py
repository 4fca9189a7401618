"""The hook as a process: whatever it meets, it exits 0 and prints all or nothing."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from passdown.hooks import log
from tests.tools.hooks import call_hook, configure, event
from tests.tools.scratch import PASSDOWN

SECRET = "the accountant's private ledger"


@pytest.fixture(autouse=True)
def work(session):
    session.prompt(f"Export {SECRET} as CSV").reply()


def python(code, **options):
    command = [sys.executable, "-c", f"from passdown.hooks.entry import run\n{code}"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)


def failure():
    (run,) = log.runs()
    assert not run.ok
    return run.detail


def test_it_answers_without_waiting_for_its_input_to_close_or_loading_the_interface(session):
    code = "run()\nimport sys\nsys.exit(any(name in sys.modules for name in ('click', 'textual', 'rich')))"
    with python(code) as hook:
        hook.stdin.write(event(session))
        hook.stdin.flush()
        assert hook.wait() == 0
        assert SECRET in hook.stdout.read().decode()
    assert [(run.event, run.ok) for run in log.runs()] == [("PreCompact", True)]
    assert "ledger" not in log.log_path().read_text()
    assert log.log_path().stat().st_mode & 0o777 == 0o600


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
    assert "takes none" in failure()


def test_a_transcript_that_would_block_a_reader(session):
    session.path.unlink()
    os.mkfifo(session.path)
    assert call_hook(event(session)) == ""
    assert "no transcript at" in failure()


def test_a_broken_config(session):
    configure("[hooks]\nguard_percent = 700")
    assert call_hook(event(session)) == ""
    assert "guard_percent must be" in failure()


def test_a_damaged_store_which_stays_as_it_is(session, library):
    library.store.add_pin("Use tabs", "global")
    library.database.path.write_bytes(b"not a database" * 100)
    assert call_hook(event(session)) == ""
    assert "is damaged" in failure()
    assert library.database.path.read_bytes() == b"not a database" * 100


def test_a_locked_store(session, library):
    library.store.add_pin("Use tabs", "global")
    with closing(sqlite3.connect(library.database.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with python("import passdown.hooks.events, passdown.services.draft\nrun(0.3)") as hook:
            assert (hook.communicate(event(session))[0], hook.returncode) == (b"", 0)
    assert "time" in failure()


def test_input_that_never_ends():
    with python("run(0.1)") as hook:
        assert (hook.wait(), hook.stdout.read()) == (0, b"")
    assert "no complete input" in failure()


def test_a_bug_is_logged_without_its_message(session):
    code = f"import passdown.services.draft as drafts\ndrafts.drafted = lambda *_: {{}}[{SECRET!r}]\nrun()"
    with python(code) as hook:
        assert (hook.communicate(event(session))[0], hook.returncode) == (b"", 0)
    assert "KeyError at" in failure()
    assert "ledger" not in failure()


def test_nobody_reading_its_answer(session):
    with subprocess.Popen([PASSDOWN, "hook"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hook:
        hook.stdout.close()
        hook.stdin.write(event(session))
    assert hook.returncode == 0
    assert "not taken" in failure()


def test_a_log_that_cannot_be_written_costs_the_session_nothing(session, home):
    (home / ".cache").write_text("a file in the way")
    assert SECRET in call_hook(event(session))


def test_the_log_keeps_its_newest_runs_and_stays_small():
    for number in range(400):
        log.record("PreCompact", f"{number} \x1b[2J\n{'long ' * 200}", ok=False)
    assert sum(file.stat().st_size for file in log.log_path().parent.iterdir()) < 70_000
    assert log.runs()[-1].detail.startswith("399 long")
