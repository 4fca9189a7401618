"""Handoffs as Markdown."""

import os
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from passdown.catalog.model import Catalog
from passdown.errors import PassdownError
from passdown.handoff.model import Handoff
from passdown.handoff.sections import Section, split_sections
from passdown.host.paths import tilde
from passdown.store.archive import UNREADABLE
from passdown.text.display import harmless, one_line, thousands


def token_change(handoff: Handoff) -> str:
    """`367k → 9k tokens`, or as much of it as was recorded."""
    known = [thousands(tokens) for tokens in (handoff.pre_tokens, handoff.post_tokens) if tokens is not None]
    return f"{' → '.join(known)} tokens" if handoff.pre_tokens is not None else ""


def sections_markdown(sections: Iterable[Section]) -> str:
    parts = (f"## {f'{s.number}. ' if s.number is not None else ''}{s.title}\n\n{s.body}" for s in sections)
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
    """One private file a handoff, in a folder for each project. A handoff's name is the same at every export."""
    names = {project.path: _slug(project.name) for project in catalog.projects}
    written = []
    for leftover in folder.glob("*/*.partial"):
        if re.fullmatch(r"(?:\d{4}-\d\d-\d\d|unknown)-[\w-]+", leftover.stem):
            with suppress(OSError):
                leftover.unlink()
    for handoff in catalog.handoffs:
        project = folder / names.get(handoff.project, _slug(os.path.basename(handoff.project)))
        file = project / f"{_slug(handoff.timestamp[:10])}-{_slug(handoff.id)}.md"
        if (text := read(handoff)) == UNREADABLE and os.path.exists(file):
            continue  # The earlier export may be the last good copy.
        content = f"{handoff_markdown(handoff, text)}\n".encode()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            project.mkdir(mode=0o700, exist_ok=True)
            _write_whole(file, content)
        except OSError as error:
            raise PassdownError(f"Cannot write {tilde(file)}: {error.strerror}") from None
        written.append(file)
    return written


def _write_whole(file: Path, content: bytes) -> None:
    """A kill leaves the old file or the new. On Linux a first export leaves no partial file beside it either."""
    with suppress(OSError):
        if file.read_bytes() == content:
            return
    if sys.platform == "linux":
        with suppress(OSError), open(os.open(file.parent, os.O_TMPFILE | os.O_WRONLY, 0o600), "wb") as unnamed:
            unnamed.write(content)
            unnamed.flush()
            # Only with a folder's descriptor does Python ask to follow the link. An absolute path ignores it.
            os.link(f"/proc/self/fd/{unnamed.fileno()}", file, src_dir_fd=unnamed.fileno(), follow_symlinks=True)
            return
    partial = file.with_suffix(".partial")
    try:
        with open(partial, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as output:
            output.write(content)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def _slug(text: str) -> str:
    return re.sub(r"[^\w-]+", "-", text)[:60].strip("-") or "unknown"
