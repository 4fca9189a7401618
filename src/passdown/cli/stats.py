"""The `stats` command."""

from dataclasses import asdict

import click

from passdown.cli.common import open_library, print_json, reading_options, say, scan, warn
from passdown.services.lookup import find_project, nothing_found
from passdown.services.stats import figures, statistics, week_bar

_WEEKS_DRAWN = 26


@click.command()
@click.option("--project", metavar="DIR", help="Only this project, by its folder or name.")
@reading_options
def stats(project: str | None, projects: tuple[str, ...], as_json: bool) -> None:
    """Count your compactions, their focuses and what was given back.

    \b
    Examples:
      passdown stats
      passdown stats --project . --json
    """
    library = open_library(projects)
    catalog = scan(library)
    if not catalog.sessions:
        warn(str(nothing_found(library)))
    result = statistics([find_project(catalog, project)] if project else catalog.projects, library.text)
    if as_json:
        print_json(asdict(result))
        return
    say("\n".join(f"{label:17}{value}" for label, value in figures(result)))
    if result.weeks:
        say("\nShare with a focus, by week (█ typed, ▒ a hook's)")
    for week in result.weeks[-_WEEKS_DRAWN:]:
        say(f"{week.start}  {''.join(week_bar(week, 30))}  {week.focused + week.hook_focused} of {week.compactions}")
