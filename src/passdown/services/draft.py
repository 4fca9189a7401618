"""A session's draft, with the pins and choices stored for it."""

from dataclasses import dataclass

from passdown.errors import PassdownError
from passdown.focus.draft import draft, supplied
from passdown.focus.model import Choices, Draft, Pin
from passdown.focus.render import ASK, asks_for_standing
from passdown.host.repos import project_of
from passdown.ledger.session import Session
from passdown.store.database import StoreError
from passdown.store.store import Store
from passdown.text.display import PASTE_LIMIT
from passdown.text.words import holds_words


@dataclass(frozen=True, slots=True)
class Drafted:
    """`trouble` is set when the store could not be read, so that the draft lacks its pins and choices."""

    session: Session
    project: str
    pins: tuple[Pin, ...]
    choices: Choices
    draft: Draft
    trouble: str = ""


@dataclass(frozen=True, slots=True)
class HookFocus:
    """`text` is one line, without the command. `pins` are those that neither it nor the typed focus holds."""

    text: str
    pins: tuple[str, ...]


def drafted(
    store: Store, session: Session, room: int = PASTE_LIMIT, *, ask: bool = True, settled: bool = False
) -> Drafted:
    project = project_of(session.cwd)
    pins, choices, trouble = list[Pin](), Choices(), ""
    # The choices come last, since a damaged row of them must not cost the pins.
    try:
        pins = store.pins_for(session.id, project)
        choices = store.choices(session.id, session.epoch)
    except StoreError as error:
        trouble = str(error)
    result = draft(session, pins, choices, room, ask=ask, settled=settled)
    return Drafted(session, project, tuple(pins), choices, result, trouble)


def hook_focus(
    store: Store, session: Session, typed: str = "", *, manual: bool = False, ask: bool = True, room: int = PASTE_LIMIT
) -> HookFocus:
    """What the hook adds to a compaction's instructions. After a `manual` one this stays in the context."""
    result = drafted(store, session, room, ask=ask, settled=manual)
    # Without the ticks it could supply just what the person took out.
    if result.trouble:
        raise PassdownError(result.trouble)
    if typed:
        text = ASK if ask and not asks_for_standing(typed) else ""
    else:
        text = supplied(result.session, result.draft, result.choices, ask=ask, room=room)
    pins = (item.text for item in result.draft.items if item.kind == "pin" and item.ticked)
    return HookFocus(text, tuple(pin for pin in pins if not holds_words(typed or text, pin)))
