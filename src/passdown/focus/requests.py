"""What one message of the person's asks for."""

import re
from dataclasses import dataclass
from functools import lru_cache

from passdown.focus.wording import passage, plain, sentences, size
from passdown.session.prose import terms
from passdown.session.rules import rulings_in
from passdown.transcript.events import Place, Said

_APPROVAL = re.compile(
    r"(?:(?:y|yes|yeah?|yep|yup|ok(?:ay)?|sure|please|lgtm|agreed?|approved?|great|perfect|sounds good|looks good"
    r"|go(?: ahead| for it)?|proceed|(?:let'?s )?(?:do|try|fix|apply|go with|give)(?: (?:it|that|this|so|them|both|all))?"
    r"|a try|and|then|option|#?\d|[a-d]|好的?|可以|是的?|行|はい|お願いします|네|응|좋아요?|s[íi]|sim|oui|ja|да|vale|dale)"
    r"(?:\W{1,4}|$))+",
    re.IGNORECASE,
)
_NUDGE = re.compile(
    r"(?:(?:ok(?:ay)?|let'?s|please|continue|carry on|keep going|go on|resume|(?:try|check) again|retry|thanks|thank you"
    r"|no|nope|stop|wait|hi|hello|请?继续|請?繼續|続けて|계속|谢谢|weiter|contin[uú]a)(?:\W{1,4}|$))+",
    re.IGNORECASE,
)
_ORDER = re.compile(
    r"(?:now,? |next,? |then |please )*(?:add|build|change|check|clean|convert|create|debug|delete|design|document|export"
    r"|figure|find|fix|implement|improve|investigate|look|make|merge|migrate|move|plan|port|refactor|remove|rename|replace"
    r"|review|rewrite|run|set|show|split|support|switch|test|update|upgrade|use|work|write)\b"
    r"|.{0,200}?(?:\b(?:(?:can|could|would) (?:you|we)|let'?s|please|i(?:'d| would) like|i (?:want|need)|we (?:need|should)"
    r"|help me|por favor|bitte|peux-tu)\b|请|請|帮|幫|实现|實作|修复|添加|ください|해\s?줘|주세요)",
    re.IGNORECASE,
)
_CHORE = terms(
    "commit committed push pull raise open create draft branch changes merge rebase amend main origin remote github git"
    " stage files work 提交 推送 コミット プッシュ 커밋"
)
_LOOKED_AT = 12


@dataclass(frozen=True, slots=True)
class Request:
    """`sentences` start at the one that asks. An `order` is worded as one; a `chore` only commits or pushes."""

    at: Place
    source: str
    sentences: tuple[str, ...]
    terms: frozenset[str]
    order: bool = False
    approval: bool = False
    chore: bool = False

    @property
    def says_something(self) -> bool:
        return bool(self.sentences) and not self.approval and not self.chore


_SOURCES = {
    "prompt": "your prompt",
    "queue": "typed mid-turn",
    "refusal": "your refusal",
    "answer": "your answer",
    "command": "your command",
}


@lru_cache(maxsize=512)
def request_in(said: Said) -> Request:
    source, short = _SOURCES[said.via], said.text[:61]
    if said.via in ("prompt", "queue", "refusal") and len(short) <= 60:
        approval = bool(_APPROVAL.fullmatch(short))
        if approval or _NUDGE.fullmatch(short):
            return Request(said.at, source, (), frozenset(), approval=approval)
    parts = _parts(said)
    about = terms(" ".join(parts[:_LOOKED_AT]))
    if not about:
        return Request(said.at, source, (), about)
    first = next((index for index, part in enumerate(parts) if _ORDER.match(part)), None)
    if first and sum(map(len, parts[: first + 1])) > 200:
        parts = parts[first:]
    order = first is not None or (said.via == "command" and bool(said.text))
    return Request(said.at, source, parts, about, order, chore=about <= _CHORE)


def _parts(said: Said) -> tuple[str, ...]:
    parts = sentences(said.text)
    if said.via == "command":
        return (plain(f"{said.about} {parts[0] if parts else said.text[:80]}"), *parts[1:])
    if said.via == "answer" and size(said.text) < 10:
        question = passage(sentences(said.about)[-1:], 120)
        return (f"{question} {plain(said.text).removesuffix(' (Recommended)')}".strip(),)
    # A rule is an item of its own, and the taking back of one is nothing to keep.
    ruled = {part for ruling in rulings_in(said) if getattr(ruling, "clear", False) for part in sentences(ruling.text)}
    return tuple(part for part in parts if part not in ruled and (len(parts) == 1 or terms(part)))
