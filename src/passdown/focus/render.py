"""Items as sentences. The person speaks, to the agent that is about to write the summary."""

from collections.abc import Sequence
from typing import NamedTuple

from passdown.focus.model import COMMAND, OPENING, Candidate, Part


class _Sentence(NamedTuple):
    lead: str
    joint: str = "; "
    quoted: bool = False
    in_order: bool = False  # As it was said, rather than best first.


PINNED = "Word for word: "
# Framed, since the bare words would be obeyed as an order after the compaction.
HEADED = "Where I am heading next: "
_SENTENCES: dict[Part, _Sentence] = {
    "goal": _Sentence("The goal: ", quoted=True),
    "earlier": _Sentence("Along the way I said: ", quoted=True, in_order=True),
    "latest": _Sentence("My latest request: ", quoted=True),
    "approved": _Sentence("I approved your offer to "),
    "finding": _Sentence("You reported: ", quoted=True, in_order=True),
    "question": _Sentence("Your open question: ", quoted=True),
    "step": _Sentence("You had set out to ", ", then to ", in_order=True),
    "task": _Sentence("Still open: "),
    "problem": _Sentence("Last seen failing: "),
    "unchecked": _Sentence("Not run since the last edit: "),
    "rule": _Sentence("My rules, verbatim: ", quoted=True, in_order=True),
    "file": _Sentence("Files in play: ", ", "),
    "branch": _Sentence("The work is on "),
    "pin": _Sentence(PINNED, quoted=True),
}


def render(chosen: Sequence[Candidate]) -> str:
    parts: dict[Part, list[Candidate]] = {}
    for candidate in chosen:
        parts.setdefault(candidate.part, []).append(candidate)
    body = [_sentence(sentence, parts[part]) for part, sentence in _SENTENCES.items() if part in parts]
    heading = [_sentence(_Sentence(HEADED, quoted=True), parts["heading"])] if "heading" in parts else []
    note = [_ended(candidate.item.text) for candidate in parts.get("note", [])]
    if not body and note:
        note = [f"In the summary, keep the goal and what is still open. {note[0]}"]
    return COMMAND + " ".join([*heading, *([OPENING, *body] if body else []), *note])


def pins_sentence(pins: Sequence[Candidate]) -> str:
    """For a line that the person wrote, which may not have said "keep" yet."""
    return _sentence(_Sentence("Keep word for word: ", quoted=True), pins)


def _sentence(sentence: _Sentence, members: Sequence[Candidate]) -> str:
    if sentence.in_order:
        members = sorted(members, key=lambda member: (member.item.at.line if member.item.at else 0, member.order))
    texts = dict.fromkeys(member.item.text for member in members)
    return _ended(sentence.lead + sentence.joint.join(_quote(text) if sentence.quoted else text for text in texts))


def _quote(text: str) -> str:
    return f"“{text}”" if '"' in text else f'"{text}"'


def _ended(text: str) -> str:
    return text if text.endswith((".", "!", "?", "。", "！", "？", "…", '?"', '."', "?”", '？"')) else f"{text}."
