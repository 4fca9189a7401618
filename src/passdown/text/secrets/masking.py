"""Masking what is shaped like a secret, and nothing else: the text may be a specification, given back word for word.

Every pattern starts at a fixed word or the start of a run, and looks a bounded way ahead, so the time is linear.
"""

import re
from collections.abc import Iterator

from passdown.text.display import harmless
from passdown.text.patterns import lazy
from passdown.text.secrets.accounts import account_passwords, table_columns
from passdown.text.secrets.named import named_values
from passdown.text.secrets.names import secret_names
from passdown.text.secrets.values import MASK as MASK
from passdown.text.secrets.values import Span, is_placeholder, is_random, value_at

# A vendor's prefix, and what must follow for it to be more than a name: ghp_…, sk-ant-…, AKIA…, a JWT
_VENDOR_TOKEN = lazy(
    r"(?a)(?<![A-Za-z0-9_-])(?:(?:[spr]k[-_]|gh[pousr]_|github_pat_|gl(?:pat|ptt|rt|dt|sa|c)[-_]|xox[a-z][-.]|xapp-|whsec_"
    r"|shp(?:at|ss|ca|pa)_|do[opr]_v1_|sq0(?:atp|csp)-|sntry[su]_|lin_api_|sbp_|sb_secret_|pplx-|xai-|gsk_|r8_|ntn_"
    r"|secret_|tskey-|xkeysib-|PMAK-|NRAK-|GOCSPX-|nfp_|pul-|dapi|figd_|key-|hv[sb]\.|dp\.(?:pt|st)\.|ya29\.|SG\.)"
    r"(?P<tail>[\w-]{12,}(?:\.[\w-]{12,})*)"
    r"|(?:AIza|pypi-A|ATATT3|dckr_pat_|AGE-SECRET-KEY-1)[\w=-]{16,}|(?:npm_|hf_)[A-Za-z0-9]{30,}"
    r"|A[KS]IA[A-Z0-9]{16}\b|SK[0-9a-f]{32}\b|[0-9a-f]{32}-us\d\d?\b|eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]+)*)"
)
# Places where only a secret stands. The last group that took part is the secret.
_SECRET_PLACE = lazy(
    # hooks.slack.com/services/VALUE
    r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks|/IncomingWebhook"
    r"|hooks\.zapier\.com/hooks/catch|/open-apis/bot/v2/hook)/([\w/-]{12,})"
    # A Telegram bot's 123456789:AA…
    r"|:(?<=\d{8}:)(AA[\w-]{30,})"
    # postgres://app:VALUE@db, https://VALUE@errors.example.com
    r"|://(?:[^\s/:@\"'`]{0,80}:([^\s/\"'`]{1,200}|(?!\d+/)[^\s@\"'`]{1,200})|((?=[a-zA-Z]{0,40}\d)\w{20,200}))@"
    # app:VALUE@tcp(db)
    r"|:(?<=\w:)([^\s:]{1,100})@tcp\("
    # openssl -passin pass:VALUE
    r"|-(?<=\s-)(?:pass(?:in|out|word)?) pass:([^\s\"'`]{1,200})"
    # echo VALUE | sudo -S, echo app:VALUE | chpasswd
    r"|(?:echo|printf) (?:-n )?[\"']?(?:[\w.-]{1,40}:([^\s\"'|]{1,200})[\"']? ?\| ?(?:sudo )?chpasswd"
    r"|([^\s\"'|]{1,200})[\"']? ?\| ?(?:sudo -S|[^|\n]{0,100}--password-stdin))"
)
# The commands whose flag takes a password, as in mysql -pVALUE. A short flag means other things to other commands.
_PASSWORD_FLAGS = {
    "mysql(?:dump|admin|import|sh)?|mariadb(?:-dump)?|7za?|(?:un)?rar": r"-p(?=\S)",
    "sshpass|(?:docker|podman|helm registry|az|oc|cf) login|mongo(?:sh|dump|restore|import|export)?|cqlsh": "-p ?",
    "sqlcmd|bcp|(?:un)?zip|mosquitto_[ps]ub": "-P ?",
    "redis-cli|valkey-cli": "-a ",
    "ldap(?:search|add|modify|delete|whoami)": "-w ",
    "ssh-keygen": "-[NP] ",
    "keytool|jarsigner": "-(?:store|key)pass ",
    "gh secret set": "(?:-b|--body)[ =]",
    "htpasswd": r"-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} \S{1,100} \S{1,80} ",
    "curl|https?(?= )|xh|lftp": r"(?:-[a-zA-Z]{0,4}[uU]|-a|--(?:proxy-)?user|--auth)[ =]?[\"']?[^\s:/]{0,80}:(?!//)",
    "smbclient": r"-U ?[\"']?[^\s%]{1,80}%",
}
_COMMAND = lazy(rf"(?<![\w.-])(?:{'|'.join(f'({names})' for names in _PASSWORD_FLAGS)})(?= )")  # mysqldump
_ARGUMENTS = r"(?:(?: +[^\s|;&]{1,200}|\s{0,2}\\\n){0,20}?) +"
_FLAG = lazy(r"--?[a-zA-Z-]*")  # --verbose
_PROSE = ("flag", "option", "to", "and", "or", "is", "for", "with", "in", "on", "when", "so", "then", "instead", "if")

_KEY_BEGINS = lazy(r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----")  # -----BEGIN RSA PRIVATE …
_KEY_ENDS = lazy(r"-----END [A-Z0-9 ]{0,40}-----")  # -----END RSA PRIVATE …
# Lines of base64, since a key that was cut short ends with its last full line: MIIEowIBAAKCAQEA
_KEY_LINES = lazy(r"(?:(?:\s|\\[nr]){0,40}(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info): \S+))*")
_LONGEST_KEY = 16_000

_LONG_RUN = lazy(r"(?a)(?<![\w+/-])[\w+/-]{24,}={0,2}")  # q7Zp2Lk9Xw4Rt8Vb3Nm6Yc1Hd5
# What stands before random text that only identifies something: `request id: `, `https://example.com/d/`
_BEFORE_AN_ID = lazy(
    r"(?i)(?:(?:\b|_)(?:ids?|uuid|guid|hash|sha\d*|md5|digest|checksum|integrity|etag|commit|nonce|cursor|trace|request"
    r"|fingerprint|address|base64|ssh-\w+|public[ _-]?key)|(?-i:Id))(?: is)?[\s\"'`:=,*(]{1,6}$|(?:://|www\.)\S*$|\w\.$"
)
# toolu_, sha512-
_ID_PREFIX = lazy(
    r"(?:(?:srv)?toolu|msg|req|call|resp|chatcmpl|run|file|org|user|session|cus|price|prod|sub|pi|ch|evt|sha\d+)[_-]"
)
_PATH = lazy(r"^/|(?:^|/)[a-z_-]{3,}/|/[a-z_-]{3,}$")  # cache/q7Zp2Lk9


def masked(text: str) -> str:
    """The `harmless` text, with `[secret]` for each secret. Masking adds and removes no line.

    Escapes go first, since a colour between a name and its value would hide the one from the other.
    """
    if not (text := harmless(text)):
        return text
    finders = (
        _private_keys,
        _vendor_tokens,
        _in_secret_places,
        _after_password_flags,
        named_values,
        account_passwords,
        table_columns,
        _random_runs,
    )
    pieces, done = [], 0
    for start, end in sorted((span for find in finders for span in find(text)), key=lambda span: (span[0], -span[1])):
        if start >= done:
            pieces += [text[done:start], "\n".join(map(_masked_line, text[start:end].split("\n")))]
        else:
            pieces.append("\n" * text.count("\n", done, end))
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def masked_answer(question: str, answer: str) -> str:
    """Like `masked`. If the question names a secret, an answer of one word is judged as that secret's value."""
    lead = "the password is "
    if len(answer.split()) == 1 and any(name.kind != "vague" for name in secret_names(question)):
        return masked(lead + answer).removeprefix(lead)
    return masked(answer)


def _masked_line(line: str) -> str:
    """The mask, after the line's indentation."""
    return line.removesuffix(line.lstrip()) + MASK if line.strip() else line


def _private_keys(text: str) -> Iterator[Span]:
    begins = list(_KEY_BEGINS.finditer(text)) if "PRIVATE KEY" in text else []
    for begin, limit in zip(begins, [*(later.start() for later in begins[1:]), len(text)], strict=False):
        end = _KEY_ENDS.search(text, begin.end(), min(limit, begin.end() + _LONGEST_KEY))
        if (end := end or _KEY_LINES.match(text, begin.end(), limit)) and end.end() > begin.end():
            yield begin.start(), end.end()


def _vendor_tokens(text: str) -> Iterator[Span]:
    for found in _VENDOR_TOKEN.finditer(text):
        # A name such as sk-learn-migration-2024 is short words and numbers between dashes.
        parts = (found["tail"] or "").replace("_", "-").replace(".", "-").split("-")
        if not found["tail"] or any(map(_is_no_word, parts)):
            yield found.span()


def _is_no_word(part: str) -> bool:
    return len(part) >= 20 or (len(part) >= 10 and not part.isalpha()) or (len(part) >= 8 and is_random(part))


def _in_secret_places(text: str) -> Iterator[Span]:
    for found in _SECRET_PLACE.finditer(text):
        if not is_placeholder(found[found.lastindex or 0], generic=True):
            yield found.span(found.lastindex or 0)


def _after_password_flags(text: str) -> Iterator[Span]:
    for command in _COMMAND.finditer(text) if " -" in text else ():
        flag = re.compile(_ARGUMENTS + [*_PASSWORD_FLAGS.values()][(command.lastindex or 1) - 1])
        if (found := flag.match(text, command.end())) and (value := value_at(text, found.end())):
            # With a space between, prose may follow a flag that is only being named.
            is_prose = not value.quote and text[found.end() - 1] == " " and value.text in _PROSE
            if not (is_prose or _FLAG.fullmatch(value.text) or is_placeholder(value.text, value.quote, generic=True)):
                yield value.span


def _random_runs(text: str) -> Iterator[Span]:
    """Random text that stands alone. A hash, and an id that is named as one or lies in a path or an address, stay."""
    for found in _LONG_RUN.finditer(text):
        run = found[0]
        if run in (run.lower(), run.upper()) or not is_random(run) or _ID_PREFIX.match(run) or _PATH.search(run):
            continue
        is_function = text.startswith("(", found.end())
        if not is_function and not _BEFORE_AN_ID.search(text[max(0, found.start() - 200) : found.start()]):
            yield found.span()
