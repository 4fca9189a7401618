"""The question that the agent's last message leaves for the person."""

import re

from passdown.ledger.session import Session
from passdown.text.display import shorten
from passdown.text.fences import lines_and_fences
from passdown.text.secrets.masking import masked
from passdown.text.sentences import split_sentences, unbulleted

# The mark ends the sentence, but for emphasis or an emoji. One inside a quotation does not.
_ASKS = re.compile(r"[^\s?(\[][ \u00a0\u202f]?[?？؟][!?*_)]{0,4}(?: ?[^\w\"'`”’」]{1,4})?$")
_TO_THE_PERSON = re.compile(
    r"\b(?:your?|(?:shall|should|can|may|do) (?:I|we)|me to)\b"
    r"|^\W{0,3}(?:want|ready|sounds?|ok(?:ay)?|approve|confirm|proceed|agreed?|which|should|does (?:this|that))\b",
    re.IGNORECASE,
)
_AWAITS_ANSWER = re.compile(r"(?:if|or|otherwise|let me know)\b", re.IGNORECASE)
_ANSWER = re.compile(r"\W{0,3}(?:yes|no|because)\b", re.IGNORECASE)
_CHOICE = re.compile(r"\W{0,3}(?:Option )?[A-Fa-f\d][.):]")
_NOT_PROSE = ("#", ">", "|")
_TAIL, _LONGEST = 1500, 300
# How far back a question may stand, in paragraphs that are no list: choices and a recommendation can follow it.
_PARAGRAPHS = 2


def open_question(session: Session) -> str:
    """Empty when that message asks nothing, or when the person or a compaction has come after it."""
    if not session.replies:
        return ""
    reply = session.replies[-1]
    others = [said.at for said in session.messages[-1:]] + [summary.at for summary in session.summaries[-1:]]
    if any(at.line > reply.at.line for at in others):
        return ""
    return shorten(masked(closing_question(reply.text)), _LONGEST)


def closing_question(text: str) -> str:
    """One that a statement follows counts only if it is put to the person: the agent also asks itself."""
    lines = [line.strip()[-_TAIL:] for line in lines_and_fences(text) if isinstance(line, str) and line.strip()]
    paragraphs = 0
    for line in reversed(lines[-30:]):
        if line.startswith(_NOT_PROSE) or not any(map(str.isalpha, line)):
            continue
        following = ""
        for sentence in reversed(split_sentences(unbulleted(line))):
            closes = not (paragraphs or following)
            put = _TO_THE_PERSON.search(sentence) or _AWAITS_ANSWER.match(following)
            if _ASKS.search(sentence) and (closes or put) and not _ANSWER.match(following):
                return sentence.replace("**", "")
            following = following if sentence.startswith("(") else sentence
        paragraphs += unbulleted(line) == line and not _CHOICE.match(line)
        if paragraphs == _PARAGRAPHS:
            break
    return ""
