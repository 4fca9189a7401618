"""The library: the transcripts under some projects directories, with the store, the index and the ledgers."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from passdown.catalog.discovery import signature
from passdown.catalog.files import TranscriptFile, read_text
from passdown.catalog.index import Index
from passdown.catalog.model import Catalog, SessionEntry
from passdown.catalog.scanner import Scanner
from passdown.config import Config
from passdown.errors import PassdownError
from passdown.handoff.model import Handoff
from passdown.host import paths
from passdown.services import cache_cleanup
from passdown.store.archive import Archive
from passdown.store.database import Database, StoreError
from passdown.store.forgetting import Forgotten
from passdown.store.store import Store
from passdown.transcript.events import Summarized
from passdown.transcript.jsonl.reader import is_subagent

if TYPE_CHECKING:
    from passdown.host.registry import Running
    from passdown.services.sessions import Sessions


class Library:
    """What every service works on.

    The demo's is `sandboxed`: it stores nothing and reads only its own folder. A hook's is `hurried`: it hardly
    waits for the store's lock.
    """

    def __init__(
        self, config: Config, projects: Sequence[str | Path] = (), *, sandboxed: bool = False, hurried: bool = False
    ) -> None:
        self.config, self.sandboxed = config, sandboxed
        given = projects or config.projects or [paths.claude_dir() / "projects"]
        self.roots = tuple(dict.fromkeys(os.path.realpath(root) for root in given))
        beside = [Path(os.path.abspath(root)).parent for root in given if Path(root).name == "projects"]
        # Claude Code's config folders, which hold the registry and the settings.
        self.homes = tuple(dict.fromkeys(beside if sandboxed else [*beside, paths.claude_dir()]))
        file = None if sandboxed else paths.data_dir() / paths.STORE
        self.database = Database(file, archiving=config.archive or sandboxed, hurried=hurried)
        # Titles and checkpoints are text of a session too.
        self.index = Index(paths.cache_dir() / paths.INDEX if config.archive and not sandboxed else None)
        self.store, self.archive = Store(self.database, self._look_up), Archive(self.database)
        # Transcripts that were named by their path, by session id. They may lie outside the roots.
        self.named: dict[str, str] = {}
        if not sandboxed:
            cache_cleanup.sweep(archiving=config.archive)
            self.database.remove_journal()
        self.scanner = Scanner(self.roots, self.index, self.database, archiving=config.archive)

    @cached_property
    def sessions(self) -> "Sessions":
        from passdown.services.sessions import Sessions  # The navigator's start-up has no time for the ledger.

        return Sessions(self.store, self.index, self._may_store)

    def home_of(self, path: str) -> Path:
        """The config folder whose `projects` holds that transcript. For a copy kept elsewhere, the one in use."""
        holders = (home for home in self.homes if path.startswith(os.path.realpath(home / "projects") + "/"))
        return next(holders, self.homes[0] if self.sandboxed else paths.claude_dir())

    def will_hold(self, running: "Running") -> bool:
        """Whether that session writes its transcript under one of these roots."""
        return os.path.realpath(running.home / "projects") in self.roots

    def text(self, handoff: Handoff) -> str:
        """The summary as stored, from its transcript or else the archive."""
        text = None if handoff.archived else read_text(handoff)
        if text is None and (text := self.archive.text(handoff)) is None:
            raise PassdownError(f"Handoff {handoff.id[:8]} is no longer in {paths.tilde(handoff.path)} or the archive")
        return text

    def glance(self, path: str) -> SessionEntry | None:
        """A transcript's title and project, from the index and the file's two ends. It may lack handoffs."""
        file: TranscriptFile = self.index.get("outline", [path]).get(path) or TranscriptFile(path)
        with suppress(OSError):
            file.update(glance=True)
        return file.entry({})

    def catalog_of(self, path: str) -> Catalog:
        """The catalog of one transcript, which may lie outside the roots."""
        return Scanner([path], self.index, self.database, archiving=False).scan()

    def find_transcript(self, session_id: str, beside: str = "") -> str | None:
        """A session's transcript: `beside` another, where `/clear` puts it, else under the roots, else in Claude
        Code's own folders. Of two, it is the later written."""
        name = f"{session_id}.jsonl"
        if beside and signature(neighbour := os.path.join(os.path.dirname(beside), name)):
            return neighbour
        for root in dict.fromkeys((*self.roots, *(os.path.realpath(home / "projects") for home in self.homes))):
            places = [root, f"{root}/{name}"]
            with suppress(OSError):
                places += [f"{root}/{project}/{name}" for project in os.listdir(root)]
            found = {path: file for path in places if os.path.basename(path) == name and (file := signature(path))}
            if found:
                return max(found, key=lambda path: found[path].modified)
        return None

    def _may_store(self, session_id: str, summaries: Iterable[Summarized]) -> bool:
        """Whether the index may hold this session's ledger: not if the person had any part of it forgotten."""
        try:
            # A subagent's ledger does not know whose it is.
            if is_subagent(f"{session_id}.jsonl") and self.store.forgotten() != Forgotten():
                return False
            held = (summary.at.record for summary in summaries)
            return self.store.forgotten().handoffs.isdisjoint(held) and self.store.may_keep_text(session_id)
        except StoreError:
            return False

    def _look_up(self, session_id: str, with_handoffs: bool) -> tuple[str, Sequence[Handoff]]:
        """Tells the store a session's project and, if asked for, its handoffs."""
        if not (path := self.named.get(session_id) or self.find_transcript(session_id)):
            return "", ()
        entry = self.catalog_of(path).sessions.get(path) if with_handoffs else self.glance(path)
        return (entry.project, entry.handoffs) if entry else ("", ())
