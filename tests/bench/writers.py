"""The navigator's memory while five running sessions write two million records."""

from contextlib import ExitStack
from pathlib import Path

from tests.bench.board import running
from tests.bench.commands import scratch_home
from tests.bench.navigator import navigator
from tests.bench.table import Row
from tests.bench.talk import Talk

_COUNTS = (400_000, 2_000_000)
_STEPS_AT_ONCE = 40
# The tree's new rows, and the allocator's slack.
_GROWTH = 1.1


def rows(*_, counts=_COUNTS):
    with scratch_home() as environment, ExitStack() as stack:
        folder = Path(environment["CLAUDE_CONFIG_DIR"], "projects", "-home-dev-app")
        folder.mkdir(parents=True)
        talks = [Talk(seed, "/home/dev/app", 1.75e9) for seed in range(5)]
        files = [stack.enter_context(open(folder / f"{talk.id}.jsonl", "ab", 0)) for talk in talks]
        for talk, file in zip(talks, files, strict=True):
            file.write(talk.opening())
        stack.enter_context(running([Path(file.name) for file in files], "busy"))
        screen = stack.enter_context(navigator(folder.parent, environment))
        screen.shows(talks[0].title[:8])
        screen.press("b").shows("busy")  # The board reads all five.
        written, filled = 0, ()
        for count in counts:
            while written < count:
                for talk, file in zip(talks, files, strict=True):
                    data = b"".join(talk.step() for _ in range(_STEPS_AT_ONCE))
                    file.write(data + talk.compact() if talk.tokens > 367_000 else data)
                    written += data.count(b"\n")
                screen.drain(0.01)
            screen.settle(1)
            size = screen.megabytes("VmRSS")
            yield Row(f"Memory after {count:,} appended records", size, *filled, unit="MB")
            filled = filled or (f"after {count:,}", size, _GROWTH)
