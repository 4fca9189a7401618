"""Which version of Claude Code reads the settings. It is found without starting Claude Code."""

import os
import shutil
from pathlib import Path

import orjson

from passdown.catalog.discovery import discover
from passdown.host.paths import claude_dir
from passdown.text.patterns import lazy
from passdown.transcript.jsonl.reader import is_subagent
from passdown.transcript.jsonl.records import open_transcript
from passdown.transcript.scan.ending import read_ending

Version = tuple[int, ...]

# An entry for an event that the client does not know can switch off every hook in its file.
EVENTS_SINCE = {"SessionEnd": (1, 0, 85), "SubagentStart": (2, 0, 43), "PostCompact": (2, 1, 76)}
WILDCARDS_SINCE = (2, 1)
BLOCKING_SINCE = (2, 1, 105)
MARKS_SUBAGENTS_SINCE = (2, 1, 281)
NEWEST_TRIED = (2, 1, 358)

# A client of unknown version is taken for this one, when that decides what is installed.
_OLDEST_TRIED = (2, 0, 77)
# `2.1.76` in `2.1.76 (Claude Code)`
_VERSION = lazy(r"(\d{1,4})\.(\d{1,4})\.(\d{1,6})")
_PACKAGE = "@anthropic-ai/claude-code"
_TRANSCRIPTS_TRIED = 5


def client_version() -> Version | None:
    """The older of the `claude` on PATH and the one that ran last, which may be an editor's own."""
    return min(filter(None, (_installed(), _last_used())), default=None)


def knows_event(client: Version | None, event: str) -> bool:
    return (client or _OLDEST_TRIED) >= EVENTS_SINCE.get(event, ())


def dotted(version: Version) -> str:
    return ".".join(map(str, version))


def parse_version(text: object) -> Version | None:
    found = _VERSION.match(text) if isinstance(text, str) else None
    return tuple(map(int, found.groups())) if found else None


def _installed() -> Version | None:
    if not (command := shutil.which("claude")):
        return None
    program = Path(os.path.realpath(command))
    # The native installer keeps claude/versions/2.1.76, and Homebrew claude-code/2.1.76/claude.
    if program.parent.name == "versions":
        return parse_version(program.name)
    if program.parent.parent.name.startswith("claude-code") and (version := parse_version(program.parent.name)):
        return version
    for folder in program.parents[:2]:
        try:
            package = orjson.loads((folder / "package.json").read_bytes())
        except (OSError, ValueError):
            continue
        if isinstance(package, dict) and str(package.get("name")).startswith(_PACKAGE):
            return parse_version(package.get("version"))
    return None


def _last_used() -> Version | None:
    files = discover([str(claude_dir() / "projects")])
    newest = sorted((path for path in files if not is_subagent(path)), key=lambda path: -files[path].modified)
    for path in newest[:_TRANSCRIPTS_TRIED]:
        try:
            with open_transcript(path) as file:
                version = parse_version(read_ending(file, files[path].size, subagent=False).version)
        except OSError:
            continue
        if version:
            return version
    return None
