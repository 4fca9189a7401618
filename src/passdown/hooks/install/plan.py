"""Putting passdown into Claude Code's settings and taking it out: first a plan to show, then the change."""

import difflib
import os
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from passdown.errors import PassdownError
from passdown.hooks.client import POST_COMPACT_SINCE, SESSION_END_SINCE, client_version, dotted
from passdown.hooks.install.command import TIMEOUT, command_line, recognise
from passdown.hooks.install.settings_file import (
    Settings,
    read_bytes,
    read_settings,
    remove_leftovers,
    replace_file,
    with_hooks,
)
from passdown.hooks.install.status import entries_in, settings_path, skipped
from passdown.hooks.install.validity import invalid_key
from passdown.host.launcher import launcher
from passdown.host.paths import data_dir, tilde
from passdown.text.display import harmless

_MATCHERS = {
    "PreCompact": "",
    "SessionStart": "compact|clear",
    "SessionEnd": "",
    "PostCompact": "",
}


@dataclass(frozen=True, slots=True)
class Plan:
    """`diff` is empty when there is nothing to change. `backup` is where the file as it is now will be kept."""

    path: Path
    diff: str
    notes: tuple[str, ...]
    before: bytes | None
    after: bytes | None
    backup: Path | None


def plan_install(project: Path | None = None) -> Plan:
    """For the user's settings, or that project's local ones. Raises PassdownError for a file that it cannot edit."""
    settings = _read(project)
    present = entries_in(settings)
    events, notes = _events({entry.event for entry in present})
    wrapped = {entry.event for entry in present if entry.call.program is None and not entry.flat}
    hooks = _without_passdown(settings.hooks, but={event: _group(event) for event in events if event not in wrapped})
    for event in events:
        groups = hooks.get(event) or []
        if not isinstance(groups, list):
            raise PassdownError(f"{tilde(settings.path)}: hooks.{event} is not a list, and is untouched. Mend it first")
        if event not in wrapped and not any(map(_calls_passdown, groups)):
            hooks[event] = [*groups, _group(event)]
    if settings.values.get("disableAllHooks") is True:
        notes.append("This file sets disableAllHooks: no hook runs until that is removed.")
    if key := invalid_key(settings.values | {"hooks": hooks}, client_version):
        notes.append(f"{skipped(settings.path, key).text}: no hook in it runs until that is mended.")
    if {".cache", "Caches"} & set(Path(launcher()[0]).parts):
        notes.append("This passdown runs from a cache, as under uvx. The hooks stop when the cache is cleared.")
    if project and settings.raw is None:
        notes.append("The new file holds a path on this machine, so keep it out of version control.")
    return _plan(settings, hooks, notes, project)


def plan_uninstall(project: Path | None = None) -> Plan:
    settings = _read(project)
    return _plan(settings, _without_passdown(settings.hooks, but={}), [], project)


def apply(plan: Plan) -> None:
    if plan.after is None:
        return
    # Writing to where a link leads leaves the link in place.
    target = Path(os.path.realpath(plan.path))
    if plan.before is not None and not os.access(target, os.W_OK):
        raise PassdownError(f"{tilde(target)} is read-only, and is untouched. Make the change where it comes from")
    try:
        _check_unchanged(plan)
        if plan.backup and plan.before is not None:
            replace_file(plan.backup, plan.before)
            _check_unchanged(plan)
        replace_file(target, plan.after)
    except OSError as error:
        raise PassdownError(
            f"Cannot write {tilde(error.filename2 or os.path.dirname(error.filename or '') or target)}: "
            f"{error.strerror}. The settings are untouched"
        ) from None


def _check_unchanged(plan: Plan) -> None:
    if read_bytes(plan.path) != plan.before:
        raise PassdownError(f"{tilde(plan.path)} changed a moment ago, and is untouched. Try again")


def _read(project: Path | None) -> Settings:
    if project and not project.is_dir():
        raise PassdownError(f"{tilde(project)} is not a folder. Give the folder that Claude Code is started in")
    path = settings_path(project)
    for folder in (path.parent, Path(os.path.realpath(path)).parent, _backup(path, project).parent):
        remove_leftovers(folder)
    return read_settings(path)


def _events(present: set[str]) -> tuple[list[str], list[str]]:
    """The events to install, and a note if one is left out."""
    version = client_version()
    events = [event for event in _MATCHERS if event != "SessionEnd" or not version or version >= SESSION_END_SINCE]
    if version >= POST_COMPACT_SINCE if version else "PostCompact" in present:
        return events, []
    known = f"this is {dotted(version)}" if version else "its version is unknown until it has run a session"
    return [event for event in events if event != "PostCompact"], [
        f"PostCompact, which only notifies and archives early, is left out: it needs Claude Code "
        f"{dotted(POST_COMPACT_SINCE)} or later, and {known}. Install again to add it then."
    ]


def _group(event: str) -> dict[str, Any]:
    hook = {"type": "command", "command": command_line(), "timeout": TIMEOUT}
    return {"matcher": _MATCHERS[event], "hooks": [hook]}


def _is_ours(hook: object) -> bool:
    call = recognise(hook.get("command")) if isinstance(hook, dict) else None
    return call is not None and call.program is not None


def _inner(group: object) -> list[Any]:
    inner = group.get("hooks") if isinstance(group, dict) else None
    return inner if isinstance(inner, list) else []


def _calls_passdown(group: object) -> bool:
    return any(map(_is_ours, _inner(group)))


def _without_passdown(hooks: dict[str, Any], but: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """What only passdown filled goes too. An event's group in `but` takes the place of the first that called it."""
    result = {}
    for event, groups in hooks.items():
        kept, replacement = [], but.get(event)
        listed = groups if isinstance(groups, list) else [groups]
        for group in listed:
            others = [hook for hook in _inner(group) if not _is_ours(hook)]
            if not _is_ours(group) and not _calls_passdown(group):
                kept.append(group)
                continue
            if others:
                flat = ("type", "command", "timeout") if _is_ours(group) else ()
                kept.append({key: value for key, value in group.items() if key not in flat} | {"hooks": others})
            if replacement:
                kept.append(replacement)
                replacement = None
        if kept == listed and not any(map(_calls_passdown, kept)):
            result[event] = groups
        elif kept:
            result[event] = kept
    return result


def _plan(settings: Settings, hooks: dict[str, Any], notes: list[str], project: Path | None) -> Plan:
    wrapped = dict.fromkeys(entry.event for entry in entries_in(settings) if entry.call.program is None)
    if wrapped:
        notes.append(f"A command of your own calls passdown for {' and '.join(wrapped)}. It is left as it is.")
    if hooks == settings.hooks:
        return Plan(settings.path, "", tuple(notes), settings.raw, None, None)
    after = with_hooks(settings, hooks)
    old, new = (harmless(content.decode("utf-8-sig")).splitlines() for content in (settings.raw or b"", after))
    name = tilde(settings.path)
    diff = "\n".join(difflib.unified_diff(old, new, name, name, n=1, lineterm=""))
    backup = None if settings.raw is None else _backup(settings.path, project)
    return Plan(settings.path, diff, tuple(notes), settings.raw, after, backup)


def _backup(path: Path, project: Path | None) -> Path:
    if project is None:
        return path.with_name(f"{path.name}.passdown-backup")
    # Settings can hold tokens, and a copy inside the project could get committed.
    return data_dir() / f"{path.parents[1].name}-{zlib.crc32(os.fsencode(path)):08x}.{path.name}.backup"
