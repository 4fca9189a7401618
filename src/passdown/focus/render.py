"""Items as sentences. The person speaks, to the agent that is about to write the summary.

Each sentence asks for something to be kept, in words that stay true however far the work has got.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from passdown.focus.model import COMMAND, OPENING, Candidate, Part

ASK = (
    'Add a section "Standing": my lasting instructions quoted exactly, decisions and rejected approaches with reasons, '
    "and what I lifted."
)


class _Sentence(NamedTuple):
    """What follows "keep", before one item and before several."""

    one: str
    several: str = ""
    quoted: bool = True
    in_order: bool = False  # As it was said, rather than best first.
    after: str = ""


_SENTENCES: dict[Part, _Sentence] = {
    "pin": _Sentence("word for word: "),
    # Framed, since the bare words would be obeyed as an order after the compaction.
    "heading": _Sentence("where I am heading next: "),
    "task": _Sentence("this open task: ", "these open tasks: ", quoted=False),
    "backlog": _Sentence("what is still on the task list, and whether it is done: ", quoted=False),
    "approved": _Sentence("my yes to your question, and where that work stands: "),
    "latest": _Sentence(
        "my latest request and where it stands: ", "my latest requests and where they stand: ", in_order=True
    ),
    "told": _Sentence("what I last told you, and where that work stands: ", in_order=True),
    "option": _Sentence("the option of yours that I chose: "),
    "context": _Sentence("what I said just before: "),
    "earlier": _Sentence("my earlier request and what came of it: ", "my earlier requests and what came of them: "),
    "question": _Sentence("your question that I have yet to answer: "),
    "aim": _Sentence("my goal: "),
    "plan": _Sentence("the plan I approved and which of its steps are done: "),
    "goal": _Sentence("the request that began this work, and where it stands: "),
    "message": _Sentence(
        "in full my message that begins ",
        "in full my messages that begin ",
        in_order=True,
        after=" (marking what is done or has changed)",
    ),
    "rule": _Sentence("these words of mine: ", in_order=True),
    "problem": _Sentence("a note that this failed when last run: ", "a note that these failed when last run: ", False),
    "state": _Sentence("what you last said: "),
    "file": _Sentence("the names of the files in play: ", quoted=False),
    "branch": _Sentence("a note that the work is on ", quoted=False),
}
_IN_FULL = " (in full, marking what is done)"
_NAME_THE_WORK = ("task", "backlog", "approved", "latest", "told", "option")
_ASKS = (
    r"(?i)[\"“'‘]standing[\"”'’:]|\b(?:section|heading)(?: called| named| titled)?:? \W?standing\b|\bstanding section\b"
)
_PINNED = r"[Ww]ord for word: ((?:\"[^\"]*+\"|“[^”]*+”|; )++)"


def render(chosen: Sequence[Candidate], more_tasks: int = 0, *, spare: bool = False) -> str:
    """`more_tasks` are open ones that have no room. With room to `spare`, work that no item names gets a sentence."""
    parts = {candidate.part for candidate in chosen}
    kept = _sentences(chosen, more_tasks)
    if not kept or (spare and parts.isdisjoint(_NAME_THE_WORK)):
        kept.insert(len(parts & {"pin", "heading"}), "any work in progress and what is still open.")
    ask = [ASK] if "ask" in parts else []
    return COMMAND + " ".join([OPENING + " Keep ".join(kept), *ask])


def addition(members: Sequence[Candidate], more_tasks: int = 0) -> str:
    """The same sentences, to follow a line that the person wrote."""
    return " ".join(f"Keep {sentence}" for sentence in _sentences(members, more_tasks))


def followed(line: str, sentence: str) -> str:
    return f"{line.rstrip()}{'.' if line[-1:].isalnum() else ''} {sentence}".strip()


def asks_for_standing(focus: str) -> bool:
    return bool(re.search(_ASKS, focus))


def pins_in(line: str) -> str:
    """The part of a drafted line that quotes its pins."""
    return " ".join(re.findall(_PINNED, line))


def _sentences(chosen: Sequence[Candidate], more_tasks: int) -> list[str]:
    found = []
    for part, sentence in _SENTENCES.items():
        if members := [candidate for candidate in chosen if candidate.part == part]:
            more = f"; and {more_tasks} more" if part == "task" and more_tasks else ""
            found.append(_ended(_listed(sentence, members) + more))
    return found


def _listed(sentence: _Sentence, members: Sequence[Candidate]) -> str:
    if members[0].part == "plan" and members[0].item.text.endswith("…"):  # Half a title names nothing.
        return sentence.one.rstrip(": ")
    if sentence.in_order:
        members = sorted(members, key=lambda member: member.item.at.line if member.item.at else 0)
    texts = [(_quote(m.item.text) if sentence.quoted else m.item.text) + _IN_FULL * m.in_full for m in members]
    lead = sentence.several if len(texts) > 1 and sentence.several else sentence.one
    return lead + (", " if members[0].part == "file" else "; ").join(texts) + sentence.after


def _quote(text: str) -> str:
    return f"“{text}”" if '"' in text else f'"{text}"'


def _ended(text: str) -> str:
    return text if text.rstrip('"”').endswith((".", "!", "?", "。", "！", "？")) else f"{text}."
