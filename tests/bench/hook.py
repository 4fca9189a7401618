"""The PreCompact hook beside `draft`, each as a whole process."""

import subprocess
import time

import orjson

from tests.bench.commands import run, scratch_home
from tests.bench.table import Row
from tests.tools.scratch import PASSDOWN

# The hook does the same work but for one write, so only noise should tell them apart.
_NOISE = 1.1


def _hook(environment, path):
    given = orjson.dumps({"hook_event_name": "PreCompact", "trigger": "auto", "transcript_path": path})
    start = time.perf_counter()
    done = subprocess.run([PASSDOWN, "hook"], input=given, env=environment, stdout=subprocess.PIPE, check=True)
    assert done.stdout
    return time.perf_counter() - start


def _draft(environment, path):
    return run(environment, "draft", path)[0]


def rows(corpus, repeats):
    first, again = {_hook: [], _draft: []}, {_hook: [], _draft: []}
    for _ in range(repeats):
        for command in first:
            with scratch_home() as environment:
                first[command].append(command(environment, corpus.large))
                again[command] += [command(environment, corpus.large) for _ in range(3)]
    for name, times in (("on the 200 MB session, first time", first), ("again", again)):
        yield Row(f"PreCompact hook {name}", min(times[_hook]), "`draft`", min(times[_draft]), ratio=_NOISE)
