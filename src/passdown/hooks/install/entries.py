"""The entries that call passdown: those that it installs, and those that a settings file holds."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from passdown.hooks.client import NEWEST_TRIED, Version, knows_event
from passdown.hooks.install.command import HookCommand, recognise

# passdown hears every case of these events, so each matcher is empty.
EVENTS = ("PreCompact", "PostCompact", "SessionStart", "SessionEnd", "SubagentStart")
# Claude Code's limit for the hook, in seconds.
_TIMEOUT = 10


def hook_entries(command: str, client: Version | None = NEWEST_TRIED) -> dict[str, list[dict[str, Any]]]:
    """The `hooks` value that runs the command at each event which that client knows. The plugin's is the same."""
    hook = {"type": "command", "command": command, "timeout": _TIMEOUT}
    return {event: [{"matcher": "", "hooks": [hook]}] for event in EVENTS if knows_event(client, event)}


@dataclass(frozen=True, slots=True)
class HookEntry:
    """One hook in a file. A `flat` one stands straight in the event's list, where Claude Code never runs it."""

    event: str
    matcher: object
    fields: dict[str, Any]
    flat: bool


@dataclass(frozen=True, slots=True)
class OurEntry(HookEntry):
    command: HookCommand


def all_entries(hooks: dict[str, Any]) -> Iterator[HookEntry]:
    for event, groups in hooks.items():
        for group in groups if isinstance(groups, list) else [groups]:
            if not isinstance(group, dict):
                continue
            matcher, inner = group.get("matcher", ""), inner_hooks(group)
            if "command" in group and not inner:
                yield HookEntry(event, matcher, group, flat=True)
            for fields in inner:
                if isinstance(fields, dict):
                    yield HookEntry(event, matcher, fields, flat=not isinstance(groups, list))


def our_entries(hooks: dict[str, Any]) -> list[OurEntry]:
    """Those that call passdown, directly or through a command of the person's own."""
    return [
        OurEntry(entry.event, entry.matcher, entry.fields, entry.flat, command)
        for entry in all_entries(hooks)
        if (command := recognise(_command_of(entry.fields)))
    ]


def inner_hooks(group: object) -> list[Any]:
    inner = group.get("hooks") if isinstance(group, dict) else None
    return inner if isinstance(inner, list) else []


def _command_of(fields: dict[str, Any]) -> object:
    """With `args`, `command` is a program that runs without a shell."""
    command, arguments = fields.get("command"), fields.get("args")
    return shlex.join(map(str, [command, *arguments])) if arguments and isinstance(arguments, list) else command
