"""Where passdown's hooks stand in Claude Code's settings, and what would keep them from running."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from passdown.errors import PassdownError
from passdown.hooks.client import client_version
from passdown.hooks.install.command import Call, recognise
from passdown.hooks.install.plugins import plugin_settings
from passdown.hooks.install.settings_file import Settings, read_as_client, read_bytes, remove_leftovers
from passdown.hooks.install.validity import invalid_key, is_valid_hook
from passdown.host.paths import claude_dir, tilde
from passdown.host.repos import project_of

State = Literal["on", "off", "broken"]

# An event, and a case that its matcher must let through. Without the first kind the hooks are broken.
_NEEDED = (("PreCompact", "auto"), ("PreCompact", "manual"), ("SessionStart", "compact"))
_FOR_CARRYING = (("SessionEnd", "clear"), ("SessionStart", "clear"))
_PRINTING = ("PreCompact", "SessionStart")


@dataclass(frozen=True, slots=True)
class Entry:
    """One call of passdown. A `flat` one stands straight in the event's list, where Claude Code never runs it."""

    event: str
    call: Call
    matcher: object
    flat: bool
    hook: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Problem:
    text: str
    remedy: str


@dataclass(frozen=True, slots=True)
class Survey:
    """`entries` are by file. `problems` stop passdown's hooks; `warnings` do not."""

    entries: dict[Path, list[Entry]]
    problems: tuple[Problem, ...]
    warnings: tuple[Problem, ...]

    @property
    def state(self) -> State:
        return "broken" if self.problems else "on" if self.entries else "off"

    @property
    def carries(self) -> bool:
        """Whether a carried brief would reach the session after a /clear."""
        return self.state == "on" and not _missed(self.entries, _FOR_CARRYING)

    @property
    def improvable(self) -> bool:
        """Whether they are on, but as an earlier release installed them."""
        return self.state == "on" and bool(_missed(self.entries, _FOR_CARRYING))


def settings_path(project: Path | None) -> Path:
    return Path(os.path.abspath(project / ".claude/settings.local.json" if project else claude_dir() / "settings.json"))


def survey(cwd: str) -> Survey:
    """The user's settings, those of a session started in `cwd`, and the plugins that they enable."""
    entries: dict[Path, list[Entry]] = {}
    problems: list[Problem] = []
    warnings: list[Problem] = []
    enabled: dict[str, Any] = {}
    disabled, version = None, cache(client_version)
    for path in _files(cwd):
        remove_leftovers(Path(os.path.realpath(path)).parent)
        try:
            settings = read_as_client(path)
        except PassdownError as error:
            problem = Problem(error.cause, error.remedy or "Make it readable")
            (problems if _names_passdown(path) else warnings).append(problem)
            continue
        plugins = given if isinstance(given := settings.values.get("enabledPlugins"), dict) else {}
        if found := entries_in(settings):
            entries[path] = found
            problems += _faults(path, found, remedy_for(path))
        if key := invalid_key(settings.values, version):
            (problems if found or _in_plugins(plugins, cwd) else warnings).append(skipped(path, key))
            continue
        enabled |= plugins
        if "disableAllHooks" in settings.values:
            disabled = path if settings.values["disableAllHooks"] else None
        warnings += _flat_strangers(settings)
    remedy = remedy_for(next(iter(entries), settings_path(None)))
    brought = _in_plugins(enabled, cwd)
    for path, found in brought.items():
        (warnings if entries else problems).extend(_faults(path, found, "Mend or disable that plugin", plugin=True))
    everything = entries | brought
    if everything and disabled:
        problems.append(Problem(f"{tilde(disabled)} sets disableAllHooks", "Remove that setting"))
    if everything and not problems:
        problems += _gaps(everything, remedy)
    if everything and not problems:
        warnings += _improvement(everything, remedy)
    warnings += _doubles(entries, brought)
    return Survey(everything, tuple(dict.fromkeys(problems)), tuple(dict.fromkeys(warnings)))


def entries_in(settings: Settings) -> list[Entry]:
    return [
        Entry(event, call, matcher, flat, hook)
        for event, matcher, hook, flat in _hooks(settings)
        if (call := recognise(_command_of(hook)))
    ]


def skipped(path: Path, key: str) -> Problem:
    remedy = remedy_for(path) if key == "hooks.PostCompact" else "Mend or remove that value"
    return Problem(f"Claude Code skips all of {tilde(path)}, since {key} is not valid", remedy)


def remedy_for(path: Path, verb: str = "install") -> str:
    if path == settings_path(None):
        return f"Run: passdown hooks {verb}"
    if path.name == "settings.local.json":
        return f"Run: passdown hooks {verb} --project {shlex.quote(str(path.parent.parent))}"
    return f"Take it out of that file, then run: passdown hooks {verb}"


def _files(cwd: str) -> list[Path]:
    files = [settings_path(None)]
    if _is_folder_name(cwd):
        files += [Path(cwd, ".claude/settings.json"), settings_path(Path(cwd)), settings_path(Path(project_of(cwd)))]
    return list({os.path.realpath(path): path for path in reversed(files)}.values())[::-1]


def _is_folder_name(cwd: str) -> bool:
    return cwd.startswith("/") and "\0" not in cwd


def _hooks(settings: Settings) -> Iterator[tuple[str, object, dict[str, Any], bool]]:
    for event, groups in settings.hooks.items():
        for group in groups if isinstance(groups, list) else [groups]:
            if isinstance(group, dict):
                matcher, inner = group.get("matcher", ""), group.get("hooks")
                if "command" in group and not (isinstance(inner, list) and inner):
                    yield event, matcher, group, True
                for hook in inner if isinstance(inner, list) else ():
                    if isinstance(hook, dict):
                        yield event, matcher, hook, not isinstance(groups, list)


def _names_passdown(path: Path) -> bool:
    try:
        return re.search(rb"passdown\W{0,3} hook\b", read_bytes(path) or b"") is not None
    except PassdownError:
        return False


def _command_of(hook: dict[str, Any]) -> object:
    """With `args`, `command` is a program that runs without a shell."""
    command, arguments = hook.get("command"), hook.get("args")
    return shlex.join(map(str, [command, *arguments])) if arguments and isinstance(arguments, list) else command


def _in_plugins(enabled: dict[str, Any], cwd: str) -> dict[Path, list[Entry]]:
    folders = [cwd, project_of(cwd)] if _is_folder_name(cwd) else []
    files = (settings for name, on in enabled.items() if on for settings in plugin_settings(name, folders))
    return {settings.path: found for settings in files if (found := entries_in(settings))}


def _faults(path: Path, entries: list[Entry], remedy: str, *, plugin: bool = False) -> Iterator[Problem]:
    for entry in entries:
        if text := _why_unused(entry):
            own = entry.call.program is None and not entry.flat and not plugin
            yield Problem(f"{tilde(path)}: {text}", "Mend that entry of your own" if own else remedy)
        elif not (entry.call.swallows or plugin or entry.hook.get("args")):
            text = "the hook does not swallow its exit status, so a failure could block a compaction"
            yield Problem(f"{tilde(path)}: {text}", remedy)


def _why_unused(entry: Entry) -> str:
    """Why Claude Code would not run the entry, or not use what it prints. Empty when it would."""
    hook, event = entry.hook, entry.event
    if entry.flat:
        return f'{event} is in the flat form, with no inner "hooks" list, which Claude Code never runs'
    if not is_valid_hook(hook) or hook["type"] != "command" or not isinstance(entry.matcher, str):
        return f"the {event} hook has an invalid type, timeout or matcher, so Claude Code drops it"
    if entry.call.stale:
        return f"the hook calls {entry.call.program}, which is no longer there"
    if hook.get("if") or hook.get("args") == [] or hook.get("shell", "bash") != "bash":
        return f'the {event} hook sets "if", "args" or "shell" so that Claude Code never runs it'
    if event in _PRINTING and (hook.get("async") or hook.get("asyncRewake")):
        return f"the {event} hook is async, so Claude Code does not wait for what it prints"
    if event in _PRINTING and entry.call.discards_output:
        return f"the {event} hook's output is redirected, so it never reaches Claude Code"
    return ""


def _missed(entries: dict[Path, list[Entry]], cases: tuple[tuple[str, str], ...]) -> list[tuple[str, str]]:
    used = [e for found in entries.values() for e in found if not _why_unused(e) and not e.hook.get("async")]
    return [
        (event, case)
        for event, case in cases
        if not any(entry.event == event and _matches(str(entry.matcher), case) for entry in used)
    ]


def _gaps(entries: dict[Path, list[Entry]], remedy: str) -> Iterator[Problem]:
    missed = _missed(entries, _NEEDED)
    present = {entry.event for found in entries.values() for entry in found}
    for event in dict(missed):
        cases = " or ".join(case for name, case in missed if name == event)
        yield Problem(f"{event} does not call passdown" + (f" for {cases}" if event in present else ""), remedy)


def _improvement(entries: dict[Path, list[Entry]], remedy: str) -> Iterator[Problem]:
    lacks = {"carry no brief across /clear": _FOR_CARRYING}
    if found := [text for text, cases in lacks.items() if _missed(entries, cases)]:
        yield Problem(f"These hooks {' and '.join(found)}. Installing again will improve them", remedy)


def _doubles(entries: dict[Path, list[Entry]], brought: dict[Path, list[Entry]]) -> Iterator[Problem]:
    """Claude Code runs equal commands in the settings once, but a plugin's always besides."""
    if entries and brought:
        text = f"A plugin calls passdown too, in {tilde(next(iter(brought)))}, so it runs twice"
        yield Problem(text, "Disable the plugin, or run: passdown hooks uninstall")
    if len({str(e.hook.get("command")) for found in entries.values() for e in found if e.event == "PreCompact"}) > 1:
        yield Problem("Two different commands call passdown, so it runs twice", "Uninstall one of them")


def _matches(matcher: str, case: str) -> bool:
    """A matcher is a list of names, or else a regular expression."""
    if matcher in ("", "*"):
        return True
    if re.fullmatch(r"[\w|, -]+", matcher):
        return case in map(str.strip, re.split("[|,]", matcher))
    with suppress(re.error, OverflowError, RecursionError):
        return re.search(matcher, case) is not None
    return False


def _flat_strangers(settings: Settings) -> Iterator[Problem]:
    flat = (event for event, _, hook, flat in _hooks(settings) if flat and not recognise(hook.get("command")))
    for event in dict.fromkeys(flat):
        yield Problem(
            f"{tilde(settings.path)}: another {event} hook is in the flat form, which Claude Code never runs",
            'Wrap it as {"hooks": [{"type": "command", "command": "…"}]}',
        )
