"""Made-up sentences, code and summaries."""

import random
from functools import cache

from passdown.demo.writer import summary

NOUNS = "invoice ledger parser session exporter cursor schema queue router token report widget upload cache".split()  # noqa: SIM905
VERBS = "validate round merge retry render migrate stream index refresh encode split resolve".split()  # noqa: SIM905
_SYLLABLES = "ba co di fen gal hor im jun kel lo mar nex or pli ras sto tur vel wen zo".split()  # noqa: SIM905
_SENTENCES = (
    "The {a} has to {verb} each {b} before the {c} reads it.",
    "I changed `{verb}_{a}()` in src/{b}/{c}.py so that it keeps the {b}'s order.",
    "That leaves the {a} — it still can't {verb} an empty {b}.",
    "Next I'll {verb} the {a} and check the {b} against the {c}.",
    "**{a}**: we {verb} it once, since the {b} is already in the {c}.",
)


def name(rng):
    """One of thousands, so that no cache of words or paths does better here than on real text."""
    return "".join(rng.choices(_SYLLABLES, k=3))


@cache
def _pools():
    rng = random.Random(0)
    sentences = [
        rng.choice(_SENTENCES).format(a=rng.choice(NOUNS), b=name(rng), c=name(rng), verb=rng.choice(VERBS))
        for _ in range(50_000)
    ]
    return sentences, "".join(_function(rng) for _ in range(5_000))


def prose(rng, least, most):
    return " ".join(rng.choices(_pools()[0], k=rng.randint(least, most)))


def bullets(rng, count):
    return "\n".join(f"- {sentence}" for sentence in rng.choices(_pools()[0], k=count))


def code(rng, median):
    pool = _pools()[1]
    length = min(400_000, int(median * rng.lognormvariate(0, 1.05) * (100 if rng.random() < 0.001 else 1)))
    start = rng.randrange(len(pool) - length)
    return pool[start : start + length]


def ticket(handoff):
    """A word in that handoff's Pending Tasks alone, which shows on a screen that the handoff is painted."""
    return f"ticket{handoff}x"


def handoff_text(rng, number):
    """About 12,000 characters. Half have an analysis, with its own numbered list, before the sections."""
    files = (
        f"- `src/{name(rng)}/{verb}.py`\n  - {prose(rng, 1, 1)}\n  ```python\n"
        + "".join(f"  {line}\n" for line in _function(rng).strip().split("\n"))
        + "  ```"
        for verb in rng.sample(VERBS, rng.randrange(5, 12))
    )
    text = summary(
        intent=prose(rng, 8, 14),
        concepts=bullets(rng, 12),
        files="\n".join(files),
        errors=bullets(rng, 10),
        solving=prose(rng, 5, 10),
        messages=bullets(rng, 14),
        pending=f"- Close {ticket(number)}\n{bullets(rng, 3)}",
        current=prose(rng, 6, 12),
        next=prose(rng, 2, 4),
    )
    steps = "\n\n".join(f"{step}. **{name(rng).title()}**: {prose(rng, 2, 6)}" for step in range(1, 10))
    return text.replace("Summary:\n", f"Analysis:\n{steps}\n\nSummary:\n", 1) if rng.random() < 0.5 else text


def _function(rng):
    a, b, verb = *rng.choices(NOUNS, k=2), rng.choice(VERBS)
    # Real code has the words that a scan looks for, now and then.
    note = rng.choices(("", "  # a compact form", "  # → see the docs"), (2000, 1, 40))[0]
    return (
        f'def {verb}_{a}({a}: {a.title()}, {b}: str = "{b}-{rng.randrange(999)}") -> dict[str, int]:{note}\n'
        f"    if not {a}.{b}s or {b} in {a}.settings.excluded_{b}_names:\n"
        f"        raise ValueError(f'cannot {verb} {{{a}!r}}: it has no {b} and no default is configured')\n"
        f"    return {{row.key: {verb}(row, limit={rng.randrange(99)}) for row in {a}.{b}s if row.is_active}}\n\n\n"
    )
