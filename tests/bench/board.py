"""The rows for several running sessions. A sleeping process stands for each one's Claude Code."""

import shutil
import subprocess
import threading
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from statistics import median
from types import SimpleNamespace

from tests.bench.commands import run, scratch_home
from tests.bench.navigator import _AFTERMATH_SECONDS, _IDLE_SECONDS, _KEYS, _statics, _title
from tests.bench.table import Row
from tests.bench.talk import Talk, ticket
from tests.bench.terminal import Terminal
from tests.tools.registry import register
from tests.tools.scratch import PASSDOWN

# Each writer's pause between steps. A real session is slower.
_STEP_SECONDS = 0.5


@contextmanager
def running(paths, status):
    clients = [subprocess.Popen(["sleep", "3600"]) for _ in paths]
    try:
        for path, client in zip(paths, clients, strict=True):
            register(SimpleNamespace(path=path, id=path.stem, cwd="/home/dev/app"), pid=client.pid, status=status)
        yield
    finally:
        for client in clients:
            client.kill()
            client.wait()
        shutil.rmtree(paths[0].parents[2] / "sessions")


def status_rows(corpus, repeats):
    """The five largest sessions run, the 200 MB one among them."""
    largest = sorted(Path(corpus.projects).glob("*/*.jsonl"), key=lambda path: path.stat().st_size)[-5:]
    with scratch_home() as environment, running(largest, "idle"):
        pairs = [
            [run(environment, command, "--projects", corpus.projects) for command in ("list", "status")]
            for _ in range(repeats + 1)
        ]
    assert all(len(rows) == 5 for _, (_, rows) in pairs)
    listing, status = ([pair[side][0] for pair in pairs[1:]] for side in (0, 1))
    yield Row("`status` with five running sessions, indexed", status, "`list --json`, indexed", listing, ratio=1.2)


def board_rows(corpus, _repeats):
    """Six new sessions beside the corpus. They write, and then rest under the open board."""
    with scratch_home() as environment:
        statics = ("nine Rich `Markdown` statics", _statics(corpus, environment))
        folder = Path(environment["CLAUDE_CONFIG_DIR"], "projects", "-home-dev-app")
        folder.mkdir(parents=True)
        # Older than the corpus, so that the navigator still opens on its 200 MB session.
        talks = {
            folder / f"{talk.id}.jsonl": talk for talk in (Talk(-n - 9999, "/home/dev/app", 1e9) for n in range(6))
        }
        for path, talk in talks.items():
            path.write_bytes(talk.opening() + talk.step())
        roots = [corpus.projects, "--projects", str(folder.parent)]
        with running(list(talks), "busy"), Terminal([PASSDOWN, "--projects", *roots], environment) as screen:
            screen.shows(_title(corpus))
            screen.settle(1)
            screen.press("j").shows(ticket(corpus.large_handoffs))
            with _writing(talks):
                keys = _paced(screen, range(corpus.large_handoffs - 1, corpus.large_handoffs - 1 - _KEYS, -1))
                yield Row("Key to painted handoff with six sessions writing, median", median(keys), *statics, ratio=0.4)
                yield Row("Open the board meanwhile", screen.press("b").shows("busy"))
                screen.drain(3)
            screen.drain(_AFTERMATH_SECONDS)
            screen.settle(1)
            yield Row("Idle CPU, on the board of six", screen.cpu_share(_IDLE_SECONDS), limit=0.5, unit="%")


def _paced(screen, numbers):
    """The navigator never settles while sessions write, so the keys come at a pace that drifts against theirs."""
    times = []
    for number in numbers:
        screen.drain(0.37)
        times.append(screen.press("j").shows(ticket(number)))
    return times


@contextmanager
def _writing(talks):
    def write():
        for path, talk in cycle(talks.items()):
            if stopping.wait(_STEP_SECONDS / len(talks)):
                return
            with path.open("ab") as file:
                file.write(talk.step())

    stopping, writer = threading.Event(), threading.Thread(target=write)
    writer.start()
    try:
        yield
    finally:
        stopping.set()
        writer.join()
