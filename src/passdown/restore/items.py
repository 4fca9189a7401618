"""The ledger's facts as items, for the note and the brief alike."""

import re
from collections.abc import Callable, Iterable, Iterator

from passdown.focus.model import Pin
from passdown.ledger.conduct import is_on_conduct
from passdown.ledger.rules import Rule
from passdown.ledger.session import Session
from passdown.ledger.turns import last_passed
from passdown.progress.long_messages import LEFT_OUT, LONG, long_messages, without_output
from passdown.restore.kept import Kept
from passdown.restore.model import NoteItem
from passdown.text.display import one_line, shorten
from passdown.text.prose import prose_lines
from passdown.text.quotations import essence, spans_of
from passdown.text.sentences import split_sentences, unbulleted
from passdown.text.words import length_of, terms
from passdown.transcript.events import Place, UserMessage

Whole = Callable[[UserMessage], UserMessage]

LIFTED = "[an instruction that no longer applies]"
PASTE_OPENS, PASTE_CLOSES = "[pasted, and perhaps not the user's own words:]", "[end of the paste]"
ASKED, ANSWERED = "The agent asked: ", "\nThe user answered: "
# Leave to go on was for its moment, and given back it would be taken for leave to do the thing again.
_ASKS_LEAVE = re.compile(
    r"\b(?:proceed|go ahead|continue|ready|approve\w*|confirm|right now|next\?|do next|do now|like to do|want to do)\b"
    r"|^(?:shall|may|can|should) i\b|\b(?:want|like) me to\b|^(?:commit|push|merge|delete|run|apply|deploy)\b",
    re.IGNORECASE,
)
_MOST_ANSWERS, _MOST_DOUBTFUL, _MOST_DECISIONS = 10, 25, 20
_SHORTEST_REPORT = 80


def pin_items(pins: Iterable[Pin]) -> list[NoteItem]:
    return [NoteItem("pin", pin.text, source=f"{pin.scope} pin") for pin in {pin.text: pin for pin in pins}.values()]


def rule_items(session: Session, kept: Kept, stays: Callable[[Place], bool]) -> Iterator[NoteItem]:
    """Clear rules, those on how to work, and the newest likely ones. `stays` tells what is still in the context."""
    messages = {message.at: message for message in session.messages}
    lacking = [rule for rule in session.rules if not (stays(rule.at) or kept.sentence(rule.text))]
    doubtful = [
        rule for rule in lacking if rule.likely and not rule.clear and not _is_listed(rule, messages.get(rule.at))
    ]
    for rule in session.rules:
        wanted = rule.clear or rule in doubtful[-_MOST_DOUBTFUL:] or is_on_conduct(rule, session)
        source = "pasted" if rule.pasted else "standing instruction" if rule.clear else "may be an instruction"
        yield NoteItem("rule", rule.text, rule.at, wanted and rule in lacking, source=source, sure=rule.clear)


def message_items(session: Session, kept: Kept, stays: Callable[[Place], bool], whole: Whole) -> Iterator[NoteItem]:
    """Every message, newest first. Only long ones and answers are ticked: a short one is a request for its moment."""
    long = {message.at for message in (*long_messages(session), *_reports(session))}
    seen: set[str] = set()
    answers = 0
    for message in reversed((*session.inherited, *session.messages)):
        if message.via == "answer":
            text = f"{one_line(message.about)} → {message.text}"
            lacks = not stays(message.at) and not _keeps_answer(kept, message) and message.about not in seen
            ticked = lacks and answers < _MOST_ANSWERS and not _ASKS_LEAVE.search(message.about)
            answers += ticked
            seen.add(message.about)
            given = f"{ASKED}{one_line(message.about)}{ANSWERED}{message.text}"
            yield NoteItem(
                "message", text, message.at, ticked, source="answer", given=unlifted(given, message.at.line, session)
            )
        elif message.at in long:
            message = whole(message)
            repeated = _is_repeated(message.text, seen)
            ticked = not (repeated or stays(message.at) or kept.message(message.text))
            given = unlifted(as_given(message), message.at.line, session)
            yield NoteItem("message", message.text, message.at, ticked, source=_source(message, session), given=given)
        elif message.text:
            yield NoteItem("message", whole(message).text, message.at, False, source="request for its moment")


def decision_items(session: Session, kept: Kept, handoff: Place | None = None) -> Iterator[NoteItem]:
    """Less those of the `handoff` itself, and those that rest on a rule that has been lifted since."""
    for place, decision in enumerate(session.decisions, -len(session.decisions)):
        lacks = decision.at != handoff and not kept.sentence(decision.text)
        holds = unlifted(decision.text, decision.at.line, session) == decision.text
        ticked = place >= -_MOST_DECISIONS and lacks and holds
        yield NoteItem("decision", decision.labelled, decision.at, ticked, source="the agent's account")


def _reports(session: Session) -> list[UserMessage]:
    """What the person said around a piece of output since the last handoff. It goes back once, without the output."""
    start = session.summary.at.line if session.summary else 0
    recent = (said for said in session.messages if said.at.line > start and len(said.text) >= 2 * LONG)
    return [
        said
        for said in recent
        if length_of(*prose_lines(without_output(said.text).replace(LEFT_OUT, ""))) >= _SHORTEST_REPORT
    ]


def _source(message: UserMessage, session: Session) -> str:
    """With what has happened since, so that the agent can tell finished work from open."""
    if message in session.inherited:
        return "message from an earlier session"
    if last_passed(session, "commit") > message.at.line:
        return "message, already acted on, with work committed since"
    answered = any(reply.at.line > message.at.line for reply in session.replies)
    moved_on = any(said.at.line > message.at.line and said.via == "prompt" for said in session.messages)
    return "message, already answered" if answered and moved_on else "latest message"


def _is_listed(rule: Rule, message: UserMessage | None) -> bool:
    """An item of a list means little without the list."""
    lines = message.typed.split("\n") if message else []
    return any(rule.text in line and unbulleted(line) != line for line in lines)


def _keeps_answer(kept: Kept, answer: UserMessage) -> bool:
    """The answer's words alone may stand in the summary by chance."""
    chosen = answer.text.removesuffix(" (Recommended)")
    return kept.message(chosen) and (len(terms(chosen)) > 2 or kept.beside(chosen, terms(answer.about)))


def _is_repeated(text: str, seen: set[str]) -> bool:
    """Whether later messages say nearly all of it again, as when one is corrected and sent anew."""
    sentences = {essence(sentence) for line in text.split("\n") for sentence in split_sentences(line)} - {""}
    repeated = sum(map(len, sentences - seen)) <= 0.1 * sum(map(len, sentences))
    seen |= sentences
    return repeated


def as_given(message: UserMessage) -> str:
    parts, rest = [], message.text
    for paste in filter(None, map(str.strip, message.pastes)):
        typed, found, after = rest.partition(paste)
        if found:
            prose = without_output(paste).replace(PASTE_CLOSES, "[…]")
            parts += [without_output(typed), *([prose] if prose == LEFT_OUT else [PASTE_OPENS, prose, PASTE_CLOSES])]
            rest = after
    opening = f"{shorten(message.about, 80)} " if message.via == "command" else ""
    return opening + "\n".join(part.strip("\n") for part in (*parts, without_output(rest)) if part.strip())


def unlifted(text: str, line: int, session: Session) -> str:
    """A rule that no longer holds must not come back inside a text that was written before it was lifted."""
    for waiver in session.lifted:
        if waiver.at.line > line:
            edges = [0, *(edge for span in spans_of(waiver.text, text) for edge in span), len(text)]
            text = LIFTED.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return text
