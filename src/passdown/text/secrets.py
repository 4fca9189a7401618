"""Masking what is shaped like a secret. The line goes to the clipboard, and from there anywhere."""

import re

MASK = "[secret]"

_SHAPES = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[\w\s+/=]*(?:-----END [A-Z ]{0,30}-----)?"
    r"|(?<![\w-])(?:(?:sk|pk|rk)[-_](?=[\w-]{0,60}\d)|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|AIza|whsec_|pypi-A)"
    r"[\w-]{12,}"
    r"|\b(?:npm_|hf_)[A-Za-z0-9]{30,}|\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|(?<![\w.-])eyJ[\w-]{8,}\.[\w.-]{8,}"
)
_HEX = re.compile(r"\b(?:0x)?[0-9a-fA-F]{32,}\b")
_NAME = (
    r"(?:secret|token|passw(?:or)?d|passphrase|pwd|credentials?|(?:api|access|private|secret|auth)[ _-]?key|_key|_pass)"
)
_NAMED = re.compile(
    rf"(?P<name>{_NAME}[\"'`*]{{0,3}}(?P<link>=| ?[:=：] ?| is | )[\"'`*]{{0,3}}|(?:密码|密碼|密钥"
    rf"|パスワード)[是为は:：= ]{{1,3}}"
    r"|\b(?:bearer|basic) (?=[\w.+/=-]{16})|://[^\s/:@]{0,80}:(?=[^\s/]{1,200}@))"
    r"(?P<value>(?<=\")[^\"\n]{1,200}(?=\")|(?<=:)[^\s/]{1,200}(?=@)|[!#-&(-+\--:<-_a-~]{4,})",
    re.IGNORECASE,
)
_RUN = re.compile(r"[A-Za-z0-9+/_-]{24,}={0,2}")
_CHANGE_OF_CLASS = re.compile(r"[a-z](?=[A-Z\d])|\d(?=[A-Za-z])|[A-Z](?=\d)")


def masked(text: str) -> str:
    return _RUN.sub(_mask_random, _HEX.sub(_mask_hex, _NAMED.sub(_mask_value, _SHAPES.sub(MASK, text))))


def _mask_hex(found: re.Match[str]) -> str:
    """Forty digits are most likely a commit. Its short form names it, and would give no key away."""
    return found[0][:7] if len(found[0]) == 40 else MASK


def _mask_value(found: re.Match[str]) -> str:
    """After "the token is", most words are only words."""
    value = found["value"].rstrip(".)*")
    if value.startswith((MASK, "$", "<")):
        return found[0]
    link = found["link"] or "="
    varied = len(value) >= 6 and bool(re.search(r"\d", value)) and not re.search(r"\.[a-z]{1,4}\b", value)
    told = "=" in link or (":" in link and (found["name"].lower().startswith("pass") or found["name"][-1] in "\"'"))
    return f"{found['name']}{MASK}{found['value'][len(value) :]}" if told or varied else found[0]


def _mask_random(found: re.Match[str]) -> str:
    """Random text changes between digits, capitals and small letters far more often than a name or a path does."""
    run = found[0]
    mixed = run != run.lower() or run.isalnum()
    random = mixed and any(map(str.isdigit, run)) and len(_CHANGE_OF_CLASS.findall(run)) >= len(run) / 4
    return MASK if random else run
