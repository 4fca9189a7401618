"""A projects directory of 1,000 sessions a gigabyte, one in each thousand of 200 MB. It is made once and kept."""

import json
import math
import os
import random
import shutil
import statistics
import zlib
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tests.bench import prose, talk
from tests.bench.prose import NOUNS
from tests.bench.talk import Talk

FOLDER = Path(__file__).parents[2] / ".bench"
_LARGE, _BETWEEN_HANDOFFS, _NEWEST = 200_000_000, 650_000, 1_750_000_000
# It is said once in every so many sessions, and half-way through the large one.
RARE_WORD, _RARITY = "quokka", 200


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
        carried_on = Talk(random.getrandbits(32), _cwd(0), _NEWEST + 300_000)
        carried_on.id, carried_on.handoffs = Path(self.large).stem, self.large_handoffs
        return carried_on


def corpus(gigabytes):
    folder = FOLDER / f"{gigabytes:g}gb"
    recipe = zlib.crc32(
        b"".join(Path(file).read_bytes() for file in (prose.__file__, talk.__file__, __file__)) + bytes(folder)
    )
    manifest = folder / f"{recipe:08x}.json"
    if not manifest.exists():
        shutil.rmtree(folder, ignore_errors=True)
        FOLDER.mkdir(exist_ok=True)
        if shutil.disk_usage(FOLDER).free < (gigabytes + 1) * 1e9:
            raise SystemExit(f"The corpus needs {gigabytes + 1:g} GB free in {FOLDER}")
        print(f"Making {gigabytes:g} GB in {folder}", flush=True)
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
    sizes.insert(0, _LARGE * min(1, gigabytes))
    numbers = range(len(sizes))
    folders = [_cwd(number and rng.randrange(math.ceil(40 * gigabytes))) for number in numbers]
    clocks = [_NEWEST - number * 2500 / gigabytes - (number > 0) * 300_000 for number in numbers]
    with ProcessPoolExecutor() as pool:
        made = list(pool.map(partial(_write, projects), numbers, folders, clocks, sizes))
    large, title, handoffs = made[0]
    with large.open("rb") as file:
        lines = sorted(map(len, file))
    line_sizes = (
        f"median {statistics.median(lines) / 1e3:.1f} KB, mean {statistics.mean(lines) / 1e3:.1f} KB, "
        f"99th percentile {lines[len(lines) * 99 // 100] / 1e3:.0f} KB"
    )
    totals = (len(made), sum(path.stat().st_size for path, *_ in made), sum(count for *_, count in made))
    return Corpus(str(projects), *totals, str(large), large.stat().st_size, title, handoffs, line_sizes)


def _write(projects, number, cwd, clock, size):
    """Returns its path, its title and the number of its handoffs."""
    conversation = Talk(number, cwd, clock)
    path = projects / cwd.replace("/", "-") / f"{conversation.id}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    first, rare = conversation.rng.uniform(0.05, 1), number % _RARITY == 0
    with path.open("wb", buffering=1 << 20) as file:
        written = file.write(conversation.opening())
        while written < size:
            if written > (conversation.handoffs + first) * _BETWEEN_HANDOFFS:
                written += file.write(conversation.compact())
            written += file.write(conversation.step())
            if rare and written > size / 2:
                written += file.write(
                    conversation.prompt(f"Call it {RARE_WORD.title()}. {prose.prose(conversation.rng, 2, 4)}")
                )
                rare = False
    os.utime(path, (conversation.clock, conversation.clock))
    return path, conversation.title, conversation.handoffs
