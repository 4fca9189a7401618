"""`doctor`."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from passdown.cli.common import print_json, reading_options, say
from passdown.errors import PassdownError, describe_crash
from passdown.text.display import counted, one_line

if TYPE_CHECKING:
    from passdown.cli.checks import Finding


@click.command()
@reading_options
@click.pass_context
def doctor(context: click.Context, projects: tuple[str, ...], as_json: bool) -> None:
    """Check the set-up, and say how to mend what is wrong.

    It reads every transcript, and leaves the clipboard alone. It exits 1 if it finds a problem, and 0 for warnings.
    """
    rows = []
    for check, (status, detail, remedy) in _findings([*(context.find_root().obj or ()), *projects]):
        rows.append({"check": check, "status": status, "detail": one_line(detail), "remedy": one_line(remedy) or None})
        if not as_json:
            say(f"{status:<8} {check:<12} {one_line(detail)}")
            if remedy:
                say(f"{'':<21} → {one_line(remedy)}")
    problems = sum(row["status"] == "problem" for row in rows)
    if as_json:
        print_json(rows)
    if problems:
        raise PassdownError(f"Found {counted(problems, 'problem')}")


def _findings(projects: list[str]) -> Iterator[tuple[str, "Finding"]]:
    from passdown.cli.checks import Finding, files, hooks, machine
    from passdown.config import Config, load_config
    from passdown.host.paths import config_file, tilde
    from passdown.services.library import Library
    from passdown.ui.keys import keymap
    from passdown.ui.theme import configured_theme

    path = config_file()
    try:
        config = load_config(path)
        configured_theme(config)
        keymap(config)
    except PassdownError as error:
        config = Config(path)
        yield (
            "config",
            Finding("problem", str(error), "Mend or remove it"),
        )
    else:
        yield "config", Finding("ok", tilde(path) if os.path.exists(path) else f"Defaults; no {tilde(path)}")
    library = Library(config, projects)
    checks = {
        "paths": files.paths,
        "watcher": machine.watcher,
        "clipboard": machine.clipboard,
        "tmux": machine.tmux,
        "hooks": hooks.hooks,
        "hook-log": hooks.log,
        "store": files.store,
        "index": files.index,
        "transcripts": files.transcripts,
    }
    for name, check in checks.items():
        try:
            found = list(check(library))
        except OSError as error:
            found = [Finding("problem", f"{tilde(str(error.filename))}: {error.strerror}", "Check its permissions")]
        except Exception as error:
            found = [
                Finding("problem", f"A bug stopped this check: {describe_crash(error)}", "Please report that line")
            ]
        yield from ((name, finding) for finding in found)
