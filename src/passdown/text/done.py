"""The words in which work is said to be done, or not yet."""

import re

from passdown.text.sentences import split_sentences

# What a finished piece of work is called.
FINISHED = r"(?:done|completed?|resolved|fixed|finished|merged|cancell?ed|obsolete)"
TICKS = "✅✓✔☑"

_REPORTED = re.compile(
    rf"\b(?:{FINISHED}|solved|implemented|added|created|wrote|written|updated|removed|committed|pushed|documented"
    rf"|replaced|refactored|renamed|migrated|addressed|verified|ran|pass(?:es|ed|ing)?|in place)\b"
    rf"|[{TICKS}]|完成|已|完了|済|しました|완료",
    re.IGNORECASE,
)
_NOT_YET = re.compile(
    r"\b(?:not|yet|still|needs?|remain\w*|about to|will|should|todo|in progress|once|until|let me|i'll)\b|n't\b"
    r"|未|还没|還沒",
    re.IGNORECASE,
)
_ALL_DONE = (
    r"(?i)\b(?:everything|(?:all|both)(?: \w+){0,3} (?:tasks|steps|items|phases)|all|the (?:plan|implementation))"
    r"(?: is| are| has been| have been|'s)?(?: now| fully)? (?:done|completed?|finished|implemented)\b|全部完成"
)
_CONDITION = re.compile(r"^\W*(?:when|after|if|next)\b", re.IGNORECASE)


def tells_open(sentence: str) -> bool:
    return bool(_NOT_YET.search(sentence))


def tells_done(sentence: str) -> bool:
    """Whether it reports work as done, with no condition or remainder."""
    return bool(_REPORTED.search(sentence)) and not tells_open(sentence) and not _CONDITION.match(sentence)


def tells_all_done(report: str) -> bool:
    """Whether a report opens or closes by calling all of the work finished."""
    ends = (*report[:300].split("\n")[:1], *report[-300:].split("\n")[-1:])
    sentences = (sentence for line in ends for sentence in split_sentences(line))
    return any(re.search(_ALL_DONE, sentence) and not tells_open(sentence) for sentence in sentences)
