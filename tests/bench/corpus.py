"""A projects directory of 1,000 sessions a gigabyte, one in each thousand of 200 MB. It is made once and kept."""

import json
import math
import os
import random
import shutil
import statistics
import zlib
from dataclasses import dataclass
from pathlib import Path

from tests.bench import talk
from tests.bench.talk import NOUNS, Talk

FOLDER = Path(__file__).parents[2] / ".bench"
_LARGE, _BETWEEN_HANDOFFS, _NEWEST = 200_000_000, 2_000_000, 1_750_000_000


@dataclass(frozen=True)
class Corpus:
    """`large` is the newest session, so the navigator opens on it. The other `large_…` fields describe it."""

    projects: str
    sessions: int
    size: int
    handoffs: int
    large: str
    large_size: int
    large_title: str
    large_handoffs: int
    line_sizes: str

    def restore(self):
        """Take back what a measurement appended."""
        os.truncate(self.large, self.large_size)

    def append(self, data):
        with open(self.large, "ab") as file:
            file.write(data)

    def talk(self):
        """A conversation that carries on the large session."""
        carried_on = Talk(random.getrandbits(32), _cwd(0), _NEWEST + 100_000)
        carried_on.id, carried_on.handoffs = Path(self.large).stem, self.large_handoffs
        return carried_on


def corpus(gigabytes):
    folder = FOLDER / f"{gigabytes}gb"
    recipe = zlib.crc32(Path(talk.__file__).read_bytes() + str(folder).encode())
    manifest = folder / f"{recipe:08x}.json"
    if not manifest.exists():
        shutil.rmtree(folder, ignore_errors=True)
        FOLDER.mkdir(exist_ok=True)
        if shutil.disk_usage(FOLDER).free < (gigabytes + 1) * 1e9:
            raise SystemExit(f"The corpus needs {gigabytes + 1} GB free in {FOLDER}")
        print(f"Making {gigabytes} GB in {folder}", flush=True)
        manifest.write_text(json.dumps(_generate(folder / "projects", gigabytes).__dict__))
    made = Corpus(**json.loads(manifest.read_text()))
    made.restore()
    return made


def _cwd(number):
    return f"/home/dev/{NOUNS[number % len(NOUNS)]}-{number // len(NOUNS)}"


def _generate(projects, gigabytes):
    rng = random.Random(1)
    weights = [rng.lognormvariate(0, 1.3) for _ in range(round(999 * gigabytes))]
    scale = gigabytes * (1e9 - _LARGE) / sum(weights)
    sizes = [weight * scale for weight in weights] + [_LARGE] * (math.ceil(gigabytes) - 1)
    rng.shuffle(sizes)
    made = []
    for number, size in enumerate([_LARGE * min(1, gigabytes), *sizes]):
        cwd = _cwd(number and rng.randrange(math.ceil(40 * gigabytes)))
        conversation = Talk(number, cwd, _NEWEST - number * 2500 / gigabytes - (number > 0) * 100_000)
        path = projects / cwd.replace("/", "-") / f"{conversation.id}.jsonl"
        made.append((path, conversation.title, _write(path, conversation, size)))
    large, title, handoffs = made[0]
    with large.open("rb") as file:
        lines = sorted(map(len, file))
    line_sizes = (
        f"median {statistics.median(lines) / 1e3:.1f} KB, mean {statistics.mean(lines) / 1e3:.1f} KB, "
        f"99th percentile {lines[len(lines) * 99 // 100] / 1e3:.0f} KB"
    )
    totals = (len(made), sum(path.stat().st_size for path, *_ in made), sum(count for *_, count in made))
    return Corpus(str(projects), *totals, str(large), large.stat().st_size, title, handoffs, line_sizes)


def _write(path, conversation, size):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb", buffering=1 << 20) as file:
        written = file.write(conversation.opening())
        while written < size:
            if written > (conversation.handoffs + 1) * _BETWEEN_HANDOFFS:
                written += file.write(conversation.compact())
            written += file.write(conversation.step())
    os.utime(path, (conversation.clock, conversation.clock))
    return conversation.handoffs
