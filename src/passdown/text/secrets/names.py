"""Finding the names that secrets go by, such as `DB_PASSWORD`, `apiKey` or "Passwort"."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from passdown.text.patterns import lazy

# A password can be any word. A `token` is what a service issues. A `vague` name often means something else.
NameKind = Literal["password", "token", "vague"]

_OTHER_LANGUAGES = (
    "passwort|kennwort|wachtwoord|mot de passe|contraseña|senha|hasło|şifre|mật khẩu|пароль|токен|ключ"
    "|密码|密碼|口令|密钥|令牌|パスワード|トークン|비밀번호|암호|토큰"
)
# A part of every such name, in lower case: the pass of db_password. The group is a whole name.
STEM = lazy(rf"({_OTHER_LANGUAGES}|identified by)|pass|pw|secret|token|key|cred|auth|bearer|cookie|sig|salt|login")
_NAME_BACKWARDS = lazy(r"(?a)[\w.-]*")  # _BD, which is DB_ reversed
_NAME_FORWARDS = lazy(r"(?a)(?:[.-]?\w)*")  # word_prod
_NAME_PART = lazy(r"[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*")  # API and Key, in APIKey
_PASSWORD = lazy(r"\w*pass(?:word|wd|phrase|code)\d*|(?:db|my)?(?:pass|pwd?)|sshpass|psk|requirepass")  # pgpassword
_TOKEN = lazy(r"\w*(?:secret|token|apikey|accesskey|secretkey|privatekey)\d*")  # authtoken
# sig, creds
_VAGUE = lazy(r"key|secrets|credentials?|creds|auth|authorization|bearer|cookie|sig|signature|salt|login")
# A part that makes a key a secret: the api of api_key.
SECRET_KEY = lazy(
    r"api|access|secret|private|auth|signing|encryption|master|license|account|app|client|service|admin|role"
)
# A part that makes a key, a token or a pass no secret: the sort of sort_key.
_NO_SECRET = lazy(
    r"public|pub|primary|foreign|sort|partition|cache|idempotency|object|ssh|host|storage|first|second|next|page"
)
# A last part that makes the name that of something about the secret: the file of DB_PASSWORD_FILE.
_ABOUT = lazy(
    r"file(?:name)?|path|dir|ur[li]|endpoint|names?|ids?|arn|ref|len(?:gth)?|min|max|size|count|limit|budget|usage|ttl"
    r"|expir\w*|lifetime|timeout|age|type|kind|field|input|label|header|env|var|policy|prefix|pattern|regex|required"
    r"|enabled|mode|method|provider|algorithm|rounds|reset|error|message|hint|stdin|command|cmd|rate|through|manager"
)
_LONGEST_AFFIX = 60


class SecretName(NamedTuple):
    text: str
    start: int
    end: int
    kind: NameKind


def lower_case(text: str) -> str:
    """The text in lower case, at the same length. A pattern that ignores case is several times slower."""
    return text.replace("İ", "i").lower()


def secret_names(text: str) -> Iterator[SecretName]:
    end = 0
    for stem in STEM.finditer(lower_case(text)):
        if stem.start() < end:
            continue
        start, end = stem.span()
        if not stem[1]:
            before = _NAME_BACKWARDS.match(text[max(0, start - _LONGEST_AFFIX) : start][::-1])
            after = _NAME_FORWARDS.match(text[end : end + _LONGEST_AFFIX])
            start, end = start - (before.end() if before else 0), end + (after.end() if after else 0)
        if kind := "password" if stem[1] else _kind_of(text[start:end], text[max(0, start - 12) : start]):
            yield SecretName(text[start:end], start, end, kind)


def _kind_of(name: str, before: str) -> NameKind | None:
    """The last part that says anything decides. `before` is the text in front, as in "API key"."""
    own = name if name.endswith(".key") else name.rpartition(".")[2]  # token.kind is no token.
    parts = [part.lower() for part in _NAME_PART.findall(own)]
    for at, part in reversed(list(enumerate(parts))):
        previous = parts[at - 1] if at else "".join(before.lower().split()[-1:])
        if _ABOUT.fullmatch(part) or (part in ("key", "token", "pass") and _NO_SECRET.fullmatch(previous)):
            return None
        if _PASSWORD.fullmatch(part):
            may_be_verb = name.lower() == "pass" or (part == "pass" and parts[-1] != "pass")
            return "vague" if may_be_verb or name == "PWD" else "password"
        if _TOKEN.fullmatch(part) or (part == "key" and (SECRET_KEY.fullmatch(previous) or (at and name.isupper()))):
            return "token"
        if _VAGUE.fullmatch(part) and at == len(parts) - 1 and not (at and part == "key" and "secret" in parts):
            return "vague"
    return None
