"""Words that a summary puts in the person's mouth."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from passdown.audit.model import Finding
from passdown.audit.summary import Summary, language_of
from passdown.text.words import terms, words_of

_QUOTED = r"""(?:"(?P<a>(?:[^"\\]|\\.){2,1000})"|“(?P<b>[^”]{2,1000})”|「(?P<c>[^」]{2,1000})」)"""
# In the list of messages only a quotation that opens its entry is one: others name buttons, errors and the like.
_LISTED = re.compile(rf"\s*+(?:[-*•]|\d{{1,3}}[.)])?\s*+(?:[^\"“「:：]{{1,30}}[:：]\**+\s*+)?\**+{_QUOTED}")
_REPORTED = re.compile(
    r"(?:\b[Uu]ser(?: (?:then|also|explicitly|just|later|had|has))* "
    r"(?:said|says|replied|answered|responded|wrote|stated|confirmed|approved|agreed|asked|instructed)"
    rf"(?: (?:it|this|with|by saying|saying))*|用[户戶](?:说|說|回复|回覆|确认|確認))[:：,]? ?{_QUOTED}"
)
_ELISION = re.compile(r"\[[^\[\]]*\]|<[^<>]*>|\.\.\.|…|\\n")
# The client asks for the summary in the person's turn, and stores no record of it.
_CLIENT_REQUEST = re.compile(
    r"your task is to create a|create a detailed summary|respond with text only|continue from where you left", re.I
)
_LONGEST_COMPARED = 200_000


class Quotation(NamedTuple):
    text: str
    words: tuple[str, ...]
    pairs: frozenset[tuple[str, str]]


def quotations(summary: Summary) -> list[Quotation]:
    found: dict[str, Quotation] = {}
    for key, line in summary.prose():
        listed = _LISTED.match(line) if key == "messages" else None
        for match in [listed] if listed else _REPORTED.finditer(line):
            text = match["a"] or match["b"] or match["c"]
            pieces = [words_of(piece) for piece in _ELISION.split(text)]
            if any(pieces) and not _CLIENT_REQUEST.search(text):
                pairs = frozenset(pair for piece in pieces for pair in pairwise(piece))
                found[text] = Quotation(text, tuple(word for piece in pieces for word in piece), pairs)
    return list(found.values())


def never_typed(quoted: list[Quotation], typed: Iterable[str]) -> list[Quotation]:
    """Those that none of the texts is, even loosely. The texts are read only as far as needed."""
    for whole in typed if quoted else ():
        text = whole[:_LONGEST_COMPARED]
        words = words_of(text)
        known, pairs = set(words), set(pairwise(words))
        quoted = [quotation for quotation in quoted if not _matches(quotation, text, known, pairs)]
        if not quoted:
            break
    return quoted


def may_translate(quotation: Quotation, languages: set[str]) -> bool:
    return bool(languages - {language_of(quotation.text)})


def unmatched(quotation: Quotation) -> Finding:
    reason = "Quoted as your words, but no message of yours in the transcript says this."
    return Finding("message", "unmatched", quotation.text, None, None, reason, quote=quotation.text)


def _matches(quotation: Quotation, text: str, words: set[str], pairs: set[tuple[str, str]]) -> bool:
    if not quotation.pairs:
        return words.issuperset(quotation.words)
    if len(quotation.pairs & pairs) * 2 > len(quotation.pairs):
        return True
    # Tidied up or reworded. A long text has most words by chance, so only its opening counts.
    wanted = terms(_ELISION.sub(" ", quotation.text))
    if not wanted:
        return len(words) <= 3 * len(quotation.words) and len(words.intersection(quotation.words)) * 2 >= len(words) > 0
    return len(wanted & terms(text[: 400 + 3 * len(quotation.text)])) * 3 >= len(wanted) * 2
