"""Turns handoffs into Markdown, for `show`, the clipboard and `export`."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from passdown.catalog.model import Catalog
from passdown.errors import PassdownError
from passdown.handoff.model import Handoff
from passdown.handoff.sections import Section, split_sections
from passdown.host.atomic import remove_leftovers, replace_file
from passdown.host.paths import tilde
from passdown.store.archive import UNREADABLE
from passdown.text.display import harmless, one_line, thousands
from passdown.text.patterns import lazy

_NOT_IN_A_NAME = lazy(r"[^\w-]+")  # The " / " in "shop / api".


def token_change(handoff: Handoff) -> str:
    """`367k → 9k tokens`, or as much of it as was recorded."""
    known = [thousands(tokens) for tokens in (handoff.pre_tokens, handoff.post_tokens) if tokens is not None]
    return f"{' → '.join(known)} tokens" if handoff.pre_tokens is not None else ""


def sections_markdown(sections: Iterable[Section]) -> str:
    parts = []
    for section in sections:
        number = "" if section.number is None else f"{section.number}. "
        parts.append(f"## {number}{section.title}\n\n{section.body}")
    return harmless("\n\n".join(parts))


def handoff_markdown(handoff: Handoff, text: str) -> str:
    facts = {
        "Handoff": handoff.id,
        "Session": handoff.session_id,
        "Project": handoff.project,
        "Time": handoff.timestamp,
        "Compaction": ", ".join(filter(None, (handoff.trigger, token_change(handoff)))),
        "Focus": handoff.focus,
        "Hook's focus": handoff.hook_focus,
    }
    listed = "\n".join(f"- {name}: {one_line(value)}" for name, value in facts.items() if value)
    restored = f"\n\n## Given back\n\n{harmless(handoff.restored)}" if handoff.restored else ""
    return f"# {one_line(handoff.title)}\n\n{listed}\n\n{sections_markdown(split_sections(text))}{restored}"


def export(catalog: Catalog, read: Callable[[Handoff], str], folder: Path) -> list[Path]:
    """Write each handoff to a private file in its project's folder, under a name that is the same every time."""
    names = {project.path: _slug(project.name) for project in catalog.projects}
    written = []
    for project in folder.glob("*/"):
        remove_leftovers(project)
    for handoff in catalog.handoffs:
        project = folder / names.get(handoff.project, _slug(os.path.basename(handoff.project)))
        file = project / f"{_slug(handoff.timestamp[:10])}-{_slug(handoff.id)}.md"
        if (text := read(handoff)) == UNREADABLE and os.path.exists(file):
            continue  # The earlier export may be the last good copy.
        content = f"{handoff_markdown(handoff, text)}\n".encode()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not file.exists() or file.read_bytes() != content:
                replace_file(file, content)
        except OSError as error:
            raise PassdownError(f"Cannot write {tilde(file)}: {error.strerror}") from None
        written.append(file)
    return written


def _slug(text: str) -> str:
    return _NOT_IN_A_NAME.sub("-", text)[:60].strip("-") or "unknown"
