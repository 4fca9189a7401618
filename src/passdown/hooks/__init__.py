"""The entry that Claude Code calls, and its place in Claude Code's settings."""

from collections.abc import Mapping

# With this flag the hook prints JSON where an agent starts, so that the person sees a line.
JSON_FLAG = "--json"
SWITCH = "PASSDOWN_HOOKS"


def is_switched_off(environment: Mapping[str, object]) -> bool:
    """Whether every hook of a Claude Code with these variables is to print and store nothing."""
    return str(environment.get(SWITCH)).strip().lower() == "off"
