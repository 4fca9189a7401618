"""Words that a summary puts in the person's mouth."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from passdown.audit.model import Finding
from passdown.audit.summary import Summary
from passdown.handoff.sections import STANDING
from passdown.text.sentences import unbulleted
from passdown.text.words import terms, words_of
from passdown.transcript.events import Replied

_QUOTED = r"""(?:"(?P<a>(?:[^"\\]|\\.){2,}+)"|“(?P<b>[^“”]{2,}+)”|「(?P<c>[^「」]{2,}+)」)"""
# In the list of messages only a quotation that opens its entry is one: others name buttons, errors and the like.
_LISTED = re.compile(rf"\s*+(?:[-*•]|\d{{1,3}}[.)])?\s*+(?:[^\"“「:：]{{1,30}}[:：]\**+\s*+)?\**+{_QUOTED}")
_REPORTED = re.compile(
    r"(?:\b[Uu]ser(?: (?:then|also|explicitly|just|later|had|has))* "
    r"(?:said|says|replied|answered|responded|wrote|stated|confirmed|approved|agreed|asked|instructed)"
    rf"(?: (?:it|this|with|by saying|saying))*|用[户戶](?:说|說|回复|回覆|确认|確認))[:：,]? ?{_QUOTED}"
)
_ELISION = re.compile(r"\[[^\[\]]*\]|<[^<>]*>|\.\.\.|…|\\n")
# The client asks for the summary in the person's turn, and stores no record of it.
_CLIENT_REQUEST = re.compile(
    r"your task is to create a|create a detailed summary|respond with text only|continue from where you left"
    r"|^tool loaded|^no response requested|^request interrupted|^this session is being continued|^caveat:|^/",
    re.I,
)
# What the summary itself says to be from elsewhere: a file of instructions, a skill, a hook or the agent.
_ELSEWHERE = re.compile(
    r"\.md\b|\bsystem\b|\bskill\b|\bhooks?\b|\bmemory\b|\bteammate|agent\b|\bassistant\b|\bnotification|\bautomat"
    r"|\bnot (?:from |by |a )?(?:the )?user|\bmy (?:own|framing)|(?<![\w/.])/[a-z][\w:-]+(?![\w/.])",
    re.I,
)
_QUESTION = re.compile(
    r"(?:what|where|why|how|who|which|when|is|are|does|did|(?:can|could|should) (?:we|i))\b|.*[?？]$", re.I
)
_GRANTS = re.compile(
    r"\b(?:yes|ok(?:ay)?|sure|approved?|go ahead|proceed|feel free|never|always|delete|drop|remove|push|merge|deploy"
    r"|release|publish|reset|overwrite|skip|disable)\b",
    re.I,
)
_RECENT_REPLIES = 200


class Quotation(NamedTuple):
    text: str
    words: tuple[str, ...]
    pairs: frozenset[tuple[str, str]]


def quotations(summary: Summary) -> list[Quotation]:
    found: dict[str, Quotation] = {}
    elsewhere: int | None = None  # The depth of a label, such as "From CLAUDE.md:", whose list is being read.
    for key, line in summary.prose:
        depth = 2 * (len(line) - len(line.lstrip())) + (unbulleted(line) != line)
        listed = _LISTED.match(line) if key == "messages" else None
        is_label = not listed and (line.rstrip("* ").endswith((":", "：")) or line.lstrip().startswith(("#", "**")))
        if elsewhere is None or depth <= elsewhere or key != "messages":
            elsewhere = depth if is_label and _ELSEWHERE.search(line) else None
        if key == STANDING or elsewhere is not None:  # The ledger checks Standing.
            continue
        for match in [listed] if listed else _REPORTED.finditer(line):
            text = match["a"] or match["b"] or match["c"]
            if listed and _ELSEWHERE.search(line[: listed.end() + 60].replace(text, "")):
                continue
            pieces = [words_of(piece) for piece in _ELISION.split(text)]
            if any(pieces) and not _CLIENT_REQUEST.search(text):
                pairs = frozenset(pair for piece in pieces for pair in pairwise(piece))
                found[text] = Quotation(text, tuple(word for piece in pieces for word in piece), pairs)
    return list(found.values())


def never_typed(quoted: list[Quotation], typed: Iterable[str]) -> list[Quotation]:
    """Those that none of the texts is, even loosely. The texts are read only as far as needed."""
    for text in typed if quoted else ():
        words = words_of(text)
        known, pairs = set(words), set(pairwise(words))
        quoted = [quotation for quotation in quoted if not _matches(quotation, text, known, pairs)]
        if not quoted:
            break
    return quoted


def could_mislead(quotation: Quotation, replies: Sequence[Replied]) -> bool:
    """Whether the agent would act on it. A question, or the agent's own remark taken for the person's, does no harm."""
    if _GRANTS.search(quotation.text):
        return True
    words = quotation.text.strip(".… ")
    return not _QUESTION.match(words) and not any(words in reply.text for reply in replies[-_RECENT_REPLIES:])


def unmatched_rule(text: str) -> Finding:
    reason = "Standing quotes this as your instruction, but no message of yours says it. It is not kept as a rule."
    return Finding("rule", "unmatched", text, None, None, reason, quote=text)


def unmatched(quotation: Quotation) -> Finding:
    reason = "Quoted as your words, but no message of yours in the transcript says this."
    return Finding("message", "unmatched", quotation.text, None, None, reason, quote=quotation.text)


def _matches(quotation: Quotation, text: str, words: set[str], pairs: set[tuple[str, str]]) -> bool:
    if not quotation.pairs:
        return words.issuperset(quotation.words)
    if len(quotation.pairs & pairs) * 2 > len(quotation.pairs):
        return True
    # Tidied up or reworded. A long text has most words by chance, so only its opening counts.
    wanted = terms(_ELISION.sub(" ", quotation.text))
    if not wanted:
        return len(words) <= 3 * len(quotation.words) and len(words.intersection(quotation.words)) * 2 >= len(words) > 0
    return len(wanted & terms(text[: 400 + 3 * len(quotation.text)])) * 3 >= len(wanted) * 2
