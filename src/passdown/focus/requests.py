"""What one message of the person's asks for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from passdown.focus.wording import VERB, passage, plain, runs, sentences, size
from passdown.ledger.rules import rules_in
from passdown.text.prose import prose_lines
from passdown.text.words import terms
from passdown.transcript.events import Place, UserMessage

_APPROVAL = re.compile(
    r"(?:(?:y|yes|yeah?|yep|yup|ok(?:ay)?|sure|please|lgtm|agreed?|approved?|great|perfect|sounds good|looks good"
    r"|go(?: ahead| for it)?|proceed|(?:let'?s )?(?:do|try|fix|apply|go with|give)(?: (?:it|that|this|so|them"
    r"|both|all))?"
    r"|a try|and|then|option|#?\d|[a-d]|好的?|可以|是的?|行|はい|お願いします|네|응|좋아요?|s[íi]|sim|oui|ja|да"
    r"|vale|dale)"
    r"(?:\W{1,4}|$))+",
    re.IGNORECASE,
)
_NUDGE = re.compile(
    r"(?:(?:ok(?:ay)?|let'?s|please|continue|carry on|keep going|go on|resume|(?:try|check) again|retry|thanks"
    r"|thank you"
    r"|no|nope|stop|wait|hi|hello|请?继续|請?繼續|続けて|계속|谢谢|weiter|contin[uú]a)(?:\W{1,4}|$))+",
    re.IGNORECASE,
)
_ORDER = re.compile(
    rf"(?:.{{0,200}}?, )??(?:now |next |then |please )*{VERB}"
    r"|.{0,200}?(?:\b(?:(?:can|could|would) (?:you|we)|let'?s|please|i(?:'d| would) like|i (?:want|need)"
    r"|we (?:need|should)"
    r"|help me|por favor|bitte|peux-tu)\b|请|請|帮|幫|实现|實作|修复|添加|ください|해\s?줘|주세요)",
    re.IGNORECASE,
)
_CHORE = terms(
    "commit committed push pull raise open create draft branch changes merge rebase amend main origin remote github git"
    " stage files work 提交 推送 コミット プッシュ 커밋"
)
_LOOKED_AT = 12
# The length of a request in a line that is short of room.
QUOTED = 180


@dataclass(frozen=True, slots=True)
class Request:
    """`sentences` start at the one that asks. An `order` is worded as one.

    A `chore` only commits or pushes, and a `rule` only says how to work.
    """

    at: Place
    source: str
    sentences: tuple[str, ...]
    terms: frozenset[str]
    order: bool = False
    approval: bool = False
    chore: bool = False
    rule: bool = False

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
def request_in(said: UserMessage) -> Request:
    source, short = _SOURCES[said.via], said.text[:61]
    if said.via in ("prompt", "queue", "refusal") and len(short) <= 60:
        approval = bool(_APPROVAL.fullmatch(short))
        if approval or _NUDGE.fullmatch(short):
            return Request(said.at, source, (), frozenset(), approval=approval)
    found = [run for run in _runs(said) if run]
    about = terms(" ".join([part for run in found for part in run][:_LOOKED_AT]))
    if not about:
        return Request(said.at, source, (), about)
    parts = _from_the_point(found)
    order = any(map(_ORDER.match, parts[:3])) or (said.via == "command" and bool(said.text))
    return Request(
        said.at,
        source,
        parts,
        about,
        order,
        chore=about <= _CHORE,
        rule=len(parts) == 1 and any(not rule.clear for rule in rules_in(said)),
    )


def _runs(said: UserMessage) -> Sequence[tuple[str, ...]]:
    if said.via == "command":
        parts = sentences(said.text)
        return [(plain(f"{said.about} {parts[0] if parts else said.text[:80]}"), *parts[1:])]
    if said.via == "answer" and size(said.text) < 10:
        question = passage(sentences(said.about)[-1:], 120)
        return [(f"{question} {plain(said.text).removesuffix(' (Recommended)')}".strip(),)]
    # A clear rule is an item of its own.
    ruled = {part for rule in rules_in(said) if rule.clear for part in sentences(rule.text)}
    return [tuple(part for part in run if part not in ruled and terms(part)) for run in _typed(said.text)]


def _typed(text: str) -> Sequence[tuple[str, ...]]:
    """In a long paste, a line that reads like a sentence is the program's. The person writes above it or below."""
    found, lines = runs(text), list(prose_lines(text))
    if len(found) < 2 or len(lines) < 12 or sum(map(bool, lines)) * 3 > len(lines) * 2:
        return found
    asks = [run for run in found[1:-1] if run[-1].endswith("?")]
    return [*found[: bool(lines[0])], *asks, *(found[-1:] if lines[-1] else ())]


def _from_the_point(found: Sequence[tuple[str, ...]]) -> tuple[str, ...]:
    """From the sentence that asks for the most, or from as far before it as is short enough to quote."""

    def worth(place: tuple[int, int]) -> float:
        sentence = found[place[0]][place[1]]
        asks = 6 if _ORDER.match(sentence) else 3 if sentence.endswith(("?", "？")) else 0
        return min(len(terms(sentence)), 7) + asks - place[1] / 2 - 3 * (0 < place[0] < len(found) - 1) - bool(place[0])

    which, point = max(((r, s) for r, run in enumerate(found) for s in range(len(run))), key=worth)
    run = found[which]
    start = next((i for i in range(point) if sum(len(part) + 2 for part in run[i : point + 1]) <= QUOTED), point)
    return run[start:]
