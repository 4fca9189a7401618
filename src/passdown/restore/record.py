"""The record: every message of the person's, oldest first, in the room that a note has for it.

Without room, three things give way in turn, each oldest first: the agent's side and short runs of output; the middles
of long messages, beginning with those that hold output; and then whole messages, which are counted. What is left runs
unbroken to the last message, and sentences that look lasting are saved from the part that went.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from passdown.ledger.exchanges import Exchange, Whole, message_key
from passdown.ledger.left_out import MARK
from passdown.ledger.rules import Rule
from passdown.ledger.session import Session
from passdown.restore.model import NoteItem
from passdown.restore.quoting import LABELS, Quotation, QuotedLine, as_typed, question_of, quotation_of
from passdown.restore.recall import Recall
from passdown.text import notes
from passdown.text.display import one_line, utf16_length
from passdown.text.output import is_output
from passdown.text.quotations import spans_of
from passdown.text.secrets.masking import masked, masked_answer
from passdown.transcript.events import Place

_LOST_ORIGIN = "[Some messages of earlier sessions are not here.]"
# What a long message keeps at the least.
_SHORTEST_CUT = 240
# A cut that would save less than this is not worth its mark.
_LEAST_SAVING = 120
_OUTPUT_LINES = 5
# The share of the room that saved sentences may take.
_SAVED_SHARE = 0.2
# Once old messages go anyway, this share is held for the middles of the newest ones.
_NEWEST_SHARE = 0.4
# That many messages count as the newest. In a brief they keep the agent's replies, whatever else has to go.
_NEWEST = 8
_GAP = 2


class _RecordedMessage:
    """An exchange on its way into the note. It is read whole, masked and measured only if it comes into question."""

    def __init__(self, exchange: Exchange, record: "MessageRecord", *, opens_session: bool, age: int) -> None:
        self.exchange = exchange
        self.key = message_key(exchange.message)
        self.left_out = self.key in record.session.left_out
        self._age = age  # How many messages came after it.
        self._record = record
        self._lead = (notes.NEW_SESSION,) if opens_session else ()

    @cached_property
    def said(self) -> Exchange:
        return self.exchange._replace(message=self._record.whole(self.exchange.message))

    @cached_property
    def full(self) -> str:
        return self._text(self.quotation, with_reply=True)

    @cached_property
    def lean(self) -> str:
        return self._text(self._lean_quotation)

    @cached_property
    def least(self) -> str:
        cut = self._text(self._lean_quotation.without_middle(_SHORTEST_CUT))
        return cut if utf16_length(cut) + _LEAST_SAVING < utf16_length(self.lean) else self.lean

    def within(self, room: int) -> str:
        """As much of the lean one as fits. The room is at least that of `least`."""
        if utf16_length(self.lean) <= room:
            return self.lean
        length = room - len(self.quotation.command)
        while length > _SHORTEST_CUT:
            text = self._text(self._lean_quotation.without_middle(length))
            if (over := utf16_length(text) - room) <= 0:
                return text
            length -= over
        return self.least

    @property
    def has_output(self) -> bool:
        """Whether it holds a log or a terminal's screen. That is a guess, and only orders the cuts."""
        return self.least != self.lean and sum(is_output(line.text) for line in self.quotation.lines) >= _OUTPUT_LINES

    def is_cut(self, given: str) -> bool:
        """Whether that text lacks some of the person's lines."""
        if not given or self.left_out:
            return False
        return not (self.quotation.is_whole and self.quotation._replace(lead=()).text in given)

    @cached_property
    def quotation(self) -> Quotation:
        return self._quoted(lean=False)

    @cached_property
    def _lean_quotation(self) -> Quotation:
        """The work in hand is about the last message, so that one is never lean."""
        return self.quotation if self._age == 0 else self._quoted(lean=True)

    def _quoted(self, *, lean: bool) -> Quotation:
        if self.left_out:
            return Quotation(self._lead, (QuotedLine("mark", MARK),))
        command = self._record.recall.message(self.exchange)
        said = self.said if self._record.replies else self.said._replace(reply="")
        found = quotation_of(said, self._record.session.dropped.values(), command, lean=lean)
        return found._replace(lead=(*self._lead, *found.lead))

    def _text(self, quotation: Quotation, *, with_reply: bool = False) -> str:
        replied = quotation.reply and (with_reply or self._age < _NEWEST)
        return f"{quotation.text}\n{quotation.reply}" if replied else quotation.text


class Fitted(NamedTuple):
    """`text` is the record's paragraphs, and `items` has the saved sentences and then every message."""

    text: str
    items: list[NoteItem]


class MessageRecord:
    """A session's messages. `whole` reads a clipped one from the transcript."""

    def __init__(self, session: Session, whole: Whole, recall: Recall, *, replies: bool = False) -> None:
        self.session = session
        self.whole = whole
        self.recall = recall
        self.replies = replies
        exchanges = session.exchanges
        self._messages = [
            _RecordedMessage(
                exchange,
                self,
                opens_session=place > 0 and exchange.session != exchanges[place - 1].session,
                age=len(exchanges) - 1 - place,
            )
            for place, exchange in enumerate(exchanges)
        ]

    def with_replies(self) -> "MessageRecord":
        """The same with the start of the agent's last reply after each message, for a reader who has no summary."""
        return MessageRecord(self.session, self.whole, self.recall, replies=True)

    def length(self, most: int) -> int:
        """The room that all of it would take, or a little over `most` if that is less."""
        total = len(notes.MESSAGES)
        for message in reversed(self._messages):
            if (total := total + paragraph_length(message.full)) > most:
                break
        return total

    def fitted(self, room: int) -> Fitted:
        """The record within that room. If it does not fit whole, a share is held for saved sentences."""
        if not self._messages:
            return Fitted("", [])
        lost = _LOST_ORIGIN if self.session.has_lost_origin else ""
        room -= paragraph_length(lost)
        fits = self.length(room) <= room and not (self.session.missing or lost)
        held = 0 if fits else int(room * _SAVED_SHARE)
        given = self._given(room - held)
        # What saved sentences do not need goes back to the messages. That can only leave fewer to be saved.
        if (needed := paragraph_length(self._saved_text(self._saved(given, held)))) < held:
            held = needed
            given = self._given(room - held)
        saved = self._saved(given, held)
        gone = len(self._messages) - len(given)
        paragraphs = [self._saved_text(saved), notes.MESSAGES, lost, self._count(gone), *given]
        return Fitted("\n\n".join(filter(None, paragraphs)), self._items([""] * gone + given, saved))

    def _given(self, room: int) -> list[str]:
        """The texts of the newest messages, oldest first."""
        room -= len(notes.MESSAGES)
        kept = self._newest_within(room - paragraph_length(self._count(0)))
        if len(kept) < len(self._messages):
            wanted = sum(paragraph_length(m.lean) - paragraph_length(m.least) for m in self._messages[-_NEWEST:])
            room -= paragraph_length(self._count(len(self._messages) - 1)) + _GAP
            kept = self._newest_within(room - min(wanted, int(room * _NEWEST_SHARE)))
        else:
            room -= paragraph_length(self._count(0))
        spare = room - sum(paragraph_length(message.least) for message in kept)
        texts = {}
        for message in sorted(kept, key=lambda message: message.has_output):
            texts[message] = message.within(utf16_length(message.least) + max(spare, 0))
            spare -= paragraph_length(texts[message]) - paragraph_length(message.least)
        for message in kept:
            if (more := paragraph_length(message.full) - paragraph_length(texts[message])) <= spare:
                texts[message], spare = message.full, spare - more
        return [texts[message] for message in reversed(kept)]

    def _newest_within(self, room: int) -> list[_RecordedMessage]:
        """Newest first, each at its least. The last message is always among them."""
        kept: list[_RecordedMessage] = []
        for message in reversed(self._messages):
            if (room := room - paragraph_length(message.least)) < 0 and kept:
                break
            kept.append(message)
        return kept

    def _count(self, gone: int) -> str:
        """The line that stands for the oldest messages, if any went."""
        if not (count := gone + self.session.missing):
            return ""
        if self._messages[0].exchange.session:
            command = self.recall.newest(len(self._messages) + self.session.missing)
        else:
            command = self.recall.before(self._messages[gone].exchange)
        oldest, them = (f"{count} messages", "them") if count > 1 else ("1 message", "it")
        return f"[The oldest {oldest} had no room here. To read {them}: {command}]"

    def _saved(self, given: Sequence[str], room: int) -> dict[Rule, str]:
        """The line of each rule that is not among the given words. Verified ones get room first, then the newest."""
        text = one_line("\n".join(given).replace("\n> ", " "))
        if (room := room - paragraph_length(notes.SAVED)) <= 0:
            return {}
        lines: dict[Rule, str] = {}
        for rule in sorted(self.session.rules, key=lambda rule: (rule.verified, rule.at), reverse=True):
            words = one_line(masked(rule.text))
            if words not in text and f"> {words}" not in lines.values() and utf16_length(words) + 3 <= room:
                lines[rule] = f"> {words}"
                room -= utf16_length(words) + 3
        return {rule: lines[rule] for rule in self.session.rules if rule in lines}

    @staticmethod
    def _saved_text(saved: dict[Rule, str]) -> str:
        return "\n".join([notes.SAVED, *saved.values()]) if saved else ""

    def _items(self, given: Sequence[str], saved: dict[Rule, str]) -> list[NoteItem]:
        rules: dict[Place, list[Rule]] = {}
        for rule in self.session.rules:
            rules.setdefault(rule.at, []).append(rule)
        dropped = self.session.dropped.items()
        items = [NoteItem("rule", rule.text, rule.key, rule.at, "saved", line) for rule, line in saved.items()]
        for message, text in zip(self._messages, given, strict=True):
            exchange = message.said if text else message.exchange
            typed = as_typed(exchange.message)
            label = "earlier session" if exchange.session else LABELS.get(exchange.message.via, "")
            items.append(
                NoteItem(
                    "message",
                    masked_answer(exchange.question, typed) if exchange.question else typed,
                    message.key,
                    exchange.at,
                    label,
                    text,
                    message.is_cut(text),
                    message.left_out,
                    question_of(exchange) if text and exchange.question else "",
                    tuple(masked(rule.text) for rule in rules.get(exchange.at, ())),
                    tuple(key for key, words in dropped if any(spans_of(words, exchange.message.text))),
                    exchange.session,
                )
            )
        return items


def paragraph_length(paragraph: str) -> int:
    """With the empty line that parts it from the next."""
    return utf16_length(paragraph) + _GAP if paragraph else 0
