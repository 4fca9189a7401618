"""Checks of the hooks: their place in the settings, and what they did lately."""

import time
from collections.abc import Iterator

from passdown.cli.checks import Finding
from passdown.hooks.client import BLOCKING_SINCE, POST_COMPACT_SINCE, client_version, dotted
from passdown.hooks.install.status import Survey, remedy_for, survey
from passdown.hooks.run.log import log_path, runs
from passdown.host.clipboard import has_desktop
from passdown.host.notify import desktop_notifier
from passdown.host.paths import tilde, working_dir
from passdown.services.library import Library
from passdown.text.display import counted
from passdown.text.times import when

_LATELY = 7 * 86_400


def hooks(library: Library) -> Iterator[Finding]:
    found = survey(working_dir())
    if found.state == "off":
        yield Finding(
            "warning", "Off, so what a compaction loses does not go back by itself", "Run: passdown hooks install"
        )
    elif found.state == "on":
        yield Finding("ok", f"On, in {' and '.join(map(tilde, found.entries))}")
        yield from _fit(library, found)
    yield from (Finding("problem", problem.text, problem.remedy) for problem in found.problems)
    yield from (Finding("warning", warning.text, warning.remedy) for warning in found.warnings)


def log(_: Library) -> Iterator[Finding]:
    """A failure counts for a week, or until its event has gone well again."""
    everything = runs()
    if not everything:
        yield Finding("ok", "The hook has not run yet")
        return
    latest = {run.event: run for run in everything}
    standing = [
        run
        for run in latest.values()
        if not run.ok and time.time() - run.time < _LATELY and (run.event != "unknown" or run is everything[-1])
    ]
    for run in standing:
        event = "A call" if run.event == "unknown" else run.event
        remedy = f"The session went on unharmed. Mend that cause; earlier runs are in {tilde(log_path())}"
        yield Finding("warning", f"{event} failed {when(run.time)}: {run.detail}", remedy)
    if not standing:
        last, failures = everything[-1], sum(not run.ok for run in everything)
        tally = f"{counted(len(everything), 'run')}, {failures} failed, in {tilde(log_path())}"
        yield Finding("ok", f"{tally}. Last: {last.event}, {when(last.time)}: {last.detail}")


def _fit(library: Library, found: Survey) -> Iterator[Finding]:
    """Whether the client and the machine can do what the settings and the config ask."""
    version, config = client_version(), library.config
    after = [path for path, entries in found.entries.items() if any(e.event == "PostCompact" for e in entries)]
    if after and version and version < POST_COMPACT_SINCE:
        detail = f"PostCompact can switch off every hook in {tilde(after[0])} on Claude Code {dotted(version)}"
        yield Finding("problem", detail, remedy_for(after[0]))
    if config.guard_percent and version and version < BLOCKING_SINCE:
        remedy = f"Upgrade to {dotted(BLOCKING_SINCE)} or later"
        yield Finding("warning", f"The guard cannot block on Claude Code {dotted(version)}", remedy)
    if config.notify and not after:
        remedy = f"It needs Claude Code {dotted(POST_COMPACT_SINCE)}. {remedy_for(next(iter(found.entries)))}"
        yield Finding("warning", "hooks.notify is set, but PostCompact is not installed", remedy)
    if "desktop" in config.notify and has_desktop() and not desktop_notifier():
        yield Finding("warning", "Desktop notifications have no program to go through", "Install notify-send")
