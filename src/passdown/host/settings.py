"""What Claude Code's settings say about auto-compaction."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson


@dataclass(frozen=True, slots=True)
class AutoCompact:
    enabled: bool = True
    window: int | None = None


def auto_compact(home: Path, cwd: str, model: str) -> AutoCompact:
    """From the user's, the project's and the local settings, and over them the environment."""
    files = [home / "settings.json"]
    if cwd.startswith("/"):
        files += [Path(cwd, ".claude", name) for name in ("settings.json", "settings.local.json")]
    enabled, window, environment = True, None, dict[str, Any](os.environ)
    for settings in map(_read, files):
        if isinstance(settings.get("autoCompactEnabled"), bool):
            enabled = settings["autoCompactEnabled"]
        for_model = _table(_table(settings.get("modelSettings")).get(model))
        window = _size(for_model.get("autoCompactWindow")) or _size(settings.get("autoCompactWindow")) or window
        environment |= _table(settings.get("env"))
    disabled = str(environment.get("DISABLE_AUTO_COMPACT")).lower() in ("1", "true")
    return AutoCompact(enabled and not disabled, _size(environment.get("CLAUDE_CODE_AUTO_COMPACT_WINDOW")) or window)


def _read(path: Path) -> dict[str, Any]:
    try:
        return _table(orjson.loads(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))) if path.is_file() else {}
    except (OSError, ValueError):
        return {}


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _size(value: object) -> int | None:
    return int(str(value)) if str(value).isdecimal() and len(str(value)) < 10 else None
