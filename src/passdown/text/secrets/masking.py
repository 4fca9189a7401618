"""Masking what is shaped like a secret, and nothing else: the text may be a specification, given back word for word.

Every pattern starts at a fixed word or the start of a run, and looks a bounded way ahead, so the time is linear.
"""

import re
from collections.abc import Iterator

from passdown.text.secrets.names import named_values
from passdown.text.secrets.values import MASK as MASK
from passdown.text.secrets.values import Span, is_placeholder, is_random, value_at

# A vendor's prefix, and what must follow for it to be more than a name.
_VENDORS = (
    r"(?<![A-Za-z0-9_-])(?:(?:[spr]k[-_]|gh[pousr]_|github_pat_|gl(?:pat|ptt|rt|dt|sa|c)[-_]|xox[a-z][-.]|xapp-|whsec_"
    r"|shp(?:at|ss|ca|pa)_|do[opr]_v1_|sq0(?:atp|csp)-|sntry[su]_|lin_api_|sbp_|sb_secret_|pplx-|xai-|gsk_|r8_|ntn_"
    r"|secret_|tskey-|xkeysib-|PMAK-|NRAK-|GOCSPX-|nfp_|pul-|dapi|figd_|key-|hv[sb]\.|dp\.(?:pt|st)\.|ya29\.|SG\.)"
    r"(?P<tail>[\w-]{12,}(?:\.[\w-]{12,})*)"
    r"|(?:AIza|pypi-A|ATATT3|dckr_pat_|AGE-SECRET-KEY-1)[\w=-]{16,}|(?:npm_|hf_)[A-Za-z0-9]{30,}"
    r"|A[KS]IA[A-Z0-9]{16}\b|SK[0-9a-f]{32}\b|[0-9a-f]{32}-us\d\d?\b|eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]+)*)"
)
# In each, the last group that took part is the secret.
_PLACES = {
    "hook": r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks|/IncomingWebhook"
    r"|hooks\.zapier\.com/hooks/catch|/open-apis/bot/v2/hook)/([\w/-]{12,})",
    ":AA": r"(?<=\d{8}:)(AA[\w-]{30,})",
    "://": r"://(?:[^\s/:@\"'`]{0,80}:([^\s/\"'`]{1,200}|(?!\d+/)[^\s@\"'`]{1,200})|((?=[a-zA-Z]{0,40}\d)\w{20,200}))@",
    "@tcp(": r"(?<=\w):([^\s:]{1,100})@tcp\(",
    "pass:": r"\s-(?:pass(?:in|out|word)?) pass:([^\s\"'`]{1,200})",
    "|": r"\b(?:echo|printf) (?:-n )?[\"']?([^\s\"'|]{1,200})[\"']? ?\| ?(?:sudo -S|[^|\n]{0,100}--password-stdin)",
}
# The commands whose flag takes a password. A short flag means other things to other commands.
_FLAGS = {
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
_COMMAND = rf"(?<![\w.-])(?:{'|'.join(f'({names})' for names in _FLAGS)})(?= )"
_ARGUMENTS = r"(?:(?: +[^\s|;&]{1,200}|\s{0,2}\\\r?\n){0,20}?) +"
_PROSE = ("flag", "option", "to", "and", "or", "is", "for", "with", "in", "on", "when", "so", "then", "instead", "if")

_KEY_BEGINS = r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_KEY_ENDS = r"-----END [A-Z0-9 ]{0,40}-----"
# A key that was cut short ends with its last full line.
_KEY_LINES = r"(?:(?:\s|\\[nr]){0,40}(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info): \S+))*"
_LONGEST_KEY = 16_000

_RUN = r"(?<![\w+/-])[\w+/-]{24,}={0,2}"
# What stands before random text that only identifies something.
_IDENTIFIES = (
    r"(?i)(?:(?:\b|_)(?:ids?|uuid|guid|hash|sha\d*|md5|digest|checksum|integrity|etag|commit|nonce|cursor|trace|request"
    r"|fingerprint|address|base64|ssh-\w+|public[ _-]?key)|(?-i:Id))(?: is)?[\s\"'`:=,*(]{1,6}$|(?:://|www\.)\S*$|\w\.$"
)
_IDS = r"(?:(?:srv)?toolu|msg|req|call|resp|chatcmpl|run|file|org|user|session|cus|price|prod|sub|pi|ch|evt|sha\d+)[_-]"


def masked(text: str) -> str:
    """The text with `[secret]` for each secret. It has as many lines as before."""
    pieces, done = [], 0
    finders = (_private_keys, _vendor_tokens, _placed, _flagged, named_values, _random_runs)
    for start, end in sorted((span for find in finders for span in find(text)), key=lambda span: (span[0], -span[1])):
        if start >= done:
            pieces += [text[done:start], re.sub(r"[^\s][^\r\n]*", MASK, text[start:end])]
        elif end > done:
            pieces.append(re.sub(r"[^\r\n]+", "", text[done:end]))
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def _private_keys(text: str) -> Iterator[Span]:
    if "PRIVATE KEY" not in text:
        return
    begins = list(re.finditer(_KEY_BEGINS, text))
    for begin, limit in zip(begins, [*(later.start() for later in begins[1:]), len(text)], strict=False):
        end = re.compile(_KEY_ENDS).search(text, begin.end(), min(limit, begin.end() + _LONGEST_KEY))
        if (end := end or re.compile(_KEY_LINES).match(text, begin.end(), limit)) and end.end() > begin.end():
            yield begin.start(), end.end()


def _vendor_tokens(text: str) -> Iterator[Span]:
    for found in re.finditer(_VENDORS, text, re.ASCII):
        # A name such as sk-learn-migration-2024 is short words and numbers between dashes.
        parts = re.split(r"[-_.]", found["tail"] or "")
        if not found["tail"] or any(_is_no_word(part) for part in parts):
            yield found.span()


def _is_no_word(part: str) -> bool:
    return len(part) >= 20 or (len(part) >= 10 and not part.isalpha()) or (len(part) >= 8 and is_random(part))


def _placed(text: str) -> Iterator[Span]:
    for sign, pattern in _PLACES.items():
        for found in re.finditer(pattern, text) if sign in text else ():
            if not is_placeholder(found[found.lastindex or 0], generic=True):
                yield found.span(found.lastindex or 0)


def _flagged(text: str) -> Iterator[Span]:
    for command in re.finditer(_COMMAND, text) if " -" in text else ():
        flag = re.compile(_ARGUMENTS + [*_FLAGS.values()][(command.lastindex or 1) - 1])
        if (found := flag.match(text, command.end())) and (value := value_at(text, found.end())):
            # With a space between, prose may follow a flag that is only being named.
            sure = value.quote or text[found.end() - 1] != " " or value.text not in _PROSE
            if (
                sure
                and not re.fullmatch("--?[a-zA-Z-]*", value.text)
                and not is_placeholder(value.text, value.quote, generic=True)
            ):
                yield value.span


def _random_runs(text: str) -> Iterator[Span]:
    """Random text that stands alone. A hash, and an id that is named as one or lies in a path or an address, stay."""
    for found in re.finditer(_RUN, text, re.ASCII):
        run = found[0]
        if run in (run.lower(), run.upper()) or not is_random(run) or re.match(_IDS, run):
            continue
        in_path = "/" in run and (run[0] == "/" or any(re.fullmatch(r"[a-z_-]{3,}", part) for part in run.split("/")))
        called = text.startswith("(", found.end())
        if not (in_path or called) and not re.search(_IDENTIFIES, text[max(0, found.start() - 200) : found.start()]):
            yield found.span()
