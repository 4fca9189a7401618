"""The record that a session takes over from the one before, so that its own compactions give it back.

The JSON here is a stored format. Whatever is inherited stands before the transcript's first line: its place has line 0.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import orjson

from passdown.ledger.exchanges import Exchange, Whole, message_key
from passdown.ledger.left_out import MARK, blanked
from passdown.ledger.rules import Rule
from passdown.ledger.session import Session
from passdown.ledger.standing import Decision
from passdown.restore.model import key_of
from passdown.text.display import HOOK_LIMIT
from passdown.text.patterns import lazy
from passdown.text.secrets.masking import masked
from passdown.transcript.events import Place, UserMessage

# A note gives at most the start and the end of a longer message.
_LONGEST_WHOLE = 4 * HOOK_LIMIT
# No message takes less room in a note than its own length or this.
_LEAST_ROOM = 300
# How the release before wrote a paste, and an answer with its question.
_OLD_PASTE = lazy(r"(?s)\[pasted, and perhaps not the user's own words:\]\n(.*?)(?:\n\[end of the paste\]|\Z)")
_OLD_ANSWER = lazy(r"(?s)The agent asked: (.*?)\nThe user answered: (.*)")


class Inheritance(NamedTuple):
    """`missing` counts the older messages, which no note would have had room for."""

    exchanges: tuple[Exchange, ...] = ()
    missing: int = 0
    rules: tuple[Rule, ...] = ()
    decisions: tuple[Decision, ...] = ()

    def before(self, session: Session) -> Session:
        """The session with all this in front. Where its own oldest messages are gone, these are gone too."""
        gone = len(self.exchanges) if session.missing else 0
        own = {decision.text for decision in session.decisions}
        return replace(
            session,
            exchanges=(*self.exchanges[gone:], *session.exchanges),
            missing=self.missing + gone + session.missing,
            rules=(*self.rules, *session.rules),
            decisions=(*(one for one in self.decisions if one.text not in own), *session.decisions),
        )


def encode(session: Session, whole: Whole, until: int) -> str:
    """As much of the session as a note could hold, less secrets and what the person left out.

    `until` is the size of its transcript at that moment.
    """

    def safe(text: str) -> str:
        return masked(blanked(text, session.dropped.values()))

    rows: list[dict[str, Any]] = []
    room = HOOK_LIMIT
    for exchange in reversed(session.exchanges):
        if (room := room - min(len(exchange.message.text), _LEAST_ROOM)) < 0:
            break
        message = whole(exchange.message)
        if message_key(message) in session.left_out:
            exchange, message = exchange._replace(question="", reply=""), UserMessage(message.at, MARK)
        elif len(message.text) > _LONGEST_WHOLE:
            message = exchange.message
        rows.append(
            {
                "session": exchange.session or session.id,
                "line": exchange.line or message.at.line,
                "record": message.at.record,
                "timestamp": message.at.timestamp,
                "via": message.via,
                "about": safe(message.about),
                "text": safe(message.text),
                "pastes": [safe(paste) for paste in message.pastes],
                "clipped": message.clipped,
                "question": safe(exchange.question),
                "reply": safe(exchange.reply),
            }
        )
    decisions = (one for one in session.decisions if key_of("decision", one.text) not in session.left_out)
    stored = {
        "until": until,
        "missing": session.missing + len(session.exchanges) - len(rows),
        "messages": rows[::-1],
        "rules": [(safe(rule.text), rule.at.record, rule.verified) for rule in session.rules],
        "decisions": [(safe(one.text), one.at.record) for one in decisions],
    }
    return orjson.dumps(stored).decode()


def without_text(until: int) -> str:
    """For a store that may hold no text: only how far the earlier transcript is to be read."""
    return orjson.dumps({"until": until}).decode()


def decode(stored: str, origin: str) -> Inheritance | int | None:
    """The inheritance, or else how far to read the transcript of `origin` for it. None if neither is stored."""
    try:
        match orjson.loads(stored):
            case list(rows):
                return _from_release_before(rows, origin)
            case {"messages": _} as found:
                return _decoded(found)
            case {"until": int(until)}:
                return until
    except (ValueError, TypeError, KeyError):
        pass  # A damaged row is as good as none.
    return None


def _decoded(stored: dict[str, Any]) -> Inheritance:
    exchanges = []
    for number, row in enumerate(stored["messages"], -len(stored["messages"])):
        at = Place(0, number, str(row["record"]), str(row["timestamp"]))
        pastes = tuple(map(str, row["pastes"]))
        message = UserMessage(at, str(row["text"]), row["via"], str(row["about"]), bool(row["clipped"]), pastes)
        exchanges.append(Exchange(message, str(row["question"]), str(row["reply"]), row["session"], int(row["line"])))
    places = {exchange.at.record: exchange.at for exchange in exchanges}
    oldest = Place(0, -len(exchanges) - 1, "", "")
    return Inheritance(
        tuple(exchanges),
        int(stored["missing"]),
        tuple(Rule(str(text), places.get(record, oldest), verified=sure) for text, record, sure in stored["rules"]),
        tuple(Decision(oldest._replace(record=str(record)), str(text)) for text, record in stored["decisions"]),
    )


def _from_release_before(rows: list[Any], origin: str) -> Inheritance:
    """That one stored chosen rules, long messages and decisions, as (kind, text, sure, timestamp)."""
    exchanges, rules, decisions = [], [], []
    for number, (kind, text, _, timestamp) in enumerate(sorted(rows, key=lambda row: str(row[3] or "")), -len(rows)):
        at, text = Place(0, number, f"{origin} {number}", str(timestamp or "")), str(text)
        if kind == "decision":
            decisions.append(Decision(at._replace(record=""), text))
        elif answer := _OLD_ANSWER.fullmatch(text):
            exchanges.append(Exchange(UserMessage(at, answer[2], "answer", answer[1]), answer[1], session=origin))
        else:
            message = UserMessage(at, _OLD_PASTE.sub(r"\1", text), pastes=tuple(_OLD_PASTE.findall(text)))
            exchanges.append(Exchange(message, session=origin))
            rules += [Rule(text, at)] if kind == "rule" else []
    return Inheritance(tuple(exchanges), 0, tuple(rules), tuple(decisions))
