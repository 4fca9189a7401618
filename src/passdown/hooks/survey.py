"""Where passdown's hooks stand in Claude Code's settings, and what would keep them from running."""

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from passdown.errors import PassdownError
from passdown.hooks.command import Call, recognise
from passdown.hooks.settings_file import Settings, read_bytes, read_settings
from passdown.host.paths import claude_dir, tilde
from passdown.host.repos import project_of

State = Literal["on", "off", "broken"]

# Each event, and what its matcher must let through.
EVENTS = {"PreCompact": ("auto", "manual"), "SessionStart": ("compact",), "PostCompact": ("auto", "manual")}
NEEDED = ("PreCompact", "SessionStart")


@dataclass(frozen=True, slots=True)
class Entry:
    """One call of passdown. A `flat` one stands straight in the event's list, where Claude Code never runs it."""

    event: str
    command: str
    call: Call
    matcher: str
    flat: bool


@dataclass(frozen=True, slots=True)
class Problem:
    text: str
    remedy: str


@dataclass(frozen=True, slots=True)
class Survey:
    """`entries` are by file. `problems` stop passdown's hooks; `warnings` are about the rest of the settings."""

    entries: dict[Path, list[Entry]]
    problems: tuple[Problem, ...]
    warnings: tuple[Problem, ...]

    @property
    def state(self) -> State:
        return "broken" if self.problems else "on" if self.entries else "off"


def settings_path(project: Path | None) -> Path:
    return Path(os.path.abspath(project / ".claude/settings.local.json" if project else claude_dir() / "settings.json"))


def survey(cwd: str) -> Survey:
    """The user's settings, and those of a session started in `cwd`."""
    entries: dict[Path, list[Entry]] = {}
    problems: list[Problem] = []
    warnings: list[Problem] = []
    disabled = None
    for path in _files(cwd):
        try:
            settings = read_settings(path)
        except PassdownError as error:
            problem = Problem(error.cause, error.remedy or "Make it readable")
            (problems if _names_passdown(path) else warnings).append(problem)
            continue
        if isinstance(settings.values.get("disableAllHooks"), bool):
            disabled = path if settings.values["disableAllHooks"] else None
        if found := entries_in(settings):
            entries[path] = found
            problems += _faults(path, found)
        warnings += _flat_strangers(settings)
    if entries and disabled:
        problems.append(Problem(f"{tilde(disabled)} sets disableAllHooks", "Remove that setting"))
    if entries and not problems:
        problems += _gaps(entries)
    if len({entry.command for found in entries.values() for entry in found if entry.event == "PreCompact"}) > 1:
        warnings.append(Problem("Two different commands call passdown, so it runs twice", "Uninstall one of them"))
    return Survey(entries, tuple(dict.fromkeys(problems)), tuple(warnings))


def entries_in(settings: Settings) -> list[Entry]:
    return [
        Entry(event, hook["command"], call, matcher, flat)
        for event, matcher, hook, flat in _hooks(settings)
        if (call := recognise(hook.get("command")))
    ]


def remedy_for(path: Path, verb: str = "install") -> str:
    if path == settings_path(None):
        return f"Run: passdown hooks {verb}"
    if path.name == "settings.local.json":
        return f"Run: passdown hooks {verb} --project {shlex.quote(str(path.parent.parent))}"
    return f"Take it out of that file, then run: passdown hooks {verb}"


def _files(cwd: str) -> list[Path]:
    files = [settings_path(None)]
    if cwd.startswith("/") and "\0" not in cwd:
        files += [Path(cwd, ".claude/settings.json"), settings_path(Path(cwd)), settings_path(Path(project_of(cwd)))]
    return list({os.path.realpath(path): path for path in reversed(files)}.values())[::-1]


def _hooks(settings: Settings) -> Iterator[tuple[str, str, dict[str, Any], bool]]:
    for event, groups in settings.hooks.items():
        for group in groups if isinstance(groups, list) else [groups]:
            if isinstance(group, dict):
                matcher, inner = str(group.get("matcher") or ""), group.get("hooks")
                if "command" in group:
                    yield event, matcher, group, True
                for hook in inner if isinstance(inner, list) else ():
                    if isinstance(hook, dict):
                        yield event, matcher, hook, not isinstance(groups, list)


def _names_passdown(path: Path) -> bool:
    try:
        return re.search(rb"passdown\W{0,3} hook\b", read_bytes(path) or b"") is not None
    except PassdownError:
        return False


def _faults(path: Path, entries: list[Entry]) -> Iterator[Problem]:
    for entry in entries:
        if entry.flat:
            text = f'{entry.event} is in the flat form, with no inner "hooks" list, which Claude Code never runs'
        elif entry.call.stale:
            text = f"the hook calls {entry.call.program}, which is no longer there"
        elif not entry.call.swallows:
            text = "the hook does not swallow its exit status, so a failure could block a compaction"
        else:
            continue
        yield Problem(f"{tilde(path)}: {text}", remedy_for(path))


def _gaps(entries: dict[Path, list[Entry]]) -> Iterator[Problem]:
    everything = [entry for found in entries.values() for entry in found]
    for event in NEEDED:
        matchers = [entry.matcher for entry in everything if entry.event == event]
        if missed := [case for case in EVENTS[event] if not any(_matches(matcher, case) for matcher in matchers)]:
            text = f"{event} does not call passdown" + (f" for {' or '.join(missed)}" if matchers else "")
            yield Problem(text, remedy_for(next(iter(entries))))


def _matches(matcher: str, case: str) -> bool:
    return matcher in ("", "*", ".*") or case in re.findall(r"\w+", matcher)


def _flat_strangers(settings: Settings) -> Iterator[Problem]:
    flat = (event for event, _, hook, flat in _hooks(settings) if flat and not recognise(hook.get("command")))
    for event in dict.fromkeys(flat):
        yield Problem(
            f"{tilde(settings.path)}: another {event} hook is in the flat form, which Claude Code never runs",
            'Wrap it as {"hooks": [{"type": "command", "command": "…"}]}',
        )
