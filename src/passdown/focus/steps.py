"""Lists of work to come, as the agent writes them in a reply or a plan."""

import re
from functools import lru_cache

from passdown.focus.wording import VERB, plain, size
from passdown.handoff.lists import Entry, list_entries
from passdown.handoff.pending import is_done
from passdown.text.sentences import split_sentences

_AHEAD = re.compile(
    r"\b(?:next steps?|next up|what's (?:next|left)|remaining(?! \w+ (?:are|is))|to-?dos?|to do|still (?:open|needs?)"
    r"|follow-ups?|outstanding|unresolved|(?:open|known) issues|issues found|needs? fixing|to fix"
    r"|not (?:yet )?done|(?:needs? to|i'll|i will)(?: \w+)?\W*$|(?:the|my) plan(?: is)?\W*$"
    r"|próximos pasos|prochaines étapes|nächste schritte)|下一步|接下来|接下來|待办|待辦|待完成|未解决|未解決"
    r"|主要问题|主要問題|需要修[正复復]|待修|剩余|剩餘|次のステップ|残り|다음 단계",
    re.IGNORECASE,
)
_INTENDS = re.compile(r"\b(?:needs? to|i'll|i will|let me|fix(?:es)?|changes needed)\b", re.IGNORECASE)
_ORDER = re.compile(rf"\W{{0,4}}{VERB}", re.IGNORECASE)
_TELLING = re.compile(
    r"\b(?:summari[sz]e|explain|recap|trace|show|think|compare|you|options?|what (?:was|i've))\b", re.I
)
_PLAN_STEP = re.compile(
    r"^#{2,4} +(?:(?:step|phase|task|part|change) +\w{1,3}[:.) —–-]+|\d{1,2}[.):] +)(.+)", re.I | re.M
)
_PLAN_LIST = re.compile(r"steps|implementation|changes|tasks|approach|步骤|步驟|手順", re.IGNORECASE)
_MOST_STEPS = 12


@lru_cache(maxsize=64)
def steps_in_reply(reply: str) -> tuple[str, ...]:
    """The open entries of the last list that is introduced as work ahead, or else the unticked boxes."""
    if "\n" not in reply:
        return ()
    entries = list_entries(reply)
    for lead, listed in reversed(_lists(entries)):
        introduces = lead.rstrip("*").endswith((":", "：")) or lead.startswith(("#", "**"))
        last_sentence = "".join(split_sentences(lead[-200:])[-1:])
        orders = sum(bool(_ORDER.match(entry.text)) for entry in listed) * 2 >= len(listed)
        ahead = _AHEAD.search(last_sentence) or (orders and _INTENDS.search(last_sentence))
        choice = any(entry.text.lower().startswith(("or ", "option ", "**option ")) for entry in listed)
        if introduces and ahead and not choice and not _TELLING.search(last_sentence):
            return _open(listed)
    return _open([entry for entry in entries if entry.text.startswith("[ ]")])


@lru_cache(maxsize=8)
def steps_in_plan(plan: str) -> tuple[str, ...]:
    """Its numbered headings, or else the list under a heading such as Steps, or else its only list."""
    if headings := _PLAN_STEP.findall(plan):
        return tuple(filter(None, map(plain, headings[:_MOST_STEPS])))
    lists = _lists(list_entries(plan))
    named = (listed for lead, listed in lists if size(lead) <= 4 and _PLAN_LIST.search(lead))
    return _open(next(named, lists[0][1] if len(lists) == 1 else []))


def _lists(entries: tuple[Entry, ...]) -> list[tuple[str, list[Entry]]]:
    """Each run of bullets, with the line that leads into it."""
    lists: list[tuple[str, list[Entry]]] = []
    for entry in entries:
        if not entry.bulleted:
            lists.append((entry.text, [child for child in entry.children if child.bulleted]))
        elif lists:
            lists[-1][1].append(entry)
    return [(lead, listed) for lead, listed in lists if listed]


def _open(entries: list[Entry]) -> tuple[str, ...]:
    steps = (plain(entry.text) for entry in entries[:_MOST_STEPS] if not is_done(entry.text.replace("**", "")))
    return tuple(step for step in steps if size(step) >= 2 and not step.endswith("?"))
