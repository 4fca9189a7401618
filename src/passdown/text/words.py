"""Words and case: what a text says, and what two texts have in common. Any script will do."""

import unicodedata
from functools import lru_cache

from passdown.text.patterns import lazy

CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# Characters from this one on are written without spaces between words.
FIRST_WIDE = CJK[0]

# "export", "2nd", or one character of CJK.
_WORD = lazy(rf"[{CJK}]|[^\W_{CJK}]+")
# A run of CJK, a part of an identifier such as "CSV" and "Writer" in CSVWriter, or a number such as "3.11".
_TERM = lazy(r"[^\W\x00-\u2fff]+|[A-Z]+(?![a-z\u00c0-\u024f])|[A-Z]?[a-z\u00c0-\u1fff]+|\d+(?:\.\d+)*")
_COMMON_WORDS = """
about actually after again all already also always and any anything are back because been before being both
but can could did didn does doesn doing don done each else even ever every everything first for from get gets
going good got great had has have here how into isn its just know let lets like look looking looks make maybe
might more most much must need needs never new next not now off okay one only other our out over please probably
quite really right same see seems should some something still sure take than thank thanks that the their them
then there these they thing things think this those though too try use used using very want was way well were
what when where whether which while who why will with would yeah yes yet you your
"""
_COMMON = frozenset(_COMMON_WORDS.split())
_PUNCTUATION = ".,;:!?\"'`()“”‘’。，；：！？「」"
_LONGEST_WORD = 40
_ASCII = bytes(range(128))
# The "ing" of "rounding".
_ENDING = lazy(r"(?<=\w{3})(?:ing|ed|es|e|s)$")


def fold(text: str) -> str:
    """The form in which texts are compared: lower case, plain apostrophes, and accents joined to their letters."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFC", text).casefold().replace("’", "'")


def fold_to_bytes(text: str) -> bytes:
    """`fold(text)` in UTF-8. It is much faster where all that is not ASCII has no case, like dashes and arrows."""
    data = text.encode(errors="surrogatepass").replace("’".encode(), b"'")
    others = data.translate(None, _ASCII).decode(errors="surrogatepass")
    if fold(others) == others and not any(map(unicodedata.combining, set(others))):
        return data.lower()
    return fold(text).encode(errors="surrogatepass")


def words_of(text: str) -> list[str]:
    """The text's words, without case or punctuation. In CJK each character is a word."""
    return _WORD.findall(fold(text).replace("'", ""))


def holds_words(text: str, phrase: str) -> bool:
    """Whether the text has the phrase in whole words, whatever their case and the punctuation around them."""
    whole, part = (" ".join(word.strip(_PUNCTUATION) or word for word in fold(one).split()) for one in (text, phrase))
    return f" {part} " in f" {whole} "


@lru_cache(maxsize=1024)
def terms(text: str) -> frozenset[str]:
    """The stems that say what a text is about. Identifiers count by their parts, and CJK by pairs of characters."""
    found: set[str] = set()
    for word in set(_TERM.findall(text)):
        if word[0] >= FIRST_WIDE:
            found.update(word[index : index + 2] for index in range(len(word) - 1))
        elif word[0].isdigit():
            found.add(word)
        elif len(word) > 2 and (stem := _stem(word[:_LONGEST_WORD])):
            found.add(stem)
    return frozenset(found)


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return "" if (word := fold(word)) in _COMMON else _ENDING.sub("", word[:9])[:6]


def covered(text: str, by: frozenset[str]) -> float:
    """The share of the text's terms that are among these."""
    own = terms(text)
    return len(own & by) / len(own) if own else 0.0


def length_of(*texts: str) -> int:
    """Roughly the length that the texts would have in English: a character of CJK says as much as three letters."""
    return len("".join(texts).encode(errors="replace"))
