"""The `audit` and `diff` commands."""

import shutil
import textwrap
from itertools import groupby

import click

from passdown.audit.model import Finding
from passdown.cli.common import open_library, print_json, reading_options, say, scan
from passdown.services.audit import Audits
from passdown.services.lookup import find_handoff
from passdown.text.display import one_line


@click.command()
@click.argument("identity", metavar="[ID]", required=False)
@reading_options
def audit(identity: str | None, projects: tuple[str, ...], as_json: bool) -> None:
    """List what to check in a handoff: drops, misquotes, false claims.

    ID is a handoff's id or a unique prefix. The default is the current session's last handoff.

    \b
    Examples:
      passdown audit
      passdown audit 8ac6 --json | jq '.findings[] | select(.verdict == "missing") | .text'
    """
    library = open_library(projects)
    handoff = find_handoff(library, scan(library), identity)
    found = Audits(library).of(handoff)
    if as_json:
        keys = ("kind", "verdict", "text", "line", "reason", "gap", "restored")
        findings = [{key: getattr(finding, key) for key in keys} for finding in found.findings]
        print_json({"id": handoff.id, "findings": findings, "limits": found.limits})
        return
    say(f"Handoff {one_line(handoff.id[:8])}: {found.headline or 'nothing could be checked'}")
    for finding in found.findings:
        if finding.gap:
            say(f"\n{_entry(finding)}")
    if remarks := [finding for finding in found.findings if not finding.gap]:
        say("\n".join(["\nAlso noted:", *map(_entry, remarks)]))
    checked = [f"Checked {', '.join(found.checked)}."] if found.checked else []
    if notes := [*checked, *found.limits]:
        say("\n" + "\n".join(notes))
    if not (handoff.restored or handoff.archived or handoff.subagent):
        say(f"\nYour own words, whatever the handoff kept of them: passdown restore {one_line(handoff.id[:8])}")


def _entry(finding: Finding) -> str:
    """Its verdict and kind, and under them its words and the reason, each wrapped to the terminal."""
    marks = [f"{finding.verdict} {finding.label}"]
    if finding.line:
        marks.append(f"line {finding.line}")
    if finding.restored:
        marks.append("given back")
    width = max(20, min(shutil.get_terminal_size().columns, 100))
    parts = (finding.text, finding.reason)
    wrapped = (
        textwrap.fill(
            part, width, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False, break_long_words=False
        )
        for part in parts
    )
    return "\n".join([" · ".join(marks), *wrapped])


@click.command()
@click.argument("identity", metavar="[ID]", required=False)
@reading_options
def diff(identity: str | None, projects: tuple[str, ...], as_json: bool) -> None:
    """Compare a handoff with the one before it, item by item.

    ID is a handoff's id or a unique prefix. The default is the current session's last handoff.

    \b
    Examples:
      passdown diff
      passdown diff 8ac6 --json | jq '.changes[] | select(.verdict == "vanished") | .text'
    """
    library = open_library(projects)
    catalog = scan(library)
    handoff = find_handoff(library, catalog, identity)
    found = Audits(library).diff(catalog, handoff)
    if as_json:
        changes = [{"section": c.section, "verdict": c.verdict, "text": c.text} for c in found.changes]
        print_json({"id": handoff.id, "before": found.before and found.before.id, "changes": changes})
        for limit in found.limits:
            click.echo(limit, err=True)
        return
    name = f"Handoff {one_line(handoff.id[:8])}"
    if found.before is None:
        say(f"{name} is its session's first, so there is nothing to compare it with")
        return
    say(f"{name} against {one_line(found.before.id[:8])}{'' if found.changes else ': no changes found'}")
    titles = {"rules": "Rules", **dict(found.before.sections), **dict(handoff.sections), "other": "Other sections"}
    for section, group in groupby(found.changes, key=lambda change: change.section):
        say("\n".join([f"\n{one_line(titles[section])}", *(f"  {c.verdict:8}  {c.text}" for c in group)]))
    for limit in found.limits:
        say(f"\n{limit}")
