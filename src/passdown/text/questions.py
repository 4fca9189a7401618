"""Whether a reply ends on a question to the person."""

import re

from passdown.text.fences import lines_and_fences
from passdown.text.patterns import lazy
from passdown.text.sentences import split_sentences, unbulleted

# "Push it?", "**Push it?**" and "Je continue ?", but not a question inside quotation marks or code.
_QUESTION_MARK = lazy(r"[^\s?(\[][ \u00a0\u202f]?[?？؟][!?*_)]{0,4}(?: ?[^\w\"'`”’」]{1,4})?$")
# "Do you want it?", "Shall I push?", "Ready to merge?"
_TO_THE_PERSON = lazy(
    r"\b(?:your?|(?:shall|should|can|may|do) (?:I|we)|me to)\b"
    r"|^\W{0,3}(?:want|ready|sounds?|ok(?:ay)?|approve|confirm|proceed|agreed?|which|should|does (?:this|that))\b",
    re.IGNORECASE,
)
# The sentence after a question: "If not, I will delete it."
_AWAITS_ANSWER = lazy(r"(?:if|or|otherwise|let me know)\b", re.IGNORECASE)
# The agent's answer to its own question: "Yes."
_OWN_ANSWER = lazy(r"\W{0,3}(?:yes|no|because)\b", re.IGNORECASE)
# "**A)** The header", "Option 2: the footer"
_CHOICE = lazy(r"\W{0,3}(?:Option )?[A-Fa-f\d][.):]")

_NOT_PROSE = ("#", ">", "|")
_LINES_READ = 30
_CHARACTERS_READ = 1500
# Choices and one paragraph, such as a recommendation, may follow the question.
_PARAGRAPHS_READ = 2


def closing_question(text: str) -> str:
    """The question that a reply ends on, or "" if there is none. Secrets in it are not masked.

    The agent also asks itself, so a question that a statement follows counts only if it is put to the person.
    """
    if not any(mark in text for mark in "?？؟"):
        return ""
    lines = [line.strip() for line in lines_and_fences(text) if isinstance(line, str) and line.strip()]
    paragraphs = 0
    for line in reversed(lines[-_LINES_READ:]):
        if line.startswith(_NOT_PROSE) or not any(map(str.isalpha, line)):
            continue
        if question := _last_question(unbulleted(line)[-_CHARACTERS_READ:], ends_reply=paragraphs == 0):
            return question
        if unbulleted(line) == line and not _CHOICE.match(line):
            paragraphs += 1
        if paragraphs == _PARAGRAPHS_READ:
            break
    return ""


def _last_question(line: str, *, ends_reply: bool) -> str:
    following = ""
    for sentence in reversed(split_sentences(line)):
        if _QUESTION_MARK.search(sentence) and not _OWN_ANSWER.match(following):
            is_last = ends_reply and not following
            if is_last or _TO_THE_PERSON.search(sentence) or _AWAITS_ANSWER.match(following):
                return sentence.replace("**", "")
        if not sentence.startswith("("):
            following = sentence
    return ""
