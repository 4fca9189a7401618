"""The optional `config.toml`, checked and turned into values."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from passdown.errors import PassdownError
from passdown.text.patterns import lazy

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


# "no" and "archive" in `no_archive = true`
_WORD = lazy(r"[a-z]+")
_TABLES = ("keys", "gauge", "hooks")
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
    """The settings in the file, or the defaults when there is none. Raises PassdownError at the first mistake."""
    config, mistakes = forgiving_config(path)
    if mistakes:
        raise PassdownError(mistakes[0])
    return config


def forgiving_config(path: Path) -> tuple[Config, list[str]]:
    """The valid settings with defaults for the rest, and the mistakes. A hook has to work in spite of a typo.

    Nothing is archived while a mistake could be an attempt to say `archive = false`.
    """
    text = None
    try:
        text = _read(path)
        document = _parse(path, text)
    except PassdownError as error:
        return Config(path, archive=text is not None and not _mentions_archive(text)), [str(error)]
    values: dict[str, Any] = {"keys": {}}
    mistakes = []
    for key, value in _flattened(document).items():
        try:
            value = _checked(key, value, path.parent)
        except ValueError as problem:
            mistakes.append(f"{path}: {key} {problem}")
            if _mentions_archive(f"{key} {value}"):
                values["archive"] = False
        else:
            if key.startswith("keys."):
                values["keys"][key.removeprefix("keys.")] = value
            else:
                values.setdefault(key.rpartition(".")[2], value)
    return Config(path, **values), mistakes


def _checked(key: str, value: Any, folder: Path) -> Any:
    """The value as Config holds it. Raises ValueError with the rest of a sentence about the key."""
    if key.startswith("keys."):
        if not isinstance(value, str) or not all(part.strip() for part in value.split(",")):
            raise ValueError('must be key names in quotes, as "y" or "y,ctrl+y"')
    elif key in _TABLES:
        raise ValueError(f"must be a table: write [{key}] and put its settings below")
    elif key not in _SETTINGS:
        raise ValueError(f"is not a setting. The settings are {', '.join(_SETTINGS)} and keys.*")
    elif not _SETTINGS[key][0](value):
        raise ValueError(f"must be {_SETTINGS[key][1]}")
    elif key == "projects":
        try:
            return tuple(folder / Path(entry).expanduser() for entry in value)
        except RuntimeError:
            raise ValueError("names the home folder of an unknown user") from None
    return tuple(value) if isinstance(value, list) else value


def _mentions_archive(text: str) -> bool:
    """Misspelt or not, as in `archiv`, `achive` or `no_archiving`."""
    import difflib  # Every command loads this module, within a start-up budget.

    return bool(difflib.get_close_matches("archive", _WORD.findall(text.lower()), cutoff=0.7))


def _read(path: Path) -> str:
    try:
        raw = path.read_bytes()
        # Windows editors write byte order marks and UTF-16.
        return raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise PassdownError(f"{path}: cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise PassdownError(f"{path}: is not UTF-8. Save it as UTF-8") from None


def _parse(path: Path, text: str) -> dict[str, Any]:
    if not text:
        return {}
    import tomllib  # Most people have no config, and every command has a start-up budget.

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise PassdownError(f"{path}: is not valid TOML: {error}") from None


def _flattened(document: dict[str, Any]) -> dict[str, Any]:
    """The settings by dotted name, as "hooks.notify"."""
    flat = {}
    for name, value in document.items():
        if name in _TABLES and isinstance(value, dict):
            flat.update({f"{name}.{key}": inner for key, inner in value.items()})
        else:
            flat[name] = value
    return flat
