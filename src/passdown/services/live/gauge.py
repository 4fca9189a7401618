"""A session's gauge, from everything that bears on it."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from passdown.catalog.model import SessionEntry
from passdown.handoff.model import Handoff
from passdown.host.paths import claude_dir
from passdown.host.registry import Running, running_sessions
from passdown.host.settings import AutoCompact, auto_compact, started_with
from passdown.ledger.gauge import Gauge, estimate
from passdown.services.library import Library

if TYPE_CHECKING:
    from passdown.ledger.session import Session


def gauge_of(
    library: Library, session: "Session | SessionEntry", handoffs: Iterable[Handoff], running: Running | None = None
) -> Gauge:
    """`handoffs` are the person's own, newest first. `running` is looked up unless it is given."""
    running = running or next((r for r in running_sessions(library.homes) if r.session_id == session.id), None)
    home = running.home if running else home_of(library, session.path if isinstance(session, SessionEntry) else "")
    cwd = (running and running.cwd) or session.cwd
    settings = auto_compact(home, cwd, session.model, started_with(running.pid if running else None))
    return estimate(
        session.tokens,
        session.model,
        session.version,
        configured=library.config.limit,
        enabled=settings.enabled,
        window=settings.window,
        percent=settings.percent,
        million=settings.million,
        observed=_observed(library, session.model, handoffs),
    )


def home_of(library: Library, path: str) -> Path:
    """The config folder whose `projects` holds that transcript. For a copy kept elsewhere, the one in use."""
    holders = (home for home in library.homes if path.startswith(os.path.realpath(home / "projects") + "/"))
    return next(holders, library.homes[0] if library.sandboxed else claude_dir())


def _observed(library: Library, model: str, handoffs: Iterable[Handoff]) -> Iterator[int]:
    """A project whose settings move the point says nothing of the others."""

    @cache
    def is_usual(folder: str, project: str) -> bool:
        return auto_compact(home_of(library, f"{folder}/"), project, model, {}) == AutoCompact()

    own = (h for h in handoffs if h.trigger == "auto" and h.model == model and model and not h.subagent)
    return (h.pre_tokens for h in own if h.pre_tokens and is_usual(os.path.dirname(h.path), h.project))
