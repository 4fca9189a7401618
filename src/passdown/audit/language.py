"""Telling languages apart, only as finely as it takes to know that one text may be a translation of another."""

import re

from passdown.text.words import fold, words_of

ENGLISH = "English"

_OTHER_SCRIPT = re.compile(r"[^\W\d\x00-\u024f]")
# Common words of the other languages in Latin script, and their accents.
_NOT_ENGLISH = re.compile(
    r"\b(?:de[lrns]?|les?|las?|los|el|une?|una|uma?|que|qui|pour|avec|dans|est|et|pas|para|por|con|il|che|di|het|een"
    r"|und|das|die|ist|nicht|mit|ein|eine|zu|bitte|och|att|nie|yang|dan|bir|ve|da|dos|em|tudo|isso|du|sur|aux|della"
    r"|auf|auch|voor|niet|jest|untuk)\b(?![-./])|[\u00df-\u00f6\u00f8-\u024f]\w*"
)
_SURELY_ENGLISH = re.compile(
    r"\b(?:the|and|for|with|to|of|from|that|is|add|fix|write|update|run|never|always|keep|not|don't)\b", re.IGNORECASE
)
_SAMPLE = 20_000


def language_of(text: str) -> str:
    sample = text[:_SAMPLE]
    words = len(words_of(sample))
    if len(_OTHER_SCRIPT.findall(sample)) * 3 > words:
        return "another script"
    signs = len(_NOT_ENGLISH.findall(fold(sample)))
    # One such word among English ones is a name or a loan.
    borrowed = signs == 1 and _SURELY_ENGLISH.search(sample)
    return "another language" if signs * 12 > words and not borrowed else ENGLISH


def language_among(text: str, spoken: set[str]) -> str:
    """A few words may show no sign of their language. They are then taken to be in one that the person writes."""
    own = language_of(text)
    unclear = own == ENGLISH and not _SURELY_ENGLISH.search(text)
    return "another language" if unclear and "another language" in spoken else own
