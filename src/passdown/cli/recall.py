"""The `recall` command."""

import os
import shlex
from typing import Any

import click

from passdown.catalog.discovery import discover, storable
from passdown.cli.common import open_library, print_json, reading_options, say, scan, warn
from passdown.cli.handoffs import query_of, since_option
from passdown.errors import PassdownError
from passdown.services.library import Library
from passdown.services.lookup import is_path, nothing_found
from passdown.services.search.hits import Hit
from passdown.services.search.query import Query, line_range
from passdown.services.search.recall import recall_all
from passdown.services.search.report import more_matches, report
from passdown.services.search.scope import Scope, project_scope, session_scope
from passdown.text.display import one_line
from passdown.text.times import iso
from passdown.transcript.search.prefilter import Speaker


def _lines(_context: click.Context, _option: click.Parameter, given: str | None) -> range | None:
    try:
        return None if given is None else line_range(given)
    except PassdownError as error:
        raise click.BadParameter(str(error)) from None


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1)
@click.option("--session", metavar="SESSION", help="Only this session, and those that it came from.")
@click.option("--project", metavar="DIR", help="Only this project, by its folder or name.")
@click.option("--speaker", type=click.Choice(["user", "assistant"]), help="Only your messages, or the agent's.")
@since_option
@click.option("--line", "lines", callback=_lines, metavar="N|A-B", help="Only these lines of the transcript.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="At most so many. Default: 20, or all on --line.")
@reading_options
def recall(
    words: tuple[str, ...],
    session: str | None,
    project: str | None,
    speaker: Speaker | None,
    since: float,
    lines: range | None,
    limit: int | None,
    projects: tuple[str, ...],
    as_json: bool,
) -> None:
    """Find what you or the agent said, and which handoffs kept it.

    It prints whole messages, newest first. Every word must occur, in any case. Words between quotation marks must
    occur as a phrase. With a filter, words are optional. Tool output is not searched.

    \b
    Examples:
      passdown recall rounding cents
      passdown recall '"half even"' --project .
      passdown recall --speaker user --since 7d
      passdown recall --session 8ac6 --line 212
    """
    query = Query(query_of(words), speaker, since, lines)
    if session is not None and project is not None:
        raise click.UsageError("Give only one of --session and --project.")
    if not (query.terms or speaker or since or session is not None or project is not None):
        raise click.UsageError("Give words to look for, or one of --speaker, --since, --session and --project.")
    library, scope = open_library(projects), Scope()
    if session is not None:
        scope = session_scope(library, session, warn)
    elif project is not None:
        scope = project_scope(library, scan(library), project, warn)
    # An id alone finds a session only in Claude Code's own projects directory.
    elsewhere = bool(projects or click.get_current_context().find_root().obj or is_path(session or ""))

    def command_for(hit: Hit, wanted: str) -> str:
        command = ["passdown", "recall", *_session_options(hit, elsewhere), "--line", wanted]
        if "-" in wanted:
            command += ["--speaker", speaker] if speaker else []
            command += ["--since", iso(since)] if since else []
            command += ["--", one_line(query.words)] if query.terms else []
        return shlex.join(command)

    if as_json:
        recalled = recall_all(library, query, scope, limit, warn)
        print_json([_json(hit) for hit in recalled.hits])
        if recalled.more:
            warn(more_matches(recalled))
    elif text := report(library, query, scope, limit, command_for, warn):
        say(text)
    else:
        warn(_why_nothing(library, query, scope))


def _session_options(hit: Hit, elsewhere: bool) -> list[str]:
    path = storable(hit.session.path)
    if elsewhere and hit.from_history:
        return ["--projects", os.path.join(os.path.dirname(path), "projects"), "--session", hit.session.id]
    return ["--session", path if elsewhere else hit.session.id]


def _why_nothing(library: Library, query: Query, scope: Scope) -> str:
    if scope.paths is None and not discover(library.roots):
        return str(nothing_found(library))
    filtered = query.speaker or query.since or query.lines or not query.terms
    return "No message matches" if filtered else "No message has all of those words"


def _json(hit: Hit) -> dict[str, Any]:
    return {
        "session_id": hit.session.id,
        "project": storable(hit.session.project),
        "path": storable(hit.session.path),
        "line": hit.at.line,
        "record": hit.at.record or None,
        "timestamp": hit.at.timestamp or None,
        "speaker": hit.speaker,
        "text": hit.text,
        "handoffs": [{"id": handoff.id, "kept": held == "whole"} for handoff, held in hit.handoffs],
        "headless": hit.session.headless,
        "from_history": hit.from_history,
    }
