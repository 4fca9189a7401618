"""What the last handoff has to give a draft. It is parsed once, however often the session grows."""

import re
from functools import lru_cache

from passdown.focus.wording import plain, sentences, size
from passdown.handoff.pending import pending_items, says_nothing
from passdown.handoff.sections import body_of, split_sections
from passdown.transcript.events import Summarized

_REPORTED = re.compile(
    r"(?:the )?user(?:'s [\w ]{1,30}? (?:is|was)| (?:\w+ly )?(?:asked|requested|wanted|wants)(?: me)?)(?: to"
    r"| that| for)? "
    r"|.{0,80}?\bnext step (?:is|would be|should be)(?: to)?:? ",
    re.IGNORECASE,
)
_NO_STEP = re.compile(
    r"\b(?:(?:is|are|was|been) (?:\w+ )?(?:complete|done|finished)|no (?:\w+ )?next step|wait|await|user)",
    re.IGNORECASE,
)


@lru_cache(maxsize=8)
def intent_of(summary: Summarized) -> tuple[str, ...]:
    """The request, for a session that starts at a handoff."""
    parts = [part for part in sentences(body_of(split_sections(summary.text), "intent")) if size(part) > 2]
    return tuple(map(_direct, parts[:3]))


@lru_cache(maxsize=8)
def left_open(summary: Summarized) -> tuple[tuple[str, ...], str]:
    """The open Pending Tasks, and the Next Step. A task that only introduces a list gives way to the list."""
    sections = split_sections(summary.text)
    tasks: list[str] = []
    for item in pending_items(body_of(sections, "pending"))[:30]:
        if item.state == "open":
            introduces = item.details and item.text.endswith((":", "：")) and size(item.text) < 5
            tasks += map(plain, item.details[:8] if introduces else [item.text])
    body = body_of(sections, "next")
    step = "" if says_nothing(body) else next(iter(sentences(body)), "")
    return tuple(filter(None, tasks)), "" if _NO_STEP.search(step) or step.endswith((":", "：")) else _direct(step)


def _direct(sentence: str) -> str:
    reported = _REPORTED.match(sentence)
    return sentence[reported.end() :] if reported else sentence
