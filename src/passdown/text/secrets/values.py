"""The value that follows a secret's name or flag: where it ends, and whether it looks real."""

import re
from typing import NamedTuple

MASK = "[secret]"
Span = tuple[int, int]

# A value is judged by this much of it.
_JUDGED = 256
_CLOSERS = {'"': '"', "'": "'", "`": "`", "“": "”", "‘": "’", "「": "」", "«": "»", '\\"': '\\"'}
# It ends at a space, a quotation mark, Chinese, Japanese or Korean text, or the next pair of a query or a list.
_BARE = (
    r"(?:(?![&;,][A-Za-z][a-z_]{1,20}(?:[ .-]?[A-Za-z]{1,20}){0,2}=|\\[nr\"]|</|&& )"
    r"[^\s\"'`“”«»\u2e80-\ud7ff\uff00-\uffef])"
)
_PLACEHOLDER = (
    r"\$\{.*|\$\(.*|\{\{.*|<[\w -]*>?|\{[\w.\[\]]*\}?|%\(?\w+[%)]?s?|#\{.*|\[[\w -]*\]?|\W*|[xX*_.-]{3,}"
    r"|.{0,12}(?:\.\.\.|…)"
    r"|(?i:your[\w -]*|[a-z_ -]*[_ -]here|redacted|placeholder|todo|tbd|true|false|null|none|nil|undefined|yes|no|n/a)"
)
_VARIABLE = r"\$(?:[A-Z_][A-Z0-9_]*|[A-Za-z_:.]+|\d)"
_GENERIC = r"(?i)(?:db_?|my_?)?(?:pass(?:word|wd)?|pwd?|token|secret|api_?key)"
# Words with a digit in them that are no secret: algorithms, sizes, versions, dates and files.
_TECHNICAL = (
    r"(?i)(?:sha|md|aes|rsa|hs|rs|es|ed|base|utf|argon|pbkdf|bcrypt|oauth|u?int|float|uuid|ipv|x|pkcs|rfc|iso|hmac)"
    r"[a-z-]{0,6}\d{1,5}(?:id|array|[-_/][\w-]{1,12})?|\d[\d,.]{0,6}[+-]?(?:[a-z]{1,2}|-[a-z-]+|chars?|bits?|bytes?|days?)"
    r"|v?\d+(?:[.,:/-]\d+)+\w{0,3}|[\w./-]+\.[a-z]{1,4}(?:[:-]\d+)*|[a-z]{2,6}-\d{1,5}|#[\da-f]{1,8}"
)
_CHANGE_OF_CLASS = r"[a-z](?=[A-Z\d])|\d(?=[A-Za-z])|[A-Z](?=\d)"


class Value(NamedTuple):
    """`text` is without its quotation marks, and may be only the start of what `span` covers."""

    text: str
    span: Span
    quote: str = ""


def value_at(text: str, start: int) -> Value | None:
    """A quoted value, else the word that starts there less the punctuation of the sentence around it."""
    if quote := next((opener for opener in _CLOSERS if text.startswith(opener, start)), ""):
        start, closer = start + len(quote), re.escape(_CLOSERS[quote])
        if inside := re.compile(rf"((?:(?!{closer})(?:\\.|[^\r\n\\])){{0,{_JUDGED}}}){closer}").match(text, start):
            return Value(inside[1], inside.span(1), quote) if inside[1][:1].strip() else None
    if not (found := re.compile(f"{_BARE}{{1,{_JUDGED}}}").match(text, start)):
        return None
    word = found[0] if found[0].endswith("...") else found[0].rstrip(".,;:)]}*>|")
    return Value(word, (start, start + len(word))) if word else None


def whole(text: str, value: Value) -> Span:
    """With the rest of a value too long to judge."""
    start, end = value.span
    rest = re.compile(r"[^\s\"'`]*").match(text, end) if end - start > _JUDGED - 8 and not value.quote else None
    return start, rest.end() if rest else end


def is_placeholder(value: str, quote: str = "", *, generic: bool = False) -> bool:
    """A variable, a template or a blank to fill in. With `generic`, also a word such as "password"."""
    if re.fullmatch(_PLACEHOLDER, value) or (generic and re.fullmatch(_GENERIC, value)):
        return True
    return bool(re.fullmatch(_VARIABLE, value)) and (quote != "'" or value.isupper())


def is_varied(value: str) -> bool:
    """It mixes letters with digits or signs as no word, version or file name does."""
    if len(value) < 6 or " " in value or re.fullmatch(_TECHNICAL, value) or not re.search(r"[^\W\d_]", value):
        return False
    return bool(re.search(r"\d|[@#$%^&*+=~]|[!?]\w", value)) or is_random(value)


def is_random(value: str) -> bool:
    """Random text changes between digits, capitals and small letters far more often than a name or a path does."""
    value = value[:_JUDGED]
    words = re.findall(r"[A-Za-z][a-z]{2,}", value) if value != value.lower() else []
    in_words = sum(len(word) for word in words if re.search("[aeiouyAEIOU]", word))
    return len(re.findall(_CHANGE_OF_CLASS, value)) >= max(3, len(value) / 5) and in_words < len(value) * 0.6
