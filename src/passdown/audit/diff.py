"""A handoff against the one before, by section and by item."""

from passdown.audit.model import Change
from passdown.handoff.pending import pending_items
from passdown.handoff.sections import body_of, split_sections


def compare(older_text: str, newer_text: str) -> tuple[Change, ...]:
    old, new = (
        [p.text for p in pending_items(body_of(split_sections(t), "pending"))] for t in (older_text, newer_text)
    )
    vanished = [Change("pending", "vanished", task) for task in old if task not in new]
    return (*vanished, *(Change("pending", "carried" if task in old else "new", task) for task in new))
