"""What Claude Code's settings and environment say about auto-compaction."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import orjson

from passdown.host import processes

_WINDOW, _PERCENT = "CLAUDE_CODE_AUTO_COMPACT_WINDOW", "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"
_NO_MILLION, _SWITCHES = "CLAUDE_CODE_DISABLE_1M_CONTEXT", ("DISABLE_AUTO_COMPACT", "DISABLE_COMPACT")
_MODEL, _FAMILIES = "ANTHROPIC_MODEL", ("opus", "sonnet", "haiku", "fable", "mythos")
_ALIASES = {family: f"ANTHROPIC_DEFAULT_{family.upper()}_MODEL" for family in _FAMILIES}
_VARIABLES = frozenset((_WINDOW, _PERCENT, _NO_MILLION, *_SWITCHES, _MODEL, *_ALIASES.values()))
_NAME = re.compile(rf"({'|'.join(_FAMILIES)})((?:[-.]\d{{1,2}}(?!\d)){{0,2}})")
_NUMBER = re.compile(r"\s*(\d{1,9}(?:\.\d{1,9})?)([km]?)")
_KEYS = ("autoCompactEnabled", "autoCompactWindow", "modelSettings", "model")


@dataclass(frozen=True, slots=True)
class AutoCompact:
    """`million` is whether the million-token window is asked for or switched off; None leaves it to the model."""

    enabled: bool = True
    window: int | None = None
    percent: float | None = None
    million: bool | None = None


def started_with(pid: int | None) -> dict[str, str]:
    """The variables and the `--model` of that Claude Code. Where they cannot be read, this process's variables."""
    if pid is None or (environment := processes.environment(pid, _VARIABLES)) is None:
        return _variables(os.environ)
    return environment | {"--model": processes.option(pid, "--model")}


def auto_compact(home: Path, cwd: str, model: str, start: Mapping[str, str]) -> AutoCompact:
    """From the user's, the project's and the local settings, whose `env` outranks what it was started with."""
    # `/config` keeps its switch in .claude.json, which lies beside the default folder but inside any other.
    inside = home / ".claude.json"
    enabled = _read(inside if inside.exists() else f"{home}.json").get("autoCompactEnabled") is not False
    layers = [_read(home / "settings.json")]
    if cwd.startswith("/"):
        layers += [_read(f"{cwd}/.claude/{name}") for name in ("settings.json", "settings.local.json")]
    window, own_window, chosen, environment = None, None, "", dict(start)
    for settings in layers:
        if isinstance(settings.get("autoCompactEnabled"), bool):
            enabled = settings["autoCompactEnabled"]
        window = _number(settings.get("autoCompactWindow")) or window
        # The longest name is the most exact.
        for name, entry in sorted(_table(settings.get("modelSettings")).items(), key=lambda item: len(item[0])):
            if _is_name_of(name, model):
                own_window = _number(_table(entry).get("autoCompactWindow")) or own_window
        chosen = str(settings.get("model") or chosen)
        environment |= settings.get("env", {})
    chosen = environment.get("--model") or environment.get(_MODEL) or chosen
    window, percent = _number(environment.get(_WINDOW)) or own_window or window, _number(environment.get(_PERCENT))
    return AutoCompact(
        enabled and not any(_is_on(environment.get(name)) for name in _SWITCHES),
        int(window) if window else None,
        percent if percent and percent <= 100 else None,
        _million(chosen.lower(), model, environment),
    )


def _million(chosen: str, model: str, environment: Mapping[str, str]) -> bool | None:
    if _is_on(environment.get(_NO_MILLION)):
        return False
    names = (chosen, environment.get(_ALIASES.get(chosen, ""), "").lower())
    # After `/model` the session may run on another model than the one that the settings name.
    return any("[1m]" in name and (not model or _is_name_of(name, model)) for name in names) or None


def _is_name_of(name: str, model: str) -> bool:
    """Whether an alias, or an id with or without its date and provider, stands for the transcript's model."""
    wanted, found = _NAME.search(name.lower()), _NAME.search(model.lower())
    if wanted and found:
        return wanted[1] == found[1] and wanted[2].replace(".", "-") in ("", found[2].replace(".", "-"))
    return name.lower().removesuffix("[1m]") in (model.lower(), "default")


def _read(path: str | Path) -> dict[str, Any]:
    try:
        status = os.stat(path)
        return _parsed(str(path), status.st_mtime_ns, status.st_size) if os.path.isfile(path) else {}
    except (OSError, ValueError):
        return {}


@lru_cache(maxsize=64)
def _parsed(path: str, _modified: int, _size: int) -> dict[str, Any]:
    """Only what bears on compaction is kept: these files also hold keys."""
    try:
        settings = _table(orjson.loads(Path(path).read_bytes().removeprefix(b"\xef\xbb\xbf")))
    except ValueError:
        return {}
    return {key: settings.get(key) for key in _KEYS} | {"env": _variables(_table(settings.get("env")))}


def _variables(environment: Mapping[str, object]) -> dict[str, str]:
    return {name: str(environment[name]) for name in _VARIABLES if name in environment}


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _is_on(value: str | None) -> bool:
    return (value or "").strip().lower() in ("1", "true", "yes", "on")


def _number(value: object) -> float | None:
    """As the client reads one: by its leading digits, and `200k` too."""
    found = _NUMBER.match(str(value).lower())
    return float(found[1]) * {"": 1, "k": 1e3, "m": 1e6}[found[2]] if found else None
