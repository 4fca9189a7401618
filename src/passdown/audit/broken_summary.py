"""Summaries that are no handoff at all: an error notice, a stray sentence, or a model caught in a loop."""

from collections import Counter

from passdown.audit.summary import Summary
from passdown.text.patterns import lazy
from passdown.text.words import words_of

# "API Error: 529 Overloaded" or "You've hit your limit · resets 3pm"
_NOTICE = lazy(
    r"(?i)API Error|limit (?:reached|exceeded)|(?:hit|reached) your (?:\w+ )?limit|rate_limit_error|out of extra usage"
    r"|overloaded_error|credit balance is|prompt is too long|request (?:timed out|was aborted)|please run /login"
)
_LONGEST_NOTICE = 500
_FEWEST_WORDS = 15
# Entries of a list often share a phrase, but hardly this many words in a row.
_PASSAGE = 24
_FEWEST_IN_A_LOOP = 150


def fault_of(summary: Summary, *, focused: bool) -> tuple[str, str] | None:
    """The text that shows it to be broken, and the reason. A `focused` one may have been asked for a single line."""
    body = "\n".join(section.body for section in summary.sections).strip()
    if len(body) <= _LONGEST_NOTICE and all(section.key == "other" for section in summary.sections):
        if _NOTICE.search(body, 0, 60):
            return (body, "The summary is an error notice, so nothing was handed over.")
        if len(words_of(body)) < (1 if focused else _FEWEST_WORDS):
            return (body, "The summary has no sections and hardly any text.")
    return _loop(summary)


def _loop(summary: Summary) -> tuple[str, str] | None:
    # Messages are left out because people do repeat themselves, and numbers because a loop may count as it goes.
    lines = [line for key, line in summary.prose if key != "messages"]
    placed = [(word, line) for line in lines for word in words_of(line) if not word.isdigit()]
    words = [word for word, _ in placed]
    runs = [hash(tuple(words[start : start + _PASSAGE])) for start in range(len(words) - _PASSAGE + 1)]
    counts = Counter(runs)
    often = sum(count for count in counts.values() if count >= 8)
    thrice = sum(count for count in counts.values() if count >= 3)
    if often < _FEWEST_IN_A_LOOP and thrice < max(_FEWEST_IN_A_LOOP, len(runs) / 2):
        return None
    line = placed[runs.index(counts.most_common(1)[0][0])][1].strip()
    return (line, "The summary repeats this passage over and over, so it may have been cut off unfinished.")
