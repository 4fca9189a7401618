"""All that the navigator shows of a session as it stands now."""

from dataclasses import dataclass
from functools import lru_cache

from passdown.catalog.discovery import signature
from passdown.catalog.model import Catalog, SessionEntry
from passdown.focus.advice import Advice, advise
from passdown.focus.model import Item
from passdown.ledger.gauge import Gauge
from passdown.ledger.rules import Rule
from passdown.ledger.session import Session
from passdown.services.draft import Drafted, drafted
from passdown.services.library import Library
from passdown.services.live.gauge import gauge_of


@dataclass(frozen=True, slots=True)
class Overview:
    drafted: Drafted
    gauge: Gauge
    advice: Advice

    @property
    def open_items(self) -> list[Item]:
        """Tasks that have faded, or that the person unticked, are no longer open."""
        return [item for item in self.drafted.draft.items if item.kind in ("task", "problem") and item.ticked]

    def item(self, key: object) -> Item | None:
        return next((item for item in self.drafted.draft.items if item.key == key), None)

    def rule_of(self, item: Item) -> Rule | None:
        rules = self.drafted.session.rules if item.kind == "rule" else ()
        return next((rule for rule in rules if rule.at == item.at and rule.shown == item.text), None)


def overview_of(library: Library, entry: SessionEntry, catalog: Catalog) -> Overview:
    """An entry without a path is a session that has written nothing yet."""
    if entry.path:
        result = _drafted(library, entry.path, (signature(entry.path), library.database.stamp()))
    else:
        result = drafted(library.store, Session(id=entry.id, cwd=entry.cwd))
    if result.trouble:
        _drafted.cache_clear()
    session = result.session
    gauge = gauge_of(library, entry._replace(tokens=session.tokens, model=session.model), catalog.handoffs)
    return Overview(result, gauge, advise(session, result.draft.items))


@lru_cache(maxsize=3)
def _drafted(library: Library, path: str, _versions: object) -> Drafted:
    """The navigator asks whenever any session writes. Only this transcript and the store can change the answer."""
    return drafted(library.store, library.sessions.load(path))
