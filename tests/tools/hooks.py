"""What the tests of the hooks and of `doctor` share."""

import json
import os
import shutil
import subprocess

from passdown.host.paths import config_file
from tests.tools.scratch import PASSDOWN


class Programs:
    """A PATH with no Claude Code, clipboard or notifier on it but those that the test fakes."""

    def __init__(self, home, monkeypatch):
        self.folder = home.parent / "bin"
        self.folder.mkdir()
        for found in filter(None, map(shutil.which, ("tmux", "ps", "cat"))):
            (self.folder / os.path.basename(found)).symlink_to(found)
        monkeypatch.setenv("PATH", str(self.folder))

    def add(self, name, script=""):
        program = self.folder / name
        program.parent.mkdir(parents=True, exist_ok=True)
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        return program

    def claude(self, version, layout="claude/versions/{}"):
        (self.folder / "claude").unlink(missing_ok=True)
        (self.folder / "claude").symlink_to(self.add(f"share/{layout.format(version)}"))


def configure(text):
    config_file().parent.mkdir(parents=True, exist_ok=True)
    config_file().write_text(text)


def released_hooks(release=1):
    """The entries that an earlier release installs."""
    hook = {"type": "command", "command": f"{PASSDOWN} hook 2>/dev/null || true", "timeout": 10}
    matchers = {"PreCompact": "", "SessionStart": "compact", "PostCompact": ""}
    if release == 2:
        matchers |= {"SubagentStop": "^$", "SessionStart": "compact|clear", "SessionEnd": ""}
    return {name: [{"matcher": matcher, "hooks": [hook]}] for name, matcher in matchers.items()}


def raw_summary(stored, analysis="I will go through the conversation."):
    """The model's reply that Claude Code would store as that summary."""
    sections = stored.partition("Summary:\n")[2].rpartition("\n\n")[0]
    return f"<analysis>\n{analysis}\n</analysis>\n\n<summary>\n{sections}\n</summary>"


def event(session, name="PreCompact", **fields):
    usual = {
        "SubagentStop": {"agent_id": "a1c9ff08", "agent_type": ""},
        "SessionStart": {"source": "compact"},
        "SessionEnd": {"reason": "clear"},
    }.get(name, {"trigger": "auto", "custom_instructions": None})
    common = {"session_id": session.id, "transcript_path": str(session.path), "cwd": session.cwd}
    return json.dumps(common | {"hook_event_name": name} | usual | fields).encode()


def call_hook(given, *arguments):
    """What the real command prints. It has to exit 0, and be quiet on stderr."""
    done = subprocess.run([PASSDOWN, "hook", *arguments], input=given, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode()
