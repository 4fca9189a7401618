"""Secrets that are known by the name beside them: in an assignment, a header, a flag or a sentence."""

import re
from collections.abc import Iterator

from passdown.text.patterns import lazy
from passdown.text.secrets.names import SECRET_KEY, STEM, NameKind, SecretName, secret_names
from passdown.text.secrets.values import (
    Span,
    Value,
    is_description,
    is_issued,
    is_random,
    is_unlike_a_name,
    is_varied,
    real_value_at,
    whole_span,
)

# From a name's end to its value: `": `, `=`, `>` of a tag, `" value=`, `', ` between arguments, ` | ` between cells.
_ASSIGNMENT = lazy(
    r"(?:\\?[\"'`]|\*\*)?\]?(?:: ?(?:str|string|String|&str)(?= ?=))?[ \t]{0,20}(?P<link>=>|:=|\?=|=(?!=)|:(?!:)|：)"
    r"(?:\*\*(?= ))?(?:[ \t]{0,20}(?<!=)(?<!= )(?:[|>]-?)?\n\s{0,40}|[ \t]{0,20})"
    r"(?:[bru](?=[\"']))?"
    r"|(?P<tag>>)|[\"']?,?\s{1,40}[\"']?value[\"']?[:=] ?"
    r"|[\"'](?P<argument>, ?)(?=[\"'])"
    r"|`? {1,20}(?P<cell>\|) {1,20}"
)
# The same in a sentence: ` for the staging database is now `, ` (staging): `, or only a space.
_SENTENCE = lazy(
    r"(?i)[`*\"']{0,2}(?: \([^()\n]{1,40}\)"
    r"| (?:for|of|on|to|in|du|de|für|para|от|для)(?: [^\s,;]{1,40}(?<![.!?])){1,5}?)?"
    r"(?P<verb>(?:'s| is| was| will be| should be| to| as| ist| lautet| est| es| é| [-–—→]| ->|:| =)"
    r"(?: now| still| just| set to| this| as follows)?:?"
    r"\s{1,8}| ?(?:是|为|為|は|는|은)[:： \n]{0,3})|[`*\"']{0,2} {1,4}\(?|(?<=[^\x00-\u2e7f])"
)
# What sets a value apart: a fence around it alone, as in "```text\nVALUE\n```", or a quotation's mark.
_SET_APART = lazy(
    r"\s{0,8}(?:(?:`{3,9}|~{3,9})(?:\w{0,20}\n\s{0,20}| ?)(?=[^\s`]{1,4096}\s{0,20}(?:```|~~~))"
    r"|(?<=\n)> (?=\S{1,200}(?:\n|\Z)))"
)
_STATING_VERB = lazy(r"(?: is|:|'s) ?(?:now )?:?\s*`?$")  # is now
_SCHEME = lazy(r"(?i)(?:bearer|basic|token|apikey|bot) +")  # Bearer
# settings.api_key, fetch_token(user), user_input
_EXPRESSION = lazy(r"[!&*@]?[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*(?:[(\[<]&?[\w.,()\[\]<>=*:+/{}-]*|!)?")
# sha256(, process.env
_CALL_OR_ATTRIBUTE = lazy(r"[^(\[<]*[a-z_A-Z](?:\d{0,3}[(\[<]|(?:\??\.|::|->)[a-zA-Z_]+(?:$|\W))")
_COMPARISON = lazy(r"\d{1,3}(?:\.\d+)?[/<>=]")  # 0.3<
_SETTING = lazy(r"[A-Za-z_-]{3,}=[^=]")  # mode=a
_PLAIN_WORD = lazy(r"(?:[^\W_]|[!?-]){4,}")  # swordfish!
# What follows a value that is all that is said: a full stop, the line's end, ` host:`
_END_OF_STATEMENT = lazy(r"[.,;!)]?[ \t]*(?:$|\n|#)|[.,;] | +(?:[\w-]+[:=]|and\b)")
_BEFORE_NAME = lazy(r"(?<!\S)([^\s]{6,80}) (?:as|is) (?:the|my|our|your|its|a) (?:\w{1,20} )?$")  # VALUE as the
_UUID = lazy(r"(?i)[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")  # 123e4567-e89b-12d3-a456-426614174000
_COOKIE = lazy(r"[\w.-]{1,60}=([^\s;:\"'`]{0,4096})(; ?)?")  # theme=dark;
# Markdown's marks do not make a string of what they hold.
_UNQUOTED = ("", "`", "**")


def named_values(text: str) -> Iterator[Span]:
    done = 0
    for name in secret_names(text):
        for span in _values_of(name, text) if name.end > done else ():
            done = max(done, span[1])
            yield span


def _values_of(name: SecretName, text: str) -> Iterator[Span]:
    sentence = _SENTENCE.match(text, name.end)
    verb = bool(sentence and sentence["verb"])
    if apart := _SET_APART.match(text, sentence.end() if sentence else name.end):
        value = _value_at(text, apart.end(), name.kind)
        if value and _is_set_apart(name, verb, value):
            yield whole_span(text, value)
            return
    if assignment := _ASSIGNMENT.match(text, name.end):
        at = assignment.end()
        if name.text.lower().endswith("cookie"):
            yield from _cookies(text, at)
        scheme = _SCHEME.match(text, at + text.startswith(("'", '"'), at))
        if value := _value_at(text, scheme.end() if scheme else at, name.kind):
            if is_issued(value.text) if scheme else _is_assigned(text, name, assignment, value):
                yield whole_span(text, value)
                return
            if assignment["link"]:
                return
    if sentence and (value := _value_at(text, sentence.end(), name.kind)) and _is_told(text, name, verb, value):
        yield whole_span(text, value)
    elif name.kind != "vague" and (before := _BEFORE_NAME.search(text, max(0, name.start - 120), name.start)):
        value = _value_at(text, before.start(), "vague")
        if value and is_unlike_a_name(value.text):
            yield value.span


def _cookies(text: str, at: int) -> Iterator[Span]:
    while cookie := _COOKIE.match(text, at):
        if len(cookie[1]) >= 8 and is_varied(cookie[1][:200]):
            yield cookie.span(1)
        if not cookie[2]:
            return
        at = cookie.end()


def _value_at(text: str, at: int, kind: NameKind) -> Value | None:
    """After a vague name, a uuid is taken for an id."""
    value = real_value_at(text, at)
    is_id = value and kind == "vague" and _UUID.fullmatch(value.text) and not text.endswith("Bearer ", 0, at)
    return None if is_id else value


def _is_code(value: Value) -> bool:
    """Whether it is a call, a lookup, an attribute, or a variable that is named after what it holds."""
    word = value.text
    if value.quote not in _UNQUOTED or not _EXPRESSION.fullmatch(word) or is_random(word):
        return False
    if _CALL_OR_ATTRIBUTE.match(word):
        return True
    is_constant = word.isupper() and "_" in word[1:]
    return not any(map(str.isdecimal, word)) and (is_constant or bool(STEM.search(word.lower())))


def _is_set_apart(name: SecretName, verb: bool, value: Value) -> bool:
    """Whether a word that stands alone in a fence or a quotation, after this name, is the secret."""
    word = value.text
    if _is_code(value) or _SETTING.match(word):
        return False
    if name.kind == "password":
        is_plain = len(word) >= 4 and word.isalnum() and not is_description(word) and not word.isupper()
        return is_unlike_a_name(word) or (verb and (is_varied(word) or is_plain))
    return is_issued(word) and (name.kind == "token" or (len(word) >= 16 and is_random(word)))


def _is_assigned(text: str, name: SecretName, assignment: re.Match[str], value: Value) -> bool:
    """Whether the value that is assigned to this name is a secret, and not code, a type or a label."""
    word, lower, end = value.text, name.text.lower(), value.span[1] + len(value.quote)
    after = text[end : end + 40]
    if (assignment["tag"] and not after.startswith("</")) or (
        assignment["cell"] and not after.lstrip().startswith("|")
    ):
        return False
    if lower == "pwd" and len(word) < 6:  # It also names the working directory.
        return False
    if _COMPARISON.match(word) and not value.quote and not is_random(word):
        return False
    if name.kind == "vague":
        if any(part in lower for part in ("pass", "cred", "auth", "pwd")):
            return len(word) >= 6 and is_issued(word) and not _is_code(value)
        return len(word) >= 16 and is_random(word)
    is_setting = assignment[0] == "=" and (name.text.isupper() or name.text.startswith("-"))
    if _is_code(value) and not (is_setting and word.replace("_", "").isalpha() and not word.isupper()):
        return False
    if word.isdecimal():
        return len(word) >= (4 if name.kind == "password" else 8)
    if assignment["argument"] or assignment["cell"]:
        return is_unlike_a_name(word)
    if name.kind == "token" and lower.endswith("_key") and not SECRET_KEY.search(lower):
        return is_issued(word)
    if is_setting or is_issued(word) or (name.kind == "password" and is_varied(word)):
        return True
    if lower == "token":  # It may be a lexer's.
        return False
    if value.quote not in _UNQUOTED:
        is_label = STEM.search(word.lower()) and (" " in word or word.istitle() or "_" in word)
        return not (is_label or "%s" in word)
    if is_description(word) or not _PLAIN_WORD.fullmatch(word):
        return False
    if assignment[0] == "=" or assignment["tag"]:
        return not after.startswith((",", ")"))  # Else it is a keyword argument.
    if assignment["link"] == "=":
        return name.kind == "password" and not after.partition("\n")[0].strip()
    is_type = word[0].isupper() and not name.text.isupper() and name.kind == "token"
    return not is_type and _ends_statement(text, value)


def _is_told(text: str, name: SecretName, verb: bool, value: Value) -> bool:
    """Whether the word after this name in a sentence is the secret. `verb` is whether one such as "is" joins them."""
    word, is_flag = value.text, name.text.startswith("-")
    if _is_code(value) or _SETTING.match(word):
        return False
    if name.text.lower() == "bearer":
        return len(word) >= 8 and is_issued(word)
    if name.kind == "vague":
        return len(word) >= 16 and is_random(word)
    if name.kind == "token":
        return is_issued(word) and (verb or is_flag or len(word) >= 8)
    if is_unlike_a_name(word) or (is_varied(word) and verb) or (word.isdecimal() and len(word) >= (4 if verb else 6)):
        return True
    if is_description(word):
        return False
    if value.quote in ("'", '"', "“"):
        return verb or name.text.isupper() or is_flag or " " in name.text
    if name.text.startswith("--"):
        return len(word) >= 6
    stated = verb and name.text.isascii() and _STATING_VERB.search(text[max(0, value.span[0] - 10) : value.span[0]])
    return bool(stated) and len(word) >= 5 and word.isalpha() and (value.quote == "`" or _ends_statement(text, value))


def _ends_statement(text: str, value: Value) -> bool:
    """Whether the word is all that is said, and not the start of a phrase."""
    return bool(_END_OF_STATEMENT.match(text, value.span[1] + len(value.quote)))
