"""What Claude Code's settings, flags and environment say about auto-compaction."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import orjson

from passdown.host.processes import Launch, launch_of
from passdown.host.registry import Running
from passdown.host.repos import project_of
from passdown.text.model_names import FAMILIES, asks_for_million, is_name_of
from passdown.text.patterns import lazy

_WINDOW = "CLAUDE_CODE_AUTO_COMPACT_WINDOW"
_PERCENT = "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"
_NO_MILLION = "CLAUDE_CODE_DISABLE_1M_CONTEXT"
_MODEL = "ANTHROPIC_MODEL"
_SWITCHES = ("DISABLE_AUTO_COMPACT", "DISABLE_COMPACT")
_ALIASES = {family: f"ANTHROPIC_DEFAULT_{family.upper()}_MODEL" for family in FAMILIES}
_VARIABLES = frozenset((_WINDOW, _PERCENT, _NO_MILLION, *_SWITCHES, _MODEL, *_ALIASES.values()))
_KEYS = ("autoCompactEnabled", "autoCompactWindow", "modelSettings", "model")
# `150000`, `200k`, `0.5m`
_NUMBER = lazy(r"\s*(\d{1,9}(?:\.\d{1,9})?)([km]?)")
# `--autocompact 150` means 150,000.
_MOST_THOUSANDS = 1000


@dataclass(frozen=True, slots=True)
class AutoCompact:
    """`million` is whether the million-token window is asked for or switched off; None leaves it to the model."""

    enabled: bool = True
    window: int | None = None
    percent: float | None = None
    million: bool | None = None


def started_with(running: Running | None) -> Launch:
    """That Claude Code's arguments and variables. Where they cannot be read, this process's variables."""
    return (running and _launch(running.pid, running.started)) or Launch([], _variables(os.environ))


@lru_cache(maxsize=64)
def _launch(pid: int, _started: float) -> Launch | None:
    """They never change, and on macOS asking takes a process. The start tells a reused pid apart."""
    return launch_of(pid, _VARIABLES)


def auto_compact(home: Path, cwd: str, model: str, launch: Launch, *, switched: bool = False) -> AutoCompact:
    """When the person has `switched` to this model with `/model`, the one that the client began with is ignored."""
    # `/config` keeps its switch in .claude.json, which lies beside the default folder but inside any other.
    inside = home / ".claude.json"
    enabled = _read(inside if inside.exists() else f"{home}.json").get("autoCompactEnabled") is not False
    window, own_window, chosen, environment = None, None, "", dict(launch.environment)
    for settings in _layers(home, cwd, launch.option("--settings")):
        if isinstance(settings.get("autoCompactEnabled"), bool):
            enabled = settings["autoCompactEnabled"]
        window = _number(settings.get("autoCompactWindow")) or window
        # The longest name is the most exact.
        for name, entry in sorted(_table(settings.get("modelSettings")).items(), key=lambda item: len(item[0])):
            if is_name_of(name, model):
                own_window = _number(_table(entry).get("autoCompactWindow")) or own_window
        chosen = str(settings.get("model") or chosen)
        environment |= settings.get("env", {})
    if not switched:
        chosen = launch.option("--model") or environment.get(_MODEL) or chosen
    window = own_window or window
    if flag := launch.option("--autocompact"):  # `auto` is no number, and so undoes the settings' window.
        window = _number(flag)
        if window and window <= _MOST_THOUSANDS:
            window *= 1000
    window = _number(environment.get(_WINDOW)) or window
    percent = _number(environment.get(_PERCENT))
    return AutoCompact(
        enabled and not any(_is_on(environment.get(name)) for name in _SWITCHES),
        int(window) if window else None,
        percent if percent and percent <= 100 else None,
        _million(chosen.lower(), model, environment),
    )


def _layers(home: Path, cwd: str, given: str) -> list[dict[str, Any]]:
    """The settings that apply, the weakest first. `given` is the value of `--settings`: JSON or a file's path."""
    files: list[str | Path] = [home / "settings.json"]
    if cwd.startswith("/"):
        files += [f"{cwd}/.claude/settings.json", f"{cwd}/.claude/settings.local.json"]
        # From a subfolder or a worktree, Claude Code reads the main checkout's local settings but not its shared ones.
        files.append(f"{project_of(cwd)}/.claude/settings.local.json")
    if given.lstrip().startswith("{"):
        return [*map(_read, files), _relevant(os.fsencode(given))]
    if given:
        files.append(os.path.join(cwd, given))
    return [_read(file) for file in files]


def _million(chosen: str, model: str, environment: Mapping[str, str]) -> bool | None:
    if _is_on(environment.get(_NO_MILLION)):
        return False
    names = (model, chosen, environment.get(_ALIASES.get(chosen, ""), ""))
    # The session may run on another model than the one that the settings name.
    return any(asks_for_million(name) and (not model or is_name_of(name, model)) for name in names) or None


def _read(path: str | Path) -> dict[str, Any]:
    try:
        status = os.stat(path)
        return _parsed(str(path), status.st_mtime_ns, status.st_size) if os.path.isfile(path) else {}
    except (OSError, ValueError):
        return {}


@lru_cache(maxsize=64)
def _parsed(path: str, _modified: int, _size: int) -> dict[str, Any]:
    return _relevant(Path(path).read_bytes().removeprefix(b"\xef\xbb\xbf"))


def _relevant(raw: bytes) -> dict[str, Any]:
    """Only what bears on compaction is kept, because settings also hold API keys."""
    try:
        settings = _table(orjson.loads(raw))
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
