"""The command that stands in Claude Code's settings. It is stored data: every release must know each earlier form."""

import os
import shlex
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise, takewhile

from passdown.hooks import JSON_FLAG
from passdown.host.launcher import launcher
from passdown.text.patterns import lazy

# Exit status 2 blocks a compaction, and a missing program must not.
_SWALLOW = "2>/dev/null || true"
_HARMLESS_TAIL = {JSON_FLAG, "2>/dev/null", "||", "true", ":", "exit", "0"}
_WORDS = ("passdown", "hook")
# A script's first line: `#!/opt/venv/bin/python`
_INTERPRETER = lazy(r"#! ?(/[^\s\0]+)")
_AS_MODULE = (["-P", "-m", "passdown"], ["-m", "passdown"])


@dataclass(frozen=True, slots=True)
class HookCommand:
    """A command that runs `passdown hook`. With no `program` it is the person's own wrapper, and is never edited."""

    program: str | None
    swallows: bool
    discards_output: bool
    prints_json: bool

    def missing_program(self) -> str | None:
        """The program if it is gone, or else the Python that it names if that is, as after an upgrade of Python."""
        # A variable such as $CLAUDE_PROJECT_DIR has its value only when Claude Code runs the hook.
        if self.program is None or self.program.startswith("$"):
            return None
        if not (path := shutil.which(os.path.expanduser(self.program))):
            return self.program
        with suppress(OSError), open(path, "rb") as file:
            named = _INTERPRETER.match(os.fsdecode(file.readline(1024)))
            if named and not os.path.exists(named[1]):
                return named[1]
        return None


def command_line(program: Sequence[str] = ()) -> str:
    """The command to install, for this passdown unless another is given."""
    return f"{shlex.join(program or launcher())} hook {JSON_FLAG} {_SWALLOW}"


def recognise(command: object) -> HookCommand | None:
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
    return HookCommand(
        start[0] if plain else None,
        swallows=not plain or tail[-1:] in (["true"], [":"], ["0"]),
        discards_output=any(word.startswith((">", "1>", "&")) for word in own),
        prints_json=JSON_FLAG in own,
    )
