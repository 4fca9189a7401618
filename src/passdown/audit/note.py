"""The note that gives the agent back what a handoff lost."""

from passdown.audit.model import Audit


def recovery_note(audit: Audit) -> str:
    lost = [f"- {finding.keep}" for finding in audit.findings if finding.keep]
    return "\n".join(["The summary left these out:", *lost]) if lost else ""
