"""Items as sentences, said to the agent that is about to write the summary.

Each sentence asks for something to be kept, in words that stay true however far the work has got.
"""

from collections.abc import Sequence
from typing import NamedTuple

from passdown.focus.model import COMMAND, OPENING, Candidate, Part
from passdown.text.patterns import lazy


class Voice(NamedTuple):
    """The words by which a line refers to the person."""

    my: str
    i: str
    am: str

    def says(self, wording: str) -> str:
        return wording.format(**self._asdict())


TYPED = Voice("my", "I", "am")
HOOK = Voice("the user's", "the user", "is")

_ASK = (
    'Add a section "Standing": Decided: and Rejected: lines (what, why); '
    "Rule: lines ({my} exact sentence, only if it binds future tasks)."
)
# The ask for Standing, as a hook gives it and as a typed line has it.
ASK = HOOK.says(_ASK)
TYPED_ASK = TYPED.says(_ASK)
# Transcripts and stored edits still hold this one.
_EARLIER_ASK = (
    'Add a section "Standing": my lasting instructions quoted exactly, decisions and rejected approaches with reasons, '
    "and what I lifted."
)
# `a section "Standing"`, `a heading called Standing` or `a Standing section`, but not `a long-standing bug`.
_ASKS_FOR_STANDING = lazy(
    r"(?i)[\"“'‘]standing[\"”'’:]|\b(?:section|heading)(?: called| named| titled)?:? \W?standing\b|\bstanding section\b"
)
# `word for word: "Use cents"; "Answer in English"`
_PINS = lazy(r"[Ww]ord for word: ((?:\"[^\"]*+\"|“[^”]*+”|; )++)")


class _Sentence(NamedTuple):
    """The words after "keep": before `one` item, before `several`, and `after` them."""

    one: str
    several: str = ""
    after: str = ""
    quoted: bool = True
    oldest_first: bool = False


_SENTENCES: dict[Part, _Sentence] = {
    "pin": _Sentence("word for word: "),
    # The bare words would be obeyed as an order after the compaction.
    "heading": _Sentence("where {i} {am} heading next: "),
    "task": _Sentence("this open task: ", "these open tasks: ", quoted=False),
    "backlog": _Sentence("what is still on the task list, and whether it is done: ", quoted=False),
    "latest": _Sentence(
        "{my} latest message and where that work stands: ",
        "{my} latest messages and where that work stands: ",
        oldest_first=True,
    ),
    "earlier": _Sentence("{my} earlier message and what came of it: ", "{my} earlier messages and what came of them: "),
    "question": _Sentence("your question that awaits {my} answer: "),
    "aim": _Sentence("{my} goal: "),
    "plan": _Sentence("the plan {i} approved and which of its steps are done: "),
    "goal": _Sentence("the message that began this work, any change to it and where it stands: "),
    "message": _Sentence(
        "in full {my} message that begins ",
        "in full {my} messages that begin ",
        after=" (marking what is done or has changed)",
        oldest_first=True,
    ),
    "rule": _Sentence("{my} words, and any later change to them: ", oldest_first=True),
    "problem": _Sentence(
        "a note that this failed when last run: ", "a note that these failed when last run: ", quoted=False
    ),
    "state": _Sentence("what you last said: "),
    "file": _Sentence("the names of the files last edited: ", quoted=False),
    "branch": _Sentence("a note that the work is on ", quoted=False),
}
_IN_FULL = " (in full, marking what is done)"
_ANY_WORK = "any work in progress and what is still open."


def render(chosen: Sequence[Candidate], voice: Voice, more_tasks: int = 0, *, spare_room: bool = False) -> str:
    """The whole line. `more_tasks` counts the open tasks that have no room.

    A line with no task cannot say what is open, so with `spare_room` it asks for that in general words.
    """
    parts = {candidate.part for candidate in chosen}
    kept = _sentences(chosen, voice, more_tasks)
    if not kept or (spare_room and parts.isdisjoint(("task", "backlog"))):
        kept.insert(len(parts & {"pin", "heading"}), _ANY_WORK)
    ask = [voice.says(_ASK)] if "ask" in parts else []
    return COMMAND + " ".join([OPENING + " Keep ".join(kept), *ask])


def addition(chosen: Sequence[Candidate], voice: Voice, more_tasks: int = 0) -> str:
    """The same sentences, to follow a line that the person wrote."""
    return " ".join(f"Keep {sentence}" for sentence in _sentences(chosen, voice, more_tasks))


def followed(line: str, sentence: str) -> str:
    stop = "." if line[-1:].isalnum() else ""
    return f"{line.rstrip()}{stop} {sentence}".strip()


def in_hook_voice(edit: str) -> str:
    """An edited line, with "the user's" for "my" wherever the wording is still passdown's."""
    for sentence in _SENTENCES.values():
        for lead in filter(None, (sentence.one, sentence.several)):
            edit = edit.replace(TYPED.says(lead), HOOK.says(lead))
    return edit


def asks_for_standing(focus: str) -> bool:
    return bool(_ASKS_FOR_STANDING.search(focus))


def without_ask(focus: str) -> str:
    """The focus less passdown's ask for Standing, in any of its wordings."""
    return focus.replace(ASK, "").replace(TYPED_ASK, "").replace(_EARLIER_ASK, "").strip()


def pins_in(line: str) -> str:
    """The part of a drafted line that quotes its pins."""
    return " ".join(_PINS.findall(line))


def _sentences(chosen: Sequence[Candidate], voice: Voice, more_tasks: int) -> list[str]:
    found = []
    for part, sentence in _SENTENCES.items():
        if members := [candidate for candidate in chosen if candidate.part == part]:
            more = f"; and {more_tasks} more" if part == "task" and more_tasks else ""
            found.append(_ended(_listed(sentence, members, voice) + more))
    return found


def _listed(sentence: _Sentence, members: Sequence[Candidate], voice: Voice) -> str:
    if sentence.oldest_first:
        members = sorted(members, key=lambda member: member.item.at.line if member.item.at else 0)
    texts = []
    for member in members:
        text = _quote(member.item.text) if sentence.quoted else member.item.text
        if member.question:
            text += f" (said after your {_quote(member.question)})"
        texts.append(text + _IN_FULL if member.in_full else text)
    lead = sentence.several if len(texts) > 1 and sentence.several else sentence.one
    return voice.says(lead) + (", " if members[0].part == "file" else "; ").join(texts) + sentence.after


def _quote(text: str) -> str:
    return f"“{text}”" if '"' in text else f'"{text}"'


def _ended(text: str) -> str:
    return text if text.rstrip('"”').endswith((".", "!", "?", "。", "！", "？")) else f"{text}."
