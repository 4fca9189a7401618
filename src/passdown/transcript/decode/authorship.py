"""Whose words a record holds. Its fields decide first, and then its wrappers."""

from typing import Literal

from passdown.text.patterns import lazy
from passdown.transcript.decode.wrappers import from_channel, unwrap
from passdown.transcript.events import (
    Cleared,
    CommandEnded,
    CompactTyped,
    Delegated,
    Event,
    Place,
    Planned,
    UserMessage,
)
from passdown.transcript.jsonl.fields import mapping
from passdown.transcript.jsonl.records import Record

# `client` is text that Claude Code adds by itself, and `other` a prompt from a schedule, a job or another session.
# `typed` is the person at the terminal, and `human` the person through any app. Older records do not say.
Source = Literal["typed", "human", "channel", "unsaid", "client", "other"]

_NOTIFICATION = lazy(r"<[a-z]+-notification[ >]")
_PEER = lazy(
    r"(?:(?:Another Claude session|A peer session|The coordinator) sent a message[^\n]{0,40}\s*)?"
    r"<(?:teammate|agent|peer|cross-session|coordinator)[-_]message[ >]"
)
_CLIENT_TAG = lazy(
    r"<(?:local-command-|command-|bash-(?:input|stdout|stderr)>|tick>|scheduled[-_]|fork-boilerplate|mcp-[a-z-]+update"
    r"|<autonomous-|[a-z-]{1,40}-(?:event|activity)[ >])"
)
_CLIENT_WORDS = lazy(
    r'Caveat: The messages below|Operation stopped by hook|\w{1,20} hook feedback:|\{"task_id":|Tool loaded\.$'
    r"|Unknown (?:skill|slash command):|Your task is to create a detailed summary of the conversation"
    r"|Base directory for this skill:|Another Claude session sent a message|\[SYSTEM NOTIFICATION|\[Image: source:"
)
_INTERRUPTED = lazy(r"\[Request interrupted[^\]\n]{0,60}\]?\s*")
_COMMAND_NAME = lazy(r"<command-name>\s*/?([^<\s]*)")
_TYPED_COMMAND = lazy(r"/([\w:-]{1,80})(?:\s+|$)")
# `<local-command-stdout>Set model to Haiku 4.5 and saved as your default`
_MODEL_SET = lazy(r"<local-command-stdout>Set model to ([^<\n]{1,120})")
_PLAN = "Implement the following plan:"
_PLAN_CLOSING = "If you need specific details from before exiting plan mode"
# Commands that run the client, and say nothing about the work.
_HOUSEKEEPING = lazy(
    r"add-dir|advisor|agents|autocompact|branch|btw|bug|cd|chrome|clear|color|compact|config|context|copy|cost|desktop"
    r"|diff|doctor|effort|exit|export|extra-usage|fast|feedback|fork|help|hooks|ide|insights|install-[a-z-]+"
    r"|keybindings|login|logout|mcp|memory|model|new|output-style|permissions|plugins?|privacy-settings|quit"
    r"|rate-limit-options|recap|release-notes|reload-[a-z]+|remote-(?:control|env)|rename|reset|resume|rewind|sandbox"
    r"|skills|stats|status|statusline|tasks|teleport|terminal-setup|theme|todos|tui|upgrade|usage|vim|voice"
)
_ENDING_WORDS = frozenset(("clear", "off", "stop", "cancel", "reset", "none", "done", "end", "disable", "pause"))
_CONTROL_WORDS = _ENDING_WORDS | {"on", "enable", "start", "resume", "status", "show", "list", "open", "help"}


def source_of(record: Record) -> Source:
    """By the fields of a user record, or of a queued command's attachment."""
    origin, prompted = record.get("origin"), record.get("promptSource")
    kind = origin if type(origin) is str else mapping(origin).get("kind")
    if kind == "channel":
        return "channel"
    if kind not in (None, "human") or prompted == "system" or record.get("commandMode") not in (None, "prompt"):
        return "other"
    if record.get("isMeta") or record.get("isSynthetic") or record.get("sourceToolUseID"):
        return "client"
    return "typed" if prompted == "typed" else "human" if kind else "unsaid"


def is_from_peer(text: str) -> bool:
    return bool(_PEER.match(text.lstrip()))


def command_in(text: str) -> tuple[str, str] | None:
    """The name and the arguments, if the text is the client's record of a slash command."""
    if text.startswith("<command-") and (name := _COMMAND_NAME.search(text)):
        return name[1], text.partition("<command-args>")[2].rpartition("</command-args>")[0].strip()
    return None


def hear(text: str, at: Place, source: Source = "unsaid", parent: str = "") -> Event | None:
    """What a record's text amounts to, if anything."""
    text = text.strip()
    if source == "client":
        return None
    if source == "other":
        return Delegated(at, text) if _NOTIFICATION.search(text, 0, 1000) or is_from_peer(text) else None
    if source != "typed" and _NOTIFICATION.match(text):
        return Delegated(at, text)
    if source == "channel" or (source == "unsaid" and text.startswith("<channel ")):
        text = from_channel(text) or text
    elif interruption := _INTERRUPTED.match(text):
        text = text[interruption.end() :]
    said = unwrap(text, typed=source == "typed")
    # What a paste opens with was copied by the person, whatever it looks like.
    opening = said.beside if said.pastes else said.text
    if source != "channel" and opening.startswith(("<", "Another", "A peer", "The coord")):
        if command := command_in(text) or command_in(said.text):
            return _command(*command, at, parent)
        if opening.startswith(("<local-command-stdout>", "<local-command-stderr>")):
            failed = opening.startswith("<local-command-stderr>") and "Compacted" not in opening[:60]
            return CommandEnded(at, failed, switch[1] if (switch := _MODEL_SET.match(opening)) else "")
        if source != "typed" and (_NOTIFICATION.match(opening) or is_from_peer(opening)):
            return Delegated(at, said.text)
        if _CLIENT_TAG.match(opening):
            return None
    if not said.text or (source == "unsaid" and _CLIENT_WORDS.match(opening)):
        return None
    if said.text.startswith(_PLAN):
        return Planned(at, said.text.removeprefix(_PLAN).partition(_PLAN_CLOSING)[0].strip())
    # A command that waits in the queue has not run yet, and may be no command at all.
    if (typed := _TYPED_COMMAND.match(said.text)) and not _is_about_the_work(typed[1], said.text[typed.end() :]):
        return None
    return UserMessage(at, said.text, "prompt", "", parent, False, said.pastes, said.beside)


def _command(name: str, arguments: str, at: Place, parent: str) -> Event | None:
    said = unwrap(arguments, typed=True)
    if name == "compact":
        return CompactTyped(at, said.text if said.pastes else arguments)
    if name in ("clear", "reset", "new"):
        return Cleared(at, at.line)
    if name == "goal" and arguments.lower() in _ENDING_WORDS:
        return UserMessage(at, "", "command", "/goal", parent)
    if not _is_about_the_work(name, arguments):
        return None
    return UserMessage(at, said.text, "command", f"/{name}", parent, False, said.pastes, said.beside)


def _is_about_the_work(name: str, arguments: str) -> bool:
    asks_for_state = name == "goal" and not arguments
    return not (_HOUSEKEEPING.fullmatch(name) or arguments.lower().lstrip("-") in _CONTROL_WORDS or asks_for_state)
