"""The demo's temporary folder, and the thread that keeps one session going."""

import os
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import orjson

from passdown.config import Config
from passdown.demo.invoices import future, history
from passdown.demo.others import write_others
from passdown.demo.writer import Writer
from passdown.host.processes import process
from passdown.services.library import Library

_PREFIX = "passdown-demo-"
_STEP_SECONDS = 4
_HISTORY_SECONDS = 5 * 3600
_HISTORY_RECORDS = 200


def set_stage(home: Path, library: Library) -> Writer:
    """Write every session under Claude Code's config folder `home`, and return the live one."""
    for number, (other, status) in enumerate(write_others(home / "projects", library), 2):
        _register(home, number, other, status)
    pace = _HISTORY_SECONDS / _HISTORY_RECORDS
    session = Writer(home / "projects", branch="csv-export", clock=time.time() - _HISTORY_SECONDS, pace=pace)
    library.store.add_pin("Ask before you push, and never force a push", "global", "")
    library.store.add_pin("Use uv, not pip", "project", session.cwd)
    history(session, library)
    _register(home, 1, session, "idle")
    return session


@contextmanager
def staged(config: Config) -> Iterator[Library]:
    """A library of made-up sessions. Only the theme and the keys of the config apply to it."""
    _remove_abandoned()
    with tempfile.TemporaryDirectory(prefix=f"{_PREFIX}{os.getpid()}-") as folder:
        home, stopping = Path(folder).resolve(), threading.Event()
        library = Library(
            Config(config.path, theme=config.theme, keys=config.keys), [home / "projects"], sandboxed=True
        )
        player = threading.Thread(target=_play, args=(home, set_stage(home, library), library, stopping), daemon=True)
        player.start()
        try:
            yield library
        finally:
            stopping.set()
            player.join()


def _remove_abandoned() -> None:
    """A demo that was killed could not remove its folder."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*-*"):
        with suppress(OSError, ValueError):
            pid = int(folder.name.removeprefix(_PREFIX).partition("-")[0])
            if folder.lstat().st_uid == os.getuid() and process(pid) is None:
                shutil.rmtree(folder)


def _play(home: Path, session: Writer, library: Library, stopping: threading.Event) -> None:
    steps, session.pace = future(session, library), 0.001
    while not stopping.wait(_STEP_SECONDS):
        session.clock = time.time()
        if (status := next(steps, None)) is None:
            return
        _register(home, 1, session, status)


def _register(home: Path, number: int, session: Writer, status: str) -> None:
    """This process stands in for every Claude Code."""
    entry = home / "sessions" / f"{number}.json"
    entry.parent.mkdir(exist_ok=True)
    facts = {"pid": os.getpid(), "sessionId": session.id, "cwd": session.cwd, "status": status}
    facts |= {"statusUpdatedAt": int(session.clock * 1000), "waitingFor": "permission prompt" * (status == "waiting")}
    draft = entry.with_suffix(".new")
    draft.write_bytes(orjson.dumps(facts))
    draft.replace(entry)
