"""Whole messages of the person's and the agent's that have some words, and which handoffs kept them."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence

from passdown.catalog.discovery import discover
from passdown.catalog.model import Catalog
from passdown.errors import PassdownError
from passdown.host.paths import tilde
from passdown.services.library import Library
from passdown.services.search.handoffs import has_term, terms
from passdown.services.search.hits import Describer, Found
from passdown.services.search.hits import Hit as Hit
from passdown.text.times import seconds
from passdown.text.words import fold
from passdown.transcript.events import Withdrawn
from passdown.transcript.jsonl.reader import Signature, is_subagent
from passdown.transcript.jsonl.records import Cursor, open_transcript, skipped_lines
from passdown.transcript.search.messages import Message, Speaker, find_messages, last_timestamp, messages_on_lines
from passdown.transcript.search.prefilter import Needles

# By this many seconds a record's time may be later than its file's.
_CLOCK_SKEW = 60
# More than the limit are held while a file is read, since queued messages can still be withdrawn.
_SPARE = 64
_MOST_TERMS = 100


def recall(
    library: Library,
    query: str,
    *,
    limit: int = 20,
    paths: Collection[str] | None = None,
    speaker: Speaker | None = None,
    since: float = 0,
    lines: range | None = None,
    catalog: Catalog | None = None,
    cancelled: Callable[[], bool] = bool,
    warn: Callable[[str], object] = len,
) -> Iterator[Hit]:
    """The newest `limit` messages with every word and phrase, each as soon as no unread file can hold a newer one.

    It looks in the transcripts at `paths`, by default in all, and only on `lines` if they are given. A `catalog` saves
    reading the sessions of the hits. Any thread may ask: `cancelled` is polled four times a megabyte.
    """
    wanted = terms(fold(query))
    if len(wanted) > _MOST_TERMS or not (wanted or speaker or since):
        raise PassdownError(f"Give from 1 to {_MOST_TERMS} words to look for")

    def matches(message: Message) -> bool:
        return (lines is None or message.at.line in lines) and _matches(message, wanted, speaker, since)

    files = discover(library.roots if paths is None else paths)
    # What a subagent is told and answers is between agents.
    written = {path: _written(path, file) for path, file in files.items() if not is_subagent(path)}
    unread = sorted((path for path in written if written[path] + _CLOCK_SKEW >= since), key=written.__getitem__)
    needles, describe = Needles(wanted), Describer(library, catalog, paths or (), cancelled)
    waiting: list[list[Found]] = []
    given: set[str] = set()
    while unread and limit > 0:
        path, cursor = unread.pop(), Cursor()
        try:
            if found := _newest_in(path, cursor, written[path], limit, needles, matches, cancelled):
                waiting = _grouped([*found, *(one for copies in waiting for one in copies)])[-limit - _SPARE :]
        except OSError as error:
            if not isinstance(error, FileNotFoundError):
                warn(f"Skipped {tilde(path)} ({error.strerror})")
        if skipped := skipped_lines(cursor.damaged, cursor.oversized):
            warn(f"Skipped {skipped} in {tilde(path)}")
        newer_than, now = written[unread[-1]] + _CLOCK_SKEW if unread else 0, time.time()
        ready: list[list[Found]] = []
        while waiting and len(ready) < limit and (not unread or newer_than < waiting[-1][0].time < now):
            copies = waiting.pop()
            # The last record that an SDK fork copies has the fork's time, so it is not grouped with its source.
            if copies[0].message.at.record not in given:
                given |= {one.message.source for one in copies} - {"", *(one.message.at.record for one in copies)}
                ready.append(copies)
        limit -= len(ready)
        yield from describe(ready) if ready else ()


def on_lines(
    library: Library, paths: Sequence[str], lines: range, query: str, speaker: Speaker | None, since: float
) -> Iterator[Hit]:
    """The messages on these lines, in their order, from the first of the transcripts that has any."""
    wanted = terms(fold(query))
    for path in paths:
        try:
            with open_transcript(path) as file:
                messages = messages_on_lines(file, Cursor(), lines)
        except OSError as error:
            raise PassdownError(f"Cannot read {tilde(path)} ({error.strerror})") from None
        if chosen := [message for message in messages if _matches(message, wanted, speaker, since)]:
            found = [[Found(0, message.at.offset, path, message)] for message in chosen]
            return Describer(library, None, paths, bool)(found)
    return iter(())


def _matches(message: Message, wanted: Sequence[str], speaker: Speaker | None, since: float) -> bool:
    if speaker not in (None, message.speaker) or (since and seconds(message.at.timestamp) < since):
        return False
    folded = fold(message.text)
    return all(has_term(folded, term) for term in wanted)


def _written(path: str, file: Signature) -> float:
    """No message in it is later. A time that was set afterwards, as by a backup, is checked against the file's end."""
    modified, changed = file.modified / 1e9, file.changed / 1e9
    return modified if changed - modified < _CLOCK_SKEW else max(modified, seconds(last_timestamp(path)) or changed)


def _newest_in(
    path: str,
    cursor: Cursor,
    written: float,
    limit: int,
    needles: Needles,
    matches: Callable[[Message], bool],
    cancelled: Callable[[], bool],
) -> list[Found]:
    found: dict[tuple[str, str, str], Found] = {}
    with open_transcript(path, skipping=True) as file:
        for event in find_messages(file, cursor, needles, matches, cancelled):
            if isinstance(event, Withdrawn):
                found = {key: one for key, one in found.items() if one.message.at.line != event.line}
                continue
            # A replay repeats a record, and the first stands.
            key = (event.at.record or event.at.timestamp or str(event.at.offset), event.about, event.text)
            found.setdefault(key, Found(seconds(event.at.timestamp) or written, event.at.offset, path, event))
            if len(found) > 2 * (limit + _SPARE):
                found = dict(sorted(found.items(), key=lambda pair: pair[1])[-limit - _SPARE :])
    return list(found.values())


def _grouped(found: Sequence[Found]) -> list[list[Found]]:
    """Each message with its copies in other files, oldest first. A copy has its uuid, or is marked as a fork's."""
    alike: dict[tuple[str, str, str], dict[str, list[Found]]] = {}
    for one in sorted(found, key=lambda one: bool(one.message.source)):
        message = one.message
        groups = alike.setdefault((message.at.timestamp, message.about, message.text), {})
        identity = message.source or message.at.record
        if message.source and identity not in groups:
            identity = next(iter(groups), identity)
        groups.setdefault(identity, []).append(one)
    return sorted(copies for groups in alike.values() for copies in groups.values())
