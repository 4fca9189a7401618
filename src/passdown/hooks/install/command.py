"""The command that stands in Claude Code's settings. It is stored data: every release must know each earlier form."""

import os
import shlex
import shutil
from dataclasses import dataclass
from itertools import pairwise, takewhile

from passdown.host.launcher import launcher

# Claude Code's limit for the hook, in seconds.
TIMEOUT = 10
# Exit status 2 blocks a compaction, and a missing program must not.
_SWALLOW = "2>/dev/null || true"
_HARMLESS_TAIL = {"2>/dev/null", "||", "true", ":", "exit", "0"}
_WORDS = ("passdown", "hook")
_AS_MODULE = (["-P", "-m", "passdown"], ["-m", "passdown"])


@dataclass(frozen=True, slots=True)
class Call:
    """A command that runs `passdown hook`. With no `program` it is the person's own wrapper, and is never edited."""

    program: str | None
    swallows: bool
    discards_output: bool = False

    @property
    def stale(self) -> bool:
        # A variable such as $CLAUDE_PROJECT_DIR has its value only when Claude Code runs the hook.
        if self.program is None or self.program.startswith("$"):
            return False
        return not shutil.which(os.path.expanduser(self.program))


def command_line() -> str:
    return f"{shlex.join(launcher())} hook {_SWALLOW}"


def recognise(command: object) -> Call | None:
    """None for a command that is not passdown's."""
    if not isinstance(command, str) or "passdown" not in command:
        return None
    try:
        words = shlex.split(command)
    except ValueError:
        return None
    pairs = enumerate(pairwise(words), 1)
    at = next((at for at, (name, verb) in pairs if (os.path.basename(name), verb.rstrip(";")) == _WORDS), None)
    if at is None:
        return None
    start, tail = words[:at], words[at + 1 :]
    direct = (len(start) == 1 and "=" not in start[0].partition("/")[0]) or start[1:] in _AS_MODULE
    plain = direct and _HARMLESS_TAIL.issuperset(tail)
    own = [*takewhile(lambda word: word not in ("|", "||", "&&", ";"), tail)] if words[at] == "hook" else []
    return Call(
        start[0] if plain else None,
        swallows=not plain or tail[-1:] in (["true"], [":"], ["0"]),
        discards_output=any(word.startswith((">", "1>", "&")) for word in own),
    )
