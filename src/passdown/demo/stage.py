"""The demo's temporary folder, and the thread that keeps one session going."""

import os
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import orjson

from passdown.config import Config
from passdown.demo.invoices import future, history
from passdown.demo.others import write_others
from passdown.demo.writer import Writer
from passdown.services.library import Library

_STEP_SECONDS = 4
_HISTORY_SECONDS, _HISTORY_RECORDS = 5 * 3600, 190


def set_stage(home: Path) -> Writer:
    """Write every session under Claude Code's config folder `home`, and return the live one."""
    write_others(home / "projects")
    pace = _HISTORY_SECONDS / _HISTORY_RECORDS
    session = Writer(home / "projects", branch="csv-export", clock=time.time() - _HISTORY_SECONDS, pace=pace)
    history(session)
    _register(home, session, "idle")
    return session


@contextmanager
def staged(config: Config) -> Iterator[Library]:
    """A library of made-up sessions. Only the theme and the keys of the config apply to it."""
    with tempfile.TemporaryDirectory(prefix="passdown-demo-") as folder:
        home, stopping = Path(folder), threading.Event()
        player = threading.Thread(target=_play, args=(home, set_stage(home), stopping), daemon=True)
        player.start()
        try:
            yield Library(
                Config(config.path, theme=config.theme, keys=config.keys), [home / "projects"], sandboxed=True
            )
        finally:
            stopping.set()
            player.join()


def _play(home: Path, session: Writer, stopping: threading.Event) -> None:
    steps, session.pace = future(session), 0.001
    while not stopping.wait(_STEP_SECONDS):
        session.clock = time.time()
        if (status := next(steps, None)) is None:
            return
        _register(home, session, status)


def _register(home: Path, session: Writer, status: str) -> None:
    entry = home / "sessions" / f"{os.getpid()}.json"
    entry.parent.mkdir(exist_ok=True)
    draft = entry.with_suffix(".new")
    draft.write_bytes(orjson.dumps({"pid": os.getpid(), "sessionId": session.id, "cwd": session.cwd, "status": status}))
    draft.replace(entry)
