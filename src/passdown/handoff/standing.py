"""The Standing section as instructions, decisions, rejected approaches and lifted instructions."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, cast

from passdown.handoff.lists import Entry, list_entries

StandingKind = Literal["instruction", "decided", "rejected", "lifted"]

_KINDS = re.compile(
    r"(?P<lifted>\blift|\brevoked|\brescinded|\bwithdrawn|\bretracted|\bsuperseded|\bno longer|\bcancell?ed"
    r"|解除|撤销|撤回|已取消|철회|levantad|aufgehoben|levée|отмен)"
    r"|(?P<decided>\bdecid|\bd[eé]cis|\bchose|\bagreed|决定|決定|결정|entsch|решен)"
    r"|(?P<rejected>\breject|\bruled out|\babandon|\bdiscard|\bdeclined"
    r"|拒绝|否决|却下|기각|rechaz|verworfen|rejet|отклон)"
    r"|(?P<instruction>\binstruc|\brules?\b|\bconstraint|\bpreference|\blasting|\bstanding|\bdirective|\bquote|指示|规则)",
    re.IGNORECASE,
)
_LABEL = re.compile(r"[\[(]([^\"“「\])]{1,40})[\])]:?\s*|([^\"“「:：]{1,70}?)(?:[:：]| [—–-] )\s*")
_SAYS_LIFTED = re.compile(
    r"(?P<denied>(?:\b(?:not|none|nothing|never|until|unless|can|may)|n't) (?:(?:yet|be|been|was|is) ){0,3})?"
    r"\b(?:lifted(?!: no\b)|revoked|rescinded|withdrawn|retracted|superseded(?! (?:the|an?) )"
    r"|no longer (?:appl|in |hold|stand))",
    re.IGNORECASE,
)
_STILL_HOLDS = re.compile(r" (?:(?:is |are )?still|remains?) (?:appl|stand|hold|in |active)", re.IGNORECASE)
_NONE = re.compile(
    r"\W*(?:(?:none|nothing|n/a)(?:\W*$| *[(—–.;]| (?:so far|yet|was|were|has|lifted|recorded|given|stated|explicit))"
    r"|no (?:\w+ ){0,3}(?:instructions?|rules?|decisions?|approaches)\b|no(?:\W*$| [—–-] )|暂?无\W*$|なし|없음)",
    re.IGNORECASE,
)
_QUOTED = re.compile(
    r'(?<!\\)"((?:[^"\\]|\\.)++)"|“([^“”]++)”|「([^「」]++)」|«([^«»]++)»|„([^„“]++)“|‘((?:[^‘’]|’(?=\w))++)’'
    r"|^'(.+)'(?!\w)"
)


class StandingItem(NamedTuple):
    """`text` has no label. With marks inside a quotation, `whole` is the other way to read its `quotations`."""

    kind: StandingKind
    text: str
    quotations: tuple[str, ...] = ()
    whole: str = ""


def standing_items(body: str) -> list[StandingItem]:
    """Models label each line, or group lines under labels, or mark a lifted one after it."""
    return list(_items(list_entries(body), "instruction"))


def _items(entries: Sequence[Entry], outer: StandingKind) -> Iterator[StandingItem]:
    group = outer
    for entry in entries:
        text = entry.text.replace("**", "").lstrip("#> ").strip()
        label = _LABEL.match(text)
        named = _kind(label[1] or label[2]) if label else None
        rest = text[label.end() :] if label and named else text
        is_heading = entry.text.startswith(("#", "**")) or entry.children or not entry.bulleted
        if not named and is_heading and len(text) < 60 and not _QUOTED.search(text) and (named := _kind(text)):
            rest = "" if not _NONE.match(text) else text
        if not rest.strip(" :：") or (text.endswith((":", "：")) and not _QUOTED.search(text)):
            yield from _items(entry.children, named or group)
            group = group if entry.children else named or outer
        elif _NONE.match(rest):
            group = group if named else outer
        else:
            kind = named or group
            reasons = entry.details if kind in ("decided", "rejected") else ()
            yield _item(kind, " ".join([rest, *reasons]), " ".join(entry.details))


def _kind(label: str) -> StandingKind | None:
    """ "Lifted instructions" are lifted ones, and "Decisions and rejected approaches" are decisions."""
    found = {match.lastgroup for match in _KINDS.finditer(label)}
    if "lifted" in found and re.search(r"\b(?:not|none|until|unless|never)\b", label, re.IGNORECASE):
        return "instruction"
    return cast("StandingKind | None", next((kind for kind in _KINDS.groupindex if kind in found), None))


def _item(kind: StandingKind, text: str, below: str) -> StandingItem:
    found = list(_QUOTED.finditer(text))
    remarks = _SAYS_LIFTED.finditer(_QUOTED.sub("", f"{text} {below}"))
    if kind == "instruction" and (text.startswith("~~") or any(not remark["denied"] for remark in remarks)):
        kind = "lifted"
    if kind == "lifted" and found and _STILL_HOLDS.match(text, found[0].end()):
        return StandingItem(kind, text[: found[0].start()])
    quotations = tuple(next(filter(None, match.groups())) for match in found)
    marks = [at for at, mark in enumerate(text) if mark in '"“”']
    whole = text[marks[0] + 1 : marks[-1]] if len(marks) > 2 else ""
    return StandingItem(kind, text.replace("~~", ""), quotations, whole)
