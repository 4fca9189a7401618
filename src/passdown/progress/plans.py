"""The steps of an approved plan."""

import re
from functools import lru_cache

from passdown.handoff.lists import Entry, list_entries
from passdown.handoff.pending import is_done

_STEP = r"(?im)^#{2,4} ++(?:(?:step|phase|task|part|change) ++\w{1,3}[:.) —–-]++|\d{1,2}[.):] ++)(.+)"
_LEADS_TO_STEPS = r"(?i)steps|implementation|changes|tasks|approach|步骤|步驟|手順"
_MOST_STEPS, _LONGEST_LEAD = 12, 40


@lru_cache(maxsize=8)
def steps_in_plan(plan: str) -> tuple[str, ...]:
    """Its numbered headings, or else the list under a heading such as Steps, or else its only list."""
    if not (steps := re.findall(_STEP, plan)):
        lists = _lists(list_entries(plan))
        named = (listed for lead, listed in lists if len(lead) <= _LONGEST_LEAD and re.search(_LEADS_TO_STEPS, lead))
        steps = [entry.text for entry in next(named, lists[0][1] if len(lists) == 1 else [])]
    return tuple(step for step in steps[:_MOST_STEPS] if not is_done(step[:600].replace("**", "")))


def _lists(entries: tuple[Entry, ...]) -> list[tuple[str, list[Entry]]]:
    """Each run of bullets, with the line that leads into it."""
    lists: list[tuple[str, list[Entry]]] = []
    for entry in entries:
        if not entry.bulleted:
            lists.append((entry.text, [child for child in entry.children if child.bulleted]))
        elif lists:
            lists[-1][1].append(entry)
    return [(lead, listed) for lead, listed in lists if listed]
