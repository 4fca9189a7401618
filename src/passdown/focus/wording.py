"""From chat and Markdown to whole, plain sentences of a given length."""

import re
from collections.abc import Sequence
from functools import lru_cache

from passdown.text.display import one_line, shorten
from passdown.text.prose import prose_lines
from passdown.text.secrets import masked
from passdown.text.sentences import split_sentences
from passdown.text.words import CJK

# The verbs that an order in software work commonly starts with.
VERB = (
    r"(?:add|adjust|apply|build|call|change|check|clean|close|commit|convert|create|debug|delete|deploy|design"
    r"|document|drop"
    r"|ensure|export|extract|figure|find|finish|fix|handle|implement|improve|insert|install|investigate|look|make|merge"
    r"|migrate|modify|move|pass|plan|port|push|refactor|remove|rename|replace|revert|review|rewrite|run|set|show|split"
    r"|support|switch|test|update|upgrade|use|verify|wire|work|write) "
)

_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^()\s]{1,400}\)")
_DEBRIS = re.compile(
    r"\*\*|~~|`|^#{1,6} |^\[[ xX]\] |\[(?:Image|Pasted text)[^\[\]]{0,200}\]|</?thinking>|(?<!\S)@(?=[\w.]{1,80}[/.])"
    r"|[\u2500-\u259f]{3,}|[\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\ufe0f\U0001f000-\U0001faff]"
    r"|(?<!\S)[:;]-?[()|/DP](?!\S)"
)
_EMPHASIS = re.compile(r"(?<![\w*/.])([*_])([^\W_][\w' ]{0,60}?)\1(?![\w*/])")
_URL = re.compile(r"https?://(?:www\.)?([^\s/]{1,100})\S{40,}")
_NUMBERED_URL = re.compile(r"https://github\.com/[\w.-]{1,100}/[\w.-]{1,100}/(pull|issues)/(\d{1,9})[\w/#?=-]*")
_CHATTER = re.compile(
    r"(?:(?:ok(?:ay)?|h+m+|mh+|a+h+|o+h+|e+h+|u+m+|yeah?|yep|yup|yes(?: please)?|nah|alright|hey|hi|whoops|oops"
    r"|so|and|but"
    r"|also|anyway|actually|no wait|sorry(?! for| about))\b[\s,.!:—–-]+"
    r"|(?:no|now|note|question|well|right|good|great|perfect|excellent|nice|cool|sure|thanks|thank you|wait"
    r"|done|exactly|interesting|found it"
    r"|i see|understood|(?:good|great) (?:point|question|catch|call|idea)"
    r"|you'?re (?:absolutely )?right)(?:[,.!:]| [—–-])\s*"
    r"|(?:好的?|嗯+|对|對|完美|太棒了|太好了|很好|はい|了解|네)[，,。！!、 ]+|\.{2,}\s*)+",
    re.IGNORECASE,
)
# The places where a sentence can stop and still be one, best first.
_STOPS = (
    re.compile(r"[;:] |\s[—–-]{1,2}\s|[；：]|\.{3}| \(|（"),
    re.compile(r", (?=(?:and|but|so|which|because|since|then|like|as|with|including|e\.g|i|it|we|\w+ing)\b)|，", re.I),
    re.compile(r" (?=(?:because|so that|so we|so it|but|since|instead of|rather than|while|by \w+ing|and then)\b)"),
)
_ASIDE = re.compile(r" \([^()]{0,300}\)")
_CONDITION = re.compile(r"(?:if|when|once|after|before|since|while|although|given)\b[^,]*$", re.IGNORECASE)
_MOST_SENTENCES = 80


def plain(markdown: str) -> str:
    """One line with no markup, emoji or secret in it."""
    text = masked(one_line(markdown[:2000]))
    if "://" in text or "](" in text:
        text = _NUMBERED_URL.sub(
            lambda url: f"{'PR' if url[1] == 'pull' else 'issue'} #{url[2]}", _LINK.sub(r"\1", text)
        )
        text = _URL.sub(r"\1/…", text)
    return " ".join(_EMPHASIS.sub(r"\2", _DEBRIS.sub("", text)).split()).replace(" . ", ". ")


def sentences(text: str) -> list[str]:
    return [sentence for run in runs(text) for sentence in run]


@lru_cache(maxsize=256)
def runs(text: str) -> tuple[tuple[str, ...], ...]:
    """A message's plain sentences, in the runs that can be read on without a gap. Every live append asks again."""
    found: list[list[str]] = [[]]
    budget = _MOST_SENTENCES
    for line in prose_lines(masked(text) if "PRIVATE KEY" in text else text):
        heading = line.startswith("#") and not line[1:2].isdigit()
        parts = [] if heading else split_sentences(line)[:budget]
        found[-1] += filter(None, (_without_chatter(plain(part)) for part in parts))
        if not parts and found[-1]:
            found.append([])
        if not (budget := budget - len(parts)):
            break
    return tuple(tuple(run) for run in found if run)


def clause(sentence: str, length: int) -> str:
    """The sentence, or as much of it as is still a whole thought, with no closing stop. Empty if no part is."""
    sentence = bare(sentence)
    if len(sentence) > length:
        sentence = _ASIDE.sub("", sentence)
    if len(sentence) <= length:
        return sentence
    for stop in _STOPS:
        starts = [bare(sentence[: found.start()]) for found in stop.finditer(sentence, length // 3, length + 12)]
        if whole := [start for start in starts if len(start) <= length and _is_whole(start)]:
            return whole[-1]
    return ""


def passage(parts: Sequence[str], length: int) -> str:
    """The first sentence and as many more as fit. A first sentence that has nowhere to stop may run over."""
    if not parts:
        return ""
    text = parts[0]
    if len(bare(text)) > length:
        longer = length * 3 // 2
        return clause(text, length) or clause(text, longer) or shorten(text, longer)
    for part in parts[1:]:
        joint = "" if text[-1] in "。！？：" else " " if text[-1] in '.!?:,;"' else ". "
        if len(text) + len(joint) + len(bare(part)) > length:
            break
        if part.endswith((":", "：")) and part is parts[-1]:
            break
        text += joint + part
    # A name and its value may have stood on two lines.
    return bare(masked(text))


def bare(sentence: str) -> str:
    return sentence.rstrip(" .,:;!。，：；！、—–-\\")


def size(text: str) -> int:
    """About how many words it has."""
    return len(text.split()) + (0 if text.isascii() else sum(character >= CJK[0] for character in text) // 2)


def _without_chatter(sentence: str) -> str:
    chatter = _CHATTER.match(sentence + " ")
    rest = sentence[chatter.end() :] if chatter else sentence
    if chatter and sentence[0].isupper() and re.match(r"(?:the|this|that|it|we|there|an?|all|if|no|can|let)\b", rest):
        rest = rest[0].upper() + rest[1:]
    return rest if any(map(str.isalnum, rest)) else ""


def _is_whole(start: str) -> bool:
    balanced = start.count("(") == start.count(")") and not start.count('"') % 2
    return balanced and size(start) >= 3 and not _CONDITION.match(start)
