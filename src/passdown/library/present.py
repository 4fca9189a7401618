"""All that the navigator shows of a session's present."""

from dataclasses import dataclass

from passdown.focus.advice import Advice, advise
from passdown.library.drafts import Drafted, drafted
from passdown.library.gauges import gauge_of
from passdown.library.library import Library
from passdown.library.model import Catalog, SessionEntry
from passdown.session.gauge import Gauge
from passdown.session.model import Session


@dataclass(frozen=True, slots=True)
class Present:
    drafted: Drafted
    gauge: Gauge
    advice: Advice


def present_of(library: Library, entry: SessionEntry, catalog: Catalog) -> Present:
    """An entry without a path is a session that has written nothing yet."""
    session = library.sessions.load(entry.path) if entry.path else Session(id=entry.id, cwd=entry.cwd)
    result = drafted(library.store, session)
    return Present(result, gauge_of(library, session, catalog.handoffs), advise(session, result.draft.items))
