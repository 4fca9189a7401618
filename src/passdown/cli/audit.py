"""`audit` and `diff`."""

from itertools import groupby

import click

from passdown.cli.common import open_library, print_json, reading_options, say, scan
from passdown.services.audit import Audits
from passdown.services.lookup import find_handoff
from passdown.text.display import counted, one_line


@click.command()
@click.argument("identity", metavar="[ID]", required=False)
@reading_options
def audit(identity: str | None, projects: tuple[str, ...], as_json: bool) -> None:
    """Check what a handoff dropped, and what it claims.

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
        keys = ("kind", "verdict", "text", "line", "reason")
        findings = [{key: getattr(finding, key) for key in keys} for finding in found.findings]
        print_json({"id": handoff.id, "findings": findings, "limits": found.limits})
        return
    verdict = f"{counted(found.gaps, 'gap') if found.gaps else 'no gaps'} found"
    say(f"Handoff {one_line(handoff.id[:8])}: {verdict if found.checked or found.gaps else 'nothing could be checked'}")
    for finding in found.findings:
        where = f" (line {finding.line})" if finding.line else ""
        say(f"\n{finding.verdict:12}  {finding.kind:7}  {finding.text}\n{'':23}{finding.reason}{where}")
    if notes := [f"Checked {', '.join(found.checked)}."] * bool(found.checked) + list(found.limits):
        say("\n" + "\n".join(notes))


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
        return
    name = f"Handoff {one_line(handoff.id[:8])}"
    if found.before is None:
        say(f"{name} is its session's first, so there is nothing to compare it with")
        return
    say(f"{name} against {one_line(found.before.id[:8])}{'' if found.changes else ': no changes found'}")
    titles = {"rules": "Rules", **dict(found.before.sections), **dict(handoff.sections), "other": "Other sections"}
    for section, group in groupby(found.changes, key=lambda change: change.section):
        say("\n".join([f"\n{one_line(titles[section])}", *(f"  {c.verdict:8}  {c.text}" for c in group)]))
