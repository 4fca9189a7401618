"""Whether the hooks can work, beyond their place in the settings: for `hooks status` and `doctor`."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from passdown.config import Config, forgiving_config
from passdown.demo.writer import Writer
from passdown.errors import PassdownError
from passdown.hooks.client import BLOCKING_SINCE, EVENTS_SINCE, client_version, dotted
from passdown.hooks.install.status import HookStatus, Problem, hook_status, remedy_for
from passdown.hooks.run.log import LogEntry, explained, log_path, runs
from passdown.host.clipboard import has_desktop
from passdown.host.notify import desktop_notifier
from passdown.host.paths import STORE, config_file, data_dir, tilde, working_dir
from passdown.services.doctor import Diagnosis
from passdown.services.library import Library
from passdown.services.restore import restore_now
from passdown.store.database import Database
from passdown.store.pins import all_pins
from passdown.text.display import counted, listed
from passdown.text.times import when

_LATELY = 7 * 86_400


def tried_status(cwd: str) -> HookStatus:
    """The settings' status, and the outcome of making a note here and now. No command from the settings is run."""
    status = hook_status(cwd)
    if status.state == "on":
        try:
            _make_a_note()
        except Exception as error:
            remedy = "Upgrade passdown, or install it with another Python"
            status.problems.append(Problem(f"A trial of the hook failed: {explained(error)}", remedy))
    return status


def surroundings() -> Iterator[Problem]:
    """What costs the hooks a part of their work. `doctor` has a check of its own for each."""
    config, mistakes = forgiving_config(config_file())
    meanwhile = "" if config.archive else ", and archive nothing"
    for mistake in mistakes:
        yield Problem(mistake, f"Until you mend that, the hooks use the default{meanwhile}")
    try:
        all_pins(Database(data_dir() / STORE, hurried=True))
    except PassdownError as error:
        yield Problem(f"No pin can be given: {error.cause}", error.remedy or "Run: passdown doctor")
    for failure in _standing_failures(runs()):
        yield Problem(_described(failure), "Run: passdown doctor")


def check_hooks(library: Library) -> Iterator[Diagnosis]:
    status = tried_status(working_dir())
    if status.state == "off":
        yield Diagnosis("warning", "Off, so your words and pins do not reach the agent", "Run: passdown hooks install")
    elif status.state == "on":
        yield Diagnosis("ok", f"On, in {listed([*map(tilde, status.entries)])}")
        yield from _unmet_wishes(library.config, status)
    yield from (Diagnosis("problem", problem.text, problem.remedy) for problem in status.problems)
    yield from (Diagnosis("warning", warning.text, warning.remedy) for warning in status.warnings)


def check_log(_: Library) -> Iterator[Diagnosis]:
    logged = runs()
    if not logged:
        yield Diagnosis("ok", "The hook has not run yet")
    elif failures := _standing_failures(logged):
        remedy = f"The session went on unharmed. Mend that cause; earlier runs are in {tilde(log_path())}"
        yield from (Diagnosis("warning", _described(failure), remedy) for failure in failures)
    else:
        last = logged[-1]
        tally = f"{counted(len(logged), 'run')}, {sum(not run.ok for run in logged)} failed, in {tilde(log_path())}"
        yield Diagnosis("ok", f"{tally}. Last: {last.event}, {when(last.time)}: {last.detail}")


def _make_a_note() -> None:
    """From a made-up session, with a store in memory."""
    words = "Round the totals to whole cents"
    with TemporaryDirectory() as folder:
        session = Writer(Path(folder)).prompt(words).reply().compact().prompt("Never push to main.").reply()
        library = Library(Config(), [folder], sandboxed=True)
        library.scanner.scan()
        if not restore_now(library, str(session.path)).text:
            raise PassdownError("its note was empty")


def _standing_failures(logged: list[LogEntry]) -> list[LogEntry]:
    """A failure counts for a week, or until its event has gone well again."""
    latest = {run.event: run for run in logged}
    return [
        run
        for run in latest.values()
        if not run.ok and time.time() - run.time < _LATELY and (run.event != "unknown" or run is logged[-1])
    ]


def _described(failure: LogEntry) -> str:
    return f"{'A call' if failure.event == 'unknown' else failure.event} failed {when(failure.time)}: {failure.detail}"


def _unmet_wishes(config: Config, status: HookStatus) -> Iterator[Diagnosis]:
    """What the config asks for, and the client or the machine cannot do."""
    version = client_version()
    if config.guard_percent and version and version < BLOCKING_SINCE:
        remedy = f"Upgrade to {dotted(BLOCKING_SINCE)} or later"
        yield Diagnosis("warning", f"The guard cannot block on Claude Code {dotted(version)}", remedy)
    if config.notify and not any(entry.event == "PostCompact" for entry in status.every_entry):
        remedy = f"It needs Claude Code {dotted(EVENTS_SINCE['PostCompact'])}. {remedy_for(next(iter(status.entries)))}"
        yield Diagnosis("warning", "hooks.notify is set, but PostCompact is not installed", remedy)
    if "desktop" in config.notify and has_desktop() and not desktop_notifier():
        remedy = "Put /usr/bin, which holds osascript, on PATH" if sys.platform == "darwin" else "Install notify-send"
        yield Diagnosis("warning", "Desktop notifications have no program to go through", remedy)
