"""Claude Code's registry of running sessions. An entry outlives a killed process, and its pid gets reused."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import orjson

from passdown.host.processes import exists, process

# A process that began more than this many seconds after its entry says has only the same pid.
_CLOCK_SLACK = 5
# Some file systems round a file's time to this.
_COARSE_SECONDS = 2
_REREAD_SECONDS = 15
_RETRIES = 5
_RETRY_SECONDS = 0.02


@dataclass(frozen=True, slots=True)
class Running:
    """A running Claude Code. `status` is `idle`, `shell`, `busy` or `waiting`, and `since` is when that began.

    An unknown time is 0. `entry` is its file. `pane` is a tmux pane's id, on a server that the entry does not name.
    """

    pid: int
    session_id: str
    cwd: str
    status: str
    pane: str | None
    entry: Path
    started: float = 0.0
    since: float = 0.0
    waiting_for: str = ""
    headless: bool = False

    @property
    def idle(self) -> bool:
        """`shell` is idle with a command in the background."""
        return self.status in ("idle", "shell")

    @property
    def home(self) -> Path:
        """The config folder that this Claude Code uses."""
        return self.entry.parents[1]


def running_sessions(homes: Iterable[Path]) -> tuple[Running, ...]:
    """The live entries under each of Claude Code's config folders."""
    entries = sorted(file for home in homes for file in home.glob("sessions/*.json") if file.stem.isdecimal())
    return tuple(filter(None, map(read_entry, entries)))


class Registry:
    """A cache of `running_sessions`. It reads again when a file changes or a process ends, and now and then."""

    def __init__(self, homes: Iterable[Path]) -> None:
        self._homes = tuple(homes)
        self._files = [f"{home}/sessions" for home in self._homes]
        self._running: tuple[Running, ...] = ()
        self._stamps: list[float] = []
        self._read_at = 0.0

    def running(self) -> tuple[Running, ...]:
        now, stamps = time.time(), list(map(_modified, self._files))
        # A file's time is coarse, so a reading made just after a change may have missed the next.
        settled = stamps == self._stamps and max(stamps, default=0) + _COARSE_SECONDS < self._read_at
        if not (settled and 0 <= now - self._read_at < _REREAD_SECONDS and all(exists(r.pid) for r in self._running)):
            self._running, self._stamps, self._read_at = running_sessions(self._homes), stamps, now
            self._files[len(self._homes) :] = [str(running.entry) for running in self._running]
        return self._running


def _modified(path: str) -> float:
    try:
        return os.stat(path).st_mtime
    except OSError:
        return 0.0


def read_entry(path: Path) -> Running | None:
    """The entry as it is now, if its process is still the one that wrote it."""
    entry = _parsed(path)
    if not isinstance(entry, dict):
        return None
    pid, session_id = entry.get("pid"), entry.get("sessionId")
    if type(pid) is not int or not isinstance(session_id, str) or not (alive := process(pid)):
        return None
    ticks, started = str(entry.get("procStart", "")), entry.get("startedAt")
    if alive.ticks and ticks and alive.ticks != ticks:
        return None
    if isinstance(started, int) and alive.started > started / 1000 + _CLOCK_SLACK:
        return None
    place = _string(entry.get("tmux"))  # `work:@2.%7`
    pane = place[place.rindex("%") :] if "%" in place else None
    return Running(
        pid,
        session_id,
        _string(entry.get("cwd")),
        _string(entry.get("status")),
        pane,
        path,
        started=_seconds(started),
        since=_seconds(entry.get("statusUpdatedAt")),
        waiting_for=_string(entry.get("waitingFor")),
        headless=_string(entry.get("entrypoint")).startswith("sdk") and not pane,
    )


def _string(value: object) -> str:
    return value if isinstance(value, str) else ""


def _seconds(milliseconds: object) -> float:
    return milliseconds / 1000 if isinstance(milliseconds, int | float) and milliseconds > 0 else 0.0


def _parsed(path: Path) -> object:
    """An entry that was written a moment ago may be caught half-written, and must not pass for an ended session."""
    try:
        for _ in range(_RETRIES if path.is_file() else 0):
            with suppress(ValueError):
                return orjson.loads(path.read_bytes())
            if time.time() - path.stat().st_mtime > 1:
                break
            time.sleep(_RETRY_SECONDS)
    except OSError:
        pass
    return None
