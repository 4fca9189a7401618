"""The navigator's rows. It and its references are driven through a pseudo-terminal, and timed by what they write."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import orjson

from tests.bench.commands import run, scratch_home
from tests.bench.corpus import FOLDER
from tests.bench.table import Row
from tests.bench.talk import ticket
from tests.bench.terminal import Terminal
from tests.tools.scratch import PASSDOWN

PEER = "claude-compaction-viewer==0.1.0"
_KEYS, _IDLE_SECONDS = 20, 30
# After an append, the index is saved and the notice goes within this time.
_AFTERMATH_SECONDS = 12
_HERE = Path(__file__).parent
_TURNS = r"Primary Request|Bash|Edit|Read\b"


def navigator(projects, environment):
    return Terminal([PASSDOWN, "--projects", str(projects)], environment)


def start_rows(corpus, repeats):
    bare, cold, indexed = [], [], []
    with scratch_home() as warm:
        run(warm, "list", "--projects", corpus.projects)
        for _ in range(repeats):
            with Terminal([sys.executable, _HERE / "bare_tree.py"], warm) as screen:
                bare.append(screen.shows("project 9"))
            with scratch_home() as empty, navigator(corpus.projects, empty) as screen:
                cold.append(screen.shows(_title(corpus)))
            with navigator(corpus.projects, warm) as screen:
                indexed.append(screen.shows(_title(corpus)))
    reference = ("bare Textual app with a Tree", bare)
    yield Row("Start to a titled tree, no index", cold, *reference, ratio=1.5)
    yield Row("Start to a titled tree, indexed", indexed, *reference, ratio=1.5)


def use_rows(corpus, _repeats):
    """One navigator with no index, used as a person would, so that its peak memory covers all of it."""
    newest = corpus.large_handoffs
    with scratch_home() as environment:
        statics, (peer, peer_memory) = _statics(corpus, environment), _peer(corpus, environment)
    with scratch_home() as environment, navigator(corpus.projects, environment) as screen:
        screen.shows(_title(corpus))
        screen.settle(1)
        opened = screen.press("j").shows(ticket(newest))
        yield Row("Open a handoff of the 200 MB session", opened, "claude-compaction-viewer", peer, ratio=0.01)
        keys = _step_through(screen, range(newest - 1, newest - 1 - _KEYS, -1))
        yield Row("Key to painted handoff, median", median(keys), "nine Rich `Markdown` statics", statics, ratio=0.4)
        yield Row("Open the 200 MB session's transcript", screen.press("t").shows(_TURNS))
        screen.settle()
        screen.press("\x1b").settle()
        screen.press("/").settle()
        yield Row("First search, typed to shown", screen.press(ticket(7)).shows(f"Close {ticket(7)}"))
        screen.settle()
        screen.press("\x1b").settle()
        yield Row("Append to screen, median", median(_appends(corpus, screen)), limit=0.25)
        with Terminal([sys.executable, _HERE / "bare_tree.py"], environment) as bare, ThreadPoolExecutor() as pool:
            bare.shows("project 9")
            screen.drain(_AFTERMATH_SECONDS)
            screen.settle(1)
            idle, bare_idle = pool.map(lambda watched: watched.cpu_share(_IDLE_SECONDS), (screen, bare))
        yield Row("Idle CPU", idle, "bare Textual app", bare_idle, limit=0.5, unit="%")
        limit = 100 if corpus.size < 2e9 else 200
        yield Row("Peak memory", screen.megabytes(), "claude-compaction-viewer", peer_memory, limit=limit, unit="MB")
    corpus.restore()


def indexing_rows(corpus, _repeats):
    """Keys pressed from the moment that the tree has its first handoffs, while the rest is still being read."""
    with scratch_home() as environment, navigator(corpus.projects, environment) as screen:
        screen.shows(rf"\b{corpus.large_handoffs} (?:auto|manual|focused)")
        keys = [screen.press("j").shows(ticket(corpus.large_handoffs - step)) for step in range(10)]
    yield Row("Key to painted handoff while indexing, median", median(keys))
    yield Row("Key to painted handoff while indexing, slowest", max(keys))


def _title(corpus):
    """As much of the newest session's title as a narrow tree shows."""
    return corpus.large_title[:14]


def _step_through(screen, numbers):
    times = []
    for number in numbers:
        screen.settle(0.15)
        times.append(screen.press("j").shows(ticket(number)))
    return times


def _appends(corpus, screen):
    talk, times = corpus.talk(), []
    screen.press("g")
    for _ in range(7):
        screen.settle()
        data = talk.compact(auto=True)
        screen.restart_watch()
        corpus.append(data)
        times.append(screen.shows(rf"\b{talk.handoffs} auto"))
    return times


def _statics(corpus, environment):
    handoffs = run(environment, "list", "--full", "--projects", corpus.large)[1]
    file = Path(environment["HOME"], "handoffs.json")
    file.write_bytes(orjson.dumps(handoffs))
    with Terminal([sys.executable, _HERE / "nine_statics.py", file], environment) as screen:
        screen.shows("ready")
        return median(_step_through(screen, range(len(handoffs), len(handoffs) - _KEYS - 1, -1))[1:])


def _peer(corpus, environment):
    """Its seconds to load the session, less those to start, and its peak memory."""
    venv = FOLDER / "peer"
    if not (venv / "bin" / "ccv").exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin" / "pip", "install", "-q", PEER], check=True)
    with Terminal([venv / "bin" / "ccv"], environment) as screen:
        start = screen.shows("Select a JSONL")
    with Terminal([venv / "bin" / "ccv", corpus.large], environment) as screen:
        return screen.shows(rf"compactions: {corpus.large_handoffs}\b", patience=300) - start, screen.megabytes()
