"""A handoff held against the stretch that it replaced."""

from collections.abc import Sequence

from passdown.audit.model import Audit, Finding
from passdown.audit.stretch import Stretch
from passdown.text import counted


def audit(stretch: Stretch, pins: Sequence[str]) -> Audit:
    edits = {edit.path: edit.at for edit in stretch.edits}
    findings = [
        Finding("file", "missing", path, at.line, at.offset, "Edited, and never named.", keep=path)
        for path, at in edits.items()
        if path.rpartition("/")[2] not in stretch.summary.text
    ]
    return Audit(tuple(findings), (counted(len(edits), "edited file"),))


def without_evidence(text: str, pins: Sequence[str], why: str) -> Audit:
    return Audit(limits=(why,))
