"""Auditing what a test has written. Loaded both as a plugin and by import, hence PYTEST_DONT_REWRITE."""

import pytest

from passdown.services.audit import Audits


@pytest.fixture
def audits(library):
    return Audits(library)


@pytest.fixture
def handoff_of(library):
    def find(writer, index=-1):
        entry = library.scanner.scan().sessions[str(writer.path)]
        return next(handoff for handoff in entry.handoffs if handoff.id == writer.handoffs[index])

    return find


@pytest.fixture
def audit(audits, handoff_of):
    """The audit of a writer's last handoff, or of another by its index."""
    return lambda writer, index=-1: audits.of(handoff_of(writer, index))


def found(audit):
    return [(finding.kind, finding.verdict, finding.text) for finding in audit.findings]
