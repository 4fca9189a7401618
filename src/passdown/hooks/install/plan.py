"""Putting passdown into Claude Code's settings and taking it out: first a plan to show, then the change."""

import difflib
import os
import shutil
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from passdown.errors import PassdownError
from passdown.hooks.client import NEWEST_TRIED, Version, client_version, dotted
from passdown.hooks.install.command import command_line, recognise
from passdown.hooks.install.entries import EVENTS, hook_entries, inner_hooks, our_entries
from passdown.hooks.install.json_edit import edited
from passdown.hooks.install.permission import allows_recall, with_permission, with_value, without_permission
from passdown.hooks.install.settings_file import (
    SettingsFile,
    read_bytes,
    read_settings,
    settings_path,
)
from passdown.hooks.install.status import hook_status, skipped
from passdown.hooks.install.validity import invalid_key
from passdown.host.atomic import remove_leftovers, replace_file
from passdown.host.launcher import launcher
from passdown.host.paths import create_private, data_dir, tilde, working_dir
from passdown.text.display import harmless, listed

WHAT_HOOKS_DO = (
    "Each compaction gets a focus, and afterwards the agent gets your words back.",
    "Your pins reach every new session and subagent.",
)


@dataclass(frozen=True, slots=True)
class Plan:
    """A change to one settings file. `diff` is empty when there is nothing to change, and `changes` says it in words.

    `backup` is where the file as it is now will be kept. `allows_recall` is about the file after the change.
    `own_permission` is whether the person allowed recall before the hooks came, or None to leave that as recorded.
    """

    path: Path
    before: bytes | None
    after: bytes | None = None
    diff: str = ""
    changes: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    backup: Path | None = None
    allows_recall: bool = False
    own_permission: bool | None = None


def plan_install(project: Path | None = None, *, allow_recall: bool = False) -> Plan:
    """For the user's settings, or that project's local ones. Raises PassdownError for a file that it cannot edit."""
    settings, client = _read(project), client_version()
    present = our_entries(settings.hooks)
    # An entry for PostCompact that is already there was installed for a client which knew it.
    assumed = client or (NEWEST_TRIED if any(entry.event == "PostCompact" for entry in present) else None)
    wanted = hook_entries(command_line(), assumed)
    for entry in present:
        if entry.command.program is None and not entry.flat:
            wanted.pop(entry.event, None)
    hooks = _with_groups(settings.hooks, wanted)
    for event, groups in wanted.items():
        held = hooks.get(event) or []
        if not isinstance(held, list):
            raise PassdownError(f"{tilde(settings.path)}: hooks.{event} is not a list, and is untouched. Mend it first")
        if not any(map(_calls_passdown, held)):
            hooks[event] = [*held, *groups]
    values, changes = with_value(settings.values, "hooks", hooks), []
    if hooks != settings.hooks:
        changes.append(f"{'update' if present else 'add'} the hooks for {listed(list(wanted))}")
    if allow_recall and not allows_recall(values):
        values = with_permission(values, client)
        changes.append("allow the agent to run passdown recall")
    plan = _plan(settings, values, changes, list(_cautions(settings, values, client, project)), project)
    permitted = allows_recall(settings.values)
    return plan if permitted and _may_have_added_permission(settings) else replace(plan, own_permission=permitted)


def plan_uninstall(project: Path | None = None) -> Plan:
    """The permission goes with the hooks, unless it was there before them."""
    settings = _read(project)
    values, changes = settings.values, []
    if (hooks := _with_groups(settings.hooks, {})) != settings.hooks:
        values = with_value(values, "hooks", hooks)
        changes.append("remove passdown's hooks")
    ours = _may_have_added_permission(settings) and not _own_permission_mark(settings.path).exists()
    if ours and allows_recall(values):
        values = without_permission(values)
        changes.append("remove the permission to run passdown recall")
    plugins = hook_status(_folder(project)).plugins
    notes = [f"The plugin {name} still supplies the hooks. Disable it with /plugin." for name in plugins]
    return replace(_plan(settings, values, changes, notes, project), own_permission=False)


def apply(plan: Plan) -> None:
    if plan.after is None:
        return
    # Writing to where a link leads leaves the link in place.
    target = Path(os.path.realpath(plan.path))
    if plan.before is not None and not os.access(target, os.W_OK):
        raise PassdownError(f"{tilde(target)} is read-only, and is untouched. Make the change where it comes from")
    mark = _own_permission_mark(plan.path)
    try:
        _check_unchanged(plan)
        if plan.own_permission:
            create_private(mark)
        if plan.backup and plan.before is not None:
            replace_file(plan.backup, plan.before)
            _check_unchanged(plan)
        if plan.own_permission is False and mark.exists():
            mark.unlink()
        replace_file(target, plan.after)
    except OSError as error:
        raise PassdownError(
            f"Cannot write {tilde(error.filename2 or os.path.dirname(error.filename or '') or target)}: "
            f"{error.strerror}. The settings are untouched"
        ) from None


def _check_unchanged(plan: Plan) -> None:
    if read_bytes(plan.path) != plan.before:
        raise PassdownError(f"{tilde(plan.path)} changed a moment ago, and is untouched. Try again")


def _read(project: Path | None) -> SettingsFile:
    if project and not project.is_dir():
        raise PassdownError(f"{tilde(project)} is not a folder. Give the folder that Claude Code is started in")
    path = settings_path(project)
    for folder in (path.parent, Path(os.path.realpath(path)).parent, _backup(path, project).parent):
        remove_leftovers(folder)
    return read_settings(path)


def _cautions(
    settings: SettingsFile, values: dict[str, Any], client: Version | None, project: Path | None
) -> Iterator[str]:
    """What the person should know before installing."""
    for name in hook_status(_folder(project)).plugins:
        yield f"The plugin {name} already supplies these hooks, so you need not add them. With both, each acts once."
    if client and (unknown := [event for event in EVENTS if event not in hook_entries("", client)]):
        yield f"Claude Code {dotted(client)} is too old for {listed(unknown)}, which passdown does without."
    if values.get("disableAllHooks") is True:
        yield "This file sets disableAllHooks: no hook runs until that is removed."
    if key := invalid_key(values, lambda: client):
        yield f"{skipped(settings.path, key).text}: no hook in it runs until that is mended."
    if {".cache", "Caches"} & set(Path(launcher()[0]).parts):
        yield "This passdown runs from a cache, as under uvx. The hooks stop when the cache is cleared."
    if allows_recall(values) and not shutil.which("passdown"):
        yield "passdown is not on PATH, and the permission does not cover its full path. Put it on PATH."
    if project and settings.raw is None:
        yield "The new file holds a path on this machine, so keep it out of version control."


def _may_have_added_permission(settings: SettingsFile) -> bool:
    """The releases whose entries lack the flag never did."""
    return any(entry.command.prints_json for entry in our_entries(settings.hooks))


def _is_ours(hook: object) -> bool:
    """A command of the person's own that wraps passdown is not."""
    command = recognise(hook.get("command")) if isinstance(hook, dict) else None
    return command is not None and command.program is not None


def _calls_passdown(group: object) -> bool:
    return any(map(_is_ours, inner_hooks(group)))


def _with_groups(hooks: dict[str, Any], wanted: dict[str, list[dict[str, Any]]]) -> dict[str, Any]:
    """Takes passdown's hooks out, and puts an event's wanted groups where its first one was. Emptied lists go too."""
    result = {}
    for event, groups in hooks.items():
        held = groups if isinstance(groups, list) else [groups]
        if not any(_is_ours(group) or _calls_passdown(group) for group in held):
            result[event] = groups
            continue
        kept, replacement = [], wanted.get(event, [])
        for group in held:
            if not _is_ours(group) and not _calls_passdown(group):
                kept.append(group)
                continue
            if others := [hook for hook in inner_hooks(group) if not _is_ours(hook)]:
                flat_keys = ("type", "command", "timeout") if _is_ours(group) else ()
                kept.append({key: value for key, value in group.items() if key not in flat_keys} | {"hooks": others})
            kept += replacement
            replacement = []
        if kept:
            result[event] = kept
    return result


def _plan(
    settings: SettingsFile, values: dict[str, Any], changes: list[str], notes: list[str], project: Path | None
) -> Plan:
    wrapped = dict.fromkeys(entry.event for entry in our_entries(settings.hooks) if entry.command.program is None)
    if wrapped:
        notes.append(f"A command of your own calls passdown for {listed(list(wrapped))}. It is left as it is.")
    plan = Plan(settings.path, settings.raw, notes=tuple(notes), allows_recall=allows_recall(values))
    if not changes:
        return plan
    # A lone surrogate goes back to the escape that it came from.
    after = edited((settings.raw or b"").decode(), values).encode(errors="backslashreplace")
    old, new = (harmless(content.decode("utf-8-sig")).splitlines() for content in (settings.raw or b"", after))
    name = tilde(settings.path)
    diff = "\n".join(difflib.unified_diff(old, new, name, name, n=1, lineterm=""))
    backup = None if settings.raw is None else _backup(settings.path, project)
    return replace(plan, after=after, diff=diff, changes=tuple(changes), backup=backup)


def _folder(project: Path | None) -> str:
    return os.path.abspath(project) if project else working_dir()


def _backup(path: Path, project: Path | None) -> Path:
    # Settings can hold tokens, and a copy inside the project could get committed.
    return _in_data_dir(path, "backup") if project else path.with_name(f"{path.name}.passdown-backup")


def _own_permission_mark(path: Path) -> Path:
    return _in_data_dir(path, "own-permission")


def _in_data_dir(path: Path, suffix: str) -> Path:
    return data_dir() / f"{path.parents[1].name}-{zlib.crc32(os.fsencode(path)):08x}.{path.name}.{suffix}"
