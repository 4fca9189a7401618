"""The person's requests: what each message does, and which ones the agent has yet to report on."""

from dataclasses import dataclass, replace
from functools import lru_cache

from passdown.ledger.session import Session
from passdown.ledger.turns import between, called, last_passed, report
from passdown.text.excerpts import own_words, quotable, shortened
from passdown.text.patterns import lazy
from passdown.text.sentences import split_sentences
from passdown.text.words import fold, terms
from passdown.transcript.events import END, Place, UserMessage

# How many of the last messages are read.
LOOKED_BACK = 40

# A message with no other terms only agrees, greets or urges on.
_FILLER = terms(
    """continue carry keep resume retry proceed ahead left until finished hello pls yep yup yea lgtm agree approved
    perfect sounds fine apply 继续 請繼續 请继续 繼續 谢谢 好的 可以 是的 続けてください はい お願いします 계속 좋아요
    weiter continúa continuez продолжай sim oui vale dale"""
)
# These work a slash command and ask for nothing, as in `/loop stop`.
_CONTROL_WORDS = ("on", "off", "clear", "stop", "cancel", "reset", "status", "pause", "resume", "list", "help")
# At the start of a sentence: "Scrap that", "OK, never mind", "New task".
_CANCELS = lazy(
    r"(?:(?:no|ok|okay|actually|wait|hmm|sorry|oh|please|let'?s)\W{1,3})*"
    r"(?:(?:scrap|scratch|forget|cancel|abandon|ditch|ignore|disregard) (?:that|this|it|all|about|everything|the|my)"
    r"|(?:drop|skip|leave|revert|undo) (?:that|this|it|all|everything)|never ?mind|start (?:over|again)|stop(?:$|[.,!])"
    r"|change of plans?|on second thoughts?|i(?:'ve)? changed my mind|(?:new|next|different) (?:task|topic|plan)"
    r"|vergiss|olvida|oublie|esquece|забудь)\b|.{0,6}(?:算了|不用了|新任务|やっぱり|취소)"
)
# "No, in cents", "Use JSON", "a table instead", "pnpm, not npm".
_AMENDS = lazy(
    r"^(?:no|nope|wait|actually|use|go with)\b|, not \w"
    r"|\b(?:instead|rather|after all|no longer|any ?more|revert|undo|roll back|go back|switch to|replace"
    r"|(?:don'?t|do not) (?:want|need|use|do)|stattdessen|en (?:vez|lugar) de|plutôt|вместо)\b"
    r"|改用|改成|不要|代わりに|대신"
)
# "Also sort the rows", "Oh, and the header".
_ADDS = lazy(r"(?:(?:oh|ok|please),? )?(?:also|and|plus|btw|by the way)\b|另外|还有|還有|あと")
# An order that is worded as a question: "Can you add a header?"
_POLITE_ORDER = lazy(r"\b(?:(?:can|could|would) (?:you|we)|should we|how about|let'?s|please)\b|请|請|帮|幫|ください")

_SOURCES = {"queue": "typed mid-turn", "refusal": "your refusal", "answer": "your answer", "command": "your command"}
_CHARACTERS_READ = 1500
_LONGEST_QUOTATION = 460
_LONGEST_QUESTION = 240
_SHORTEST_REPORT = 40
_MOST_OPEN = 3


@dataclass(frozen=True, slots=True)
class Request:
    """An exact quotation on one line, with secrets masked.

    `source` says in a few words where it came from. It is not `sure` if the work may have moved on from it.
    `question` is the agent's, if this is a short reply to one.
    """

    text: str
    source: str
    at: Place
    sure: bool = True
    question: str = ""


@dataclass(frozen=True, slots=True)
class Intent:
    """What a message does, as far as its wording shows."""

    words: str  # The person's own, on one line and masked.
    subject: frozenset[str]  # Empty for "yes", "2" and "please continue".
    is_question: bool = False
    cancels: bool = False  # It drops the work before it.
    amends: bool = False  # It drops or changes the work before it.
    adds: bool = False  # It leaves an unfinished request standing.


@lru_cache(maxsize=256)
def intent_of(message: UserMessage) -> Intent:
    words = own_words(message.text, message.pastes, message.typed)
    if message.via == "answer" or (message.via == "command" and words.lower() in _CONTROL_WORDS):
        return Intent(words, frozenset(), adds=True)
    if message.via == "command":
        return Intent(words, terms(f"{message.about} {words}"))
    text = fold(words[:_CHARACTERS_READ])
    says_something = any(not term[0].isdigit() for term in terms(text) - _FILLER)
    is_question = text.endswith(("?", "？")) and not _POLITE_ORDER.search(text)
    cancels = any(map(_CANCELS.match, split_sentences(text)[:3]))
    amends = cancels or message.via == "refusal" or bool(_AMENDS.search(text))
    adds = is_question or not says_something or bool(_ADDS.match(text))
    return Intent(words, terms(text) if says_something else frozenset(), is_question, cancels, amends, adds)


def requests_after(session: Session, line: int) -> list[UserMessage]:
    """The last messages after that line that do more than agree or urge on."""
    return [message for message in between(session.messages, line)[-LOOKED_BACK:] if intent_of(message).subject]


def called_off(session: Session, line: int) -> int:
    """The line of the last message after that one which drops the work before it, or 0."""
    later = between(session.messages, line)[-LOOKED_BACK:]
    return max((message.at.line for message in later if intent_of(message).cancels), default=0)


def quoted(message: UserMessage, *, sure: bool = True) -> Request:
    command = quotable(message.about) if message.via == "command" else ""
    text = shortened(f"{command} {intent_of(message).words}".strip(), _LONGEST_QUOTATION)
    return Request(text, _SOURCES.get(message.via, "your prompt"), message.at, sure)


def open_requests(session: Session) -> list[Request]:
    """The prompt that the agent has yet to report on, and the last messages that add to it. Oldest first."""
    found: list[Request] = []
    commit = last_passed(session, "commit")
    end, has_prompt = END, False
    for message in reversed(between(session.messages, session.plan.at.line if session.plan else -1)[-LOOKED_BACK:]):
        intent, line, mid_turn = intent_of(message), message.at.line, message.via == "queue"
        if message.via == "answer" or _was_dealt_with(session, message, end):
            continue
        # A commit closes an earlier turn, but not that of the newest prompt.
        if _is_closed(session, message, end) or (has_prompt and line < commit):
            break
        if mid_turn and found and line < commit:
            continue
        request = replace(quoted(message), question=_question_before(session, message))
        if (intent.subject or request.question) and request.text and all(request.text != later.text for later in found):
            found.append(request)
            has_prompt = has_prompt or not mid_turn
        if intent.amends or not (mid_turn or intent.adds):
            break
        if not mid_turn:
            end = line
    found.reverse()
    return found if len(found) <= _MOST_OPEN else [found[0], *found[1 - _MOST_OPEN :]]


def _is_closed(session: Session, message: UserMessage, end: int) -> bool:
    """Whether the agent has reported on it. A few words with no tool called, such as "Will do.", close no order."""
    if not (reply := report(session, message.at.line, end)):
        return False
    intent = intent_of(message)
    is_order = intent.subject and not intent.is_question
    return not is_order or called(session, message.at.line, end) or len(reply.text) >= _SHORTEST_REPORT


def _question_before(session: Session, message: UserMessage) -> str:
    exchanges = between(session.exchanges, message.at.line - 1, message.at.line + 1)
    return shortened(quotable(exchanges[0].question), _LONGEST_QUESTION) if exchanges else ""


def _was_dealt_with(session: Session, message: UserMessage, end: int) -> bool:
    """True for a command that the client ran by itself, and for a question in mid-turn that has had a reply."""
    line = message.at.line
    if message.via == "command":
        return not (between(session.replies, line, end) or called(session, line, end))
    in_mid_turn = message.via in ("queue", "refusal")
    return in_mid_turn and intent_of(message).is_question and bool(between(session.replies, line))
