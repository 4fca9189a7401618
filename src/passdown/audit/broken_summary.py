"""Summaries that are no handoff at all: an error notice, a stray sentence, or a model caught in a loop."""

import re
from collections import Counter

from passdown.audit.model import Finding
from passdown.audit.summary import Summary
from passdown.text.display import shorten
from passdown.text.words import words_of

_NOTICE = re.compile(
    r"API Error|limit (?:reached|exceeded)|(?:hit|reached) your (?:\w+ )?limit|rate_limit_error|out of extra usage"
    r"|overloaded_error|credit balance is|prompt is too long|request (?:timed out|was aborted)|please run /login",
    re.IGNORECASE,
)
_LONGEST_NOTICE, _FEWEST_WORDS = 500, 15
# Entries of a list often share a phrase, but hardly this many words in a row.
_RUN, _FEWEST_IN_A_LOOP = 24, 150


def broken(summary: Summary, *, focused: bool) -> Finding | None:
    """A summary that was `focused` may have been asked for a single line."""
    body = "\n".join(section.body for section in summary.sections).strip()
    if len(body) <= _LONGEST_NOTICE and all(section.key == "other" for section in summary.sections):
        if _NOTICE.search(body, 0, 60):
            return _finding(body, "The summary is an error notice, so nothing was handed over.")
        if len(words_of(body)) < (1 if focused else _FEWEST_WORDS):
            return _finding(body, "The summary has no sections and hardly any text.")
    return _loop(summary)


def _loop(summary: Summary) -> Finding | None:
    # A person does send the same message again and again. A loop may count as it goes.
    lines = [line for key, line in summary.prose if key != "messages"]
    placed = [(word, line) for line in lines for word in words_of(line) if not word.isdigit()]
    words = [word for word, _ in placed]
    runs = [hash(tuple(words[start : start + _RUN])) for start in range(len(words) - _RUN + 1)]
    counts = Counter(runs)
    often, thrice = (sum(count for count in counts.values() if count >= least) for least in (8, 3))
    if often < _FEWEST_IN_A_LOOP and thrice < max(_FEWEST_IN_A_LOOP, len(runs) / 2):
        return None
    line = placed[runs.index(counts.most_common(1)[0][0])][1].strip()
    return _finding(line, "The summary repeats this passage over and over, so it may have been cut off unfinished.")


def _finding(text: str, reason: str) -> Finding:
    return Finding("summary", "broken", shorten(text, 200) or "(empty)", None, None, reason)
