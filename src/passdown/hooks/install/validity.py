"""Which values make Claude Code skip a whole settings file, or one hook in it.

Only what a real client was seen to refuse is here, so a key that is not listed is never a fault.
"""

from collections.abc import Callable, Iterator
from typing import Any

from passdown.hooks.client import NEWEST_TRIED, Version

# A type, a test, [the shape of each item], or {key: the shape of its value}.
Shape = type | Callable[[Any], bool] | list["Shape"] | dict[str, "Shape"]


def _number(value: object) -> bool:
    return type(value) in (int, float)


def _days(least: int) -> Shape:
    return lambda value: _number(value) and value >= least and value % 1 == 0


def _one_of(names: str) -> Shape:
    return lambda value: value in names.split()


def _each(shape: Shape, keys: str) -> dict[str, Shape]:
    return dict.fromkeys(keys.split(), shape)


def _command(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    return value.get("type") == "command" and isinstance(value.get("command"), str) and _number(value.get("padding", 0))


_ANY_CLIENT: dict[str, Shape] = {
    **_each(
        str, "$schema apiKeyHelper awsAuthRefresh awsCredentialExport language model otelHeadersHelper outputStyle"
    ),
    **_each(bool, "allowManagedHooksOnly alwaysThinkingEnabled disableAllHooks enableAllProjectMcpServers"),
    **_each(bool, "includeCoAuthoredBy promptSuggestionEnabled skipWebFetchPreflight spinnerTipsEnabled"),
    "agent": str,
    "minimumVersion": str,
    "pluginConfigs": dict,
    "syntaxHighlightingDisabled": bool,
    **_each(_command, "fileSuggestion statusLine"),
    "attribution": lambda value: isinstance(value, bool) or not any(_faults(value, _each(str, "commit pr"), "it")),
    "cleanupPeriodDays": _days(0),
    "companyAnnouncements": [str],
    "enabledPlugins": lambda value: isinstance(value, dict) and all(type(v) in (bool, list) for v in value.values()),
    "env": dict,
    "permissions": {**_each(list, "allow ask deny"), "additionalDirectories": [str], "defaultMode": str},
    "sandbox": {"enabled": bool, "excludedCommands": list, "network": dict},
}
_RECENT_CLIENT: dict[str, Shape] = {
    **_each(str, "advisorModel autoMemoryDirectory gcpAuthRefresh plansDirectory"),
    **_each(bool, "autoCompactEnabled autoMemoryEnabled autoScrollEnabled awaySummaryEnabled fastMode"),
    **_each(bool, "fileCheckpointingEnabled includeGitInstructions prefersReducedMotion"),
    **_each(bool, "respectGitignore showThinkingSummaries showTurnDuration skipDangerousModePermissionPrompt"),
    **_each(bool, "terminalProgressBarEnabled todoFeatureEnabled verbose voiceEnabled"),
    **_each(dict, "autoMode modelOverrides skillOverrides spinnerVerbs worktree"),
    **_each([str], "availableModels claudeMdExcludes"),
    "cleanupPeriodDays": _days(1),
    "feedbackSurveyRate": _number,
}
# A later client may know more of each.
_CHOICES: dict[str, Shape] = {
    "autoUpdatesChannel": _one_of("latest stable rc"),
    "permissions": {
        "defaultMode": _one_of("acceptEdits auto bypassPermissions default delegate dontAsk manual plan"),
        "disableBypassPermissionsMode": _one_of("disable"),
    },
}
_OLD_CLIENT: dict[str, Shape] = {
    "attribution": dict,
    "permissions": _each([str], "allow ask deny"),
    **_each([str], "disabledMcpjsonServers enabledMcpjsonServers"),
}
_OLD_EVENTS = {
    *("Notification", "PermissionRequest", "PostToolUse", "PostToolUseFailure", "PreCompact", "PreToolUse"),
    *("SessionEnd", "SessionStart", "Stop", "SubagentStart", "SubagentStop", "UserPromptSubmit"),
}
# A recent client drops a faulty hook alone, unless that could let a tool call through.
_GUARDING_EVENTS = ("PreToolUse", "PermissionRequest")
_NEEDED_BY_TYPE = {"command": "command", "prompt": "prompt", "agent": "prompt", "http": "url", "mcp_tool": "tool"}
_HOOK: dict[str, Shape] = {"timeout": lambda value: _number(value) and value > 0, "async": bool, "statusMessage": str}


def is_valid_hook(hook: object) -> bool:
    if not isinstance(hook, dict) or not (needed := _NEEDED_BY_TYPE.get(str(hook.get("type")))):
        return False
    return isinstance(hook.get(needed), str) and not any(_faults(hook, _HOOK, "it"))


def invalid_key(values: dict[str, Any], version: Callable[[], Version | None]) -> str | None:
    """The key for which the client skips these settings. A client of unknown version is taken for the newest tried."""
    hooks = given if isinstance(given := values.get("hooks"), dict) else {}
    faulty = [event for event, groups in hooks.items() if not _is_valid_event(groups)]
    guarding = [f"hooks.{event}" for event in faulty if event in _GUARDING_EVENTS and hooks[event] is not None]
    unknown = [event for event in hooks if event not in _OLD_EVENTS]
    misplaced = [event for event in _GUARDING_EVENTS if values.get(event)]
    found = {
        "any": [*_faults(values, _ANY_CLIENT), *guarding],
        "recent": [*_faults(values, _RECENT_CLIENT), *misplaced],
        "tried": [*_faults(values, _CHOICES)],
        "old": [*_faults(values, _OLD_CLIENT), *(f"hooks.{event}" for event in (*faulty, *unknown))],
    }
    if not any(found.values()):
        return None
    client = version() or NEWEST_TRIED
    applies = {"any": True, "recent": client >= NEWEST_TRIED, "tried": client <= NEWEST_TRIED, "old": client < (2, 1)}
    return next((key for clients, keys in found.items() if applies[clients] for key in keys), None)


def _is_valid_event(groups: object) -> bool:
    def is_valid_group(group: object) -> bool:
        shape: Shape = {"matcher": str, "hooks": [is_valid_hook]}
        return isinstance(group, dict) and "hooks" in group and not any(_faults(group, shape, "it"))

    return isinstance(groups, list) and all(map(is_valid_group, groups))


def _faults(value: object, shape: Shape, name: str = "") -> Iterator[str]:
    """The dotted name of each value that lacks its shape."""
    if isinstance(shape, dict) and isinstance(value, dict):
        for key in (key for key in value if key in shape):
            yield from _faults(value[key], shape[key], f"{name}.{key}" if name else key)
    elif isinstance(shape, list) and isinstance(value, list):
        for item in value:
            yield from _faults(item, shape[0], name)
    elif isinstance(shape, dict | list) or not (isinstance(value, shape) if isinstance(shape, type) else shape(value)):
        yield name
