"""The optional `config.toml`, checked and turned into values."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from passdown.errors import PassdownError

DEFAULT_INSTRUCTIONS = "Cover the feature in hand, steps done and left, bugs and fixes, decisions, and changed files."


@dataclass(frozen=True, slots=True)
class Config:
    path: Path | None = None
    projects: tuple[Path, ...] = ()
    theme: str | None = None
    archive: bool = True
    keys: Mapping[str, str] = field(default_factory=dict)
    limit: int | None = None
    warn_percent: int = 80
    instructions: str = DEFAULT_INSTRUCTIONS
    guard_percent: int = 0
    notify: tuple[str, ...] = ()
    restore: bool = True

    def mistake(self, key: str, problem: str) -> PassdownError:
        return PassdownError(f"{self.path}: {key} {problem}")


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_percent(value: object) -> bool:
    return type(value) is int and 0 <= value <= 100


def _list_of(check: Callable[[Any], bool]) -> Callable[[object], bool]:
    return lambda value: isinstance(value, list) and all(map(check, value))


_PERCENT = "a whole number from 0 (off) to 100"
_SWITCH = (lambda v: isinstance(v, bool), "true or false")
_SETTINGS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "projects": (_list_of(lambda v: _is_text(v) and v and "\0" not in v), 'a list of paths, as ["~/.claude/projects"]'),
    "theme": (_is_text, "a theme's name, in quotes"),
    "archive": _SWITCH,
    "gauge.limit": (lambda v: type(v) is int and v >= 1000, "a number of tokens, 1000 or more"),
    "gauge.warn_percent": (_is_percent, _PERCENT),
    "hooks.instructions": (_is_text, "text, in quotes"),
    "hooks.guard_percent": (_is_percent, _PERCENT),
    "hooks.notify": (_list_of(lambda v: v in ("tmux", "desktop")), 'a list of "tmux" and "desktop"'),
    "hooks.restore": _SWITCH,
}


def load_config(path: Path) -> Config:
    """The settings in the file, or the defaults when there is none."""
    blank = Config(path)
    values: dict[str, Any] = {"keys": {}}
    for key, value in _flattened(_parse(path), blank).items():
        if key.startswith("keys."):
            if not isinstance(value, str) or not all(part.strip() for part in value.split(",")):
                raise blank.mistake(key, 'must be key names in quotes, as "y" or "y,ctrl+y"')
            values["keys"][key.removeprefix("keys.")] = value
        elif key not in _SETTINGS:
            raise blank.mistake(key, f"is not a setting. The settings are {', '.join(_SETTINGS)} and keys.*")
        elif not _SETTINGS[key][0](value):
            raise blank.mistake(key, f"must be {_SETTINGS[key][1]}")
        else:
            values[key.rpartition(".")[2]] = tuple(value) if isinstance(value, list) else value
    try:
        values["projects"] = tuple(path.parent / Path(entry).expanduser() for entry in values.get("projects", ()))
    except RuntimeError:
        raise blank.mistake("projects", "names the home folder of an unknown user") from None
    return Config(path, **values)


def _parse(path: Path) -> dict[str, Any]:
    try:
        raw = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise PassdownError(f"{path}: cannot be read: {error.strerror}") from None
    import tomllib

    try:
        # Windows editors write byte order marks and UTF-16.
        return tomllib.loads(raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"))
    except UnicodeDecodeError:
        raise PassdownError(f"{path}: is not UTF-8. Save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise PassdownError(f"{path}: is not valid TOML: {error}") from None


def _flattened(document: dict[str, Any], config: Config) -> dict[str, Any]:
    flat = {}
    for name, value in document.items():
        if name not in ("keys", "gauge", "hooks"):
            flat[name] = value
        elif isinstance(value, dict):
            flat.update({f"{name}.{key}": inner for key, inner in value.items()})
        else:
            raise config.mistake(name, f"must be a table: write [{name}] and put its settings below")
    return flat
