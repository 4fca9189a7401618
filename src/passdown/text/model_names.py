"""Reading a model's name, whether it is an id, an alias or the label that Claude Code shows."""

from typing import NamedTuple

from passdown.text.patterns import lazy

FAMILIES = ("opus", "sonnet", "haiku", "fable", "mythos")

# `claude-sonnet-4-5-20250929`, `Opus 4.6`, `haiku`. A date is no part of the version.
_MODEL = lazy(rf"({'|'.join(FAMILIES)})(?:[- ](\d{{1,2}})(?![\dm])(?:[-.](\d{{1,2}})(?!\d))?)?")


class ModelName(NamedTuple):
    """An alias has no `version`."""

    family: str
    version: tuple[int, ...]


def parse_model(name: str) -> ModelName | None:
    """None for a model of another maker. In `opus (claude-opus-4-5)`, the name with a version counts."""
    found = [
        ModelName(family, (int(major), int(minor or 0)) if major else ())
        for family, major, minor in _MODEL.findall(name.lower())
    ]
    return max(found, key=lambda model: bool(model.version), default=None)


def is_name_of(name: str, model: str) -> bool:
    """Whether an alias, or an id with or without its date and provider, stands for that model."""
    wanted, found = parse_model(name), parse_model(model)
    if wanted and found:
        return wanted.family == found.family and wanted.version in ((), found.version)
    return name.lower().removesuffix("[1m]") in (model.lower(), "default")


def asks_for_million(name: str) -> bool:
    """Whether it selects the million-token window, as `sonnet[1m]` and `Sonnet 4.5 (1M context)` do."""
    return "[1m]" in name.lower() or "1m context" in name.lower()
