"""The real Claude Code in a pane, worked as a person would work it."""

import json
import os
import re
import subprocess
import time
from contextlib import suppress

import pytest

from passdown.host.registry import running_sessions
from tests.e2e.model import Turn
from tests.tools.scratch import PASSDOWN, wait

VERSION = tuple(int(part) for part in os.environ.get("CLAUDE_VERSION", "0").split("."))
API_KEY = "not-a-key-only-the-loopback-mock-sees-it"
# Past the point where any window compacts by itself.
FULL = 375_000

recent = pytest.mark.skipif(VERSION < (2, 1, 105), reason="this client has no registry, guard or PostCompact")


class Claude:
    pane = "%0"

    def __init__(self, home, tmux, model):
        self.tmux, self.model = tmux, model
        self.folder, self.project = home / ".claude", home / "invoices"
        self.folder.mkdir()
        self.project.mkdir()
        self._turns = 0

    def start(self, *arguments, mode="manual", environment=None, **preferences):
        preferences |= {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [API_KEY[-20:]]},
            "projects": {str(self.project): {"hasTrustDialogAccepted": True}},
        }
        (self.folder / ".claude.json").write_text(json.dumps(preferences))
        variables = self._variables(environment)
        asking = ["--permission-mode", mode] if VERSION >= (2, 1) else []
        self.tmux.start("-c", self.project, "env", *variables, "claude", *asking, *arguments, size=(200, 50))
        self.until(lambda: self._box and self._is_idle())

    def once(self, **environment):
        """One prompt with no terminal, and what the model was asked."""
        done = subprocess.run(
            ["env", *self._variables(environment), "claude", "-p", "Hello"],
            cwd=self.project,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return self.model.asked("turn")[-1].everything

    def _variables(self, more=None):
        environment = {
            "ANTHROPIC_API_KEY": API_KEY,
            "ANTHROPIC_BASE_URL": self.model.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "TMPDIR": self.folder.parent,
        }
        return [f"{name}={value}" for name, value in (environment | (more or {})).items()]

    def passdown(self, *arguments, program=PASSDOWN):
        done = subprocess.run([program, *map(str, arguments)], cwd=self.project, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    @property
    def screen(self):
        return self.tmux.screen(self.pane)

    @property
    def running(self):
        return next(iter(running_sessions([self.folder])), None)

    def until(self, condition):
        try:
            return wait(condition, 30)
        except TimeoutError:
            raise AssertionError(f"It never happened. The screen:\n{self.screen}") from None

    def shows(self, text):
        self.until(lambda: text in " ".join(self.screen.split()))

    def type(self, text):
        self.tmux.press("-l", "--", text)
        self.until(lambda: text[:40].strip() in self.screen)

    def enter(self):
        """Claude Code takes an Enter that follows text too soon for part of a paste, and gives no sign of when."""
        for pause in (0.7, 1, 2):
            time.sleep(pause)
            typed = self.until(lambda: self._box)
            self.tmux.press("Enter")
            with suppress(TimeoutError):
                # Twice, since a capture can catch the screen half drawn.
                wait(lambda typed=typed: self._box != typed and self._box != typed, 5)
                return

    def choose(self, option):
        """Confirm the selected option of a dialog, which ignores keys for its first moments."""
        self.shows(f"❯ {option}")
        for _ in range(5):
            self.tmux.press("Enter")
            with suppress(TimeoutError):
                wait(lambda: option not in self.screen, 3)
                return

    def say(self, prompt, **reply):
        """One whole turn."""
        self._turns += 1
        turn = Turn(f"Finished step {self._turns}.", **reply)
        self.model.script.append(turn)
        self.type(prompt)
        self.enter()
        self.until(lambda: turn.text in self.screen and self._written(turn.text))
        self.until(lambda: self.running.status == "waiting" if turn.shell else self._is_idle())

    def paste(self, text, **reply):
        """One whole turn, whose prompt collapses in the box."""
        (file := self.folder.parent / "paste").write_text(text)
        self.tmux("load-buffer", file, ";", "paste-buffer", "-p", "-d", "-t", self.pane)
        self.until(lambda: "[Pasted text" in self.screen)
        self.say("", **reply)

    def clear(self):
        before = self.running.session_id
        self.type("/clear ")
        self.enter()
        self.until(lambda: self.running.session_id != before and self._is_idle())

    def work(self):
        """Enough of a conversation to compact."""
        self.say("Export the invoices as CSV for the accountant")
        self.say("Now round the totals to whole cents")

    def compact(self, focus=""):
        self.type(f"/compact {focus}")
        return self.run_compaction()

    def run_compaction(self):
        """Press Enter on what is in the box, and return the text that asks for the summary."""
        before = len(self.handoffs())
        self.enter()
        self.until(lambda: len(self.handoffs()) > before and self._is_idle())
        return self.model.asked("compaction")[-1].newest

    def fill_up(self):
        """Bring on an automatic compaction, and return the text that asks for the summary."""
        before = len(self.model.asked("compaction"))
        self.say("Read the ledger", context=FULL)
        self.say("Carry on")
        assert len(self.model.asked("compaction")) == before + 1
        return self.model.asked("compaction")[-1].newest

    def handoffs(self):
        return json.loads(self.passdown("list", "--json"))

    @property
    def _box(self):
        """The first row of the input box, in a list that is empty when there is no box."""
        return re.findall(r"(?:─\n(?=[❯>])|↑ \d+ more ─+\n)(.*)", self.screen)[-1:]

    def _written(self, text):
        return any(text in path.read_text() for path in self.folder.glob("projects/*/*.jsonl"))

    def _is_idle(self):
        if VERSION < (2, 1):
            return "to interrupt" not in self.screen
        return (running := self.running) is not None and running.status == "idle"
