"""The command line's rows. Each run is a whole process, from its start to its exit."""

import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import orjson

from tests.bench.table import Row
from tests.tools.scratch import PASSDOWN, scratch_environment


@contextmanager
def scratch_home():
    with tempfile.TemporaryDirectory(prefix="passdown-bench-") as home:
        yield scratch_environment(home)


def run(environment, *arguments):
    """The seconds that the command took, and its JSON."""
    start = time.perf_counter()
    done = subprocess.run(
        [PASSDOWN, *arguments, "--json"], env=environment, cwd=environment["HOME"], stdout=subprocess.PIPE, check=True
    )
    return time.perf_counter() - start, orjson.loads(done.stdout)


def parse_all(files):
    start = time.perf_counter()
    for path in files:
        with open(path, "rb", buffering=1 << 20) as file:
            for line in file:
                orjson.loads(line)
    return time.perf_counter() - start


def rows(corpus, repeats):
    times = {}

    def note(name, seconds):
        times.setdefault(name, []).append(seconds)

    projects = ("--projects", corpus.projects)
    for _ in range(repeats):
        note("everything", parse_all(Path(corpus.projects).glob("*/*.jsonl")))
        with scratch_home() as environment:
            for name in ("cold", "indexed"):
                seconds, listed = run(environment, "list", *projects)
                assert len(listed) == corpus.handoffs
                note(name, seconds)
            seconds, found = run(environment, "search", "ticket7x", "ledger", *projects)
            assert found
            note("search", seconds)
            parse_all([corpus.large])  # A larger corpus may have pushed it out of the page cache.
            note("large", parse_all([corpus.large]))
            note("first", run(environment, "draft", corpus.large)[0])
            talk = corpus.talk()
            corpus.append(talk.step() + talk.prompt("Now rename the exporter to Quokka, and update its callers"))
            seconds, drafted = run(environment, "draft", corpus.large)
            assert "Quokka" in drafted["line"]
            note("again", seconds)
            corpus.restore()
    # The best of several runs would favour the shorter, which more often has the machine to itself.
    usual = {name: median(seconds) for name, seconds in times.items()}
    everything = ("`orjson.loads` of every line", usual["everything"])
    large = ("`orjson.loads` of its lines", usual["large"])
    yield Row("`list --json`, no index", usual["cold"], *everything, ratio=0.6)
    yield Row("`list --json`, indexed", usual["indexed"], *everything, ratio=0.15)
    yield Row("`search`", usual["search"], *everything, ratio=0.15)
    yield Row("`draft` on the 200 MB session, first time", usual["first"], *large, ratio=3)
    yield Row("`draft` again after an append", usual["again"], *large, ratio=0.8)
