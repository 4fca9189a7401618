"""Telling languages apart, only as finely as it takes to know that one text may be a translation of another."""

from passdown.text.words import words_of

ENGLISH = "English"
OTHER_LATIN = "another language in Latin script"
OTHER_SCRIPT = "another script"

_ENGLISH_WORDS = words_of("the and for with to of from that is add fix write update run never always keep not don't")
_OTHER_LATIN_WORDS = words_of(
    "de del der den des le les la las los el un une una um uma que qui pour avec dans est et pas para por con il che "
    "het een und das die ist nicht mit ein eine zu bitte och att nie yang dan bir da dos em du sur auf auch voor niet"
)
_FIRST_NOT_LATIN = "\u0250"
_SAMPLE = 20_000


def language_of(text: str) -> str:
    """One of the three above, or "" if the text is too short to show it."""
    words = words_of(text[:_SAMPLE])
    if sum(word >= _FIRST_NOT_LATIN for word in words) * 3 > len(words):
        return OTHER_SCRIPT
    english = sum(word in _ENGLISH_WORDS for word in words)
    other = sum(word in _OTHER_LATIN_WORDS or not word.isascii() for word in words)
    if other > english and other * 12 > len(words):
        return OTHER_LATIN
    return ENGLISH if english else ""
