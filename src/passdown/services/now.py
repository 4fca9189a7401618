"""All that the navigator shows of a session's present."""

from dataclasses import dataclass

from passdown.catalog.model import Catalog, SessionEntry
from passdown.focus.advice import Advice, advise
from passdown.focus.model import Item
from passdown.ledger.gauge import Gauge
from passdown.ledger.session import Session
from passdown.services.draft import Drafted, drafted
from passdown.services.gauge import gauge_of
from passdown.services.library import Library


@dataclass(frozen=True, slots=True)
class Present:
    drafted: Drafted
    gauge: Gauge
    advice: Advice

    @property
    def open_items(self) -> list[Item]:
        """Tasks that have faded, or that the person unticked, are no longer open."""
        return [item for item in self.drafted.draft.items if item.kind in ("task", "problem") and item.ticked]


def present_of(library: Library, entry: SessionEntry, catalog: Catalog) -> Present:
    """An entry without a path is a session that has written nothing yet."""
    session = library.sessions.load(entry.path) if entry.path else Session(id=entry.id, cwd=entry.cwd)
    result = drafted(library.store, session)
    return Present(result, gauge_of(library, session, catalog.handoffs), advise(session, result.draft.items))
