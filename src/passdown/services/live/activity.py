"""What a status row tells that only the ledger knows: open tasks, a question, and what the last handoff lost."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from passdown.catalog.discovery import signature
from passdown.catalog.model import Catalog, SessionEntry
from passdown.errors import Cancelled, PassdownError
from passdown.handoff.model import Handoff
from passdown.host.registry import Running
from passdown.services.library import Library
from passdown.transcript.jsonl.reader import Signature

# A session that is working writes several times a second, and its row need not follow each.
_BUSY_SECONDS = 2


class Activity(NamedTuple):
    """A session's figures. They hold for the file whose signature is `read`, and the handoff that is `audited`."""

    open_tasks: int | None = None
    asking: bool = False
    lost: str = ""
    read: Signature | None = None
    audited: tuple[str, bool] | None = None


def indexed_activities(
    library: Library, catalog: Catalog, sessions: Iterable[Running], losses: bool
) -> dict[str, Activity]:
    """Each session's figures, by path. For an unchanged session they come from the index, which holds no words."""
    by_path = {entry.path: entry for running in sessions if (entry := catalog.session(running.session_id))}
    before, found = library.index.get("status", by_path), {}
    for path, entry in by_path.items():
        activity = _with_ledger(library, entry, before.get(path, Activity()), lambda: False)
        if losses:
            activity = _with_audit(library, own_handoffs(catalog, entry), activity, lambda: False)
        found[path] = activity
    if changed := [by_path[path] for path, now in found.items() if now != before.get(path)]:
        with suppress(PassdownError):
            forgotten = library.store.forgotten()
            library.index.put("status", {e.path: found[e.path] for e in changed if forgotten.allows(e.id, e.handoffs)})
    return found


class LiveActivities:
    """The running sessions' figures, kept up to date in short steps by the monitor's thread.

    `behind` says that `refresh` ran out of time, and `put_off` that it left a busy session for a later call.
    """

    def __init__(self, library: Library) -> None:
        self._library = library
        self.known: dict[str, Activity] = {}
        self.behind = self.put_off = False
        self._read_at: dict[str, float] = {}

    def refresh(
        self,
        catalog: Catalog,
        sessions: Iterable[Running],
        seconds: float,
        stopping: Callable[[], bool],
        *,
        losses: bool = True,
    ) -> bool:
        """Read for about that long. Without `losses` no handoff is audited. Returns whether any figure has changed."""

        def late() -> bool:
            return time.monotonic() > deadline

        deadline, before = time.monotonic() + seconds, self._figures()
        written = [(entry, running) for running in sessions if (entry := catalog.session(running.session_id))]
        self.known = {entry.path: self.known.get(entry.path, Activity()) for entry, _ in written}
        self._read_at = {path: self._read_at.get(path, -_BUSY_SECONDS) for path in self.known}
        # The longest unread first, so that no session keeps another waiting.
        written.sort(key=lambda pair: self._read_at[pair[0].path])
        self.put_off = False
        try:
            for entry, running in written:
                if running.idle or time.monotonic() - self._read_at[entry.path] >= _BUSY_SECONDS:
                    self.known[entry.path] = _with_ledger(self._library, entry, self.known[entry.path], late)
                    self._read_at[entry.path] = time.monotonic()
                else:
                    self.put_off = True
            for entry, _ in written if losses else ():
                if late():
                    raise Cancelled
                # An audit cannot be taken up again where it stopped, so one that has begun runs to its end.
                handoffs = own_handoffs(catalog, entry)
                self.known[entry.path] = _with_audit(self._library, handoffs, self.known[entry.path], stopping)
            self.behind = False
        except Cancelled:
            self.behind = True
        return before != self._figures()

    def _figures(self) -> list[tuple[str, int | None, bool, str]]:
        return [(path, known.open_tasks, known.asking, known.lost) for path, known in self.known.items()]


def own_handoffs(catalog: Catalog, entry: SessionEntry) -> list[Handoff]:
    """Oldest first, with those that a fork copied and without its subagents'."""
    return [handoff for handoff in catalog.handoffs_in(entry) if not handoff.subagent]


def _with_ledger(library: Library, entry: SessionEntry, known: Activity, cancelled: Callable[[], bool]) -> Activity:
    if (now := signature(entry.path)) == known.read:
        return known
    # With its figures in the index, `status` has no time to import the ledger.
    from passdown.progress.open_work import open_tasks
    from passdown.progress.question import waiting_question

    try:
        session = library.sessions.load(entry.path, cancelled)
    except PassdownError:
        return known._replace(open_tasks=None, asking=False, read=now)
    return known._replace(open_tasks=len(open_tasks(session)), asking=bool(waiting_question(session)), read=now)


def _with_audit(library: Library, handoffs: list[Handoff], known: Activity, cancelled: Callable[[], bool]) -> Activity:
    last = handoffs[-1] if handoffs else None
    if (key := last and (last.id, bool(last.restored))) == known.audited:
        return known
    from passdown.services.audit import Audits  # Late, for the start-up budget of `status`.

    try:
        return known._replace(lost=Audits(library).of(last, cancelled).headline if last else "", audited=key)
    except PassdownError:
        return known._replace(lost="", audited=key)
