"""Every item that a line could hold, with the person's pins, heading and ticks: best first, each said once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from passdown.focus.items import request_item, session_items
from passdown.focus.model import Candidate, Choices, Item, Pin, name_at
from passdown.focus.render import TYPED_ASK
from passdown.ledger.session import Session
from passdown.ledger.turns import between
from passdown.progress.requests import intent_of, quoted
from passdown.text.display import one_line
from passdown.text.words import holds_words, terms, words_of

ASKING = Candidate(Item("note", TYPED_ASK, "always asked"), "ask")

_PINNED = {"session": "pinned to this session", "project": "pinned to this project", "global": "pinned everywhere"}
_REQUESTS = ("goal", "latest")
# The first release cut long texts short in its keys, to no fewer characters than this.
_SHORTENED = 36


def candidates(session: Session, pins: Sequence[Pin], choices: Choices, *, settled: bool = False) -> list[Candidate]:
    """Pins, the heading, what the person ticked, what is ticked by default, and then the rest."""
    found = session_items(session, settled=settled)
    ticks = _ticks_by_key(session, choices.ticks, [candidate.item for candidate in found])
    found += _pushed_out(session, ticks, {candidate.item.key for candidate in found})
    found.sort(key=lambda candidate: (not ticks.get(candidate.item.key), not candidate.item.ticked))
    own = list(_own_items(pins, choices.heading))
    pinned = [candidate.item.text for candidate in own if candidate.part == "pin"]
    ranked: dict[str, Candidate] = {}
    for candidate in own:
        ranked.setdefault(candidate.item.key, candidate)
    for candidate in found:
        item = candidate.item
        if item.key not in ranked and not any(holds_words(pin, item.text) for pin in pinned):
            ranked[item.key] = replace(candidate, item=replace(item, ticked=ticks.get(item.key, item.ticked)))
    return list(ranked.values())


def _own_items(pins: Sequence[Pin], heading: str) -> Iterator[Candidate]:
    for pin in pins:
        if text := one_line(pin.text):
            yield Candidate(Item("pin", text, _PINNED[pin.scope], pin=pin), "pin")
    if text := one_line(heading):
        yield Candidate(Item("heading", text, "your heading"), "heading")


def _ticks_by_key(session: Session, stored: Mapping[str, bool], items: Sequence[Item]) -> dict[str, bool]:
    """The stored ticks under today's keys. A request keeps its tick when it becomes the goal."""
    # Where no text may be stored the keys are hashes, which only a look-up finds.
    ticks = {item.key: stored[item.key] for item in items if item.key in stored}
    for key, ticked in stored.items():
        heirs = [] if key in ticks else [item.key for item in items if _stands_for(key, item, session)]
        for heir in heirs or [key]:
            ticks.setdefault(heir, ticked)
    return ticks


def _stands_for(key: str, item: Item, session: Session) -> bool:
    """Whether a stored key means this item. The first release's keys hold its text, less markup and often cut short."""
    kind, _, text = key.partition(":")
    if kind in _REQUESTS and item.kind in _REQUESTS:
        if _is_place(text):
            return text == item.name
        said = between(session.messages, item.at.line - 1, item.at.line + 1) if item.at else ()
        whole = terms(" ".join([item.text, *(message.text for message in said)]))
        return bool(terms(text)) and terms(text) <= whole
    cut_short = len(text) >= _SHORTENED and bool(terms(text)) and terms(text) <= terms(item.text)
    return kind == item.kind != "file" and (words_of(text) == words_of(item.text) or cut_short)


def _pushed_out(session: Session, ticks: Mapping[str, bool], keys: set[str]) -> Iterator[Candidate]:
    """The requests and files that the person ticked and that newer ones have replaced. They stay in the line."""
    for key in (key for key, ticked in ticks.items() if ticked and key not in keys):
        kind, _, text = one_line(key).partition(":")
        if kind == "file":
            yield Candidate(Item("file", text, "you ticked it"), "file")
        elif kind in _REQUESTS and _is_place(text):
            for message in session.messages:
                if name_at(message.at) == text and intent_of(message).words:
                    yield request_item("goal" if kind == "goal" else "latest", quoted(message), "earlier")
        elif kind == "latest":
            yield Candidate(Item("latest", text, "you ticked it"), "earlier")


def _is_place(name: str) -> bool:
    """Whether it was made by `name_at`, as "@12" is."""
    return name.startswith("@") and name[1:].lstrip("-").isdigit()
