"""Archiving from the hooks, for a person who never opens the navigator."""

import time
import uuid

from passdown.catalog.discovery import session_id_of
from passdown.handoff.model import Handoff
from passdown.handoff.sections import split_sections
from passdown.hooks.run.relay import size_of
from passdown.services.library import Library
from passdown.store.database import StoreError
from passdown.text.times import iso

# Text without its tags is taken for a summary if it has this many of the usual sections.
_LEAST_SECTIONS = 3


def archive(library: Library, path: str) -> None:
    """Archives the handoffs that the transcript holds by now, and its subagents'."""
    if trouble := library.scanner.archive_transcript(path):
        raise StoreError(trouble)


def archive_early(library: Library, path: str, reply: str, trigger: str) -> None:
    """Archives a summary that is not in the transcript yet, in case no hook runs before that is deleted."""
    summary = as_stored(reply)
    if not summary or not library.config.archive or not (entry := library.glance(path)):
        return
    now = time.time()
    early = Handoff(
        id=str(uuid.uuid5(uuid.NAMESPACE_OID, f"{entry.id} {summary!a}")),
        session_id=session_id_of(path),
        project=entry.project,
        path=path,
        title=entry.title,
        line=0,
        offset=size_of(path) or 0,
        timestamp=iso(now),
        time=now,
        version=entry.version,
        model=entry.model,
        trigger="manual" if trigger == "manual" else "auto",
        focus=None,
        pre_tokens=entry.tokens,
        post_tokens=None,
        subagent=False,
        sections=tuple((section.key, section.title) for section in split_sections(summary)),
    )
    library.archive.keep([(early, summary.encode(errors="replace").decode())])


def as_stored(reply: str) -> str | None:
    """What Claude Code keeps of the summariser's reply: all but the analysis. None when the reply is no summary."""
    before, _, rest = reply.partition("<analysis>")
    text = reply if "<summary>" in before else before + rest.partition("</analysis>")[2]
    tagged = text.lstrip().startswith("<summary>")
    text = text.replace("<summary>", "Summary:\n", 1).replace("</summary>", "", 1).strip()
    known = sum(section.key != "other" for section in split_sections(text))
    return text if known >= _LEAST_SECTIONS or (tagged and text != "Summary:") else None
