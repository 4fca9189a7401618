"""`doctor`."""

import click

from passdown.cli.common import print_json, reading_options, say
from passdown.errors import PassdownError
from passdown.text.display import counted, one_line


@click.command()
@reading_options
@click.pass_context
def doctor(context: click.Context, projects: tuple[str, ...], as_json: bool) -> None:
    """Check the set-up, and say how to mend what is wrong.

    It reads every transcript, and leaves the clipboard alone. It exits 1 if it finds a problem, and 0 for warnings.
    """
    # These load most of passdown, and `passdown --help`, which loads this module, has to start quickly.
    from passdown.hooks.checks import check_hooks, check_log
    from passdown.services.doctor.run import diagnoses
    from passdown.ui.keymap import keymap
    from passdown.ui.theme import configured_theme

    rows, given = [], [*(context.find_root().obj or ()), *projects]
    of_hooks = {"hooks": check_hooks, "hook-log": check_log}
    for check, (status, detail, remedy) in diagnoses(given, (configured_theme, keymap), of_hooks):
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
