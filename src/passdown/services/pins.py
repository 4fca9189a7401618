"""Pinning and unpinning, with the owner or the pin named as a person names it."""

import os

from passdown.catalog.discovery import session_id_of, signature
from passdown.errors import PassdownError
from passdown.focus.model import Pin, Scope
from passdown.host.paths import tilde
from passdown.host.repos import project_of
from passdown.services.library import Library
from passdown.services.lookup import find_project, running_session_id, transcript_of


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
