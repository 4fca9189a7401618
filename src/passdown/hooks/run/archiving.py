"""Archiving from the hooks, for a person who never opens the navigator."""

import time
import uuid

from passdown.catalog.discovery import session_id_of
from passdown.handoff.model import Handoff
from passdown.handoff.sections import split_sections
from passdown.hooks.run.relay import Relay
from passdown.services.library import Library
from passdown.store.database import StoreError
from passdown.text.times import iso


def archive(library: Library, path: str) -> None:
    """The handoffs that the transcript holds by now, and its subagents'."""
    if trouble := library.scanner.archive_transcript(path):
        raise StoreError(trouble)


def archive_waiting(library: Library, relay: Relay) -> None:
    """Those of any session that were written after their compaction's last hook."""
    for mark, (path, size) in relay.unarchived().items():
        archive(library, path)
        relay.archived(mark, size)


def archive_early(library: Library, path: str, size: int, summary: str, trigger: str) -> None:
    """A summary that is not in the transcript yet, in case no hook runs again before the transcript is deleted."""
    if not library.config.archive or not (entry := library.glance(path)):
        return
    now = time.time()
    early = Handoff(
        id=str(uuid.uuid5(uuid.NAMESPACE_OID, f"{entry.id} {summary!a}")),
        session_id=session_id_of(path),
        project=entry.project,
        path=path,
        title=entry.title,
        line=0,
        offset=size,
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
