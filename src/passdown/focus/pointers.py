"""Pointers to the long messages that the work in hand is still built from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from passdown.focus.model import Candidate, Item, name_at
from passdown.ledger.session import Session
from passdown.ledger.turns import between, last_passed, report
from passdown.progress import request_cues as cues
from passdown.progress.goal import is_delivered, is_in_hand
from passdown.progress.long_messages import long_messages, prose_length
from passdown.progress.open_work import open_tasks
from passdown.progress.requests import LOOKED_BACK, quoted, read, requests_after
from passdown.text.done import tells_all_done, tells_done
from passdown.text.excerpts import GAP, excerpt
from passdown.text.quotations import essence
from passdown.text.sentences import split_sentences, unbulleted
from passdown.text.words import covered, fold, terms
from passdown.transcript.events import UserMessage

_POINTERS, _POINTER_LENGTH, _MOST_LISTED = 2, 80, 12
_LEADS_A_LIST = r"(.{15,160}?[:：]) (?:1[.)]|[-*•]) "
# A message has a part for each list entry, and for each so many characters of prose.
_PART = 400
# With fewer parts it is one request. With many it is a specification, which one turn seldom finishes.
_FEW_PARTS, _MANY_PARTS = 3, 8
# How many further requests it outlasts on any subject, and how many while the work is still about it.
_LASTS, _LASTS_IN_HAND = 2, 8
# The share of its terms that a task or a request has from the message that it comes from.
_SAME = 0.7


def long_in_context(session: Session) -> list[UserMessage]:
    """A summary cannot keep what its author no longer sees, and asking would make it invent."""
    found = long_messages(replace(session, messages=session.messages[-LOOKED_BACK:]))
    if not (summary := session.summary):
        return found
    earlier = [message for message in found if message.at.line < summary.at.line]
    held = essence(summary.text) if earlier else ""
    return [m for m in found if m not in earlier or m.at.record in summary.preserved or essence(m.text) in held]


def pointers(session: Session, messages: Sequence[UserMessage], named: Iterable[str]) -> Iterator[Candidate]:
    """Newest first. A message that the conversation has left behind is only listed."""
    ticked, seen = 0, {text[:_POINTER_LENGTH] for text in named}
    for message in reversed(messages[-_MOST_LISTED:]):
        request = quoted(session, message._replace(via="prompt"))
        if request and (text := _pointer(request.text)) not in seen and request.text[:_POINTER_LENGTH] not in seen:
            sure = ticked < _POINTERS and _is_current(session, message)
            item = Item("latest", text, "long message", message.at, sure, name=name_at(message.at))
            yield Candidate(item, "message")
            ticked += sure
            seen.add(text)


def is_report(message: UserMessage) -> bool:
    """Whether it tells how things stood, by its first words or by many of its lines. That soon stops being true."""
    lines = [fold(line[:_PART]) for line in message.text.split("\n") if line.strip()]
    told = sum(tells_done(line) and bool(re.search(cues.STATUS, line)) for line in lines)
    return bool(re.search(cues.HANDS_OVER, " ".join(lines[:2])[:160])) or told >= max(2, len(lines) / 8)


def _is_current(session: Session, message: UserMessage) -> bool:
    line, start, about = message.at.line, message.text[: _POINTER_LENGTH // 2], terms(message.text)
    parts = sum(unbulleted(row) != row for row in message.text.split("\n")) + prose_length(message.text) // _PART
    later = requests_after(session, line)
    if is_report(message) or re.match(cues.ANSWERS if parts >= _FEW_PARTS else cues.INFORMS, fold(start)):
        return False
    if any(read(other).cancels or other.text.startswith(start) for other in later):
        return False
    others = [other for other in later if other.via != "queue" and not (parts >= _FEW_PARTS and _goes_on(other, about))]
    if len(others) > _LASTS_IN_HAND:
        return False
    if any(len(others) <= 1 or covered(task.text, about) >= _SAME for task in open_tasks(session)):
        return True
    ended = report(session, max([line, *(other.at.line for other in session.messages[-1:])]))
    if not others and (not ended or (parts >= _FEW_PARTS and re.search(cues.REMAINS, fold(ended.text[-_PART:])))):
        return True
    if is_delivered(session, line) or (others and last_passed(session, "commit") > line):
        return False
    if ended and between(session.edits, line) and (parts < _MANY_PARTS or tells_all_done(ended.text)):
        return False
    if not others or (parts >= _MANY_PARTS and len(others) <= _LASTS):
        return read(message).act != "question" or parts >= _FEW_PARTS
    replaced = parts < _MANY_PARTS and any(read(other).amends for other in others)
    followed = parts >= max(_FEW_PARTS, len(others)) and not read(others[-1]).terms.isdisjoint(about)
    return followed and not replaced and is_in_hand(session, read(message).terms, line)


def _goes_on(request: UserMessage, about: frozenset[str]) -> bool:
    """Whether it asks for a part of the long message, by its number or in its words."""
    text = request.text[:_PART]
    return not read(request).amends and (bool(re.search(cues.GOES_ON, fold(text))) or covered(text, about) >= _SAME)


def _pointer(quotation: str) -> str:
    """A whole first sentence may run over, since a cut one reads as a slip."""
    if (lead := re.match(_LEADS_A_LIST, quotation)) and len(split_sentences(lead[1])) == 1:
        return lead[1]
    first = split_sentences(quotation.partition(f" {GAP}")[0] or quotation)[0]
    return excerpt(
        quotation, max(_POINTER_LENGTH, len(first)) if len(first) <= 2 * _POINTER_LENGTH else _POINTER_LENGTH
    )
