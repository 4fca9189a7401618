"""How a note tells the agent to find what it does not hold."""

import os
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from passdown.ledger.exchanges import Exchange
from passdown.text.notes import RECALL

# As much of a session's id as the screen shows.
_PREFIX = 8


class Recall(NamedTuple):
    """`program` runs passdown, and `session` is the session's id or its transcript's path.

    `tool` is the name of the plugin's recall tool, where the agent has it.
    """

    program: Sequence[str]
    session: str
    tool: str = ""

    def closing(self) -> str:
        tool = f" call the tool {self.tool}, which also stands in for each recall command here, or" if self.tool else ""
        return f"{RECALL}{tool} run: {self._command(self.session, 'WORDS')}"

    def message(self, exchange: Exchange) -> str:
        """The command that prints one message whole."""
        line = exchange.line or exchange.at.line
        if not line:  # A pasted brief does not say where each message stood.
            return self.newest(1000)
        return self.line(line, exchange.session)

    def line(self, number: int, session: str = "") -> str:
        """The command that prints what was said on that line of this session's transcript, or of an earlier one's.

        A note may have dozens of these, so they are short: a path is given only once, in the closing line.
        """
        if not (folder := os.path.dirname(self.session)):
            return self._command((session or self.session)[:_PREFIX], "--line", str(number))
        if session:
            return self._command(f"{folder}/{session}.jsonl", "--line", str(number))
        return f"the last command below, with --line {number} for WORDS"

    def before(self, exchange: Exchange) -> str:
        """The command that prints the person's messages in this session before that one."""
        return self._command(self.session, "--speaker", "user", "--line", f"1-{exchange.at.line - 1}")

    def newest(self, count: int) -> str:
        """The command that lists that many of the person's messages, also those of the sessions before."""
        return self._command(self.session, "--speaker", "user", "--limit", str(count))

    def decisions(self, handoff: str) -> str:
        """The command that prints that handoff's Standing section."""
        projects = ["--projects", self.session] if os.path.dirname(self.session) else []
        return shlex.join([*self.program, "show", handoff, "--section", "standing", *projects])

    def _command(self, session: str, *arguments: str) -> str:
        return shlex.join([*self.program, "recall", *arguments, "--session", session])
