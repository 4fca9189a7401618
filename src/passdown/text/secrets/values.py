"""The value that follows a secret's name or flag: where it ends, and whether it looks real."""

import re
from typing import NamedTuple

from passdown.text.patterns import lazy

MASK = "[secret]"
Span = tuple[int, int]

# A value is judged by this much of it.
_JUDGED = 256
_CLOSERS = {'"': '"', "'": "'", "`": "`", "**": "**", "“": "”", "‘": "’", "「": "」", "«": "»", '\\"': '\\"'}
# A value without quotes: `abc` in `abc&page=2`. It ends at a space, a quotation mark, Chinese, Japanese or Korean text,
# or the next pair of a query or a list.
_BARE = lazy(
    r"(?:(?![&;,][A-Za-z][a-z_]{1,20}(?:[ .-]?[A-Za-z]{1,20}){0,2}=|\\[nr\"]|</|&& )"
    rf"[^\s\"'`“”«»\u2e80-\ud7ff\uff00-\uffef]){{1,{_JUDGED}}}"
)
_REST_OF_WORD = lazy(r"[^\s\"'`]*")  # abc, in abc" def
# ${TOKEN}, <your key>, xxx, your-secret-here
_PLACEHOLDER = lazy(
    r"\$\{.*|\$\(.*|\{\{.*|<[\w -]*>?|\{[\w.\[\]]*\}?|%\(?\w+[%)]?s?|#\{.*|\[[\w -]*\]?|\W*|[xX*_.-]{3,}"
    r"|.{0,12}(?:\.\.\.|…)"
    r"|(?i:your[\w -]*|[a-z_ -]*[_ -]here|redacted|placeholder|todo|tbd|true|false|null|none|nil|undefined|yes|no|n/a)"
)
_VARIABLE = lazy(r"\$(?:[A-Z_][A-Z0-9_]*|[A-Za-z_:.]+|\d)")  # $CI_TOKEN
_GENERIC = lazy(r"(?i)(?:db_?|my_?)?(?:pass(?:word|wd)?|pwd?|token|secret|api_?key)")  # mypassword
# Words with a digit in them that are no secret: sha256, 64-bit, v1.2.3, notes2.md, ENT-221
_TECHNICAL = lazy(
    r"(?i)(?:sha|md|aes|rsa|hs|rs|es|ed|base|utf|argon|pbkdf|bcrypt|oauth|u?int|float|uuid|ipv|x|pkcs|rfc|iso|hmac)"
    r"[a-z-]{0,6}\d{1,5}(?:id|array|[-_/][\w-]{1,12})?|\d[\d,.]{0,6}[+-]?(?:[a-z]{1,2}|-[a-z-]+|chars?|bits?|bytes?|days?)"
    r"|v?\d+(?:[.,:/-]\d+)+\w{0,3}|[\w./-]+\.[a-z]{1,4}(?:[:-]\d+)*|[a-z]{2,6}-\d{1,5}|#[\da-f]{1,8}"
)
_DIGIT_OR_SIGN = lazy(r"\d|[@#$%^&*+=~]|[!?]\w")  # the @ of p@ssword
_CHANGE_OF_CLASS = lazy(r"[a-z](?=[A-Z\d])|\d(?=[A-Za-z])|[A-Z](?=\d)")  # q, 7 and p, in q7Zp2
_WORD = lazy(r"[A-Za-z][a-z]{2,}")  # Token, in useToken2
_NAME_OR_ADDRESS = lazy(r"[a-z]+(?:[_.-][a-z]*\d{0,4})+|\S+@\S+\.\w+")  # invoices_v2, dev@example.com
_PADDED_BASE64 = lazy(r"[\w+/]{8,}={1,2}")  # YXBwOnN3bw==
# Where a secret is kept, and not the secret: ~/.ssh/key, https://vault, --password-stdin
_LOCATION = lazy(r"[a-z]+://|(?:~|\.{1,2})/|/[a-z]+(?:/|$)|/Users/|[A-Z]:\\|--?[a-z][a-z-]*(?:=|$)|\[secret")
# What a sentence, a declaration or a table says about a password: required, string, wrong
_DESCRIPTION = lazy(
    r"(?i)[a-z-]+(?:ed|ing|ly|ble|ive|ful|less|ous|ory|ary|ent|tion|ique)|str(?:ing)?|text|bytes|bool(?:ean)?|int|number|any"
    r"|(?:var)?char|wrong|right|(?:in)?correct|(?:in)?valid|empty|blank|weak|strong|short|long|fine|good|bad|ok(?:ay)?|set"
    r"|unset|reset|sent|kept|lost|gone|old|new|same|stale|(?:un)?known|hidden|shown|given|forgotten|broken|secret|private"
    r"|public|(?:in)?secure|(?:un)?safe|optional|plain(?:text)?|random|there|here|below|above|it|this|that|them|me|you|not"
    r"|what|mine|yours|ours|theirs|enough|too|one|both|default|bcrypt|scrypt|hash|\w*pass\w*|field|login|sign|continue|see"
    r"|flags?|options?|arguments?|parameters?"
)


class Value(NamedTuple):
    """`text` is without its quotation marks, and may be only the start of what `span` covers."""

    text: str
    span: Span
    quote: str = ""


def value_at(text: str, start: int) -> Value | None:
    """A quoted value, else the word that starts there less the punctuation of the sentence around it."""
    if quote := next((opener for opener in _CLOSERS if text.startswith(opener, start)), ""):
        start, closer = start + len(quote), re.escape(_CLOSERS[quote])
        if inside := re.compile(rf"((?:(?!{closer})(?:\\.|[^\n\\])){{0,{_JUDGED}}}){closer}").match(text, start):
            return Value(inside[1], inside.span(1), quote) if inside[1][:1].strip() else None
    if not (found := _BARE.match(text, start)):
        return None
    word = found[0] if found[0].endswith("...") else found[0].rstrip(".,;:)]}*>|")
    return Value(word, (start, start + len(word))) if word else None


def real_value_at(text: str, start: int) -> Value | None:
    """Like `value_at`, but not a blank to fill in, nor the place where the secret is kept."""
    value = value_at(text, start)
    return None if value is None or is_placeholder(value.text, value.quote) or _LOCATION.match(value.text) else value


def whole_span(text: str, value: Value) -> Span:
    """The value's span, with the rest of one that was too long to judge."""
    start, end = value.span
    rest = _REST_OF_WORD.match(text, end) if end - start > _JUDGED - 8 and not value.quote else None
    return start, rest.end() if rest else end


def is_placeholder(value: str, quote: str = "", *, generic: bool = False) -> bool:
    """Whether it is a variable, a template or a blank to fill in. With `generic`, so is a word such as "password"."""
    if _PLACEHOLDER.fullmatch(value) or (generic and _GENERIC.fullmatch(value)):
        return True
    return bool(_VARIABLE.fullmatch(value)) and (quote != "'" or value.isupper())


def is_description(value: str) -> bool:
    """Whether it is a word that describes a password, such as "required"."""
    return bool(_DESCRIPTION.fullmatch(value))


def is_varied(value: str) -> bool:
    """Whether it mixes letters with digits or signs as no word, version or file name does."""
    if len(value) < 6 or " " in value or _TECHNICAL.fullmatch(value) or not any(map(str.isalpha, value)):
        return False
    return bool(_DIGIT_OR_SIGN.search(value)) or is_random(value)


def is_unlike_a_name(value: str) -> bool:
    """Whether it is varied, and also no path, identifier or mail address."""
    return is_varied(value) and "/" not in value and "]." not in value and not _NAME_OR_ADDRESS.fullmatch(value)


def is_issued(value: str) -> bool:
    """Whether it looks as services issue tokens: random, or at least letters and digits that spell no name."""
    return (is_random(value) and len(value) >= 8) or is_unlike_a_name(value) or bool(_PADDED_BASE64.fullmatch(value))


def is_random(value: str) -> bool:
    """Random text changes between digits, capitals and small letters far more often than a name or a path does."""
    value = value[:_JUDGED]
    words = _WORD.findall(value) if value != value.lower() else []
    in_words = sum(len(word) for word in words if not set(word).isdisjoint("aeiouyAEIOU"))
    return len(_CHANGE_OF_CLASS.findall(value)) >= max(3, len(value) / 5) and in_words < len(value) * 0.6
