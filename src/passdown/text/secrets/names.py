"""Secrets that are known by the name before them: in an assignment, a header, a flag or a sentence."""

import re
from collections.abc import Iterator
from typing import Literal

from passdown.text.secrets.values import Span, Value, is_placeholder, is_random, is_varied, value_at, whole

# A password can be any word. A `token` is what a service issues. A `vague` name often means something else.
_Kind = Literal["password", "token", "vague"]

_OTHER_LANGUAGES = (
    "passwort|kennwort|wachtwoord|mot de passe|contraseña|senha|hasło|şifre|mật khẩu|пароль|токен|ключ"
    "|密码|密碼|口令|密钥|令牌|パスワード|トークン|비밀번호|암호|토큰"
)
_STEM = rf"{_OTHER_LANGUAGES}|pass|pw|secret|token|key|cred|auth|bearer|cookie|sig|salt|login|identified by"
_PASSWORD = r"\w*pass(?:word|wd|phrase|code)\d*|(?:db|my)?(?:pass|pwd?)|sshpass|psk|requirepass"
_TOKEN = r"\w*(?:secret|token|apikey|accesskey|secretkey|privatekey)\d*"
_VAGUE = r"key|secrets|credentials?|creds|auth|authorization|bearer|cookie|sig|signature|salt|login"
_KEY_OF = r"api|access|secret|private|auth|signing|encryption|master|license|account|app|client|service|admin|role"
_NO_KEY = r"public|pub|primary|foreign|sort|partition|cache|idempotency|object|ssh|host|storage|first|second|next|page"
# After the word, these make the name that of something about the secret.
_ABOUT = (
    r"file(?:name)?|path|dir|ur[li]|endpoint|names?|ids?|arn|ref|len(?:gth)?|min|max|size|count|limit|budget|usage|ttl"
    r"|expir\w*|lifetime|timeout|age|type|kind|field|input|label|header|env|var|policy|prefix|pattern|regex|required"
    r"|enabled|mode|method|provider|algorithm|rounds|reset|error|message|hint|stdin|command|cmd|rate|through|manager"
)

# From the name's end to the value.
_PAIR = (
    r"(?:\\?[\"'`]|\*\*)?\]?(?:: ?(?:str|string|String|&str)(?= ?=))?[ \t]{0,20}(?P<link>=>|:=|\?=|=(?!=)|:(?!:)|：)"
    r"(?:\*\*(?= ))?(?:[ \t]{0,20}(?<!=)(?<!= )(?:[|>]-?)?\r?\n\s{0,40}|[ \t]{0,20})"
    r"(?:[bru](?=[\"']))?"
    r"|(?P<tag>>)|[\"']?,?\s{1,40}[\"']?value[\"']?[:=] ?"
    r"|[\"'](?P<argument>, ?)(?=[\"'])"
    r"|`? {1,20}(?P<cell>\|) {1,20}"
)
_TOLD = (
    r"(?i)[`*\"']{0,2}(?: (?:for|of|on|to|in|du|de|für|para|от|для)(?: [^\s,;]{1,40}(?<![.!?])){1,5}?)?"
    r"(?P<verb>(?:'s| is| was| will be| should be| to| as| ist| lautet| est| es| é| [-–—]|:| =)"
    r"(?: now| still| just| set to)?:?"
    r"\s{1,4}| ?(?:是|为|為|は|는|은)[:： ]{0,2})|[`*\"']{0,2} {1,4}\(?|(?<=[^\x00-\u2e7f])"
)
_SCHEME = r"(?i)(?:bearer|basic|token|apikey|bot) +"
_CODE = r"[!&*@]?[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*(?:[(\[<]&?[\w.,()\[\]<>=*:+/{}-]*|!)?"
# What a sentence or a declaration says of a password.
_DESCRIBES = (
    r"(?i)[a-z-]+(?:ed|ing|ly|ble|ive|ful|less|ous|ory|ary|ent|tion|ique)|str(?:ing)?|text|bytes|bool(?:ean)?|int|number|any"
    r"|(?:var)?char|wrong|right|(?:in)?correct|(?:in)?valid|empty|blank|weak|strong|short|long|fine|good|bad|ok(?:ay)?|set"
    r"|unset|reset|sent|kept|lost|gone|old|new|same|stale|(?:un)?known|hidden|shown|given|forgotten|broken|secret|private"
    r"|public|(?:in)?secure|(?:un)?safe|optional|plain(?:text)?|random|there|here|below|above|it|this|that|them|me|you|not"
    r"|what|mine|yours|ours|theirs|enough|too|one|both|default|bcrypt|scrypt|hash|\w*pass\w*|field|login|sign|continue|see"
    r"|flags?|options?|arguments?|parameters?"
)
_ENDS = r"[.,;!)]?[ \t]*(?:$|\r|\n|#)|[.,;] | +(?:[\w-]+[:=]|and\b)"
# The name comes after the value, or the value after a user's name.
_BEFORE_NAME = r"(?<!\S)([^\s]{6,80}) (?:as|is) (?:the|my|our|your|its|a) (?:\w{1,20} )?$"
_AFTER_USER = r"(?:[ \w]{0,24}(?::| is| are| as| with))? [`\"']?[\w.@+-]{1,60}[`\"']?(?: ?/ ?|:)"
_PLACE = r"[a-z]+://|(?:~|\.{1,2})/|/[a-z]+(?:/|$)|/Users/|[A-Z]:\\|--?[a-z][a-z-]*(?:=|$)|\[secret"
_UUID = r"(?i)[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"
_COOKIE = r"[\w.-]{1,60}=([^\s;:\"'`]{0,4096})(; ?)?"


def named_values(text: str) -> Iterator[Span]:
    done = 0
    # Ignoring case makes a search several times slower. Only the dotted I grows longer in lower case.
    for stem in re.finditer(_STEM, text.replace("İ", "i").lower()):
        if stem.start() < done:
            continue
        foreign = f"|{stem[0]}|" in f"|{_OTHER_LANGUAGES}|"
        start, end = stem.span() if foreign or " " in stem[0] else _name_around(text, stem.start(), stem.end())
        done, name = end, text[start:end]
        if kind := "password" if foreign or " " in name else _kind(name, text[max(0, start - 12) : start]):
            for span in _values(text, start, end, kind):
                done = max(done, span[1])
                yield span


def _name_around(text: str, start: int, end: int) -> Span:
    before = re.match(r"[\w.-]*", text[max(0, start - 60) : start][::-1], re.ASCII)
    after = re.match(r"(?:[.-]?\w)*", text[end : end + 60], re.ASCII)
    return start - (before.end() if before else 0), end + (after.end() if after else 0)


def _kind(name: str, before: str) -> _Kind | None:
    own = name if name.endswith(".key") else name.rpartition(".")[2]  # token.kind is no token.
    parts = [part.lower() for part in re.findall(r"[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*", own)]
    for at, part in reversed(list(enumerate(parts))):
        previous = parts[at - 1] if at else "".join(before.lower().split()[-1:])
        if re.fullmatch(_ABOUT, part) or (part in ("key", "token", "pass") and re.fullmatch(_NO_KEY, previous)):
            return None
        if re.fullmatch(_PASSWORD, part):
            return "vague" if name.lower() == "pass" or name == "PWD" or part == "pass" != parts[-1] else "password"
        if part == "key" and (re.fullmatch(_KEY_OF, previous) or (at and name.isupper())):
            return "token"
        if re.fullmatch(_TOKEN, part):
            return "token"
        if re.fullmatch(_VAGUE, part) and at == len(parts) - 1 and not (at and part == "key" and "secret" in parts):
            return "vague"
    return None


def _values(text: str, start: int, end: int, kind: _Kind) -> Iterator[Span]:
    name = text[start:end]
    if pair := re.compile(_PAIR).match(text, end):
        at = pair.end()
        if name.lower().endswith("cookie"):
            yield from _cookies(text, at)
        scheme = re.compile(_SCHEME).match(text, at + text.startswith(("'", '"'), at))
        if value := _real_value(text, scheme.end() if scheme else at, kind):
            if _is_issued(value.text) if scheme else _is_assigned(text, name, kind, pair, value):
                yield whole(text, value)
                return
            if pair["link"]:
                return
    told = re.compile(_TOLD).match(text, end)
    if (
        told
        and (value := _real_value(text, told.end(), kind))
        and _is_told(text, name, kind, bool(told["verb"]), value)
    ):
        yield whole(text, value)
    elif name.lower() in ("login", "credentials", "creds") and (user := re.compile(_AFTER_USER).match(text, end)):
        if (value := _real_value(text, user.end(), kind)) and _is_unlike_a_name(value.text):
            yield value.span
    elif kind != "vague" and (found := re.compile(_BEFORE_NAME).search(text, max(0, start - 120), start)):
        value = _real_value(text, found.start(), "vague")
        yield from [value.span] if value and _is_unlike_a_name(value.text) else []


def _cookies(text: str, at: int) -> Iterator[Span]:
    while cookie := re.compile(_COOKIE).match(text, at):
        if len(cookie[1]) >= 8 and is_varied(cookie[1][:200]):
            yield cookie.span(1)
        if not cookie[2]:
            return
        at = cookie.end()


def _real_value(text: str, at: int, kind: _Kind) -> Value | None:
    """Not a blank to fill in, nor the place where the secret is kept, nor a uuid that may only be an id."""
    value = value_at(text, at)
    if value is None or is_placeholder(value.text, value.quote) or re.match(_PLACE, value.text):
        return None
    return None if kind == "vague" and re.fullmatch(_UUID, value.text) and text[at - 7 : at] != "Bearer " else value


def _is_code(value: Value) -> bool:
    """An expression: a call, a lookup, an attribute, or a variable that is named after what it holds."""
    if value.quote not in ("", "`") or not re.fullmatch(_CODE, value.text) or is_random(value.text):
        return False
    if re.match(r"[^(\[<]*[a-z_A-Z](?:\d{0,3}[(\[<]|(?:\??\.|::|->)[a-zA-Z_]+(?:$|\W))", value.text):
        return True
    return not re.search(r"\d", value.text) and bool(
        re.search(_STEM, value.text.lower()) or re.fullmatch(r"[A-Z]+_[A-Z_]+", value.text)
    )


def _is_unlike_a_name(value: str) -> bool:
    return (
        is_varied(value)
        and "/" not in value
        and "]." not in value
        and not re.fullmatch(r"[a-z]+(?:[_.-][a-z]*\d{0,4})+|\S+@\S+\.\w+", value)
    )


def _is_issued(value: str) -> bool:
    """As services issue them: long and random, or at least letters and digits that spell no name."""
    return (
        (is_random(value) and len(value) >= 8)
        or _is_unlike_a_name(value)
        or bool(re.fullmatch(r"[\w+/]{8,}={1,2}", value))
    )


def _is_assigned(text: str, name: str, kind: _Kind, pair: re.Match[str], value: Value) -> bool:
    word = value.text
    after = text[(end := value.span[1] + len(value.quote)) : end + 40]
    if (pair["tag"] and not after.startswith("</")) or (pair["cell"] and not after.lstrip().startswith("|")):
        return False
    if re.match(r"\d{1,3}(?:\.\d+)?[/<>=]", word) and not value.quote and not is_random(word):
        return False  # A constant or a comparison.
    if kind == "vague":
        least = 6 if re.search(r"(?i)pass|cred|auth|pwd", name) else 16
        return len(word) >= least and _is_issued(word) and not _is_code(value) and (least == 6 or is_random(word))
    setting = pair[0] == "=" and (name.isupper() or name.startswith("-"))
    if _is_code(value) and not (setting and re.fullmatch(r"[a-z_]+", word, re.IGNORECASE) and not word.isupper()):
        return False
    if word.isdecimal():
        return len(word) >= (4 if kind == "password" else 8)
    if pair["argument"] or pair["cell"]:
        return _is_unlike_a_name(word)
    if kind == "token" and name.upper().endswith("_KEY") and not re.search(rf"(?i){_KEY_OF}", name):
        return _is_issued(word)
    if setting or _is_issued(word) or (kind == "password" and is_varied(word)):
        return True
    if value.quote and value.quote != "`":
        # A form's label or message, or a lexer's token, is no secret.
        return (
            name.lower() != "token"
            and "%s" not in word
            and not (re.search(_STEM, word.lower()) and (" " in word or word.istitle() or "_" in word))
        )
    if re.fullmatch(_DESCRIBES, word) or name.lower() == "token" or not re.fullmatch(r"(?:[^\W_]|[!?-]){4,}", word):
        return False
    if pair[0] == "=" or pair["tag"]:
        return not after.startswith((",", ")"))  # Else a keyword argument.
    declared = word[0].isupper() and not name.isupper() and kind == "token"
    if pair["link"] == "=":
        return kind == "password" and not after.partition("\n")[0].strip()
    return not declared and _ends(text, value)


def _is_told(text: str, name: str, kind: _Kind, verb: bool, value: Value) -> bool:
    word = value.text
    if _is_code(value) or re.match(r"[A-Za-z_-]{3,}=[^=]", word):
        return False
    if kind == "vague":
        least = 8 if name.lower() == "bearer" else 16
        return len(word) >= least and (is_random(word) or least == 8) and _is_issued(word)
    if kind == "token":
        return _is_issued(word) and (verb or name.startswith("-") or len(word) >= 8)
    if _is_unlike_a_name(word) or (is_varied(word) and verb) or (word.isdecimal() and len(word) >= (4 if verb else 6)):
        return True
    if re.fullmatch(_DESCRIBES, word):
        return False
    if value.quote in ("'", '"', "“"):
        return verb or name.isupper() or name.startswith("-") or " " in name
    if name.startswith("--"):
        return len(word) >= 6
    said = (
        verb
        and name.isascii()
        and re.search(r"(?: is|:|'s) ?(?:now )?:?\s*`?$", text[max(0, value.span[0] - 10) : value.span[0]])
    )
    return bool(said) and len(word) >= 5 and word.isalpha() and (bool(value.quote) or _ends(text, value))


def _ends(text: str, value: Value) -> bool:
    """Whether the word is all that is said, and not the start of a phrase."""
    return bool(re.compile(_ENDS).match(text, value.span[1] + len(value.quote)))
