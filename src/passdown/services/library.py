"""The library's parts, put together for a set of projects directories."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from passdown.catalog.files import read_text
from passdown.catalog.index import Index
from passdown.catalog.scanner import Scanner
from passdown.config import Config
from passdown.errors import PassdownError
from passdown.handoff.model import Handoff
from passdown.host import paths
from passdown.store.archive import Archive
from passdown.store.database import Database, StoreError
from passdown.store.store import Store

if TYPE_CHECKING:
    from passdown.host.registry import Running
    from passdown.ledger.session import Session
    from passdown.services.sessions import Sessions


class Library:
    """A `sandboxed` library, the demo's, stores nothing and looks at nothing but its own folder."""

    def __init__(self, config: Config, projects: Sequence[str | Path] = (), *, sandboxed: bool = False) -> None:
        self.config, self.sandboxed = config, sandboxed
        given = projects or config.projects or [paths.claude_dir() / "projects"]
        self.roots = tuple(dict.fromkeys(os.path.realpath(root) for root in given))
        beside = [Path(os.path.abspath(root)).parent for root in given if Path(root).name == "projects"]
        # Claude Code's config folders, which hold the registry and the settings.
        self.homes = tuple(dict.fromkeys(beside if sandboxed else [*beside, paths.claude_dir()]))
        self.database = Database(None if sandboxed else paths.data_dir() / "passdown.db")
        self.index = Index(None if sandboxed else paths.cache_dir() / "index.db")
        self.store, self.archive = Store(self.database), Archive(self.database)
        self.scanner = Scanner(self.roots, self.index, self.database, archiving=config.archive)

    @cached_property
    def sessions(self) -> "Sessions":
        from passdown.services.sessions import Sessions

        return Sessions(self.index, self._may_store)

    def will_hold(self, running: "Running") -> bool:
        """Whether that session writes its transcript under one of these roots."""
        return os.path.realpath(running.entry.parents[1] / "projects") in self.roots

    def text(self, handoff: Handoff) -> str:
        """The summary as stored, from its transcript or else the archive."""
        text = None if handoff.archived else read_text(handoff)
        if text is None and (text := self.archive.text(handoff)) is None:
            raise PassdownError(f"Handoff {handoff.id[:8]} is no longer in {paths.tilde(handoff.path)} or the archive")
        return text

    def _may_store(self, session: "Session") -> bool:
        try:
            forgotten = self.archive.forgotten()
        except StoreError:
            return False
        held = (summary.at.record for summary in session.summaries)
        return session.id not in forgotten.sessions and forgotten.handoffs.isdisjoint(held)
