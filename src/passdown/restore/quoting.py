"""One message as it stands in a note: exact, but for secrets, long runs of output and what the person left out.

Every line of the person's stands behind `> `, and every line of passdown's own in square brackets, so that nothing in a
message can pass for the note's words.
"""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from passdown.ledger.exchanges import Exchange
from passdown.ledger.left_out import blanked
from passdown.text import notes
from passdown.text.display import counted, harmless, one_line, shorten, utf16_length
from passdown.text.output import LONG_RUN, output_runs
from passdown.text.secrets.masking import masked, masked_answer
from passdown.text.sentences import split_sentences
from passdown.transcript.events import UserMessage

LABELS = {"queue": "typed mid-turn", "refusal": "refusing a tool call", "answer": "answering"}
_LEADS = {"queue": "[Typed while the agent was working:]", "refusal": "[Refusing a tool call:]"}
_QUESTION_LENGTH = 600
# Where room is short, a question is cut to this length, and stays only above a reply that is no longer than this.
_LEAN_QUESTION = 80
# Runs of output then give way from this many lines on.
_LEAN_RUN = 4
_REPLY_LENGTH = 160
# When this much room is left, a line that does not fit is given in part.
_WORTH_A_PART = 300
# Far more than a note holds. Only this much of a huge message is masked, so no cut that is given falls inside a secret.
_MOST_MASKED = 60_000
# What a line costs besides its text: "> " and the newline.
_FRAME = 3


class QuotedLine(NamedTuple):
    """A `mark` is passdown's own."""

    kind: Literal["typed", "pasted", "mark"]
    text: str


class Quotation(NamedTuple):
    """`lead` stands above the lines and `reply` may stand below. `command` prints the message whole."""

    lead: tuple[str, ...]
    lines: tuple[QuotedLine, ...]
    reply: str = ""
    command: str = ""

    @property
    def text(self) -> str:
        rows = list(self.lead)
        pasting = False
        for line in self.lines:
            if line.kind != "mark" and pasting != (line.kind == "pasted"):
                pasting = not pasting
                rows.append(notes.PASTE_OPENS if pasting else notes.PASTE_CLOSES)
            rows.append(line.text if line.kind == "mark" else f"> {line.text}" if line.text else ">")
        return "\n".join(rows)

    @property
    def is_whole(self) -> bool:
        return all(line.kind != "mark" for line in self.lines)

    def without_middle(self, length: int) -> "Quotation":
        """About `length` of its lines: two thirds from its start, and the rest from its end."""
        if sum(utf16_length(line.text) + _FRAME for line in self.lines) <= length:
            return self
        start = _first(self.lines, length * 2 // 3)
        end = _first(self.lines[::-1], length // 3, backwards=True)[::-1]
        mark = QuotedLine("mark", f"[Middle cut for room. To read it: {self.command}]")
        return self._replace(lines=(*start, mark, *end))


def quotation_of(exchange: Exchange, dropped: Collection[str], command: str, *, lean: bool = False) -> Quotation:
    """`dropped` are the sentences that the person took out. A `lean` one has less of what is not their words."""
    message = exchange.message
    lead = [_LEADS[message.via]] if message.via in _LEADS else []
    if exchange.question and not (lean and message.via == "prompt" and len(message.text) > _LEAN_QUESTION):
        lead.append(f'{notes.ASKED}{question_of(exchange, _LEAN_QUESTION if lean else _QUESTION_LENGTH)}"]')
    reply = shorten(masked(exchange.reply), _REPLY_LENGTH)
    lines = lines_of(message, dropped)
    if message.about == "/goal" and not message.text:
        lines = [QuotedLine("mark", f"[The user ended the {one_line(message.about)}.]")]
    if message.clipped:
        lines.append(QuotedLine("mark", f"[The middle of that message is missing. To read it: {command}]"))
    lines = _less_output(lines, _LEAN_RUN if lean else LONG_RUN, command)
    quotation = Quotation(tuple(lead), tuple(lines), "", command).without_middle(_MOST_MASKED)
    # A mask keeps the number of lines, and needs its neighbours: a value may stand below its name.
    words = "\n".join("" if line.kind == "mark" else line.text for line in quotation.lines)
    pairs = zip(quotation.lines, masked_answer(exchange.question, words).split("\n"), strict=True)
    lines = [line if line.kind == "mark" else line._replace(text=text) for line, text in pairs]
    return quotation._replace(lines=tuple(lines), reply=reply and f'[The agent\'s last reply to it: "{reply}"]')


def question_of(exchange: Exchange, length: int = _QUESTION_LENGTH) -> str:
    """On one line. A long one loses what stands around the question itself, and then its start."""
    text = one_line(masked(exchange.question).replace("\n", " / "))
    if len(text) > length:
        text = text[: text.rfind("?") + 1] or text
    return text if len(text) <= length else _part(text, length, backwards=True)


def as_typed(message: UserMessage) -> str:
    """With the name of its slash command, if it has one."""
    return f"{message.about} {message.text}".rstrip() if message.via == "command" else message.text


def lines_of(message: UserMessage, dropped: Collection[str]) -> list[QuotedLine]:
    """Its lines, each as typed or pasted, with a mark for each of the `dropped` sentences. Secrets are not masked."""
    text = blanked(harmless(as_typed(message)), dropped)
    pasted: set[int] = set()
    position = 0
    for paste in filter(None, (blanked(harmless(paste), dropped).strip() for paste in message.pastes)):
        if (start := _start_of(paste, text, position)) < 0:
            # Some line is pasted, and it is safer to doubt typed words than to trust pasted ones.
            return [QuotedLine("pasted", line) for line in text.split("\n")]
        first = text.count("\n", 0, start)
        pasted.update(range(first, first + paste.count("\n") + 1))
        position = start + len(paste)
    return [QuotedLine("pasted" if place in pasted else "typed", line) for place, line in enumerate(text.split("\n"))]


def _start_of(paste: str, text: str, position: int) -> int:
    """The client sets a paste on lines of its own, which tells it from the same words in a typed sentence."""
    alone = f"\n{text}\n".find(f"\n{paste}\n", position)
    return alone if alone >= 0 else text.find(paste, position)


def _less_output(lines: list[QuotedLine], least: int, command: str) -> list[QuotedLine]:
    """Each run of output gives way to its first line and a count, where that is shorter."""
    for run in reversed(output_runs([line.text for line in lines], least)):
        mark = f"[And {counted(len(run) - 1, 'more line')} like that. To read them: {command}]"
        if sum(len(line.text) + _FRAME for line in lines[run.start + 1 : run.stop]) > len(mark):
            lines[run.start + 1 : run.stop] = [QuotedLine("mark", mark)]
    return lines


def _first(lines: Sequence[QuotedLine], room: int, *, backwards: bool = False) -> list[QuotedLine]:
    """The lines that fit, and a part of the next if that leaves much room unused."""
    taken = []
    left = room
    for line in lines:
        if (length := utf16_length(line.text) + _FRAME) > left:
            if line.kind != "mark" and left > min(room // 2, _WORTH_A_PART):
                taken.append(line._replace(text=_part(line.text, left - _FRAME - 1, backwards=backwards)))
            break
        taken.append(line)
        left -= length
    return taken


def _part(line: str, room: int, *, backwards: bool) -> str:
    """A line's start or end, of whole sentences or else whole words, with an ellipsis where it is cut."""
    part = line[-room:] if backwards else line[:room]
    while utf16_length(part) > room:
        over = (utf16_length(part) - room + 1) // 2
        part = part[over:] if backwards else part[:-over]
    pieces = sentences if len(sentences := split_sentences(part)) > 1 else part.split()
    if len(pieces) > 1:
        part = part.lstrip().removeprefix(pieces[0]) if backwards else part.rstrip().removesuffix(pieces[-1])
    return f"…{part.lstrip()}" if backwards else f"{part}…"
