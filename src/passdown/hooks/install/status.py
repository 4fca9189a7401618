"""Where passdown's hooks stand in Claude Code's settings, and what would keep them from running."""

import os
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

from passdown.errors import PassdownError
from passdown.hooks import SWITCH, is_switched_off
from passdown.hooks.client import Version, client_version, dotted, knows_event
from passdown.hooks.install.command import recognise
from passdown.hooks.install.entries import OurEntry, all_entries, our_entries
from passdown.hooks.install.faults import serves, why_unused
from passdown.hooks.install.plugins import plugin_settings
from passdown.hooks.install.settings_file import (
    SettingsFile,
    read_as_client,
    read_bytes,
    settings_path,
)
from passdown.hooks.install.validity import invalid_key
from passdown.host.atomic import remove_leftovers
from passdown.host.paths import tilde
from passdown.host.repos import project_of
from passdown.text.display import listed
from passdown.text.patterns import lazy

State = Literal["on", "off", "broken"]

# Each is an event, and a case that its matcher must let through. Without these the hooks are broken.
_NEEDED = (("PreCompact", "auto"), ("PreCompact", "manual"), ("SessionStart", "compact"))
_FOR_CARRYING = (("SessionEnd", "clear"), ("SessionStart", "clear"))
# What entries of earlier releases lack, and the cases that it takes.
_EXTRAS = {
    "the brief across /clear": _FOR_CARRYING,
    "pins for new and resumed sessions": (("SessionStart", "startup"), ("SessionStart", "resume")),
    "pins for subagents": (("SubagentStart", "Explore"),),
    "archiving a handoff at once": (("PostCompact", "auto"),),
}
_LINE = "a line that shows you what the agent was given"
# In a file that cannot be parsed: `passdown hook` or `passdown' hook`
_OUR_COMMAND = lazy(r"passdown\W{0,3} hook\b")


@dataclass(frozen=True, slots=True)
class Problem:
    text: str
    remedy: str


@dataclass(slots=True)
class HookStatus:
    """`entries` are by file, and `plugins` names those that bring some. `problems` stop the hooks and `warnings` do
    not. `additions` are what installing again would add."""

    entries: dict[Path, list[OurEntry]] = field(default_factory=dict)
    plugins: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    additions: list[str] = field(default_factory=list)

    @property
    def state(self) -> State:
        return "broken" if self.problems else "on" if self.entries else "off"

    @property
    def every_entry(self) -> list[OurEntry]:
        return [entry for found in self.entries.values() for entry in found]

    @property
    def carries(self) -> bool:
        """Whether a carried brief would reach the session after a /clear."""
        return self.state == "on" and all(serves(self.every_entry, *case) for case in _FOR_CARRYING)

    @property
    def improvable(self) -> bool:
        """Whether installing would mend or add anything."""
        return self.state != "on" or bool(self.additions)

    def add(self, problem: Problem, *, stops: bool) -> None:
        if problem not in (found := self.problems if stops else self.warnings):
            found.append(problem)


def hook_status(cwd: str) -> HookStatus:
    """Judges the user's settings, those of a session started in `cwd`, and the plugins that they enable."""
    status, version = HookStatus(), cache(client_version)
    cwd = cwd if cwd.startswith("/") and "\0" not in cwd else ""
    used = []
    for settings in _readable_settings(cwd, status):
        if found := our_entries(settings.hooks):
            status.entries[settings.path] = found
            for fault in _faults(settings.path, found, remedy_for(settings.path)):
                status.add(fault, stops=True)
        if key := invalid_key(settings.values, version):
            stops = bool(found or _plugin_entries(_table(settings, "enabledPlugins"), cwd))
            status.add(skipped(settings.path, key), stops=stops)
        else:
            used.append(settings)
            status.warnings += _flat_strangers(settings)
    in_settings, installed = dict(status.entries), status.every_entry
    remedy = remedy_for(next(iter(status.entries), settings_path(None)))
    enabled = {name: on for settings in used for name, on in _table(settings, "enabledPlugins").items()}
    for name, path, found in _plugin_entries(enabled, cwd):
        status.entries[path] = found
        faults = [
            Problem(f"{tilde(path)}: {why}", "Mend or disable that plugin") for why in map(why_unused, found) if why
        ]
        for fault in faults:
            status.add(fault, stops=not installed)
        if not faults and name not in status.plugins:
            status.plugins.append(name)
    if status.entries:
        status.problems += _switches(used)
    if status.state == "on":
        status.problems += _too_new(in_settings, version())
    if status.state == "on":
        status.problems += _gaps(status.every_entry, remedy)
    if status.state == "on":
        _note_additions(status, version(), remedy)
    if len({str(entry.fields.get("command")) for entry in installed if entry.event == "PreCompact"}) > 1:
        status.warnings.append(
            Problem("Two different commands call passdown, and one is enough", "Uninstall the other")
        )
    return status


def skipped(path: Path, key: str) -> Problem:
    remedy = remedy_for(path) if key == "hooks.PostCompact" else "Mend or remove that value"
    return Problem(f"Claude Code skips all of {tilde(path)}, since {key} is not valid", remedy)


def remedy_for(path: Path) -> str:
    if path == settings_path(None):
        return "Run: passdown hooks install"
    if path.name == "settings.local.json":
        return f"Run: passdown hooks install --project {shlex.quote(str(path.parent.parent))}"
    return "Take it out of that file, then run: passdown hooks install"


def _readable_settings(cwd: str, status: HookStatus) -> Iterator[SettingsFile]:
    """In the order in which they override each other. A file that cannot be read is noted in the status."""
    paths = [settings_path(None)]
    if cwd:
        paths += [Path(cwd, ".claude/settings.json"), settings_path(Path(cwd)), settings_path(Path(project_of(cwd)))]
    seen = set()
    for path in paths:
        if (real := Path(os.path.realpath(path))) in seen:
            continue
        seen.add(real)
        remove_leftovers(real.parent)
        try:
            yield read_as_client(path)
        except PassdownError as error:
            status.add(Problem(error.cause, error.remedy or "Make it readable"), stops=_names_passdown(path))


def _names_passdown(path: Path) -> bool:
    try:
        return _OUR_COMMAND.search((read_bytes(path) or b"").decode(errors="replace")) is not None
    except PassdownError:
        return False


def _table(settings: SettingsFile, key: str) -> dict[str, Any]:
    return value if isinstance(value := settings.values.get(key), dict) else {}


def _plugin_entries(enabled: dict[str, Any], cwd: str) -> list[tuple[str, Path, list[OurEntry]]]:
    """Each plugin's name and file, with the entries there that call passdown."""
    folders = [cwd, project_of(cwd)] if cwd else []
    files = ((name, settings) for name, on in enabled.items() if on for settings in plugin_settings(name, folders))
    return [(name, settings.path, found) for name, settings in files if (found := our_entries(settings.hooks))]


def _faults(path: Path, entries: list[OurEntry], remedy: str) -> Iterator[Problem]:
    for entry in entries:
        if why := why_unused(entry):
            own = entry.command.program is None and not entry.flat
            yield Problem(f"{tilde(path)}: {why}", "Mend that entry of your own" if own else remedy)
        elif not (entry.command.swallows or entry.fields.get("args")):
            why = "the hook does not swallow its exit status, so a failure could block a compaction"
            yield Problem(f"{tilde(path)}: {why}", remedy)


def _switches(files: list[SettingsFile]) -> Iterator[Problem]:
    """Of the files that set a switch, the last one counts."""
    setting = [settings for settings in files if "disableAllHooks" in settings.values]
    if setting and setting[-1].values["disableAllHooks"]:
        yield Problem(f"{tilde(setting[-1].path)} sets disableAllHooks", "Remove that setting")
    setting = [settings for settings in files if SWITCH in _table(settings, "env")]
    if is_switched_off(_table(setting[-1], "env") if setting else os.environ):
        where = tilde(setting[-1].path) if setting else "The environment"
        yield Problem(f"{where} sets {SWITCH}=off, which silences them", "Unset it to hear them again")


def _too_new(entries: dict[Path, list[OurEntry]], client: Version | None) -> Iterator[Problem]:
    for path, found in entries.items():
        if client and (unknown := [entry.event for entry in found if not knows_event(client, entry.event)]):
            text = f"{unknown[0]} can switch off every hook in {tilde(path)} on Claude Code {dotted(client)}"
            yield Problem(text, remedy_for(path))


def _gaps(entries: list[OurEntry], remedy: str) -> Iterator[Problem]:
    missed = [(event, case) for event, case in _NEEDED if not serves(entries, event, case)]
    for event in dict(missed):
        cases = " or ".join(case for name, case in missed if name == event)
        present = any(entry.event == event for entry in entries)
        yield Problem(f"{event} does not call passdown" + (f" for {cases}" if present else ""), remedy)


def _note_additions(status: HookStatus, client: Version | None, remedy: str) -> None:
    """Installing never edits a command of the person's own, so what that one misses is theirs to add."""
    entries = status.every_entry
    wrapped = {entry.event for entry in entries if entry.command.program is None}
    for extra, cases in _EXTRAS.items():
        missed = {event for event, case in cases if not serves(entries, event, case)}
        if own := sorted(missed & wrapped):
            text = f"Your own {own[0]} entry does not give {extra}"
            status.warnings.append(Problem(text, "Empty its matcher, and do not make it async"))
        elif missed and all(knows_event(client, event) for event in missed):
            status.additions.append(extra)
    starts = [entry.command for entry in entries if entry.event == "SessionStart"]
    if "SessionStart" not in wrapped and not any(command.prints_json for command in starts):
        status.additions.append(_LINE)
    if status.additions:
        status.warnings.append(Problem(f"Installing again would add {listed(status.additions)}", remedy))


def _flat_strangers(settings: SettingsFile) -> Iterator[Problem]:
    flat = (entry for entry in all_entries(settings.hooks) if entry.flat and not recognise(entry.fields.get("command")))
    for event in dict.fromkeys(entry.event for entry in flat):
        yield Problem(
            f"{tilde(settings.path)}: another {event} hook is in the flat form, which Claude Code never runs",
            'Wrap it as {"hooks": [{"type": "command", "command": "…"}]}',
        )
