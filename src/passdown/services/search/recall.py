"""Finding whole messages of the person's and the agent's, in the transcripts and in Claude Code's history."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from heapq import merge
from itertools import chain, islice
from typing import BinaryIO, NamedTuple

from passdown.catalog.discovery import discover, session_id_of
from passdown.host.paths import tilde
from passdown.services.library import Library
from passdown.services.read_errors import explaining_read_errors
from passdown.services.search.history import Warn, deleted_prompts, report_damage
from passdown.services.search.hits import Found, Hit, HitMaker
from passdown.services.search.query import Query
from passdown.services.search.scope import Scope
from passdown.text.times import seconds
from passdown.transcript.events import END, Abandoned, Withdrawn
from passdown.transcript.jsonl.reader import Signature, is_subagent
from passdown.transcript.jsonl.records import Cursor, line_start, open_transcript
from passdown.transcript.search.messages import RecalledMessage, find_messages, last_time, messages_on_lines, takes_back
from passdown.transcript.search.prefilter import Prefilter

_DEFAULT_LIMIT = 20
# By this many seconds two times of one thing may differ: a record's and its file's, or a prompt's in two files.
_CLOCK_SKEW = 60
# More than the limit are held while a file is read, since queued messages can still be withdrawn.
_SPARE = 64
# Of a file above this size, the last sixteenth is read first.
_LARGE_FILE = 4 << 20
_END_SHARE = 16


class Recalled(NamedTuple):
    """`more` says that the limit left out hits. They are `in_order` of their lines, or else newest first."""

    hits: list[Hit]
    more: bool
    in_order: bool


def recall_all(library: Library, query: Query, scope: Scope, limit: int | None, warn: Warn) -> Recalled:
    """Every message on the lines that are asked of one session, unless there is a limit; otherwise the newest."""
    if scope.one_session and query.lines:
        hits = _on_lines(library, query, scope, query.lines, warn)
        return Recalled(hits[:limit], len(hits) > (limit or END), in_order=True)
    limit = limit or _DEFAULT_LIMIT
    hits = list(recall(library, query, scope, limit + 1, warn=warn))
    return Recalled(hits[:limit], len(hits) > limit, in_order=False)


def recall(
    library: Library,
    query: Query,
    scope: Scope,
    limit: int,
    *,
    cancelled: Callable[[], bool] = lambda: False,
    warn: Warn = lambda _message: None,
) -> Iterator[Hit]:
    """The newest `limit` messages that match, each as soon as no unread file can hold a newer one.

    Those of headless sessions come after all others, unless the scope is one session. Any thread may ask:
    `cancelled` is polled four times a megabyte.
    """
    files = discover(library.roots if scope.paths is None else scope.paths)
    # What a subagent is told and answers is between agents.
    written = {path: _last_written(path, file) for path, file in files.items() if not is_subagent(path)}
    search = _TranscriptSearch(library, query, scope, limit, cancelled, warn)
    interactive = search.newest(written, defer_headless=not scope.one_session)
    prompts = deleted_prompts(library, query, scope.deleted, limit, warn)
    return islice(chain(_with_history(interactive, prompts), search.deferred()), limit)


def _on_lines(library: Library, query: Query, scope: Scope, lines: range, warn: Warn) -> list[Hit]:
    """The messages that match on these lines, in their order, from the first of the transcripts that has any."""
    for path in scope.paths or ():
        cursor = Cursor()
        with explaining_read_errors(path), open_transcript(path) as file:
            messages = list(filter(query.matches, messages_on_lines(file, cursor, lines, session_id_of(path))))
        report_damage(cursor, path, warn)
        if messages:
            maker = HitMaker(library, None, [path], lambda: False)
            return list(maker.hits([[Found(0, message.at.offset, path, message)] for message in messages]))
    return deleted_prompts(library, query, scope.deleted, END, warn)[::-1]


class _TranscriptSearch:
    """Reads transcripts newest first, and stops when none of the rest can hold a newer message."""

    def __init__(
        self, library: Library, query: Query, scope: Scope, limit: int, cancelled: Callable[[], bool], warn: Warn
    ) -> None:
        self._library, self._query, self._limit, self._cancelled, self._warn = library, query, limit, cancelled, warn
        self._prefilter = Prefilter(query.terms, query.speaker)
        self._maker = HitMaker(library, scope.catalog, scope.paths or (), cancelled)
        self._named = scope.paths[0] if scope.one_session and scope.paths else ""
        self._deferred: dict[str, float] = {}
        self._given: set[tuple[str, str, str]] = set()

    def newest(self, written: Mapping[str, float], *, defer_headless: bool) -> Iterator[Hit]:
        """`written` has the transcripts, each with a time that no message in it is later than."""
        recent = (path for path in written if written[path] + _CLOCK_SKEW >= self._query.since)
        unread = sorted(recent, key=written.__getitem__)
        waiting: list[list[Found]] = []
        while unread and self._limit > 0:
            path = unread.pop()
            # Once enough messages wait, an older one cannot be among the newest.
            floor = waiting[0][0].time if len(waiting) >= self._limit + _SPARE else self._query.since
            if found := self._read(path, written[path], floor, defer_headless):
                waiting = _with_copies([*found, *chain.from_iterable(waiting)])[-self._limit - _SPARE :]
            newer_than, now = written[unread[-1]] + _CLOCK_SKEW if unread else 0, time.time()
            ready: list[list[Found]] = []
            while waiting and len(ready) < self._limit and (not unread or newer_than < waiting[-1][0].time < now):
                if self._is_new(copies := waiting.pop()):
                    ready.append(copies)
            self._limit -= len(ready)
            if ready:
                yield from self._maker.hits(ready, self._named)

    def deferred(self) -> Iterator[Hit]:
        """The hits in the headless sessions that `newest` put off."""
        yield from self.newest(self._deferred, defer_headless=False)

    def _read(self, path: str, written: float, floor: float, defer_headless: bool) -> list[Found]:
        """The file's newest messages that match. There are none if it is a headless session that is put off."""
        cursor = Cursor()
        found: list[Found] = []
        try:
            with open_transcript(path, skipping=True) as file:
                size = os.fstat(file.fileno()).st_size
                if size > _LARGE_FILE:
                    # Where many messages match, those near the end show that most of the file is too old to parse.
                    near_end = Cursor(line_start(file, size - size // _END_SHARE))
                    late = self._collect(self._events(file, near_end, floor), path, written)
                    # An undated message counts as the newest, but a floor would leave it out.
                    sample = [one for one in late if seconds(one.message.at.timestamp)]
                    floor = sample[0].time if len(sample) == self._limit + _SPARE else floor
                events = self._events(file, cursor, floor)
                if (first := next(events, None)) and defer_headless and self._is_headless(path):
                    self._deferred[path] = written
                    return []
                found = self._collect(chain([first], events), path, written) if first else []
        except FileNotFoundError:
            pass
        except OSError as error:
            self._warn(f"Skipped {tilde(path)} ({error.strerror})")
        report_damage(cursor, path, self._warn)
        return found

    def _events(
        self, file: BinaryIO, cursor: Cursor, floor: float
    ) -> Iterator[RecalledMessage | Withdrawn | Abandoned]:
        return find_messages(file, cursor, self._prefilter, floor, self._query.matches, self._cancelled)

    def _is_headless(self, path: str) -> bool:
        entry = self._library.glance(path)
        return bool(entry and entry.headless)

    def _collect(
        self, events: Iterable[RecalledMessage | Withdrawn | Abandoned], path: str, written: float
    ) -> list[Found]:
        """The newest of the messages that were not withdrawn, oldest first. No more than twice that many are held."""
        found: dict[tuple[str, str, str], Found] = {}
        most = self._limit + _SPARE
        for event in events:
            if not isinstance(event, RecalledMessage):
                # A search for words parses too few records to see every rewind, so it heeds no rewind at all.
                if isinstance(event, Withdrawn) or not self._query.terms:
                    found = {key: one for key, one in found.items() if not takes_back(event, one.message)}
                continue
            # A replay repeats a record, and the first stands.
            key = (event.at.record or event.at.timestamp or str(event.at.offset), event.about, event.text)
            found.setdefault(key, Found(seconds(event.at.timestamp) or written, event.at.offset, path, event))
            if len(found) > 2 * most:
                found = dict(sorted(found.items(), key=lambda pair: pair[1])[-most:])
        return sorted(found.values())[-most:]

    def _is_new(self, copies: Sequence[Found]) -> bool:
        """Whether no copy of this message has been given yet. From now on it counts as given."""
        messages = [copy.message for copy in copies]
        identities = {(uuid, m.about, m.text) for m in messages for uuid in (m.at.record, m.source) if uuid}
        new = self._given.isdisjoint(identities)
        self._given |= identities
        return new


def _last_written(path: str, file: Signature) -> float:
    """A time that no message in the file is later than. If a backup has set the file's time, its end is read."""
    modified, changed = file.modified / 1e9, file.changed / 1e9
    return modified if changed - modified < _CLOCK_SKEW else max(modified, last_time(path) or changed)


def _with_copies(found: Sequence[Found]) -> list[list[Found]]:
    """Each message with its copies in other files, oldest first. A copy has its uuid, or is marked as a fork's."""
    alike: dict[tuple[str, str, str], dict[str, list[Found]]] = {}
    for one in sorted(found, key=lambda one: bool(one.message.source)):
        message = one.message
        groups = alike.setdefault((message.at.timestamp, message.about, message.text), {})
        uuid = message.source or message.at.record
        if message.source and uuid not in groups:
            uuid = next(iter(groups), uuid)
        groups.setdefault(uuid, []).append(one)
    return sorted(copies for groups in alike.values() for copies in groups.values())


def _with_history(hits: Iterable[Hit], prompts: Iterable[Hit]) -> Iterator[Hit]:
    """Both together, newest first, less the prompts that a fork of their deleted session has just shown."""
    shown: dict[str, float] = {}
    for hit in merge(hits, prompts, key=lambda hit: seconds(hit.at.timestamp), reverse=True):
        moment = seconds(hit.at.timestamp)
        if not hit.from_history:
            shown[hit.text] = moment
        elif abs(shown.get(hit.text, END) - moment) < _CLOCK_SKEW:
            continue
        yield hit
