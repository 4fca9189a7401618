"""The doubtful rules that say how the agent is to work. The audit reports their loss, and the note gives them back."""

import re

from passdown.ledger import rule_cues as cues
from passdown.ledger.rules import Rule
from passdown.ledger.session import Session
from passdown.ledger.turns import between, last_passed
from passdown.progress.long_messages import is_long
from passdown.text.words import fold
from passdown.transcript.events import END

_BRIEF, _REPLIES = r"(?:short|brief|concise|succinct|terse)", r"(?:answers|replies|responses|explanations)"
_BEFORE = r"\w*\b[^.;]{0,60}\bbefore (?:you|each|every|any|(?!continuing)\w{3,}ing)\b"
# Each is one habit, in the person's words and in a summary's. A summary that speaks of the habit has kept the rule.
_HABITS = (
    r"\b(?:step|command|change|file|thing|commit|task|question)s? at a time\b|\bstep.by.step\b|\bone.by.one\b"
    r"|\bslow down\b|\bgo slow\w*|\b(?:small|little)\w* steps\b",
    rf"\b(?:ask|check with|confirm|review|approv){_BEFORE}|\bwait\w* for (?:me\b|my|(?:the )?user|approval)"
    r"|\bask (?:me )?first\b|\bwithout (?:asking|(?:my|user|explicit) \w+)",
    rf"\b(?:tell|show|see|print|echo){_BEFORE}",
    r"\b(?:stop|don'?t|do not|no need to) (?:keep )?ask|\bautopilot\b|\bautonomous|\bwithout (?:asking|confirm)",
    rf"\b(?:chatty|brevity|cognitive load|too (?:verbose|wordy|much detail))\b|\b(?:be|{_REPLIES}) (?:more )?{_BRIEF}"
    rf"|\b{_BRIEF}\w* {_REPLIES}",
    r"\btdd\b|\btests?.first\b|\btest.driven\b",
    r"\b(?:british|american|uk|us) (?:spelling|english)\b|\b(?:reply|respond|answer|speak|talk)\w* (?:\w+ ){0,3}in"
    r" \w{3,}(?:ish|ese|ench|man|ian|ean)\b",
)
_ORDER = r"(?:^|[,;:] |\b(?:please|but|and|also) )"
_NOT = r"(?:do not|don'?t|never|let'?s not|avoid|stop|no more)"
# An order on version control, on tools, or on what to leave alone.
_PRACTICE = (
    rf"{_ORDER}{_NOT} (?:\w+ly )?(?:commit|push|force|amend|merg|rebas|squash|touch|modify|deploy|install|mock)"
    rf"|{_ORDER}(?:(?:(?:make|be) sure (?:to|you)|remember to|only) use (?!an? |the |this |that |it\b)|prefer\b)"
    r"|\b(?:each|every) (?:commit|pr|pull request|change|step)\b|\bbefore (?:you (?:commit|push)|committing|pushing)"
)
# It muses, reports, or is about one occasion.
_PASSING = (
    r"\b(?:maybe|perhaps|probably|wonder\w*|i think|i guess|not sure|thoughts|how about|imagine|let me|was|were"
    r"|could have|in this \S+ (?:\S+ )?case)\b"
)
_HOLDS_OFF = rf"{_NOT} (commit|push)\b(?: (?:it|this|that|anything))?\W*$"
_INSTRUCTIONS = re.compile(r"(?:^|/)(?:CLAUDE(?:\.local)?|AGENTS)\.md$|\.claude/rules/")
_CLAUSE_END = re.compile(r"[,;:] | [—–-] | (?:but|so|because|since) ", re.IGNORECASE)


def is_on_conduct(rule: Rule, session: Session) -> bool:
    """Whether it was said twice, or says by itself how to work. Inside a long message it belongs to that task."""
    text, line = fold(rule.text), rule.at.line
    said = between(session.messages, line - 1, line + 1)
    if rule.pasted or any(message.via == "answer" for message in said) or _is_settled(text, line, session):
        return False
    if rule.likely and rule.times > 1:
        return True
    if re.search(f"{_PASSING}|{cues.FOR_NOW}", text) or any(is_long(message.text) for message in said):
        return False
    return bool(habits_in(text) or (rule.likely and re.search(_PRACTICE, text)))


def orders_in(rule: str) -> list[str]:
    """Its clauses that say how to work, folded."""
    return [part for part in _CLAUSE_END.split(fold(rule)) if re.search("|".join((_PRACTICE, *_HABITS)), part)]


def habits_in(text: str) -> set[str]:
    """Those that a folded text speaks of, in any words."""
    return {habit for habit in _HABITS if re.search(habit, text)}


def _is_settled(text: str, line: int, session: Session) -> bool:
    """It went into a file that the client reads after each compaction, or it held off what has since been done."""
    end = next((message.at.line for message in between(session.messages, line)), END)
    if any(_INSTRUCTIONS.search(edit.path) for edit in between(session.edits, line, end)):
        return True
    held = re.search(_HOLDS_OFF, text)
    return held is not None and last_passed(session, "push" if held[1] == "push" else "commit") > end
