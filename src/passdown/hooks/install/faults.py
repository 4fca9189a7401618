"""What Claude Code makes of an entry: whether it runs it, for which cases, and whether it uses what it prints."""

import re
from collections.abc import Iterable
from contextlib import suppress

from passdown.hooks.install.entries import OurEntry
from passdown.hooks.install.validity import is_valid_hook
from passdown.text.patterns import lazy

# A matcher that is a list of names and no regular expression: `compact|clear` or `auto, manual`
_NAMES = lazy(r"[\w|, -]+")
_PRINTING = ("PreCompact", "SessionStart")


def why_unused(entry: OurEntry) -> str:
    """Why Claude Code would not run the entry, or not use what it prints. Empty when it would."""
    fields, event = entry.fields, entry.event
    if entry.flat:
        return f'{event} is in the flat form, with no inner "hooks" list, which Claude Code never runs'
    if not is_valid_hook(fields) or fields["type"] != "command" or not isinstance(entry.matcher, str):
        return f"the {event} hook has an invalid type, timeout or matcher, so Claude Code drops it"
    if missing := entry.command.missing_program():
        return f"the hook calls {missing}, which is no longer there"
    if fields.get("if") or fields.get("args") == [] or fields.get("shell", "bash") != "bash":
        return f'the {event} hook sets "if", "args" or "shell" so that Claude Code never runs it'
    if event in _PRINTING and _is_async(entry):
        return f"the {event} hook is async, so Claude Code does not wait for what it prints"
    if event in _PRINTING and entry.command.discards_output:
        return f"the {event} hook's output is redirected, so it never reaches Claude Code"
    return ""


def serves(entries: Iterable[OurEntry], event: str, case: str) -> bool:
    """Whether one of them is run and waited for in that case of the event, such as SessionStart's `compact`."""
    return any(
        entry.event == event and _matches(str(entry.matcher), case) and not why_unused(entry) and not _is_async(entry)
        for entry in entries
    )


def _is_async(entry: OurEntry) -> bool:
    return bool(entry.fields.get("async") or entry.fields.get("asyncRewake"))


def _matches(matcher: str, case: str) -> bool:
    if matcher in ("", "*"):
        return True
    if _NAMES.fullmatch(matcher):
        return case in map(str.strip, matcher.replace(",", "|").split("|"))
    with suppress(re.error, OverflowError, RecursionError):
        return re.search(matcher, case) is not None
    return False
