"""A session's gauge, from everything that bears on it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from passdown.catalog.model import SessionEntry
from passdown.handoff.model import Handoff
from passdown.host.settings import auto_compact
from passdown.ledger.gauge import Gauge, estimate
from passdown.services.library import Library

if TYPE_CHECKING:
    from passdown.ledger.session import Session


def gauge_of(library: Library, session: "Session | SessionEntry", handoffs: Iterable[Handoff]) -> Gauge:
    """`handoffs` are the person's own, newest first."""
    settings = auto_compact(library.homes[0], session.cwd, session.model)
    own = (h for h in handoffs if h.trigger == "auto" and h.model == session.model and h.model and not h.subagent)
    return estimate(
        session.tokens,
        session.model,
        session.version,
        configured=library.config.limit,
        enabled=settings.enabled,
        window=settings.window,
        observed=[handoff.pre_tokens for handoff in own if handoff.pre_tokens],
    )
