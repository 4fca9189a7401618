"""The words in which work is said to be done, or not yet."""

import re

from passdown.text.patterns import lazy
from passdown.text.sentences import split_sentences

# What a finished piece of work is called.
FINISHED = r"(?:done|completed?|resolved|fixed|finished|merged|cancell?ed|obsolete)"
TICKS = "✅✓✔☑"

# "The flags are documented."
_REPORTED = lazy(
    rf"\b(?:{FINISHED}|solved|implemented|added|created|wrote|written|updated|removed|committed|pushed|documented"
    rf"|replaced|refactored|renamed|migrated|addressed|verified|ran|pass(?:es|ed|ing)?|in place)\b"
    rf"|[{TICKS}]|完成|已|完了|済|しました|완료",
    re.IGNORECASE,
)
# "The fields are not quoted yet."
_NOT_YET = lazy(
    r"\b(?:not|yet|still|needs?|remain\w*|about to|will|should|todo|in progress|once|until|let me|i'll)\b|n't\b"
    r"|未|还没|還沒",
    re.IGNORECASE,
)
# "After that is added, …"
_CONDITION = lazy(r"\W*(?:when|after|if|next)\b", re.IGNORECASE)
# "All five tasks are complete."
_ALL_DONE = lazy(
    r"\b(?:everything|(?:all|both)(?: \w+){0,3} (?:tasks|steps|items|phases)|all|the (?:plan|implementation))"
    r"(?: is| are| has been| have been|'s)?(?: now| fully)? (?:done|completed?|finished|implemented)\b|全部完成",
    re.IGNORECASE,
)


def tells_open(sentence: str) -> bool:
    """Whether the sentence says that something is still to be done."""
    return bool(_NOT_YET.search(sentence))


def tells_done(sentence: str) -> bool:
    """Whether the sentence reports work as done, with no condition or remainder."""
    return bool(_REPORTED.search(sentence)) and not tells_open(sentence) and not _CONDITION.match(sentence)


def tells_all_done(report: str) -> bool:
    """Whether a report opens or closes by calling all of the work finished."""
    ends = (*report[:300].split("\n")[:1], *report[-300:].split("\n")[-1:])
    sentences = (sentence for line in ends for sentence in split_sentences(line))
    return any(_ALL_DONE.search(sentence) and not tells_open(sentence) for sentence in sentences)
