"""Pending Tasks as open and done items."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from passdown.handoff.lists import Entry, list_entries
from passdown.text.done import FINISHED, TICKS
from passdown.text.patterns import lazy
from passdown.text.sentences import split_sentences

# "None.", "There are no explicit pending tasks", "无。", but not "None of the flags are documented".
_NOTHING = lazy(
    r"(?:none(?! of)|n/a|nothing(?: (?:else|is|was|further|explicitly|currently))*"
    r"(?=\s*(?:$|[.,;:(—–-]|pending|left|remain|outstanding|open|to do))"
    r"|(?:there (?:are|is|were) )?no (?:\w+ ){0,4}?"
    r"(?:pending|outstanding|remaining|tasks?|work|items?|steps?|requests?))\b"
    r"|(?:无|無|没有|沒有|暂无|暫無)(?:$|[。，.（(]|.{0,8}(?:任务|任務|待))|(?:特に)?なし|없음"
    r"|(?:keine|ninguna|aucune?|nenhuma|нет)(?:\W*$|\s+(?:\w+ )?(?:aufgaben|tareas?|tâches?|tarefas?|задач))",
    re.IGNORECASE,
)
# What follows "None": ", except the changelog".
_EXCEPTION = lazy(r"(?i)\b(?:but|however|except|though|other than)\b|\bremaining\b[^:]{0,200}:")
_MARKED_DONE = lazy(
    # "✅ Docs", "[x] Docs", "~~Docs~~"
    rf"^(?:[{TICKS}]|\[[xX✓]\]|~~.*~~)"
    # "Docs ✅". Each search from a tick ends at the next one, so that a line of ticks takes linear time.
    rf"|[{TICKS}]\ufe0f?\s*+(?:(?i:{FINISHED})|(?:\((?:[^(){TICKS}]|\([^(){TICKS}]*+\))*+\))?[^\w{TICKS}]*+$)"
    # "Done: docs", "Docs (done)"
    rf"|(?i:^{FINISHED}\s*(?::|\s[—–-]\s)|[\[(](?:already |status: )?{FINISHED}(?:[\])]|[,;:]| [—–-] | in ))"
    # "Docs - done"
    rf"|(?i:(?:[—–:]|\s-)\s*(?:already )?{FINISHED}[.!]?$)"
    # "Docs - DONE in the last commit", "文档（已完成）"
    rf"|(?:[—–:(]|\s-)\s*+[✅✓✔]?\s*+(?:ALREADY )?{FINISHED.upper()}\b|[(（：:]\s*已?完成\s*+[)）]?$|完了済み"
)
# What follows such a mark: "(done, but still needs tests)".
_UNFINISHED = lazy(r"(?i)\b(?:but|except|still|not yet|partial\w*|remain\w*|needs?)\b")
# "[ ] Docs", "Task 2 [pending]: Docs"
_MARKED_OPEN = lazy(r"(?i)^\[ \]|[\[(](?:pending|in[ _]progress|to-?do|not started)\b")
# "The export is now complete", "All three steps done"
_SAYS_DONE = lazy(
    r"\b(?:is|are|was|were|ha(?:s|ve) been)(?: (?:now|all|fully|already|successfully))*"
    r" (?:complete|completed|done|finished|resolved|addressed|achieved|answered|implemented)\b"
    r"|^all (?:\w+ ){0,4}(?:completed?|done|finished)\b",
    re.IGNORECASE,
)
# A condition, an order or a remainder makes "done" a part of open work: "Commit once the tests are done".
_STILL_OPEN = lazy(
    r"\b(?:not|but|once|when|after|until|if|whether|before|still|yet|remain\w*|needs?|must|should|except|partial\w*"
    r"|verify|ensure|check|confirm|make sure|next|then|only)\b|n't\b|;",
    re.IGNORECASE,
)
# "(after task 1, which is done)", "since the parser is done"
_ASIDE = lazy(r"\([^()]*\)|\b(?:which|that|since|because|as)\b[^.;]*")
# "Completed:", "Already done this session:"
_DONE_GROUP = lazy(rf"(?i)(?:already |recently )?{FINISHED}(?: \w+){{0,3}}:?")
# "completed" in "None. These were completed:"
_FINISHED_WORD = lazy(rf"(?i)\b{FINISHED}\b")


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
        all_bold = entry.text == f"**{text}**"
        labelled = text.endswith((":", "：")) or entry.text.startswith("#") or all_bold
        followed = entry.children or (index + 1 < len(entries) and entries[index + 1].bulleted)
        done = _is_done(text)
        if labelled and followed and not entry.bulleted:
            under_done_label = bool(_DONE_GROUP.fullmatch(text)) or (done and _closes_list(text))
            yield from _items(entry.children, finished=finished or under_done_label)
        elif entry.children and (_DONE_GROUP.fullmatch(text) or (done and _NOTHING.match(text))):
            yield Pending(text, (), "done")
            yield from _items(entry.children, finished=finished or _closes_list(text))
        else:
            under_done_label = under_done_label and entry.bulleted
            steps = [_is_done(_plain(child.text)) for child in entry.children]
            done = done or finished or under_done_label or bool(labelled and steps and all(steps))
            yield Pending(text, tuple(map(_plain, entry.details)), "done" if done else "open")
            if done:
                yield from _items(
                    [child for child in entry.children if _MARKED_OPEN.search(child.text)], finished=False
                )


def _closes_list(text: str) -> bool:
    """Whether the list under this line is of finished work."""
    last_sentence = "".join(split_sentences(text)[-1:])
    return bool(_FINISHED_WORD.search(last_sentence)) and not _UNFINISHED.search(last_sentence)


def _is_done(text: str) -> bool:
    if nothing := _NOTHING.match(text):
        return not _EXCEPTION.search(text, nothing.end())
    if marked := _MARKED_DONE.search(text):
        return not _UNFINISHED.search(text, marked.end())
    main_clause = _ASIDE.sub("", text)
    return bool(_SAYS_DONE.search(main_clause)) and not _STILL_OPEN.search(main_clause)
