"""Whose words a record holds. Its fields decide first, and then its wrappers."""

from passdown.text.patterns import lazy
from passdown.transcript.decode.wrappers import Source as Source
from passdown.transcript.decode.wrappers import Unwrapped, from_channel, unwrap
from passdown.transcript.events import Cleared, CommandEnded, CompactTyped, Delegated, Event, Place, UserMessage, Via
from passdown.transcript.jsonl.fields import mapping, string
from passdown.transcript.jsonl.records import Record

_SCRIPT_ENTRYPOINTS = ("sdk", "mcp", "claude-code-github-action")
_NOTIFICATION = lazy(r"<[a-z]+-notification[ >]")  # <task-notification>
# Another Claude session sent a message: <teammate-message teammate_id="a">
_PEER = lazy(
    r"(?:(?:Another Claude session|A peer session|The coordinator) sent a message[^\n]{0,40}\s*)?"
    r"<(?:teammate|agent|peer|cross-session|coordinator)[-_]message[ >]"
)
# <scheduled-task name="nightly">, <github-webhook-activity>
_CLIENT_TAG = lazy(
    r"<(?:local-command-|command-|bash-(?:input|stdout|stderr)>|tick>|scheduled[-_]|fork-boilerplate|mcp-[a-z-]+update"
    r"|<autonomous-|[a-z-]{1,40}-(?:event|activity)[ >])"
)
# The client's notices in full, or up to their own line break, so that a question about one is not taken for it.
# Unknown skill: deploy
_CLIENT_NOTICE = lazy(
    r"Caveat: The messages below were generated[^\n]*\Z|(?:\w{1,30} o|O)peration (?:stopped|blocked) by hook(?::|\.?\Z)"
    r'|\w{1,20} hook feedback:\n|\{"task_id":|Tool loaded\.\Z|Unknown (?:skill|slash command): \S+\Z'
    r"|Your task is to create a detailed summary of the conversation|Base directory for this skill: \S"
    r"|Another Claude session sent a message[^\n]{0,40}:\n|\[SYSTEM NOTIFICATION|\[Image: source:[^\n]*\]\Z"
)
_INTERRUPTION = lazy(r"\[Request interrupted[^\]\n]{0,60}\](?:\n|\Z)")  # [Request interrupted by user]
_COMMAND_NAME = lazy(r"<command-name>\s*/?([^<\s]*)")  # <command-name>/review
_TYPED_COMMAND = lazy(r"/([\w:-]{1,80})(?:\s+|$)")  # /review
# <local-command-stdout>Set model to Haiku 4.5 and saved as your default
_MODEL_SET = lazy(r"<local-command-stdout>Set model to ([^<\n]{1,120})")
# Commands that run the client, and say nothing to the agent: model, install-github-app
_HOUSEKEEPING = lazy(
    r"add-dir|advisor|agents|autocompact|branch|btw|bug|cd|chrome|clear|color|compact|config|context|copy|cost|desktop"
    r"|diff|doctor|effort|exit|export|extra-usage|fast|feedback|fork|help|hooks|ide|insights|install-[a-z-]+"
    r"|keybindings|login|logout|mcp|memory|model|new|output-style|permissions|plugins?|privacy-settings|quit"
    r"|rate-limit-options|recap|release-notes|reload-[a-z]+|remote-(?:control|env)|rename|reset|resume|rewind|sandbox"
    r"|skills|stats|status|statusline|tasks|teleport|terminal-setup|theme|todos|tui|upgrade|usage|vim|voice|passdown"
)
# Arguments with which /goal ends the goal, or only asks what it is.
_ENDING_WORDS = frozenset(("clear", "off", "stop", "cancel", "reset", "none", "done", "end", "disable", "pause"))
_ASKING_WORDS = frozenset(("", "status", "show", "list", "help"))


def source_of(record: Record) -> Source:
    """Where a user record or a queued command's attachment came from, by its fields."""
    origin, prompted = record.get("origin"), record.get("promptSource")
    kind = origin if type(origin) is str else mapping(origin).get("kind")
    if record.get("rowSource") == "hook":
        return "other"
    if kind == "channel":
        return "channel"
    if kind not in (None, "human") or prompted == "system" or record.get("commandMode") not in (None, "prompt"):
        return "other"
    if record.get("isMeta") or record.get("isSynthetic") or record.get("sourceToolUseID"):
        return "client"
    if prompted in ("typed", "queued", "suggestion_accepted"):
        return "typed"
    return "human" if kind else "script" if prompted == "sdk" or from_script(record) else "unsaid"


def from_script(record: Record) -> bool:
    """Whether a message is from `claude -p`, the SDK or CI.

    Remote Control has the same entry point as those, but its records also say that a person typed them.
    """
    if not string(record.get("entrypoint")).startswith(_SCRIPT_ENTRYPOINTS):
        return False
    prompted, by_person = record.get("promptSource"), mapping(record.get("origin")).get("kind") == "human"
    return prompted not in ("typed", "queued") and (prompted == "sdk" or not by_person)


def is_from_peer(text: str) -> bool:
    """Whether the text is a message from another session or a teammate."""
    return bool(_PEER.match(text.lstrip()))


def command_in(text: str) -> tuple[str, str] | None:
    """The name and the arguments, if the text is the client's record of a slash command."""
    if text.startswith("<command-") and (name := _COMMAND_NAME.search(text)):
        return name[1], text.partition("<command-args>")[2].rpartition("</command-args>")[0].strip()
    return None


def as_typed(text: str) -> str:
    """The text as it stood in the box: a slash command without its tags."""
    command = command_in(text)
    return f"/{command[0]} {command[1]}".strip() if command else text


def message_from(said: Unwrapped, at: Place, via: Via = "prompt", about: str = "") -> UserMessage:
    return UserMessage(at, said.text, via, about, pastes=said.pastes, beside=said.beside)


def event_of(text: str, at: Place, source: Source, via: Via = "prompt") -> Event | None:
    """What a prompt's text amounts to, if anything."""
    stripped = text.strip()
    if source == "client":
        return None
    if source == "other":
        is_report = _NOTIFICATION.search(stripped, 0, 1000) or is_from_peer(stripped)
        return Delegated(at, stripped) if is_report else None
    if source != "typed" and _NOTIFICATION.match(stripped):
        return Delegated(at, stripped)
    if source == "channel" or (source != "typed" and stripped.startswith("<channel ")):
        said = unwrap(from_channel(text) or text, "typed")
        return message_from(said, at, via) if said.text else None
    if source != "typed" and (interruption := _INTERRUPTION.match(stripped)):
        text = stripped[interruption.end() :]
    said = unwrap(text, source)
    # What a paste opens with was copied by the person, whatever it looks like.
    opening = said.beside if said.pastes else said.text.lstrip()
    command = command_in(stripped) or command_in(opening)
    if command and (source != "typed" or stripped.endswith(">")):
        return _command_event(*command, at)
    if source != "typed":
        if opening.startswith(("<local-command-stdout>", "<local-command-stderr>")):
            failed = opening.startswith("<local-command-stderr>") and "Compacted" not in opening[:60]
            return CommandEnded(at, failed, switch[1] if (switch := _MODEL_SET.match(opening)) else "")
        if _NOTIFICATION.match(opening) or is_from_peer(opening):
            return Delegated(at, said.text)
        if _CLIENT_NOTICE.match(opening) or (source != "human" and _CLIENT_TAG.match(opening)):
            return None
    return message_from(said, at, via) if said.text and not _is_bare_command(opening, via) else None


def _is_bare_command(text: str, via: Via) -> bool:
    """Whether it is a housekeeping command as it was typed. The queue holds them so, and some clients record them so.

    A prompt with more words was sent to the agent, as in "/config holds the settings".
    """
    typed = _TYPED_COMMAND.match(text)
    if not (typed and _HOUSEKEEPING.fullmatch(typed[1])):
        return False
    return via == "queue" or typed[1] == "compact" or len(text.split(None, 2)) <= 2


def _command_event(name: str, arguments: str, at: Place) -> Event | None:
    said = unwrap(arguments, "typed")
    if name == "compact":
        return CompactTyped(at, said.text if said.pastes else arguments)
    if name in ("clear", "reset", "new"):
        return Cleared(at, at.line)
    if name == "goal" and arguments.lower() in _ENDING_WORDS:
        return UserMessage(at, "", "command", "/goal")
    if _HOUSEKEEPING.fullmatch(name) or (name == "goal" and arguments.lower() in _ASKING_WORDS):
        return None
    return message_from(said, at, "command", f"/{name}")
