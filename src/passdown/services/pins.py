"""Adding, changing and removing pins."""

import os
import time
from typing import NamedTuple

from passdown.catalog.discovery import session_id_of, signature
from passdown.errors import PassdownError
from passdown.focus.model import Pin, Scope
from passdown.host.paths import tilde
from passdown.host.repos import project_of
from passdown.services.library import Library
from passdown.services.lookup import find_project, running_session_id, transcript_of
from passdown.store.store import Store


def add_pin(library: Library, text: str, scope: Scope, named: str | None = None) -> Pin:
    """`named` is a project's folder or name, or a session's id or path. With none, it is the current session."""
    if scope == "global":
        owner = ""
    elif scope == "project" and named and os.path.isdir(named):
        owner = project_of(os.path.realpath(named))
    elif scope == "project":
        owner = find_project(library.scanner.scan(glance=True), named or "").path
    elif not named and (running := running_session_id(library)):
        owner = running
    elif signature(path := transcript_of(library, named)):
        owner = session_id_of(path)
        library.named[owner] = path
    else:
        raise PassdownError(f"{tilde(path)} is not a transcript")
    return library.store.add_pin(text, scope, owner)


def remove_pin(library: Library, wanted: str) -> Pin:
    """By its number or its exact text."""
    pins = library.store.pins()
    found = [p for p in pins if str(p.id) == wanted] or [p for p in pins if p.text == wanted.strip()]
    if len(found) != 1:
        problem = f"{len(found)} pins have that text, so give a number" if found else "No pin has that number or text"
        raise PassdownError(f"{problem}. See: passdown pin list")
    library.store.remove_pin(found[0].id)
    return found[0]


class PinChange(NamedTuple):
    """`before` is None for a pin that was added, and `after` for one that was removed."""

    before: Pin | None
    after: Pin | None


class PinEditor:
    """Changes pins, and remembers each change so that it can be undone. One thread at a time may use it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._changes: list[PinChange] = []

    def add(self, text: str, scope: Scope, owner: str) -> None:
        known = self._store.pins()
        if (pin := self._store.add_pin(text, scope, owner)) not in known:
            self._changes.append(PinChange(None, pin))

    def reword(self, number: int, text: str) -> None:
        pin = self._current(number)
        self._replace(pin, pin._replace(text=text))

    def move(self, number: int, scope: Scope, owner: str) -> None:
        pin = self._current(number)
        self._replace(pin, pin._replace(scope=scope, owner=owner))

    def remove(self, number: int) -> None:
        pin = self._current(number)
        self._store.remove_pin(number)
        self._changes.append(PinChange(pin, None))

    def undo(self) -> PinChange:
        """Take back the last change, and return it. If the store fails, it can be tried again."""
        if not self._changes:
            raise PassdownError("There is no change of a pin to undo")
        before, after = self._changes[-1]
        if before:
            self._store.put_pin(before)
        elif after:
            self._store.remove_pin(after.id)
        return self._changes.pop()

    def _replace(self, old: Pin, new: Pin) -> None:
        # With its old date, the audit would look for it in handoffs that were written before the change.
        stored = self._store.put_pin(new._replace(created=time.time()))
        self._changes.append(PinChange(old, stored))

    def _current(self, number: int) -> Pin:
        """The pin as it is now. Another passdown may have changed it since it was shown."""
        for pin in self._store.pins():
            if pin.id == number:
                return pin
        raise PassdownError("That pin has been removed")
