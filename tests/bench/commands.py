"""The command line's rows. Each run is a whole process, from its start to its exit."""

import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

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
    best = {}

    def note(name, seconds):
        best[name] = min(seconds, best.get(name, seconds))

    projects = ("--projects", corpus.projects)
    for _ in range(repeats):
        note("everything", parse_all(Path(corpus.projects).glob("*/*.jsonl")))
        note("large", parse_all([corpus.large]))
        with scratch_home() as environment:
            for name in ("cold", "indexed"):
                seconds, listed = run(environment, "list", *projects)
                assert len(listed) == corpus.handoffs
                note(name, seconds)
            seconds, found = run(environment, "search", "ticket7x", "ledger", *projects)
            assert found
            note("search", seconds)
            note("first", run(environment, "draft", corpus.large)[0])
            talk = corpus.talk()
            corpus.append(talk.step() + talk.prompt("Now rename the exporter to Quokka, and update its callers"))
            seconds, drafted = run(environment, "draft", corpus.large)
            assert "Quokka" in drafted["line"]
            note("again", seconds)
            corpus.restore()
    everything = ("`orjson.loads` of every line", best["everything"])
    large = ("`orjson.loads` of its lines", best["large"])
    yield Row("`list --json`, no index", best["cold"], *everything, ratio=0.6)
    yield Row("`list --json`, indexed", best["indexed"], *everything, ratio=0.15)
    yield Row("`search`", best["search"], *everything, ratio=0.15)
    yield Row("`draft` on the 200 MB session, first time", best["first"], *large, ratio=3)
    yield Row("`draft` again after an append", best["again"], *large, ratio=0.8)
