"""What the system says of a process: from /proc on Linux and WSL, from `ps` on macOS."""

import os
import time
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

# The client's own helper programs hold its terminal for a moment as they start. An editor keeps it.
_HELPER_SECONDS = 0.2
HAS_PROC = os.path.exists("/proc/self/stat")


@dataclass(frozen=True, slots=True)
class Process:
    """`ticks` is Linux's start time, and `started` the moment elsewhere."""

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


def environment(pid: int, names: Collection[str]) -> dict[str, str] | None:
    """These variables as the process was started with them, and no others. None where that cannot be read."""
    pairs = [entry.partition("=") for entry in _strings(pid, "environ")]
    return {name: value for name, _, value in pairs if name in names} if pairs else None


def option(pid: int, name: str) -> str:
    """The last value that the process's command line gives this option. Empty where that cannot be read."""
    value = ""
    for before, argument in pairwise(_strings(pid, "cmdline")):
        if before == name or argument.startswith(f"{name}="):
            value = argument.removeprefix(f"{name}=")
    return value


def has_child_on_terminal(pid: int) -> bool:
    """Whether a program that it started, such as an editor, reads its terminal. False where that cannot be read."""

    def input_of(pid: int | str) -> str:
        try:
            return os.readlink(f"/proc/{pid}/fd/0")
        except OSError:
            return ""

    if not (terminal := input_of(pid)).startswith("/dev/pts/"):
        return False
    readers = {
        name: process(int(name)) for name in os.listdir("/proc") if name.isdecimal() and input_of(name) == terminal
    }
    children = [name for name, reader in readers.items() if reader and reader.parent == pid and reader.in_foreground]
    if children:
        time.sleep(_HELPER_SECONDS)
    return any(input_of(name) == terminal for name in children)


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


def _from_ps(pid: int) -> Process | None:
    import subprocess

    command = ["ps", "-o", "ppid=", "-o", "stat=", "-o", "etime=", "-p", str(pid)]
    try:
        parent, state, elapsed = subprocess.run(command, capture_output=True, text=True, timeout=2).stdout.split()
    except subprocess.TimeoutExpired:
        return None
    if state.startswith("Z"):
        return None
    parts = reversed(elapsed.replace("-", ":").split(":"))
    age = sum(int(part) * unit for part, unit in zip(parts, (1, 60, 3600, 86400), strict=False))
    return Process(int(parent), "+" in state and not state.startswith("T"), started=time.time() - age)
