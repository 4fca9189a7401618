"""What a message of the person's does: ask for something, agree, urge on, or take something back."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from passdown.ledger.session import Session
from passdown.ledger.turns import between
from passdown.progress import request_cues as cues
from passdown.text.display import one_line
from passdown.text.excerpts import GAP, excerpt, own_words
from passdown.text.secrets.masking import masked
from passdown.text.sentences import split_sentences
from passdown.text.words import fold, terms
from passdown.transcript.events import Place, UserMessage

# An `order` or a `question` is worded as one, and a `remark` is any other message that says something. A `chore` only
# commits or pushes, a `nudge` only urges on, and a `slight` one says too little to stand alone.
Act = Literal["order", "question", "remark", "chore", "assent", "nudge", "slight"]

# How many of the last messages are read.
LOOKED_BACK = 40

_SOURCES = {"queue": "typed mid-turn", "refusal": "your refusal", "answer": "your answer", "command": "your command"}
_SHORT, _READ = 60, 1500
_LONGEST_QUOTATION, _LONGEST_OPENING = 460, 240


@dataclass(frozen=True, slots=True)
class Request:
    """`text` is an exact quotation on one line, with secrets masked. Unless `whole`, it is only how the request begins.

    What `sure` vouches for is said by the function that gives the request.
    """

    text: str
    source: str
    at: Place
    sure: bool = True
    whole: bool = True
    remark: bool = False  # It is not worded as an order or a question.


@dataclass(frozen=True, slots=True)
class Reading:
    """A message that `cancels` drops the work before it, and one that `amends` changes a part of it.

    One that `adds` leaves an unfinished request standing. One that `leans` is short and points at something unnamed.
    One that `restrains` may forbid changes. `waives` has the terms of each sentence that may call a task off.
    """

    act: Act
    terms: frozenset[str] = frozenset()
    cancels: bool = False
    amends: bool = False
    adds: bool = False
    leans: bool = False
    restrains: bool = False
    waives: tuple[frozenset[str], ...] = ()
    agrees: bool = False  # It opens with a yes.

    @property
    def asks(self) -> bool:
        return self.act in ("order", "question", "remark")


_NUDGE = Reading("nudge", adds=True)


@lru_cache(maxsize=256)
def read(message: UserMessage) -> Reading:
    text = fold(own_words(message.text, message.pastes, message.typed)[:_READ])
    words = re.findall(r"\w+", text) if len(text) <= _SHORT else None
    if message.via == "answer":
        return _NUDGE
    if message.via == "command":
        controls = words and cues.CONTROLS.issuperset(words)
        return _NUDGE if controls else Reading("order", terms(text))
    if words is not None and cues.NUDGES.issuperset(words):
        return _NUDGE
    if words and cues.ASSENTS.issuperset(words) and not text.endswith("?"):
        return Reading("assent")
    about, sentences = terms(text), split_sentences(text)
    if words and len(about - cues.URGING) == 0 < len(about):
        return _NUDGE
    cancels = any(re.match(cues.CANCELS, sentence) for sentence in sentences[:3])
    amends = cancels or message.via == "refusal" or bool(re.search(cues.AMENDS, text))
    act = _act(sentences, about)
    if act == "remark" and not amends and re.match(cues.INFORMS, text):
        return Reading("slight", about, adds=True)
    yes = bool(re.match(cues.AGREES, text))
    agrees = yes and not amends and not re.search(cues.HEDGES, sentences[0])
    adds = act == "question" or bool(re.match(cues.ADDS, text))
    leans = not amends and (yes or (len(about) <= 3 and bool(re.search(cues.POINTS_BACK, text))))
    restrains = bool(re.search(cues.RESTRAINS, text[:300]))
    waives = tuple(terms(sentence) for sentence in sentences if re.search(cues.WAIVES, sentence))
    return Reading(act, about, cancels, amends, adds, leans, restrains, waives, agrees)


def requests_after(session: Session, line: int) -> list[UserMessage]:
    """The last messages after that line that ask for something."""
    return [message for message in between(session.messages, line)[-LOOKED_BACK:] if read(message).asks]


def quoted(session: Session, message: UserMessage, *, sure: bool = True, briefly: bool = False) -> Request | None:
    """None if it holds no words. `briefly` stops at the first sentence that gives an order."""
    sentences = split_sentences(one_line(masked(own_words(message.text, message.pastes, message.typed))))
    first_order = next((i for i, sentence in enumerate(sentences) if _is_order(fold(sentence))), len(sentences))
    order = first_order if briefly else None
    name = one_line(masked(message.about)) if message.via == "command" else ""
    full = _joined([name, *sentences])
    text = full if order is None else _joined([name, *sentences[: order + 1]])
    if len(text) > _LONGEST_QUOTATION:
        text = shortened(text, _LONGEST_OPENING)
    if not any(map(str.isalnum, text)):
        return None
    source = _SOURCES.get(message.via, "your prompt")
    return Request(text, source, message.at, sure, text == full, read(message).act == "remark")


def shortened(text: str, length: int) -> str:
    """How it begins, and the orders or questions that it ends in: those are often the point, and are done last."""
    if len(text) <= length:
        return text
    sentences, ending = split_sentences(text), ""
    for sentence in reversed(sentences[1:]):
        longer = _joined([sentence, ending])
        if len(longer) > length * 3 // 4 or not (_is_order(fold(sentence)) or sentence.endswith(("?", "？"))):
            break
        ending = longer
    # One entry of a list is no more the point than another.
    if not ending or not text.endswith(ending) or re.search(r" (?:\d{1,2}[.)]|[-*•]) .* (?:\d{1,2}[.)]|[-*•]) ", text):
        return excerpt(text, length)
    rest = text.removesuffix(ending).rstrip()
    opening = excerpt(rest, min(length, max(length - len(ending), len(sentences[0]))))
    return (
        text if opening == rest else f"{opening.removesuffix(GAP).rstrip()} {GAP} {ending.removeprefix(GAP).lstrip()}"
    )


def _joined(sentences: list[str]) -> str:
    return "".join(part if part.endswith(("。", "！", "？")) else f"{part} " for part in sentences).strip()


def _act(sentences: list[str], about: frozenset[str]) -> Act:
    if about and about <= cues.CHORES:
        return "chore"
    if any(map(_is_order, sentences)):
        return "order" if about else "slight"
    if len(about) < 3:
        return "slight"
    asked = any(part.endswith(("?", "？")) or re.search(cues.ASKS_TO_BE_TOLD, part) for part in sentences)
    return "question" if asked else "remark"


def _is_order(sentence: str) -> bool:
    return bool(re.search(cues.ORDERS, sentence)) and not re.search(cues.ASKS_TO_BE_TOLD, sentence)
