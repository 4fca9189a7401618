"""The text of a user record: the person's words, a slash command, or the client talking."""

import re

from passdown.transcript.events import CommandEnded, CompactTyped, Delegated, Event, Place, Planned, UserMessage

_CONTEXT = re.compile(r"<(system-reminder|ide_\w+)>.*?(?:</\1>|\Z)", re.DOTALL)
_CLIENT = re.compile(
    r"<(?:local-command-|bash-(?:input|stdout|stderr)>|user-prompt-submit-hook|teammate-message|command-)"
    r"|\[Request interrupted|Caveat: The messages below|Operation stopped by hook|\w{1,20} hook feedback:"
    r'|\{"task_id":|Unknown (?:skill|slash command):|Your task is to create a detailed summary of the conversation'
)
_COMMAND_NAME = re.compile(r"<command-name>\s*/?([^<\s]*)")
_NOTIFICATIONS = ("<task-notification>", "<agent-notification>", "<bash-notification>")
_PLAN = "Implement the following plan:"
_PLAN_CLOSING = "If you need specific details from before exiting plan mode"
# Commands that run the client, and say nothing about the work.
_HOUSEKEEPING = re.compile(
    r"add-dir|agents|branch|cd|clear|color|compact|config|context|copy|cost|doctor|effort|exit|export|fast|fork|help"
    r"|hooks|ide|login|logout|mcp|memory|model|output-style|permissions|plugins?|quit|release-notes|reload-plugins"
    r"|rename|resume|rewind|skills|stats|status|statusline|tasks|terminal-setup|theme|todos|upgrade|usage|vim"
)


def hear(text: str, at: Place, parent: str = "") -> Event | None:
    """What a user record's text amounts to, if anything."""
    text = (_CONTEXT.sub("", text) if "<" in text else text).strip()
    if not text:
        return None
    if text.startswith("<command-") and (name := _COMMAND_NAME.search(text)):
        arguments = text.partition("<command-args>")[2].rpartition("</command-args>")[0].strip()
        if name[1] == "compact":
            return CompactTyped(at, arguments)
        return (
            None if _HOUSEKEEPING.fullmatch(name[1]) else UserMessage(at, arguments, "command", f"/{name[1]}", parent)
        )
    if text.startswith(("<local-command-stdout>", "<local-command-stderr>")):
        return CommandEnded(at, failed=text.startswith("<local-command-stderr>") and "Compacted" not in text[:60])
    if text.startswith(_NOTIFICATIONS):
        return Delegated(at, text)
    if _CLIENT.match(text) or (text[0] == "/" and _HOUSEKEEPING.fullmatch(text.split(None, 1)[0][1:])):
        return None
    if text.startswith(_PLAN):
        return Planned(at, text.removeprefix(_PLAN).partition(_PLAN_CLOSING)[0].strip())
    return UserMessage(at, text, "prompt", "", parent)
