"""Pending Tasks as open and done items."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from passdown.handoff.lists import Entry, list_entries
from passdown.text.done import FINISHED, TICKS
from passdown.text.sentences import split_sentences

_NOTHING = re.compile(
    r"(?:none(?! of)|n/a|nothing(?: (?:else|is|was|further|explicitly|currently))*"
    r"(?=\s*(?:$|[.,;:(—–-]|pending|left|remain|outstanding|open|to do))"
    r"|(?:there (?:are|is|were) )?no (?:\w+ ){0,4}?"
    r"(?:pending|outstanding|remaining|tasks?|work|items?|steps?|requests?))\b"
    r"|(?:无|無|没有|沒有|暂无|暫無)(?:$|[。，.（(]|.{0,8}(?:任务|任務|待))|(?:特に)?なし|없음"
    r"|(?:keine|ninguna|aucune?|nenhuma|нет)(?:\W*$|\s+(?:\w+ )?(?:aufgaben|tareas?|tâches?|tarefas?|задач))",
    re.IGNORECASE,
)
_MARKED_DONE = re.compile(
    rf"^(?:[{TICKS}]|\[[xX✓]\]|~~.*~~)"
    # Each search from a tick ends at the next one, so that a line of ticks takes linear time.
    rf"|[{TICKS}]\ufe0f?\s*+(?:(?i:{FINISHED})|(?:\((?:[^(){TICKS}]|\([^(){TICKS}]*+\))*+\))?[^\w{TICKS}]*+$)"
    rf"|(?i:^{FINISHED}\s*(?::|\s[—–-]\s)|[\[(](?:already |status: )?{FINISHED}(?:[\])]|[,;:]| [—–-] | in ))"
    rf"|(?i:(?:[—–:]|\s-)\s*(?:already )?{FINISHED}[.!]?$)"
    rf"|(?:[—–:(]|\s-)\s*+[✅✓✔]?\s*+(?:ALREADY )?{FINISHED.upper()}\b|[(（：:]\s*已?完成\s*+[)）]?$|完了済み"
)
_MARKED_OPEN = re.compile(r"^\[ \]|[\[(](?:pending|in[ _]progress|to-?do|not started)\b", re.IGNORECASE)
_SAYS_DONE = re.compile(
    r"\b(?:is|are|was|were|ha(?:s|ve) been)(?: (?:now|all|fully|already|successfully))*"
    r" (?:complete|completed|done|finished|resolved|addressed|achieved|answered|implemented)\b"
    r"|^all (?:\w+ ){0,4}(?:completed?|done|finished)\b",
    re.IGNORECASE,
)
# A condition, an order or a remainder makes "done" a part of open work.
_STILL_OPEN = re.compile(
    r"\b(?:not|but|once|when|after|until|if|whether|before|still|yet|remain\w*|needs?|must|should|except|partial\w*"
    r"|verify|ensure|check|confirm|make sure|next|then|only)\b|n't\b|;",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\([^()]*\)|\b(?:which|that|since|because|as)\b[^.;]*")
_UNFINISHED = re.compile(r"\b(?:but|except|still|not yet|partial\w*|remain\w*|needs?)\b", re.IGNORECASE)
_DONE_GROUP = re.compile(rf"(?:already |recently )?{FINISHED}(?: \w+){{0,3}}:?", re.IGNORECASE)
_EXCEPTION = re.compile(
    r"(?:\b(?:but|however|except|though|other than)\b,?|\b(?=(?:the )?(?:only )?remaining\b[^:]{0,200}:))", re.I
)


@dataclass(frozen=True, slots=True)
class Pending:
    text: str
    details: tuple[str, ...]
    state: Literal["open", "done"]


def pending_items(body: str) -> tuple[Pending, ...]:
    """The items of a Pending Tasks section. A lead-in is none, and "None" counts as done."""
    return tuple(_items(list_entries(body), finished=False))


def says_nothing(body: str) -> bool:
    """Whether a section only says that there is nothing."""
    entries = list_entries(body)
    return not entries or bool(_NOTHING.match(_plain(entries[0].text)))


def _plain(text: str) -> str:
    return text.replace("**", "").lstrip("# ").strip()


def _items(entries: Sequence[Entry], *, finished: bool) -> Iterator[Pending]:
    under_done_label = False
    for index, entry in enumerate(entries):
        text = _plain(entry.text)
        labelled = (
            text.endswith((":", "：")) or entry.text.startswith("#") or re.fullmatch(r"\*\*[^*]+\*\*", entry.text)
        )
        followed = entry.children or (index + 1 < len(entries) and entries[index + 1].bulleted)
        done = is_done(text)
        if labelled and followed and not entry.bulleted:
            under_done_label = bool(_DONE_GROUP.fullmatch(text)) or (done and _closes_list(text))
            yield from _items(entry.children, finished=finished or under_done_label)
        elif entry.children and (_DONE_GROUP.fullmatch(text) or (done and _NOTHING.match(text))):
            yield Pending(text, (), "done")
            yield from _items(entry.children, finished=finished or _closes_list(text))
        else:
            under_done_label = under_done_label and entry.bulleted
            steps = [is_done(_plain(child.text)) for child in entry.children]
            done = done or finished or under_done_label or bool(labelled and steps and all(steps))
            yield Pending(text, tuple(map(_plain, entry.details)), "done" if done else "open")
            if done:
                yield from _items(
                    [child for child in entry.children if _MARKED_OPEN.search(child.text)], finished=False
                )


def _closes_list(text: str) -> bool:
    """Whether the list under this line is of finished work."""
    last_sentence = "".join(split_sentences(text)[-1:])
    return bool(re.search(rf"\b{FINISHED}\b", last_sentence, re.I)) and not _UNFINISHED.search(last_sentence)


def is_done(text: str) -> bool:
    if nothing := _NOTHING.match(text):
        return not _EXCEPTION.search(text, nothing.end())
    if marked := _MARKED_DONE.search(text):
        return not _UNFINISHED.search(text, marked.end())
    main_clause = _ASIDE.sub("", text)
    return bool(_SAYS_DONE.search(main_clause)) and not _STILL_OPEN.search(main_clause)
