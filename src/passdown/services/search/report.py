"""Recall's hits as text that fits in one tool result, with a way to get whatever did not fit."""

from collections.abc import Callable, Sequence
from itertools import groupby

from passdown.host.repos import path_parts
from passdown.services.library import Library
from passdown.services.search.history import Warn
from passdown.services.search.hits import Hit
from passdown.services.search.query import Query, highlighter
from passdown.services.search.recall import Recalled, recall_all
from passdown.services.search.scope import Scope
from passdown.text.display import counted, harmless, one_line, shorten, utf16_length
from passdown.text.times import date_and_time, seconds

# Claude Code's Bash tool cuts output near 30,000 UTF-16 units.
_ROOM = 28_000
# A hit that is not printed whole takes at most this much.
_SHORTENED_HIT = 700
_EXCERPT = 240
# Room is kept to shorten this many of the hits that follow a long one.
_RESERVED_HITS = 19
_NAMED_HANDOFFS = 3
_NAMED_SESSIONS = 5
_WORDINGS = {"whole": "Kept by", "part": "Partly kept by", "none": "Not quoted in"}

# Says how to ask for a line (`212`) or for lines (`212-400`) of a hit's session: by a command, or by the tool.
AskFor = Callable[[Hit, str], str]


def report(library: Library, query: Query, scope: Scope, limit: int | None, ask_for: AskFor, warn: Warn) -> str:
    """The text for a search. It is empty when nothing matches."""
    recalled = recall_all(library, query, scope, limit, warn)
    if recalled.in_order:
        return _in_order(recalled.hits, ask_for, more_matches(recalled))
    return _newest_first(recalled.hits, query.words, ask_for, more_matches(recalled))


def more_matches(recalled: Recalled) -> str:
    """What to say when the limit left out hits."""
    way = f"give more words or --limit {len(recalled.hits) * 5}"
    return f"More messages match. For those, {way}" if recalled.more else ""


def _newest_first(hits: Sequence[Hit], words: str, ask_for: AskFor, ending: str) -> str:
    """Each hit is whole if that leaves room to name the next ones. A single hit always is."""
    parts, room = [], _ROOM
    for index, hit in enumerate(hits):
        part, later = _whole(hit), len(hits) - index - 1
        if len(hits) == 1:
            parts += _length_warning(part)
        elif utf16_length(part) > room - _SHORTENED_HIT * min(later, _RESERVED_HITS):
            part = min(part, _shortened(hit, words, ask_for), key=len)
        room -= utf16_length(part) + 2
        if room < 0 and index:
            ending = _cut(hits[index:], ask_for)
            break
        parts.append(part)
    return "\n\n".join([*parts, ending] if ending else parts)


def _in_order(hits: Sequence[Hit], ask_for: AskFor, ending: str) -> str:
    """One session's messages, whole, for as many of its lines as fit, and then how to go on."""
    parts: list[str] = []
    room = _ROOM
    for line, on_line in groupby(hits, lambda hit: hit.at.line):
        part = "\n\n".join(_whole(hit, titled=hit is hits[0]) for hit in on_line)
        room -= utf16_length(part) + 2
        if parts and room < 0:
            left = sum(hit.at.line >= line for hit in hits)
            ending = f"{left} more. To go on: {ask_for(hits[0], f'{line}-{hits[-1].at.line}')}"
            break
        parts += [*_length_warning(part), part]
    return "\n\n".join([*parts, ending] if ending else parts)


def _cut(hits: Sequence[Hit], ask_for: AskFor) -> str:
    """Names the lines of the hits that had no room, if they are in only a few sessions."""
    by_session: dict[str, list[Hit]] = {}
    for hit in sorted(hits, key=lambda hit: hit.at.line):
        by_session.setdefault(hit.session.id, []).append(hit)
    if len(by_session) > _NAMED_SESSIONS:
        return f"Cut for length: {len(hits)} more. For those, give more words"
    ways = (ask_for(own[0], f"{own[0].at.line}-{own[-1].at.line}") for own in by_session.values())
    return "\n".join([f"Cut for length: {len(hits)} more. For those:", *ways])


def _length_warning(part: str) -> list[str]:
    warning = f"This is {len(part):,} characters long. If it gets cut, send it to a file and read that."
    return [warning] if utf16_length(part) > _ROOM else []


def _whole(hit: Hit, *, titled: bool = True) -> str:
    """The message is indented, so that none of its lines can pass for a heading."""
    indented = (f"  {line}" if line else "" for line in harmless(hit.text).split("\n"))
    return "\n".join([_heading(hit, titled=titled), *indented])


def _shortened(hit: Hit, words: str, ask_for: AskFor) -> str:
    pattern = highlighter(words)
    found = pattern.search(hit.text) if pattern else None
    start = max(0, found.start() - _EXCERPT // 4) if found else 0
    excerpt = ("…" if start else "") + shorten(hit.text[start:], _EXCERPT)
    rest = f"Cut from {len(hit.text):,} characters. For all of it: {ask_for(hit, str(hit.at.line))}"
    return f"{_heading(hit, titled=True)}\n  {excerpt}\n{rest}"


def _heading(hit: Hit, *, titled: bool) -> str:
    session, stamp = hit.session, date_and_time(seconds(hit.at.timestamp))
    place = f"· history.jsonl line {hit.at.line}" if hit.from_history else f"line {hit.at.line}"
    lines = [f"{hit.speaker.title()} · {stamp} · session {session.id[:8]} {place}"]
    if titled:
        project = "".join(path_parts(session.project)[-1:])
        title = "Its transcript is gone" if hit.from_history else session.title
        lines.append(shorten(f"{project} › {title}", 100) + (" (headless)" if session.headless else ""))
    if hit.handoffs:
        lines.append(_handoffs(hit))
    if hit.about:
        lines.append(f"{'After' if hit.about.startswith('/') else 'In answer to'}: {shorten(hit.about, 300)}")
    return "\n".join(map(one_line, lines))


def _handoffs(hit: Hit) -> str:
    """For example: Kept by handoffs 51be09c4, 8ac6cb0d · Not quoted in handoff d3a07e19."""
    parts = []
    for wording, opening in _WORDINGS.items():
        ids = [handoff.id[:8] for handoff, held in hit.handoffs if held == wording]
        if len(ids) > _NAMED_HANDOFFS:
            parts.append(f"{opening} {counted(len(ids), 'handoff')}, from {ids[0]} to {ids[-1]}")
        elif ids:
            parts.append(f"{opening} {'handoffs' if len(ids) > 1 else 'handoff'} {', '.join(ids)}")
    return " · ".join(parts)
