"""The agent's recall tool. It needs no permission, so it never looks beyond the project of the agent's session."""

from collections.abc import Mapping
from typing import Any, TypeVar

import orjson

from passdown.catalog.discovery import session_id_of
from passdown.errors import PassdownError
from passdown.services.library import Library
from passdown.services.lookup import is_path
from passdown.services.search.history import Warn
from passdown.services.search.hits import Hit
from passdown.services.search.query import Query, line_range
from passdown.services.search.report import report
from passdown.services.search.scope import Scope, project_scope, session_scope, within_project

_Value = TypeVar("_Value")


def call_tool(library: Library, session_id: str, given: Mapping[str, Any]) -> str:
    """`given` has the arguments as the model wrote them, which may not fit the tool's schema."""
    speaker, line, limit = given.get("speaker") or None, given.get("line"), _argument(given, "limit", int)
    if speaker not in (None, "user", "assistant"):
        raise PassdownError("speaker must be user or assistant")
    if limit is not None and limit < 1:
        raise PassdownError("limit must be 1 or more")
    lines = None if line in (None, "") else line_range(str(line))
    query = Query(_argument(given, "words", str) or "", speaker, lines=lines)
    if not (query.terms or speaker or lines):
        raise PassdownError("Give words to look for, a speaker or a line")

    def arguments_for(hit: Hit, on_lines: str) -> str:
        """The call that prints a hit's line, or a range such as `3-9`, which still needs the filters."""
        filters = {"speaker": speaker, "words": query.words} if "-" in on_lines else {}
        arguments = {"session": hit.session.id, "line": on_lines} | {key: one for key, one in filters.items() if one}
        return f"call this tool with {orjson.dumps(arguments).decode()}"

    warnings: list[str] = []
    scope = _scope(library, session_id, given, warnings.append)
    wider = " in this session. To look in all of the project, set project to true" if scope.one_session else ""
    text = report(library, query, scope, limit, arguments_for, warnings.append) or f"No message matches{wider}"
    return "\n\n".join([text, *warnings])


def _scope(library: Library, session_id: str, given: Mapping[str, Any], warn: Warn) -> Scope:
    path = library.find_transcript(session_id)
    if not (path and (own := library.glance(path))):
        raise PassdownError("Nothing has been said in this session yet")
    # A path counts only as the id in its name, so that no file outside the projects directories is opened.
    other = session_id_of(_argument(given, "session", str) or "")
    if is_path(other):
        raise PassdownError("session must be a session's id")
    if not other and _argument(given, "project", bool):
        return project_scope(library, library.scanner.scan(glance=True), own.project, warn)
    named = path if session_id.startswith(other) else library.find_transcript(other) or other
    scope = within_project(library, session_scope(library, named, warn), own.project, warn)
    if not (scope.paths or scope.deleted):
        raise PassdownError("That session is not in this project")
    return scope


def _argument(given: Mapping[str, Any], name: str, kind: type[_Value]) -> _Value | None:
    value = given.get(name)
    if value is None or type(value) is kind:
        return value
    raise PassdownError(f"{name} has the wrong type. See the tool's schema")
