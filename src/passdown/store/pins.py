"""Reading the pins. The hook does this at every start, so the module gives plain rows and imports next to nothing."""

from typing import Any

from passdown.host.repos import project_key
from passdown.store.database import Database

PINS = "SELECT id, CAST(text AS TEXT), scope, CAST(owner AS TEXT), CAST(created AS REAL) FROM pins"

# A pin's id, text, scope, owner and time of creation.
PinRow = tuple[int, str, Any, str, float]


def all_pins(database: Database) -> list[PinRow]:
    """Oldest first."""
    return database.read(f"{PINS} WHERE text NOT NULL AND owner NOT NULL ORDER BY id")


def pins_that_apply(database: Database, session_id: str, project: str) -> list[PinRow]:
    """The global pins, the project's and the session's."""

    def applies(row: PinRow) -> bool:
        _, _, scope, owner, _ = row
        if scope == "project":
            return project_key(owner) == project_key(project)
        return scope == "global" or owner == session_id

    return list(filter(applies, all_pins(database)))
