"""Pointers to the long messages that the work in hand is still built from."""

import re
from collections.abc import Iterable, Iterator, Sequence

from passdown.focus.model import Candidate, Item, name_at
from passdown.ledger.session import Session
from passdown.progress.long_messages import still_needed
from passdown.progress.requests import quoted
from passdown.text.excerpts import GAP, excerpt
from passdown.text.sentences import split_sentences
from passdown.transcript.events import UserMessage

_POINTERS, _POINTER_LENGTH, _MOST_LISTED = 2, 80, 12
_LEADS_A_LIST = r"(.{15,160}?[:：]) (?:1[.)]|[-*•]) "


def pointers(session: Session, messages: Sequence[UserMessage], named: Iterable[str]) -> Iterator[Candidate]:
    """Newest first. A message that the conversation has left behind is only listed."""
    needed = still_needed(session)
    ticked, seen = 0, {text[:_POINTER_LENGTH] for text in named}
    for message in reversed(messages[-_MOST_LISTED:]):
        request = quoted(session, message._replace(via="prompt"))
        if request and (text := _pointer(request.text)) not in seen and request.text[:_POINTER_LENGTH] not in seen:
            sure = ticked < _POINTERS and message in needed
            item = Item("latest", text, "long message", message.at, sure, name=name_at(message.at))
            yield Candidate(item, "message")
            ticked += sure
            seen.add(text)


def _pointer(quotation: str) -> str:
    """A whole first sentence may run over, since a cut one reads as a slip."""
    if (lead := re.match(_LEADS_A_LIST, quotation)) and len(split_sentences(lead[1])) == 1:
        return lead[1]
    first = split_sentences(quotation.partition(f" {GAP}")[0] or quotation)[0]
    return excerpt(
        quotation, max(_POINTER_LENGTH, len(first)) if len(first) <= 2 * _POINTER_LENGTH else _POINTER_LENGTH
    )
