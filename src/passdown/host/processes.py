"""What the system says of a process: from /proc on Linux and WSL, from `ps` on macOS."""

import os
import time
from dataclasses import dataclass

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


def descends_from(pid: int, ancestor: int) -> bool:
    while pid > 1 and pid != ancestor and (found := process(pid)):
        pid = found.parent
    return pid == ancestor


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
