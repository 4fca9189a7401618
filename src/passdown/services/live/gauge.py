"""How full a session's context is, from its transcript, Claude Code's settings and earlier compactions."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from passdown.catalog.model import SessionEntry
from passdown.handoff.model import Handoff
from passdown.host.processes import Launch
from passdown.host.registry import Running, running_sessions
from passdown.host.settings import AutoCompact, auto_compact, started_with
from passdown.ledger.gauge import Gauge, estimate
from passdown.services.library import Library
from passdown.text.model_names import is_name_of, parse_model

if TYPE_CHECKING:
    from passdown.ledger.session import Session


def gauge_of(
    library: Library, session: "Session | SessionEntry", handoffs: Iterable[Handoff], running: Running | None = None
) -> Gauge:
    """`handoffs` are the person's own, newest first. `running` is looked up unless it is given."""
    running = running or next((r for r in running_sessions(library.homes) if r.session_id == session.id), None)
    home = running.home if running else library.home_of(session.path if isinstance(session, SessionEntry) else "")
    cwd = (running and running.cwd) or session.cwd
    next_model = _next_model(session) if isinstance(session, SessionEntry) else ""
    model = next_model or session.model
    settings = auto_compact(home, cwd, model, started_with(running), switched=bool(next_model))
    return estimate(
        session.tokens,
        model,
        session.version,
        configured=library.config.limit,
        enabled=settings.enabled,
        window=settings.window,
        percent=settings.percent,
        million=settings.million,
        observed=_observed(library, model, handoffs),
        switched=bool(next_model) and not is_name_of(next_model, session.model),
    )


def _next_model(entry: SessionEntry) -> str:
    """A label such as `Default (recommended)` names no model, and then only the next reply can tell."""
    named = parse_model(entry.next_model)
    return entry.next_model if named and named.version else ""


def _observed(library: Library, model: str, handoffs: Iterable[Handoff]) -> Iterator[int]:
    """The sizes at which this model compacted by itself, in projects whose settings leave that point alone."""

    @cache
    def is_usual(folder: str, project: str) -> bool:
        return auto_compact(library.home_of(f"{folder}/"), project, model, Launch([], {})) == AutoCompact()

    own = (h for h in handoffs if h.trigger == "auto" and model and is_name_of(model, h.model) and not h.subagent)
    return (h.pre_tokens for h in own if h.pre_tokens and is_usual(os.path.dirname(h.path), h.project))
