"""The hooks' rows. Each call is a whole process, as Claude Code starts it."""

import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import orjson

from tests.bench.commands import parse_all, scratch_home
from tests.bench.prose import handoff_text
from tests.bench.table import Row
from tests.tools.scratch import PASSDOWN

# What a session grows by between two compactions, and how many short calls make one run.
_GROWTH = 1_000_000
_SHORT_CALLS = 15


def _timed(command, environment, given=b""):
    start = time.perf_counter()
    done = subprocess.run(command, input=given, env=environment, stdout=subprocess.PIPE, check=True)
    return time.perf_counter() - start, done.stdout


def _hook(environment, path, event, **fields):
    given = {"hook_event_name": event, "session_id": Path(path).stem, "transcript_path": path, "cwd": "/"} | fields
    return _timed([PASSDOWN, "hook", "--json"], environment | {"CLAUDE_PID": "4242"}, orjson.dumps(given))


def _short_calls(environment, path):
    """The seconds of an idle call, of one that gives the pins, and of Python alone."""
    idle, _ = _hook(environment, path, "SubagentStop", agent_id="a1", agent_type="")
    pins, given = _hook(environment, path, "SubagentStart", agent_id="a2", agent_type="Explore")
    assert b"3 pins" in given
    return idle, pins, _timed([sys.executable, "-c", "pass"], environment)[0]


def _compaction(environment, corpus, talk, *, first=False):
    """The seconds that its three hooks take together, after the session has grown. The first may run out of time."""
    grown = talk.prompt()
    while len(grown) < _GROWTH:
        grown += talk.step()
    corpus.append(grown)
    summary = f"<summary>{handoff_text(talk.rng, talk.handoffs).partition('Summary:')[2]}</summary>"
    before, focus = _hook(environment, corpus.large, "PreCompact", trigger="auto")
    start, note = _hook(environment, corpus.large, "SessionStart", source="compact")
    after, _ = _hook(environment, corpus.large, "PostCompact", trigger="auto", compact_summary=summary)
    assert focus
    if not first:
        logged = Path(environment["XDG_CACHE_HOME"], "passdown/hook.log").read_text().splitlines()[-3:]
        assert b"gave back" in note and all(" ok " in line for line in logged), logged
    corpus.append(talk.compact(auto=True))
    return before + start + after


def rows(corpus, repeats):
    times, talk = defaultdict(list), corpus.talk()
    with scratch_home() as environment:
        first = _compaction(environment, corpus, talk, first=True)
        for _ in range(repeats):
            times["large"].append(parse_all([corpus.large]))
            times["compaction"].append(_compaction(environment, corpus, talk))
        for scope in (["--global"], ["--project", "/"], ["--session", corpus.large]):
            _timed([PASSDOWN, "pin", "add", f"Keep to the house style ({scope[0]})", *scope], environment)
        _short_calls(environment, corpus.large)  # These archive the last handoff.
        for _ in range(repeats):
            calls = [_short_calls(environment, corpus.large) for _ in range(_SHORT_CALLS)]
            for name, seconds in zip(("idle", "pins", "python"), zip(*calls, strict=True), strict=True):
                times[name].append(median(seconds))
    corpus.restore()
    large = ("`orjson.loads` of its lines", times["large"])
    yield Row("All hooks of a compaction in the 200 MB session, the first time", first, *large)
    yield Row("All hooks of each later compaction there", times["compaction"], *large, ratio=1)
    python = ("`python -c pass`", times["python"])
    yield Row("A hook that gives only pins", times["pins"], *python, ratio=6)
    yield Row("A hook call with nothing to do", times["idle"], *python, ratio=3)
