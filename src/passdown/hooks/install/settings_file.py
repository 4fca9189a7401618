"""Reading and replacing one of Claude Code's settings files."""

import codecs
import json
import os
import stat
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from passdown.errors import PassdownError
from passdown.host.paths import claude_dir, tilde


@dataclass(frozen=True, slots=True)
class SettingsFile:
    """`raw` is None when there is no file."""

    path: Path
    raw: bytes | None
    values: dict[str, Any]

    @property
    def hooks(self) -> dict[str, Any]:
        return hooks if isinstance(hooks := self.values.get("hooks"), dict) else {}


def settings_path(project: Path | None) -> Path:
    """The file that `hooks install` edits: the user's, or that project's local one."""
    return Path(os.path.abspath(project / ".claude/settings.local.json" if project else claude_dir() / "settings.json"))


def read_bytes(path: Path) -> bytes | None:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise PassdownError(f"{tilde(path)} is not a file. Move it away")
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise PassdownError(f"Cannot read {tilde(path)}: {error.strerror}") from None


def read_as_client(path: Path) -> SettingsFile:
    """What Claude Code makes of the file. It takes UTF-16, bytes that are not UTF-8, and the last of two equal keys."""
    raw = read_bytes(path)
    encoding = "utf-16" if raw and raw.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig"
    return SettingsFile(path, raw, _parse(path, (raw or b"").decode(encoding, errors="replace"), dict))


def read_settings(path: Path) -> SettingsFile:
    """For editing, so it refuses a file that could not be written back as it is."""
    raw = read_bytes(path)

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        table: dict[str, Any] = {}
        for key, value in pairs:
            if key in table and (key == "hooks" or isinstance(value, list)):
                _refuse(path, f'has "{key}" twice in one object', "Claude Code reads only the last: merge them")
            table[key] = value
        return table

    try:
        text = (raw or b"").decode("utf-8-sig")
        if "\0" in text:
            raise UnicodeError
    except UnicodeError:
        _refuse(path, "is not UTF-8", "Save it as UTF-8")
    values = _parse(path, text, unique)
    if not isinstance(values.get("hooks"), dict | None):
        _refuse(path, 'has a "hooks" that is not an object')
    return SettingsFile(path, raw, values)


def _parse(path: Path, text: str, table: Callable[[list[tuple[str, Any]]], dict[str, Any]]) -> dict[str, Any]:
    try:
        values = json.loads(
            text if text.strip(" \t\r\n") else "{}",
            object_pairs_hook=table,
            parse_constant=lambda name: _refuse(path, f"is not valid JSON: it holds {name}"),
        )
    except json.JSONDecodeError as error:
        _refuse(path, f"is not valid JSON (line {error.lineno}, column {error.colno}: {error.msg})")
    except (ValueError, RecursionError):
        _refuse(path, "is nested too deeply or holds too long a number")
    if not isinstance(values, dict):
        _refuse(path, "does not hold a JSON object")
    return values


def _refuse(path: Path, problem: str, remedy: str = "Mend it first") -> NoReturn:
    raise PassdownError(f"{tilde(path)} {problem}, and is untouched", remedy) from None
