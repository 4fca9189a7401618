"""A handoff's facts as the archive holds them: one JSON object, keyed by the names of `Handoff`'s fields."""

import sys
from functools import lru_cache
from operator import attrgetter
from typing import Any

import orjson

from passdown.handoff.model import Handoff
from passdown.text.times import seconds

_IN_COLUMNS = ("id", "session_id", "path", "time", "archived")
# Part of the store's format: a field is never renamed, and a new one has a default for the rows that lack it.
_NAMES = tuple(name for name in Handoff._fields if name not in _IN_COLUMNS)
# `isinstance` cannot take the types of these two, so `decode` checks them itself.
_CHECKED_APART = ("trigger", "sections")
_TYPES = {name: Handoff.__annotations__[name] for name in _NAMES if name not in _CHECKED_APART}
_typed_values = attrgetter(*_TYPES)
_UNTITLED = ("Untitled session", "Subagent")
# The fields that quote the session, with the values that erase them.
NO_QUOTATIONS: dict[str, Any] = {"hook_focus": None, "restored": None}


def encode(handoff: Handoff) -> str:
    return orjson.dumps({name: getattr(handoff, name) for name in _NAMES}).decode()


def decode(identity: str, path: str, session_id: str, stored: str) -> Handoff | None:
    """The handoff that a row holds, or None if the row is damaged."""
    try:
        facts = orjson.loads(stored)
        for name in facts.keys() - _NAMES:
            del facts[name]
        facts["sections"] = _shared_sections(tuple(map(tuple, facts["sections"])))
        for name in NO_QUOTATIONS:  # These are long, and the transcript's handoff has the same.
            facts[name] = facts.get(name) and sys.intern(facts[name])
        handoff = Handoff(identity, session_id, path=path, time=seconds(facts["timestamp"]), archived=True, **facts)
    except (ValueError, TypeError, KeyError, AttributeError):
        return None
    sound = all(map(isinstance, _typed_values(handoff), _TYPES.values()))
    named = isinstance(identity, str) and isinstance(session_id, str) and isinstance(handoff.trigger, str | None)
    return handoff if sound and named else None


@lru_cache(maxsize=256)
def _shared_sections(pairs: tuple[tuple[str, str], ...]) -> tuple[tuple[str, str], ...]:
    """Most handoffs have the same sections, and the cache lets them share one tuple."""
    if not all(isinstance(key, str) and isinstance(title, str) for key, title in pairs):
        raise TypeError("a section is a pair of strings")
    return pairs


def merged(kept: Handoff, seen: Handoff) -> Handoff:
    """The facts just seen, but for those that only the archive still knows, as when the transcript was cut."""
    unknown = {name for name in _NAMES if getattr(seen, name) in (None, "")}
    if not seen.digest:
        unknown |= {"digest"} if seen.sections else {"digest", "sections"}
    if seen.title in _UNTITLED:
        unknown.add("title")
    # With no working directory on record, a project is named after the transcript's folder.
    if "/" not in seen.project and "\\" not in seen.project:
        unknown.add("project")
    return seen._replace(**{name: getattr(kept, name) for name in unknown})


def same_facts(kept: Handoff, seen: Handoff) -> bool:
    """Whether keeping the one just seen would change nothing."""
    seen = seen._replace(archived=kept.archived)
    return kept == seen or kept == merged(kept, seen)


def without_quotations(stored: str, since: int) -> str:
    """The stored facts without what the hooks gave, if the handoff lies past `since`. Damaged facts become empty."""
    if (handoff := decode("", "", "", stored)) is None:
        return ""
    return encode(handoff._replace(**NO_QUOTATIONS)) if handoff.offset > since else stored
