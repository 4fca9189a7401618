"""Keeping the catalog up to date with the transcripts and the store, in steps that can be interrupted."""

import os
import sys
import time
from collections import OrderedDict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from passdown.catalog.discovery import discover, holds, session_id_of, signature
from passdown.catalog.files import Hooked, TranscriptFile, read_text
from passdown.catalog.grouping import arrange
from passdown.catalog.index import Index
from passdown.catalog.model import Catalog, SessionEntry
from passdown.errors import describe_crash
from passdown.handoff.model import Handoff
from passdown.host.children import shared_map
from passdown.store.archive import Archive
from passdown.store.database import Database, StoreError
from passdown.store.facts import same_facts
from passdown.store.forgetting import Forgotten
from passdown.store.store import Store
from passdown.transcript.jsonl.reader import Signature, is_subagent

# Opening a file costs about as much as reading this many bytes.
_FILE_COST = 1 << 20
# Less work than this is not worth a second process.
_WORTH_SHARING = 96 << 20
# New files are looked up in the index this many at a time, so that the first titles need not wait for all.
_GLANCE_BATCH = 40


class Scanner:
    """One thread at a time calls `look` to find changes, `work` to read them, and `catalog` for the result."""

    def __init__(self, roots: Sequence[str], index: Index, database: Database, *, archiving: bool) -> None:
        self._roots, self._index, self._database, self._archiving = roots, index, database, archiving
        self._archive, self._store = Archive(database), Store(database)
        self._files: dict[str, TranscriptFile] = {}
        self._entries: dict[str, SessionEntry] = {}
        self._unreadable: dict[str, str] = {}
        self._skipped: dict[str, int] = {}
        self._present: dict[str, Signature] = {}
        # Newest last. New files get a glance before any is scanned, so that titles come first.
        self._to_glance: list[str] = []
        self._to_scan: OrderedDict[str, None] = OrderedDict()
        self._unsaved: set[str] = set()
        self._swept = False
        self._stamp: tuple[int, ...] | None = None
        self._archived: dict[tuple[str, str], Handoff] = {}
        self._hooked: dict[str, Hooked] = {}
        self._forgotten: Forgotten | None = None
        # Most changes to a transcript bring no handoff, and then none needs comparing with the archive again.
        self._nothing_due: object = None
        self._read_trouble = self._write_trouble = ""

    @property
    def trouble(self) -> str:
        """Why the store could not be read or written."""
        return self._read_trouble or self._write_trouble or self._archive.trouble

    @property
    def busy(self) -> bool:
        return bool(self._to_glance or self._to_scan)

    def scan(self, *, glance: bool = False) -> Catalog:
        """Do it all at once. At a `glance`, files that the index lacks get their titles but not their handoffs."""
        self.look()
        if not glance:
            self._to_glance.clear()
            self._scan_new_files()
        while self._to_glance if glance else self.busy:
            self._step()
        catalog = self.catalog()
        self.save(catalog)
        return catalog

    def archive_transcript(self, path: str) -> str:
        """Archive a session's and its subagents' handoffs, reading only what the index lacks. Returns any trouble."""
        path = os.path.realpath(path)
        alone = Scanner(
            [path, f"{path.removesuffix('.jsonl')}/subagents"], self._index, self._database, archiving=self._archiving
        )
        if self._archiving:
            alone.scan()
        return alone.trouble

    def look(self, paths: Iterable[str] | None = None, *, store: bool = True) -> bool:
        """Note what has changed among these files, or everywhere, and in the `store`. Returns whether anything has."""
        changed = store and self._read_store()
        if paths is None:
            seen, gone = (found := discover(self._roots)), self._present.keys() - found.keys()
        else:
            looked = {path: signature(path) for path in paths if self._holds(path)}
            seen = {path: file for path, file in looked.items() if file}
            gone = (looked.keys() - seen.keys()) & self._present.keys()
        for path in gone:
            for known in (self._present, self._files, self._entries, self._unreadable, self._skipped, self._to_scan):
                known.pop(path, None)
        fresh = [path for path, file in seen.items() if self._present.get(path) != file]
        self._present |= seen
        self._index.drop(gone)
        if not self._swept and paths is None:
            self._swept = True
            self._index.drop(path for path in self._index.paths() if path not in seen and self._holds(path))
        for path in sorted(fresh, key=lambda path: seen[path].modified):
            self._to_scan.pop(path, None)
            self._to_scan[path] = None
            if path not in self._files:
                self._to_glance.append(path)
        return changed or bool(gone or fresh)

    def prefer(self, session_ids: Collection[str]) -> None:
        """Take these sessions first, however old their files are."""
        for path in [path for path in self._to_glance if session_id_of(path) in session_ids] if session_ids else ():
            self._to_glance.remove(path)
            self._to_glance.append(path)
            self._to_scan.move_to_end(path)

    def work(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self.busy:
            self._step()
            if time.monotonic() >= deadline:
                return

    def catalog(self) -> Catalog:
        # Until a file has been read, nothing says that the archive's handoffs are gone from it.
        unread = {path for path in self._to_scan if path not in self._files or not self._files[path].scanned}
        archived = (handoff for handoff in self._archived.values() if handoff.path not in unread)
        return replace(
            arrange(self._entries.values(), archived),
            files=len(self._present),
            unread=len(self._to_scan),
            unreadable=dict(self._unreadable),
            skipped=dict(self._skipped),
        )

    def save(self, catalog: Catalog) -> None:
        """Write the archive and the index."""
        self.archive(catalog)
        paths, self._unsaved = self._unsaved & self._files.keys(), set()
        if stored := self._storable(paths):
            self._index.put("outline", {path: self._files[path] for path in stored})
            self._index.drop(stored - self._storable(stored))  # Another process may have forgotten one meanwhile.

    def archive(self, catalog: Catalog) -> None:
        """Keep the handoffs that the archive lacks. A failure shows as `trouble`."""
        state = (catalog.handoffs, self._archived, self._forgotten)
        if not self._archiving or self._forgotten is None or state == self._nothing_due:
            return
        due = [
            handoff
            for handoff in catalog.handoffs
            if not (handoff.archived or self._forgotten.covers(handoff))
            and not ((kept := self._archived.get((handoff.id, handoff.path))) and same_facts(kept, handoff))
        ]
        self._write_trouble, self._nothing_due = "", None if due else state
        if due:
            try:
                self._archive.keep((handoff, text) for handoff in due if (text := read_text(handoff)) is not None)
            except StoreError as error:
                self._write_trouble = f"Handoffs are not being archived. {error}"

    def _scan_new_files(self) -> None:
        """Scan the files that the index lacks on two cores, if there is much to read."""
        self._load(list(self._to_scan))
        costs = {path: self._present[path].size + _FILE_COST for path in self._to_scan if self._files[path].untouched}
        if sum(costs.values()) >= _WORTH_SHARING:
            for files in shared_map(_scanned, _equal_halves(costs), least=2):
                self._files |= files
                self._unsaved.update(files)

    def _holds(self, path: str) -> bool:
        return any(holds(root, path) for root in self._roots)

    def _step(self) -> None:
        glance = bool(self._to_glance)
        path = self._to_glance[-1] if glance else next(reversed(self._to_scan))
        if path in self._present and path not in self._files:
            self._load(self._to_glance[-_GLANCE_BATCH:] if glance else list(self._to_scan))
        if glance:
            self._to_glance.pop()
        if path not in self._to_scan:
            return
        file = self._files[path]
        try:
            if not file.is_current(self._present[path]):
                if glance and is_subagent(path):
                    return  # It is listed only if it has handoffs.
                file.update(glance=glance)
                self._unsaved.add(path)
            self._unreadable.pop(path, None)
            self._enter(file)
        except Exception as error:  # One odd file must not hide the others.
            self._files[path] = file = TranscriptFile(path)
            self._enter(file)
            if not isinstance(error, FileNotFoundError):
                self._unreadable[path] = getattr(error, "strerror", "") or f"a bug stopped it: {describe_crash(error)}"
            del self._to_scan[path]
        if file.scanned:
            del self._to_scan[path]

    def _load(self, paths: list[str]) -> None:
        paths = [path for path in paths if path in self._present and path not in self._files]
        cached = self._index.get("outline", paths)
        self._files |= {path: cached.get(path) or TranscriptFile(path) for path in paths}

    def _enter(self, file: TranscriptFile) -> None:
        self._skipped.pop(file.path, None)
        if file.skipped:
            self._skipped[file.path] = file.skipped
        if entry := file.entry(self._hooked):
            self._entries[file.path] = entry
        else:
            self._entries.pop(file.path, None)

    def _storable(self, paths: set[str]) -> set[str]:
        """The paths that the index may hold: those of which the person has had nothing forgotten."""
        try:
            forgotten = self._store.forgotten() if paths else Forgotten()
        except StoreError:
            return set()
        entries = self._entries
        return {p for p in paths if p not in entries or forgotten.allows(entries[p].id, entries[p].handoffs)}

    def _read_store(self) -> bool:
        """Take in what any process has written there. Returns whether that changes the catalog."""
        stamp = self._database.stamp()
        if stamp == self._stamp:
            return False
        before = (self._archived.keys(), self._hooked, self.trouble)
        try:
            self._forgotten = self._store.forgotten()
            self._archived = {(h.id, h.path): h for h in self._archive.handoffs(self._holds, self._roots)}
            self._hooked = _hooked(self._store)
            self._stamp, self._read_trouble = stamp, ""
        except StoreError as error:
            self._forgotten, self._read_trouble = None, str(error)
        if self._hooked != before[1]:
            for entry in list(self._entries.values()):
                if self._hooked.get(entry.id) != before[1].get(entry.id):
                    self._enter(self._files[entry.path])
        return before != (self._archived.keys(), self._hooked, self.trouble)


def _equal_halves(costs: dict[str, int]) -> list[list[str]]:
    halves: list[list[str]] = [[], []]
    loads = [0, 0]
    for path in sorted(costs, key=lambda path: -costs[path]):
        lighter = loads.index(min(loads))
        halves[lighter].append(path)
        loads[lighter] += costs[path]
    return halves


def _scanned(paths: list[str]) -> dict[str, TranscriptFile]:
    """A file that fails is left out. The scanner then tries it again, and reports it."""
    files = {}
    for path in paths:
        with suppress(Exception):
            file = TranscriptFile(path)
            while not file.scanned:
                file.update()
            files[path] = file
    return files


def _hooked(store: Store) -> dict[str, Hooked]:
    focuses, notes, origins = store.supplied(), store.given(), store.origins()
    return {
        identity: Hooked(
            _interned(focuses.get(identity, [])), _interned(notes.get(identity, [])), origins.get(identity, "")
        )
        for identity in {*focuses, *notes, *origins}
    }


def _interned(texts: list[tuple[int, str]]) -> list[tuple[int, str]]:
    return [(offset, sys.intern(text)) for offset, text in texts]
