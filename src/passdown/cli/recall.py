"""`recall`."""

import shlex
import time
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import click

from passdown.catalog.discovery import discover, storable
from passdown.cli.common import open_library, print_json, reading_options, say, scan, warn
from passdown.cli.handoffs import query_of, since_option
from passdown.host.repos import path_parts
from passdown.services.lookup import find_project, is_path, lineage, nothing_found
from passdown.services.search.handoffs import highlighter
from passdown.services.search.hits import Hit
from passdown.services.search.recall import on_lines
from passdown.services.search.recall import recall as find_hits
from passdown.text.display import counted, harmless, one_line, shorten, utf16_length
from passdown.text.patterns import lazy
from passdown.text.times import seconds
from passdown.transcript.search.messages import Speaker

# Claude Code's Bash tool cuts output near 30,000 UTF-16 units.
_ROOM = 28_000
# The most that a hit takes when it is not printed whole, and the excerpt's part of that.
_BRIEF_HIT, _EXCERPT = 700, 240
_NAMED_HANDOFFS = 3
_DEFAULT_LIMIT = 20
# 212, or 1-212
_LINES = lazy(r"([0-9]{1,12})(?:-([0-9]{1,12}))?")


def _lines(_context: click.Context, _option: click.Parameter, given: str | None) -> range | None:
    if given is None:
        return None
    found = _LINES.fullmatch(given.strip())
    if not found or not 0 < int(found[1]) <= int(found[2] or found[1]):
        raise click.BadParameter("give a line such as 212, or a range such as 1-212")
    return range(int(found[1]), int(found[2] or found[1]) + 1)


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1)
@click.option("--session", metavar="SESSION", help="Only this session, and those that its brief came from.")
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
    occur as a phrase. Tool output is not searched.

    \b
    Examples:
      passdown recall rounding cents
      passdown recall '"half even"' --project .
      passdown recall exporter --session 8ac6 --limit 1
    """
    if session is not None and project is not None:
        raise click.UsageError("Give only one of --session and --project.")
    library, query = open_library(projects), query_of(words)
    by_path = bool(projects or click.get_current_context().find_root().obj or is_path(session or ""))
    if session is not None and lines:
        hits = list(on_lines(library, lineage(library, session), lines, query, speaker, since))
        if as_json:
            print_json([_json(hit) for hit in hits[:limit]])
        elif hits:
            options = ["--speaker", speaker] if speaker else []
            say(_in_order(hits, limit, lines, [*options, *(["--", query] if query else [])], by_path))
        else:
            warn("No such message is there")
        return
    limit = limit or _DEFAULT_LIMIT
    paths = catalog = None
    if session is not None:
        paths = lineage(library, session)
    elif project is not None:
        catalog = scan(library)
        paths = [entry.path for entry in find_project(catalog, project).sessions]
    hits = list(
        find_hits(
            library,
            query,
            limit=limit + 1,
            paths=paths,
            speaker=speaker,
            since=since,
            lines=lines,
            catalog=catalog,
            warn=warn,
        )
    )
    older = f"Older messages match too. For those, give more words or --limit {limit * 5}" if hits[limit:] else ""
    if as_json:
        print_json([_json(hit) for hit in hits[:limit]])
        if older:
            warn(older)
    elif hits:
        say(_report(hits[:limit], query, older, by_path=by_path))
    else:
        warn("No message has all of those words" if discover(paths or library.roots) else str(nothing_found(library)))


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
        "handoffs": [{"id": handoff.id, "kept": kept} for handoff, kept in hit.handoffs],
    }


def _report(hits: Sequence[Hit], query: str, older: str, *, by_path: bool) -> str:
    """Each hit is whole if that leaves room to name the next ones. A single hit always is."""
    parts, room = [], _ROOM
    for index, hit in enumerate(hits):
        part = f"{_heading(hit)}\n{_indented(hit.text)}"
        if len(hits) == 1 and utf16_length(part) > room:
            parts.append(f"This is {len(hit.text):,} characters long. If it gets cut, send it to a file and read that.")
        elif utf16_length(part) > room - _BRIEF_HIT * min(len(hits) - index - 1, 19):
            part = min(part, f"{_heading(hit)}\n{_excerpt(hit, query, by_path)}", key=len)
        room -= utf16_length(part) + 2
        if room < 0 and index:
            older = f"Cut for length: {len(hits) - index} more. For those, give more words, or --json"
            break
        parts.append(part)
    return "\n\n".join([*parts, older] if older else parts)


def _in_order(hits: Sequence[Hit], limit: int | None, lines: range, options: list[str], by_path: bool) -> str:
    """Whole messages for as many lines as fit, and then the command that goes on."""
    parts: list[str] = []
    room, printed = _ROOM, 0
    for line, group in groupby(hits, lambda hit: hit.at.line):
        texts = [f"{_heading(hit)}\n{_indented(hit.text)}" for hit in group]
        part = "\n\n".join(texts)
        room -= utf16_length(part) + 2
        if parts and (room < 0 or printed >= (limit or len(hits))):
            session = storable(hits[0].session.path) if by_path else hits[0].session.id
            command = ["passdown", "recall", "--session", session, "--line", f"{line}-{lines[-1]}", *options]
            parts.append(f"{len(hits) - printed} more. To go on: {shlex.join(command)}")
            break
        if room < 0:
            parts.append(f"This is {len(part):,} characters long. If it gets cut, send it to a file and read that.")
        parts.append(part)
        printed += len(texts)
    return "\n\n".join(parts)


def _heading(hit: Hit) -> str:
    moment = seconds(hit.at.timestamp)
    stamp = time.strftime("%Y-%m-%d %H:%M", time.localtime(moment)) if moment else "undated"
    session, project = hit.session, "".join(path_parts(hit.session.project)[-1:])
    lines = [
        f"{hit.speaker.title()} · {stamp} · session {session.id[:8]} line {hit.at.line}",
        shorten(f"{project} › {session.title}", 100),
    ]
    if hit.handoffs:
        fates = (("Kept by", True), ("Not in", False))
        named = ((fate, [h.id[:8] for h, kept in hit.handoffs if kept is wanted]) for fate, wanted in fates)
        lines.append(" · ".join(f"{fate} {_handoffs(ids)}" for fate, ids in named if ids))
    if hit.about:
        lines.append(f"{'After' if hit.about.startswith('/') else 'In answer to'}: {shorten(hit.about, 300)}")
    return "\n".join(map(one_line, lines))


def _handoffs(ids: Sequence[str]) -> str:
    if len(ids) > _NAMED_HANDOFFS:
        return f"{counted(len(ids), 'handoff')}, from {ids[0]} to {ids[-1]}"
    return f"handoff{'s' * (len(ids) > 1)} {', '.join(ids)}"


def _indented(text: str) -> str:
    """So that no line of a message can pass for a heading."""
    return "\n".join(f"  {line}" if line else "" for line in harmless(text).split("\n"))


def _excerpt(hit: Hit, query: str, by_path: bool) -> str:
    pattern = highlighter(query)
    found = pattern.search(hit.text) if pattern else None
    start = max(0, found.start() - _EXCERPT // 4) if found else 0
    session = storable(hit.session.path) if by_path else hit.session.id
    command = ["passdown", "recall", "--session", session, "--line", str(hit.at.line)]
    excerpt = "…" * bool(start) + shorten(hit.text[start:], _EXCERPT)
    return f"  {excerpt}\nCut from {len(hit.text):,} characters. For all of it: {shlex.join(command)}"
