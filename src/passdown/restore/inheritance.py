"""The record that a session takes over from the one before, so that its own compactions give it back.

The JSON here is a stored format. Whatever is inherited stands before the transcript's first line: its place has line 0.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from typing import Any, Literal, NamedTuple

import orjson

from passdown.ledger.exchanges import Exchange, Whole, message_key
from passdown.ledger.left_out import MARK, blanked
from passdown.ledger.rules import Rule, rules_in
from passdown.ledger.session import Session
from passdown.ledger.standing import Decision
from passdown.restore.model import key_of
from passdown.restore.quoting import QuotedLine, lines_of
from passdown.text import notes
from passdown.text.display import HOOK_LIMIT
from passdown.text.patterns import lazy
from passdown.text.secrets.masking import masked, masked_answer
from passdown.transcript.events import Place, UserMessage

# A note gives at most the start and the end of a longer message.
_LONGEST_WHOLE = 4 * HOOK_LIMIT
# No message takes less room in a note than its own length or this.
_LEAST_ROOM = 300
# How the release before wrote a paste, and an answer with its question.
_OLD_PASTE = lazy(r"(?s)\[pasted, and perhaps not the user's own words:\]\n(.*?)(?:\n\[end of the paste\]|\Z)")
_OLD_ANSWER = lazy(r"(?s)The agent asked: (.*?)\nThe user answered: (.*)")


class Inheritance(NamedTuple):
    """`missing` counts the older messages, which no note would have had room for. See `Session` for the rest."""

    exchanges: tuple[Exchange, ...] = ()
    missing: int = 0
    rules: tuple[Rule, ...] = ()
    decisions: tuple[Decision, ...] = ()
    has_lost_origin: bool = False

    def before(self, session: Session) -> Session:
        """The session with all this in front. Where its own oldest messages are gone, these are gone too."""
        # A fork has copies of the messages that its first handoff kept.
        copied = {exchange.at.record for exchange in session.exchanges} - {""}
        earlier = [exchange for exchange in self.exchanges if exchange.at.record not in copied]
        gone = len(earlier) if session.missing else 0
        own = {decision.text for decision in session.decisions}
        return replace(
            session,
            exchanges=(*earlier[gone:], *session.exchanges),
            missing=self.missing + gone + session.missing,
            has_lost_origin=self.has_lost_origin,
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
        lines = lines_of(message._replace(via="prompt"), session.dropped.values())
        words = masked_answer(exchange.question, "\n".join(line.text for line in lines))
        rows.append(
            {
                "session": exchange.session or session.id,
                "line": exchange.line or message.at.line,
                "record": message.at.record,
                "timestamp": message.at.timestamp,
                "via": message.via,
                "about": safe(message.about),
                "text": words,
                "pastes": _pastes(QuotedLine(old.kind, new) for old, new in zip(lines, words.split("\n"), strict=True)),
                "clipped": message.clipped,
                "question": safe(exchange.question),
                "reply": safe(exchange.reply),
            }
        )
    decisions = (one for one in session.decisions if key_of("decision", one.text) not in session.left_out)
    stored = {
        "until": until,
        "missing": session.missing + len(session.exchanges) - len(rows),
        "lost": session.has_lost_origin,
        "messages": rows[::-1],
        "rules": [(safe(rule.text), rule.at.record, rule.verified) for rule in session.rules],
        "decisions": [(safe(one.text), one.at.record) for one in decisions],
    }
    return orjson.dumps(stored).decode()


def inheritance_from(session: Session, whole: Whole) -> Inheritance:
    """What an heir takes over. It goes through the stored form, so that it is the same whether or not it is stored."""
    return _decoded(orjson.loads(encode(session, whole, 0)))


def read_brief(text: str, origin: str) -> Inheritance:
    """From a brief's own text, as it was given, with any edits. Its marks for cuts stay, since their commands work."""
    exchanges: list[Exchange] = []
    rules: list[Rule] = []
    decisions: list[Decision] = []
    for paragraph in text.replace("\r\n", "\n").split("\n\n")[1:]:
        heading, _, rest = paragraph.partition("\n")
        at = Place(0, len(exchanges) - len(text), f"{origin} {len(exchanges)}", "")
        if heading == notes.DECISIONS:
            decisions += (Decision(at._replace(record=""), line) for line in f"\n{rest}".split("\n- ")[1:])
        elif heading == notes.SAVED:
            rules += (Rule(line.removeprefix("> "), at._replace(offset=at.offset - 1)) for line in rest.split("\n"))
        elif paragraph.startswith((">", "[")) and (exchange := _exchange_in(paragraph, at, origin)):
            exchanges.append(exchange)
            rules += rules_in(exchange.message)
    # An earlier release's brief has another form, and a full one has lost its oldest messages.
    return Inheritance(tuple(exchanges), 0, tuple(rules), tuple(decisions), not exchanges or "\n[The oldest " in text)


def _exchange_in(paragraph: str, at: Place, origin: str) -> Exchange | None:
    lines: list[QuotedLine] = []
    question = ""
    kind: Literal["typed", "pasted"] = "typed"
    for row in paragraph.split("\n"):
        if row in (notes.PASTE_OPENS, notes.PASTE_CLOSES):
            kind = "pasted" if row == notes.PASTE_OPENS else "typed"
        elif row.startswith(notes.ASKED):
            question = row.removeprefix(notes.ASKED).removesuffix('"]')
        elif not row.startswith("[") or (lines and " To read " in row):
            lines.append(QuotedLine(kind, row[2:] if row.startswith(">") else row))
    text = "\n".join(line.text for line in lines)
    typed = "\n".join(line.text for line in lines if line.kind == "typed")
    message = UserMessage(at, text, pastes=tuple(_pastes(lines)), beside=typed)
    return Exchange(message, question, session=origin) if text else None


def _pastes(lines: Iterable[QuotedLine]) -> list[str]:
    runs = groupby(lines, key=lambda line: line.kind)
    return ["\n".join(line.text for line in run) for kind, run in runs if kind == "pasted"]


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
        bool(stored["lost"]),
    )


def _from_release_before(rows: list[Any], origin: str) -> Inheritance:
    """That one stored only chosen rules, long messages and decisions, as (kind, text, sure, timestamp)."""
    exchanges, rules, decisions = [], [], []
    for number, (kind, text, _, timestamp) in enumerate(sorted(rows, key=lambda row: str(row[3] or "")), -len(rows)):
        at, text = Place(0, number, f"{origin} {number}", str(timestamp or "")), str(text)
        if kind == "decision":
            decisions.append(Decision(at._replace(record=""), text))
        elif kind == "rule":
            rules.append(Rule(text, at, verified=True))
        elif answer := _OLD_ANSWER.fullmatch(text):
            exchanges.append(Exchange(UserMessage(at, answer[2], "answer", answer[1]), answer[1], session=origin))
        else:
            message = UserMessage(at, _OLD_PASTE.sub(r"\1", text), pastes=tuple(_OLD_PASTE.findall(text)))
            exchanges.append(Exchange(message, session=origin))
    return Inheritance(tuple(exchanges), 0, tuple(rules), tuple(decisions), has_lost_origin=True)
