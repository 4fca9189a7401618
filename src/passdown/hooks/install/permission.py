"""The permission that lets the agent run the note's `passdown recall` without stopping at a prompt."""

from typing import Any

from passdown.errors import PassdownError
from passdown.hooks.client import WILDCARDS_SINCE, Version

RULE = "Bash(passdown recall *)"
_OLD_CLIENTS_RULE = "Bash(passdown recall:*)"


def allows_recall(values: dict[str, Any]) -> bool:
    permissions = values.get("permissions")
    allowed = permissions.get("allow") if isinstance(permissions, dict) else None
    return isinstance(allowed, list) and (RULE in allowed or _OLD_CLIENTS_RULE in allowed)


def with_permission(values: dict[str, Any], client: Version | None) -> dict[str, Any]:
    if allows_recall(values):
        return values
    permissions = values.get("permissions", {})
    if not isinstance(permissions, dict) or not isinstance(allowed := permissions.get("allow", []), list):
        raise PassdownError("permissions.allow is not a list, and the settings are untouched", "Mend it first")
    rule = _OLD_CLIENTS_RULE if client and client < WILDCARDS_SINCE else RULE
    return values | {"permissions": permissions | {"allow": [*allowed, rule]}}


def without_permission(values: dict[str, Any]) -> dict[str, Any]:
    if not allows_recall(values):
        return values
    others = [rule for rule in values["permissions"]["allow"] if rule not in (RULE, _OLD_CLIENTS_RULE)]
    return with_value(values, "permissions", with_value(values["permissions"], "allow", others))


def with_value(table: dict[str, Any], key: str, value: object) -> dict[str, Any]:
    """An empty value leaves no key."""
    return table | {key: value} if value else {name: held for name, held in table.items() if name != key}
