"""One of Claude Code's settings files. Only its `hooks` value is ever rewritten; every other byte stays."""

import codecs
import json
import os
import re
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from passdown.errors import PassdownError
from passdown.host.paths import tilde

_TEMPORARY = ".passdown-writing-"
_BOM = "\ufeff"
_BETWEEN = re.compile(r"[ \t\r\n,:]*")
# No write of a settings file takes this many seconds.
_ABANDONED = 10
_INDENT = re.compile(r'\n([ \t]*)"')


@dataclass(frozen=True, slots=True)
class Settings:
    """`raw` is None when there is no file."""

    path: Path
    raw: bytes | None
    values: dict[str, Any]

    @property
    def hooks(self) -> dict[str, Any]:
        return hooks if isinstance(hooks := self.values.get("hooks"), dict) else {}


class _Member(NamedTuple):
    key: str
    start: int
    value_start: int
    end: int


def read_bytes(path: Path) -> bytes | None:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise PassdownError(f"{tilde(path)} is not a file. Move it away")
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise PassdownError(f"Cannot read {tilde(path)}: {error.strerror}") from None


def read_as_client(path: Path) -> Settings:
    """What Claude Code makes of the file. It takes UTF-16, bytes that are not UTF-8, and the last of two equal keys."""
    raw = read_bytes(path)
    encoding = "utf-16" if raw and raw.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig"
    return Settings(path, raw, _parse(path, (raw or b"").decode(encoding, errors="replace"), dict))


def read_settings(path: Path) -> Settings:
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
    return Settings(path, raw, values)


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


def with_hooks(settings: Settings, hooks: dict[str, Any]) -> bytes:
    """The file with those hooks, in its own indentation and line ends. No hooks leave no key."""
    text = (settings.raw or b"").decode()
    if not settings.values:
        text = (_BOM if text.startswith(_BOM) else "") + ("{}\r\n" if "\r\n" in text else "{}\n")
    newline = "\r\n" if "\r\n" in text else "\n"
    members, opening = _members(text), text.index("{") + 1
    found = _INDENT.search(text)
    indent = found[1] if found else None if members else "  "
    lead = " " if indent is None else newline + indent
    value = json.dumps(hooks, indent=indent, ensure_ascii=False).replace("\n", lead)
    at = next((number for number, member in enumerate(members) if member.key == "hooks"), None)
    if at is None and members:
        start, end, new = members[-1].end, members[-1].end, f',{lead}"hooks": {value}'
    elif at is None:
        start, end, new = opening, opening, f'{lead}"hooks": {value}{newline}'
    elif hooks:
        start, end, new = members[at].value_start, members[at].end, value
    elif at:
        start, end, new = members[at - 1].end, members[at].end, ""
    elif len(members) > 1:
        start, end, new = members[0].start, members[1].start, ""
    else:
        start, end, new = opening, text.rindex("}"), ""
    # A lone surrogate goes back to the escape that it came from.
    return (text[:start] + new + text[end:]).encode(errors="backslashreplace")


def _members(text: str) -> list[_Member]:
    """Where each top-level member lies in text that is known to be a valid object."""
    decoder, members = json.JSONDecoder(), []

    def skip(position: int) -> int:
        gap = _BETWEEN.match(text, position)
        return gap.end() if gap else position

    start = skip(text.index("{") + 1)
    while text[start] != "}":
        key, after = decoder.raw_decode(text, start)
        end = decoder.raw_decode(text, skip(after))[1]
        members.append(_Member(key, start, skip(after), end))
        start = skip(end)
    return members


def replace_file(path: Path, content: bytes) -> None:
    """Whole or not at all. A file that is there keeps its mode and owner, and a new one is private. Raises OSError."""
    import tempfile

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, temporary = tempfile.mkstemp(prefix=_TEMPORARY, dir=path.parent)
    try:
        with open(descriptor, "wb") as file:
            with suppress(FileNotFoundError):
                old = path.stat()
                with suppress(PermissionError):
                    os.fchown(descriptor, old.st_uid, old.st_gid)
                os.fchmod(descriptor, stat.S_IMODE(old.st_mode))
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        os.replace(temporary, path)
    except BaseException:
        os.unlink(temporary)
        raise


def remove_leftovers(folder: Path) -> None:
    """Of a `replace_file` there that was killed."""
    with suppress(OSError):
        for path in folder.glob(f"{_TEMPORARY}*"):
            if time.time() - path.stat().st_mtime > _ABANDONED:
                path.unlink()
