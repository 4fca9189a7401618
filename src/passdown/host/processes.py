"""What the system says of a process: from /proc on Linux and WSL, from `ps` on macOS."""

import os
import time
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

HAS_PROC = os.path.exists("/proc/self/stat")


@dataclass(frozen=True, slots=True)
class Process:
    """A live process. Its start is in clock `ticks` where there is /proc, and elsewhere a time, `started`."""

    parent: int
    in_foreground: bool
    ticks: str = ""
    started: float = 0.0


def process(pid: int) -> Process | None:
    """None when no such process is alive."""
    try:
        return _from_proc(pid) if HAS_PROC else _from_ps(pid)
    except (OSError, ValueError, IndexError):
        return None


def exists(pid: int) -> bool:
    """Cheaper than `process`, but true of one that has ended and was not yet collected."""
    try:
        os.getpgid(pid)
    except OSError:
        return False
    return True


def descends_from(pid: int, ancestor: int) -> bool:
    while pid > 1 and pid != ancestor and (found := process(pid)):
        pid = found.parent
    return pid == ancestor


class Launch(NamedTuple):
    """What a process was started with."""

    arguments: list[str]
    environment: dict[str, str]

    def option(self, name: str) -> str:
        """The last value that the arguments give this option, as `--name value` or `--name=value`."""
        value = ""
        for before, argument in pairwise(self.arguments):
            if before == name or argument.startswith(f"{name}="):
                value = argument.removeprefix(f"{name}=")
        return value


def launch_of(pid: int, names: Collection[str]) -> Launch | None:
    """Its arguments, and of its variables only these. None where they cannot be read."""
    if HAS_PROC:
        arguments, variables = _strings(pid, "cmdline"), _strings(pid, "environ")
    else:
        # `ps` joins them all by spaces, so a value that holds a space is cut there.
        arguments = _ps("ww", "-o", "command=", "-p", str(pid))
        variables = _ps("eww", "-o", "command=", "-p", str(pid))[len(arguments) :]
    pairs = [variable.partition("=") for variable in variables]
    return Launch(arguments, {name: value for name, _, value in pairs if name in names}) if pairs else None


def _strings(pid: int, name: str) -> list[str]:
    try:
        with open(f"/proc/{pid}/{name}", "rb") as file:
            return [part for part in os.fsdecode(file.read()).split("\0") if part]
    except OSError:
        return []


def _from_proc(pid: int) -> Process | None:
    with open(f"/proc/{pid}/stat", "rb") as file:
        fields = file.read().rpartition(b")")[2].decode().split()
    state, parent, group, foreground_group = fields[0], fields[1], fields[2], fields[5]
    if state in "ZX":
        return None
    return Process(int(parent), group == foreground_group and state not in "Tt", ticks=fields[19])


def _ps(*arguments: str) -> list[str]:
    """The words that `ps` prints."""
    import subprocess  # Only macOS needs it, and every command's start-up imports this module.

    try:
        return os.fsdecode(subprocess.run(["ps", *arguments], capture_output=True, timeout=2).stdout).split()
    except (OSError, subprocess.TimeoutExpired):
        return []


def _from_ps(pid: int) -> Process | None:
    parent, state, elapsed = _ps("-o", "ppid=", "-o", "stat=", "-o", "etime=", "-p", str(pid))
    if state.startswith("Z"):
        return None
    parts = reversed(elapsed.replace("-", ":").split(":"))
    age = sum(int(part) * unit for part, unit in zip(parts, (1, 60, 3600, 86400), strict=False))
    return Process(int(parent), "+" in state and not state.startswith("T"), started=time.time() - age)
