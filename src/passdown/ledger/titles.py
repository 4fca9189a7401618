"""A session's title: the first of its recorded titles, prompts and handoff that says what it is about."""

import re
from collections.abc import Iterator, Mapping, Sequence

from passdown.text.display import shorten
from passdown.text.patterns import lazy
from passdown.text.sentences import split_sentences, unbulleted
from passdown.text.words import terms, words_of
from passdown.transcript.events import OWN_TITLE, Planned, UserMessage

_LENGTH = 80
# "[Image #1]", "<b>", "**" and a heading's "#".
_NOISE = lazy(r"\[(?:Image|Pasted text)[^\]]{0,200}\]|<[^<>\n]{1,40}>|\*\*|`|^[#>\s]+")
# A session's id, JSON, or one of the client's own sentences, such as "API Error: 500".
_NOT_A_TITLE = lazy(r"[0-9a-f-]{32,36}$|[{\[]\"|/clear\b|API Error|Invalid API key|Implement the following plan")
# "Plan: " before a title, or a line such as "Context" that is only a label.
_PLAN_LABEL = lazy(r"(?i)^(?:(?:implementation )?plan\s*(?:[:—–-]\s*|$)|(?:context|summary|overview|goal|problem):?$)")
# A narrow tree shows the first twenty characters, so they should not be "ok, can you please".
_LEAD_IN = lazy(
    r"(?:(?:ok(?:ay)?|so|yes|yeah|hi|hello|hey|hmm+|well|now|alright|great|thanks|thank you|question|please|claude(?=,)"
    r"|(?:can|could|would) (?:you|we)|let['’]?s|I(?: want|['’]d like| would like| need)(?: you)? to|help me"
    r"|I think|we (?:need to|should)|maybe)[,.:!]* )+",
    re.IGNORECASE,
)
# How a summary leads into the work: "The user initially asked me to ", "The user ran /review 12 to ".
_NARRATION = lazy(
    r"(?:(?:the )?user(?:['’]s)? (?:\w+ly |then |has )?(?:(?:\w+ ){0,2}(?:request|goal|intent)s? )?"
    r"(?:wants|ran|\w+ed|is|was|were)(?: working on| me)?(?: /\S+(?: \S+)?(?= to))?(?: to| for| that)?"
    r'|(?:initial(?:ly)?|first):|"[^"]{1,80}"(?::| —)) ',
    re.IGNORECASE,
)
# Task 3: "Refunds", or an epic titled "Refunds".
_NAMED_WORK = lazy(
    r'\b(?:titled|(?:task|issue|epic|story|phase) \S{0,12}\d[:：]?) \(?[*"“「]{1,3}([^"”」*\n]{4,100})["”」]',
    re.IGNORECASE,
)
# "You are a careful engineer.", "The session had three requests:"
_PREAMBLE = lazy(
    r"you(?: are|['’]re) (?:an?|the|my) |act as |(?:the|this) (?:session|conversation) |none\b|the user.{0,80}:$",
    re.IGNORECASE,
)
# "/home/dev/shop/vat.py", "https://git.example.com/dev/shop/pull/12"
_ADDRESS = lazy(r"(?<![^\s(\"'])(?:https?:/|~|[A-Z]:|)[/\\](?:[^\s/\\]+[/\\]){2,}[^\s,)\"']*")
# A sentence with one of these words leans on an earlier one, so it needs more of a subject to be a title.
_POINTS_BACK = frozenset(("this", "that", "these", "those", "it", "them", "again", "too", "continue", "back"))
# Words of any session's work.
_GENERAL = terms(
    """add answer apply ask begin branch carry change check code commit continue current develop discuss do execute
    explain file find findings finish fix follow go help implement issue last latest left merge milestone morning move
    open phase pick plan previous problem proceed project push question read ready repo resume review run running
    start status step stop switch task test today understand update work write"""
)


def title_of(titles: Mapping[int, str], openings: Sequence[UserMessage | Planned], intent: str = "") -> str:
    """`titles` are by rank, and `intent` is the start of the first handoff's. Secrets are masked before any cut."""
    ranked = sorted(titles.items(), reverse=True)
    recorded = [
        (rank, _masked(text).strip()) for rank, text in ranked if text.strip() and not _NOT_A_TITLE.match(text.strip())
    ]
    for rank, text in recorded:
        if rank >= OWN_TITLE or _subject(text):
            return shorten(text, _LENGTH)
    prompts = [(text, tells) for text, tells in map(_opening_title, map(_masked_opening, openings)) if text]
    # A greeting or a bare command opens many sessions.
    worded = [(text, tells) for text, tells in prompts if tells or " " in text]
    if worded and worded[0][1]:
        return shorten(worded[0][0], _LENGTH)
    intent = _masked(intent)
    named = (found[1] for found in _NAMED_WORK.finditer(intent) if _tells(found[1]))
    best = [next(named, "").rstrip("."), _from_subject(_sentences(intent), _NARRATION)]
    best += [text for text, tells in worded if tells]
    best += [text for _, text in recorded] + [text for text, _ in worded + prompts]
    return shorten(next(filter(None, best), ""), _LENGTH)


def names_subject(opening: UserMessage | Planned) -> bool:
    return _opening_title(opening)[1]


def plan_title(plan: str) -> str:
    """A plan's first line that is more than a label."""
    lines = plan.split("\n", 20)[:20]
    return next(filter(None, (_PLAN_LABEL.sub("", _NOISE.sub("", line).strip()) for line in lines)), "")


def _masked(text: str) -> str:
    # Every command loads this module, and with an index few of them make a title.
    from passdown.text.secrets.masking import masked

    return masked(text)


def _masked_opening(opening: UserMessage | Planned) -> UserMessage | Planned:
    if isinstance(opening, UserMessage) and opening.pastes:
        pastes = tuple(map(_masked, opening.pastes))
        return opening._replace(text=pastes[0], pastes=pastes, beside=_masked(opening.beside))
    return opening._replace(text=_masked(opening.text))


def _opening_title(opening: UserMessage | Planned) -> tuple[str, bool]:
    """A title from the message or plan, and whether it says what the session is about."""
    if isinstance(opening, Planned):
        title = plan_title(opening.text)
        return title, bool(title)
    if _NOT_A_TITLE.match(opening.text):
        return "", False
    command = f"{opening.about} " if opening.via == "command" else ""
    for text in (opening.typed, *opening.pastes):
        if title := _from_subject(_sentences(text)):
            return command + title, True
    return (command + " ".join(_sentences(opening.typed or opening.text))).strip(), False


def _sentences(text: str) -> Iterator[str]:
    for line in text.split("\n"):
        yield from split_sentences(_ADDRESS.sub(_last_name, _NOISE.sub("", unbulleted(line))).strip())


def _last_name(address: re.Match[str]) -> str:
    """The end of a path or URL, with the name before it if it is only a number."""
    names = address[0].partition("?")[0].replace("\\", "/").rstrip("/").split("/")
    return "/".join(names[-2:]) if names[-1].isdigit() else names[-1]


def _from_subject(sentences: Iterator[str], lead_ins: re.Pattern[str] = _LEAD_IN) -> str:
    """The text from the first sentence that names a subject, less its lead-in."""
    for sentence in sentences:
        lead_in = lead_ins.match(sentence)
        rest = sentence[lead_in.end() :] if lead_in else sentence
        if not _PREAMBLE.match(sentence) and _tells(rest):
            rest = f"{rest[:-1]}." if lead_in and rest.endswith("?") else rest
            for following in sentences:
                if len(rest) > _LENGTH:
                    break
                rest += f" {following}"
            rest = rest.removesuffix(".") if lead_in else rest
            word = rest.partition(" ")[0]
            return rest[0].upper() + rest[1:] if lead_in and word.isalpha() and word.islower() else rest
    return ""


def _subject(text: str) -> list[str]:
    return [term for term in terms(text) - _GENERAL if not term[0].isdigit()]


def _tells(sentence: str) -> bool:
    """Whether the sentence says what the session is about. One plain word does not."""
    if " " not in sentence and sentence.isascii() and sentence.rstrip(".!?").isalpha():
        return False
    return len(_subject(sentence)) >= (1 if _POINTS_BACK.isdisjoint(words_of(sentence)) else 3)
