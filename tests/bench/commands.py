"""The command line's rows. Each run is a whole process, from its start to its exit."""

import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import orjson

from passdown.text.times import iso
from passdown.transcript.search.messages import last_time
from tests.bench.corpus import RARE_WORD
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


def peak_megabytes(environment, *arguments):
    """A small parent reports it, since a child's peak starts at its parent's size."""
    report = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL, stderr=s.DEVNULL, "
    report += "check=True); print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    return int(subprocess.check_output([sys.executable, "-c", report, PASSDOWN, *arguments], env=environment)) / 1000


def rows(corpus, repeats):
    times, projects = defaultdict(list), ("--projects", corpus.projects)
    # The corpus has a fixed date, so its last seven days are counted from its newest message.
    last_week = iso(last_time(corpus.large) - 7 * 86400)
    for _ in range(repeats):
        times["everything"].append(parse_all(Path(corpus.projects).glob("*/*.jsonl")))
        with scratch_home() as environment:
            seconds, hits = run(environment, "recall", RARE_WORD, *projects)
            assert any(hit["path"] == corpus.large and hit["handoffs"] for hit in hits)
            times["recall"].append(seconds)
        with scratch_home() as environment:
            seconds, hits = run(environment, "recall", "--speaker", "user", "--since", last_week, *projects)
            assert len(hits) == 20 and all(hit["speaker"] == "user" for hit in hits)
            times["mine"].append(seconds)
        with scratch_home() as environment:
            for name in ("cold", "indexed"):
                seconds, listed = run(environment, "list", *projects)
                assert len(listed) == corpus.handoffs
                times[name].append(seconds)
            seconds, found = run(environment, "search", "ticket7x", "ledger", *projects)
            assert found
            times["search"].append(seconds)
    everything = ("`orjson.loads` of every line", times["everything"])
    yield Row("`list --json`, no index", times["cold"], *everything, ratio=0.5)
    yield Row("`list --json`, indexed", times["indexed"], *everything, ratio=0.15)
    yield Row("`search`", times["search"], *everything, ratio=0.15)
    yield Row("`recall` of a rare word in everything, no index", times["recall"], *everything, ratio=0.5)
    yield Row("`recall --speaker user --since 7d`, no index", times["mine"], *everything, ratio=0.5)
    for word, kind in ((RARE_WORD, "rare"), ("ledger", "common")):
        with scratch_home() as environment:
            peak = peak_megabytes(environment, "recall", word, *projects)
        yield Row(f"Peak memory of `recall`, a {kind} word", peak, limit=100, unit="MB")


def session_rows(corpus, repeats):
    times = defaultdict(list)
    parse_all([corpus.large])  # A larger corpus may have pushed it out of the page cache.
    for _ in range(repeats):
        times["large"].append(parse_all([corpus.large]))
        with scratch_home() as environment:
            seconds, note = run(environment, "restore", "--projects", corpus.large)
            assert note["items"]
            times["restore"].append(seconds)
        with scratch_home() as environment:
            times["first"].append(run(environment, "draft", corpus.large)[0])
            talk = corpus.talk()
            corpus.append(talk.step() + talk.prompt("Now rename the exporter to Numbat, and update its callers"))
            seconds, drafted = run(environment, "draft", corpus.large)
            assert "Numbat" in drafted["line"]
            times["again"].append(seconds)
            corpus.restore()
    large = ("`orjson.loads` of its lines", times["large"])
    yield Row("`draft` on the 200 MB session, first time", times["first"], *large, ratio=5)
    yield Row("`draft` again after an append", times["again"], *large, ratio=0.8)
    yield Row("`restore` of its last handoff, first time", times["restore"], *large, ratio=5)
