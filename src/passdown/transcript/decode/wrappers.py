"""A message without its tags: what was typed, what was pasted, and nothing that a program put around them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from passdown.text.notes import without_notes
from passdown.text.patterns import lazy

_OPENING = lazy(r"""<([A-Za-z][\w-]{1,40})((?:\s[\w-]{1,40}=(?:"[^"\n]{0,400}"|[^\s"<>]{1,400})){0,20})\s?>""")
_PASTES = ("pasted_content", "pasted-content", "pasted_text")
_CLIENT = lazy(r"system[-_](?:reminder|instructions?)|ide_\w+|local-command-caveat|[\w-]+-hook")
# Apps that run Claude Code put blocks of their own around a prompt, under names such as these.
_APP = lazy(
    r"system(?:[-_]\w+)?|\w+[-_](?:context|instructions?|reminder|metadata|info|details|preamble|notice)", re.IGNORECASE
)
_PERSON = lazy(r"user[-_](?:message|query|request|prompt|memory-input)")
_CHANNEL = lazy(r'<channel source="')
# passdown's focus line, when it went as an ordinary prompt.
_FOCUS_LINE = lazy(r"/compact (?:In the summary, |Where I am heading next: |Keep word for word: )[^\n]*")
_MOST_UNCLOSED = 16
_SENTENCE_ENDS = (".", "!", "?", ":", "。", "！", "？", "：")


class Unwrapped(NamedTuple):
    text: str
    pastes: tuple[str, ...] = ()
    beside: str = ""


def unwrap(text: str, *, typed: bool = False) -> Unwrapped:
    """No app has touched a prompt that was `typed` in the terminal, so more of its tags are the person's."""
    if "\r" in text:  # A terminal can end each pasted line with that alone.
        text = re.sub(r"\r(?!\n)", "\n", text)
    if "<" not in text:
        return Unwrapped(_without_ours(text).strip())
    pieces = [(_without_ours(piece), pasted) for piece, pasted in _pieces(text, typed)]
    pieces = [(piece, pasted) for piece, pasted in pieces if not pasted or piece.strip()]
    whole = "".join(piece for piece, _ in pieces).strip()
    if not (pastes := tuple(piece for piece, pasted in pieces if pasted)):
        return Unwrapped(whole)
    beside: list[str] = []
    for words in filter(None, (piece.strip() for piece, pasted in pieces if not pasted)):
        # A paste in the middle of a sentence leaves a gap in it, and does not make two sentences of it.
        gap = beside and not beside[-1].endswith(_SENTENCE_ENDS) and words[0].islower()
        beside += (" … " if gap else "\n", words)
    return Unwrapped(whole, pastes, "".join(beside[1:]))


def from_channel(text: str) -> str:
    """The messages in a channel's tags, without the client's advice around them. Empty when there is no such tag."""
    found, position = [], 0
    while start := _CHANNEL.search(text, position):
        opening = _OPENING.match(text, start.start())
        begin = opening.end() if opening else text.find(">", start.end()) + 1
        if not begin or (position := text.find("</channel>", begin)) < 0:
            break
        found.append(text[begin:position].strip())
    return "\n".join(found)


def _without_ours(text: str) -> str:
    return without_notes(_FOCUS_LINE.sub("", text) if "/compact " in text else text)


def _pieces(text: str, typed: bool) -> Iterator[tuple[str, bool]]:
    """Typed and pasted text by turns. Tags inside a paste are part of it."""
    words: list[str] = []
    position, unclosed = 0, set[str]()
    for tag in _OPENING.finditer(text):
        name, start = tag[1], tag.start()
        before = text[start - 1 : start]
        if start < position or before == "`" or name in unclosed or len(unclosed) > _MOST_UNCLOSED:
            continue
        alone = before in ("", "\n") or start == position
        pasted, own = name in _PASTES, alone and _PERSON.fullmatch(name)
        known = pasted or _CLIENT.fullmatch(name)
        if not (known or (not typed and (own or (alone and _APP.fullmatch(name))))):
            continue
        closings = (f"</{name}{tag[2]}>", f"</{name}>") if pasted and name + "=" not in unclosed else (f"</{name}>",)
        end = after = -1
        for closing in closings:
            if (end := text.find(closing, tag.end())) >= 0:
                after = end + len(closing)
                break
            unclosed.add(name + "=")  # Each vain search costs the text's length, so none is made twice.
        if end < 0:
            unclosed.add(name)
            if not (known and alone and (pasted or not start)):
                continue
            end = after = len(text)
        words.append(text[position:start])
        position = after
        if pasted:
            yield from (("".join(words), False), (text[tag.end() : end].strip("\r\n"), True))
            words = []
        elif own:
            words.append(text[tag.end() : end])
    yield "".join(words) + text[position:], False
