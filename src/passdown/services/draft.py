"""A session's draft, with the pins and choices stored for it."""

from dataclasses import dataclass

from passdown.focus.draft import draft
from passdown.focus.model import Choices, Draft, Pin
from passdown.host.repos import project_of
from passdown.ledger.session import Session
from passdown.store.database import StoreError
from passdown.store.store import Store
from passdown.text.display import PASTE_LIMIT


@dataclass(frozen=True, slots=True)
class Drafted:
    """`trouble` is set when the store could not be read, so that the draft lacks its pins and choices."""

    session: Session
    project: str
    pins: tuple[Pin, ...]
    choices: Choices
    draft: Draft
    trouble: str = ""


def drafted(store: Store, session: Session, room: int = PASTE_LIMIT) -> Drafted:
    project = project_of(session.cwd)
    try:
        pins, choices, trouble = store.pins_for(session.id, project), store.choices(session.id, session.epoch), ""
    except StoreError as error:
        pins, choices, trouble = [], Choices(), str(error)
    return Drafted(session, project, tuple(pins), choices, draft(session, pins, choices, room), trouble)
