"""The commands that print handoffs: `list`, `show` and `search`."""

import time
from datetime import datetime
from typing import Any

import click

from passdown.catalog.discovery import storable
from passdown.catalog.model import Catalog
from passdown.cli.common import open_library, print_json, reading_options, say, scan, warn
from passdown.errors import PassdownError
from passdown.handoff.model import Handoff
from passdown.handoff.sections import KEYS, STANDING, body_of, split_sections
from passdown.host.paths import tilde
from passdown.services.export import handoff_markdown, sections_markdown
from passdown.services.lookup import find_handoff, find_project, nothing_found
from passdown.text.display import counted, one_line
from passdown.text.patterns import lazy
from passdown.text.times import date_and_time

# 7d, or 12h
_AGE = lazy(r"([0-9]{1,6})([hdw])")
_UNIT_SECONDS = {"h": 3600, "d": 86_400, "w": 604_800}


def _since(_context: click.Context, _option: click.Parameter, given: str | None) -> float:
    """Seconds since the epoch, or 0 when the option is not given. A date without a zone is in local time."""
    if given is None:
        return 0
    try:
        if age := _AGE.fullmatch(given.strip().lower()):
            return max(1, time.time() - int(age[1]) * _UNIT_SECONDS[age[2]])
        return max(1, datetime.fromisoformat(given.strip()).timestamp())
    except (ValueError, OverflowError):
        raise click.BadParameter("give an age such as 7d or 12h, or a date such as 2026-03-02") from None


since_option = click.option("--since", callback=_since, metavar="WHEN", help="Only since then: 7d, 12h or a date.")


def handoff_json(handoff: Handoff, text: str | None = None) -> dict[str, Any]:
    """With its text, the row also has the sections' bodies and the pending items."""
    row: dict[str, Any] = {
        "id": handoff.id,
        "session_id": handoff.session_id,
        "title": handoff.title,
        "project": storable(handoff.project),
        "path": storable(handoff.path),
        "line": handoff.line,
        "timestamp": handoff.timestamp or None,
        "version": handoff.version or None,
        "trigger": handoff.trigger,
        "focus": handoff.focus,
        "hook_focus": handoff.hook_focus,
        "restored": handoff.restored,
        "pre_tokens": handoff.pre_tokens,
        "post_tokens": handoff.post_tokens,
        "subagent": handoff.subagent,
        "archived": handoff.archived,
        "sections": [{"key": key, "title": title} for key, title in handoff.sections],
    }
    if text is not None:
        # Imported here, for the start-up time of `list`.
        from passdown.handoff.pending import pending_items

        sections = split_sections(text)
        row["text"] = text
        row["sections"] = [{"key": s.key, "title": s.title, "body": s.body} for s in sections]
        items = pending_items(body_of(sections, "pending"))
        row["pending"] = [{"text": item.text, "details": item.details, "state": item.state} for item in items]
    return row


def query_of(words: tuple[str, ...]) -> str:
    """The arguments as one text. In an ASCII locale, Python leaves the bytes of other letters undecoded."""
    return " ".join(words).encode(errors="surrogateescape").decode(errors="replace")


def _row(handoff: Handoff, names: dict[str, str]) -> str:
    marks = "".join(f" ({mark})" for mark in ("subagent", "archived") if getattr(handoff, mark))
    marks += " (no sections)" if handoff.has_no_sections else ""
    where = one_line(f"{names.get(handoff.project, handoff.project)} › {handoff.title}{marks}")
    return f"{one_line(handoff.id[:8])}  {date_and_time(handoff.time):16}  {handoff.kind:13}  {where}"


def _names(catalog: Catalog) -> dict[str, str]:
    return {project.path: project.name for project in catalog.projects}


@click.command("list")
@click.option("--project", metavar="DIR", help="Only this project, by its folder or name.")
@since_option
@click.option("--full", is_flag=True, help="With each handoff's text.")
@reading_options
def list_handoffs(project: str | None, since: float, full: bool, projects: tuple[str, ...], as_json: bool) -> None:
    """List every handoff, newest first.

    \b
    Examples:
      passdown list | head
      passdown list --project . --since 7d
      passdown list --json | jq '.[] | select(.focus) | .focus'
    """
    library = open_library(projects)
    catalog = scan(library)
    if catalog.skipped:
        lines, path = counted(sum(catalog.skipped.values()), "damaged or oversized line"), min(catalog.skipped)
        others = f" and {counted(len(catalog.skipped) - 1, 'other file')}" if len(catalog.skipped) > 1 else ""
        warn(f"Skipped {lines} in {tilde(path)}{others}")
    handoffs = [handoff for handoff in catalog.handoffs if handoff.time >= since]
    if project is not None:
        wanted = find_project(catalog, project).path
        handoffs = [handoff for handoff in handoffs if catalog.sessions[handoff.path].project == wanted]
    if as_json:
        print_json([handoff_json(handoff, library.text(handoff) if full else None) for handoff in handoffs])
    elif not catalog.handoffs:
        warn("No session has been compacted yet" if catalog.sessions else str(nothing_found(library)))
    elif not handoffs:
        warn("No handoff matches")
    elif full:
        for handoff in handoffs:
            say(handoff_markdown(handoff, library.text(handoff)) + "\n")
    else:
        names = _names(catalog)
        say("\n".join(_row(handoff, names) for handoff in handoffs))


@click.command()
@click.argument("identity", metavar="[ID]", required=False)
@click.option("--section", type=click.Choice([*KEYS, STANDING, "other"]), help="Only this section.")
@reading_options
def show(identity: str | None, section: str | None, projects: tuple[str, ...], as_json: bool) -> None:
    """Print one handoff as Markdown.

    ID is a handoff's id or a unique prefix. The default is the current session's last handoff.

    \b
    Examples:
      passdown show
      passdown show 8ac6 --section pending
    """
    library = open_library(projects)
    handoff = find_handoff(library, scan(library), identity)
    text = library.text(handoff)
    chosen = [found for found in split_sections(text) if found.key == section]
    if section and not chosen:
        present = ", ".join(dict.fromkeys(key for key, _ in handoff.sections)) or "none"
        raise PassdownError(f"Handoff {handoff.id[:8]} has no section {section}. It has: {present}")
    if as_json:
        row = handoff_json(handoff, text)
        print_json(row | {"sections": [found for found in row["sections"] if section in (None, found["key"])]})
    else:
        say(sections_markdown(chosen) if section else handoff_markdown(handoff, text))


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, required=True)
@reading_options
def search(words: tuple[str, ...], projects: tuple[str, ...], as_json: bool) -> None:
    """Find handoffs by their text, focus, title or project.

    Every word must occur, in any case. Words between quotation marks must occur as a phrase.

    \b
    Examples:
      passdown search rounding export.py
      passdown search '"half even"'
      passdown search -- --no-verify
    """
    # Imported here, for the start-up time of `list`.
    from passdown.services.search.handoffs import Search

    library, query = open_library(projects), query_of(words)
    catalog, finder = scan(library), Search(library.text)
    matches = list(finder.matches(catalog, query))
    found = [(match.handoff, finder.excerpt(match, query).snippet) for match in matches if match.handoff]
    if as_json:
        print_json([handoff_json(handoff) | {"snippet": snippet} for handoff, snippet in found])
        return
    names = _names(catalog)
    for handoff, snippet in found:
        say(f"{_row(handoff, names)}\n          {snippet}")
    for session in (match.session for match in matches if not match.handoff):
        say(f"{session.id[:8]}  {'session, no handoff':31}  {one_line(f'{names[session.project]} › {session.title}')}")
    if not matches:
        warn("Nothing matches")
