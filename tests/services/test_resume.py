"""Resuming a session, and starting afresh from it, with a stand-in for the client."""

import json
import os
import subprocess
import sys

import pytest

from passdown.catalog.model import SessionEntry
from passdown.config import Config
from passdown.demo.writer import Writer
from passdown.errors import PassdownError
from passdown.services.library import Library
from passdown.services.live import resume
from tests.tools.scratch import wait

CLIENT = f"""#!{sys.executable}
import json, os, sys
with open(os.path.expanduser("~/started"), "w") as file:
    json.dump([os.getcwd(), os.environ.get("CLAUDE_CONFIG_DIR"), *sys.argv[1:]], file)
"""
WORDS = 'Never run $(touch ran) or `touch ran`; it\'s "#(touch ran)" in 請求書'


@pytest.fixture(autouse=True)
def client(home, monkeypatch):
    (home / "bin").mkdir()
    (home / "bin/claude").write_text(CLIENT)
    (home / "bin/claude").chmod(0o755)
    monkeypatch.setenv("PATH", f"{home}/bin:{os.environ['PATH']}")


def ended_session(home, config):
    (folder := home / "it's here").mkdir()
    Writer(home / config / "projects", str(folder)).prompt(WORDS).reply()
    library = Library(Config(), [home / config / "projects"])
    return library, next(iter(library.scanner.scan().sessions.values()))


def started(home):
    return json.loads(wait(lambda: (home / "started").exists() and (home / "started").read_text()))


@pytest.mark.parametrize("way", ["command", "window"])
@pytest.mark.parametrize(
    ("ours", "its", "given"),
    [("work", "work", "work"), (None, "my work", "my work"), ("work", ".claude", None), (None, ".claude", None)],
)
def test_it_resumes_in_the_config_folder_that_it_belongs_to(home, tmux, monkeypatch, way, ours, its, given):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", f"{home}/{ours}") if ours else monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    library, entry = ended_session(home, its)
    if way == "window":
        monkeypatch.setenv("TMUX", tmux.inside(tmux.start("cat"))["TMUX"])
        resume.resume_in_window(library, entry)
    else:
        subprocess.run(["sh", "-c", resume.resume_command(library, entry)], check=True)
    assert started(home) == [entry.cwd, given and f"{home}/{given}", "--resume", entry.id]


def test_a_fresh_window_gets_the_brief_as_one_argument_and_nothing_is_left(home, tmux, monkeypatch):
    library, entry = ended_session(home, ".claude")
    monkeypatch.setenv("TMUX", tmux.inside(tmux.start("cat"))["TMUX"])
    brief = "\n".join([WORDS] * 300)
    resume.fresh_in_window(library, entry, brief)
    assert started(home)[2:] == ["--prefill", brief]
    assert (tmux("list-buffers"), os.listdir(entry.cwd)) == ("", [])


def test_the_fresh_command_holds_no_session_text_and_fetches_the_brief(home):
    library, entry = ended_session(home, "work")
    command = resume.fresh_command(library, entry)
    assert "touch" not in command
    subprocess.run(["sh", "-c", command], check=True)
    *_, option, brief = started(home)
    assert (option, WORDS in brief, os.listdir(entry.cwd)) == ("--prefill", True, [])


def test_a_windows_folder_resumes_with_forward_slashes(library, monkeypatch):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    entry = SessionEntry("3e11", "", "", "", "D:\\my app")
    assert resume.resume_command(library, entry) == "cd 'D:/my app' && claude --resume 3e11"


@pytest.mark.parametrize(
    ("session_id", "cwd"), [("--print", "/a"), ("a;b", "/a"), ("a", "/a\nb"), ("a", "-"), ("a", "/\\'")]
)
def test_what_cannot_be_quoted_for_every_shell_is_refused(library, session_id, cwd):
    with pytest.raises(PassdownError):
        resume.resume_command(library, SessionEntry(session_id, "", "", "", cwd))
