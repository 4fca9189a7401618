"""Whether a summary keeps a message, a rule or a task. A paraphrase keeps it, and a mere mention does not."""

import re
from collections import Counter
from typing import Literal, NamedTuple

from passdown.audit.model import FindingKind
from passdown.audit.summary import AHEAD, RUN, Summary, runs_of
from passdown.handoff.pending import is_done
from passdown.progress.long_messages import LEFT_OUT, is_long, without_output
from passdown.text.fences import lines_and_fences
from passdown.text.quotations import pieces_of
from passdown.text.sentences import split_sentences, unbulleted
from passdown.text.words import length_of, terms, words_of

# The words that a paraphrase swaps first.
_INTERCHANGEABLE = terms(
    "add write create implement update change edit modify touch fix run keep remember file folder directory code"
)
_BINDS = re.compile(
    r"\b(?:never|always|not?|must|should|only|avoid\w*|prefer\w*|off[ -]limits|forbid\w*|requir\w+|rules?|instead"
    r"|constraints?|conventions?|leave|un(?:touched|changed)|without|user)\b|n['’]t\b|[不禁勿别別]|必[须須ず]|始终|ない",
    re.IGNORECASE,
)
_DETAIL = re.compile(r" [—–-]{1,2} |[:：(（;]|\. |\n")
_NUMBERED = re.compile(r"\W{0,3}([^\W\d_]{2,20}) #?(\d{1,4})\b")
_RANGE = r"(?i)\b{}(?:e?s)? #?(\d{{1,4}})(?: ?(?:[—–-]|to|through) ?#?(\d{{1,4}}))?"
_FEWEST_ITEMS, _READ_OF_A_SHORT_ONE, _LONGEST_TITLE = 4, 2000, 200
# A shorter message, such as "go on", is in most summaries by chance. It counts only as a quotation or a line.
_FEWEST_UNQUOTED = 4
# How much of a long message must be gone: this many characters, which are this share of it.
_MUCH = ((1000, 0.45), (500, 0.65), (300, 0.85))
_CONDITION = re.compile(r",? (?:unless|because|since|so that|even if|otherwise|except)\b| [—–-] |[;(]", re.IGNORECASE)
# A line that an editor or a terminal broke in the middle of a sentence.
_WRAPPED = re.compile(r"(?<=[^\n]{50}[\w,])[ \t]{0,2}\r?\n[ \t]{0,8}(?=[a-z(`])(?!https?:|[a-z][.)] )")


class Sentence(NamedTuple):
    """One of a message's sentences. A `listed` one is an item of a list."""

    text: str
    listed: bool
    kept: bool


def kept_of(summary: Summary, text: str) -> Literal["whole", "part", "none"]:
    """How much of a message's wording the summary holds. A paraphrase is "none", though it may keep the meaning.

    "whole" allows for case, white space and quotation marks. "part" is five words in a row that say something.
    """
    words = words_of(text)
    if len(words) < _FEWEST_UNQUOTED:
        return "whole" if tuple(words) in summary.quoted else "none"
    shared = summary.runs.intersection(runs_of(words))
    if shared or len(words) < RUN:
        pieces = pieces_of(text)
        if pieces and all(piece in summary.essence for piece in pieces):
            return "whole"
    return "part" if any(map(_says_something, shared)) else "none"


def _says_something(run: tuple[str, ...]) -> bool:
    """False for "I would like you to", which any other message may have too."""
    return sum(bool(terms(word)) or not word.isascii() for word in run) > 1


def keeps(summary: Summary, text: str, kind: FindingKind) -> bool:
    if kind == "message":
        return _keeps_long(summary, text) if is_long(text) else _keeps_short(summary, text)
    wanted = terms(text)
    if summary.repeats(text):
        return True
    subject = subject_of(text)
    if kind == "rule":
        # To speak of a rule's subject is not to state the rule.
        main = subject_of(_CONDITION.split(text, maxsplit=1)[0])
        stated = (summary.share_in_a_line(part, _BINDS) for part in (subject, main if len(main) > 1 else subject))
        return summary.share_together(wanted) > 0.5 or max(stated) >= 0.5
    told = summary.share_together(subject) >= 0.5 or summary.share(subject) >= 0.75
    titled = any(summary.ahead.share(subject_of(title)) >= 0.75 for title in titles_of(text))
    return told or titled or _keeps_number(summary, text)


def subject_of(text: str) -> frozenset[str]:
    return terms(text) - _INTERCHANGEABLE or terms(text)


def sentences_of(summary: Summary, text: str) -> list[Sentence]:
    """A message's sentences that say something, and whether the summary keeps each."""
    prose = _WRAPPED.sub(" ", without_output(text))
    lines = [line for line in lines_and_fences(prose) if isinstance(line, str) and line != LEFT_OUT]
    found = [
        (sentence, listed, own)
        for line in lines
        for listed in [unbulleted(line) != line or line.lstrip().startswith(("|", "http"))]
        for sentence in split_sentences(unbulleted(line).strip())
        if sum(not term[0].isdigit() for term in terms(sentence)) >= (1 if listed else 3)
        for own in [terms(sentence)]
    ]
    # What most of them say, as in a list of like questions, tells nothing of any one.
    counts = Counter(term for _, _, own in found for term in own)
    shared = {term for term, count in counts.items() if count >= _FEWEST_ITEMS and count * 2 > len(found)}
    return [
        Sentence(sentence, listed, summary.share_together(wanted) >= 0.5 or summary.share(wanted) >= 0.75)
        for sentence, listed, own in found
        for wanted in [own - shared or own]
    ]


def _keeps_short(summary: Summary, text: str) -> bool:
    # People talk around their point, so a faithful paraphrase has few of their words.
    sentences = split_sentences(text[:_READ_OF_A_SHORT_ONE].replace("\n", " "))
    quoted = (sentence for sentence in sentences if len(words_of(sentence)) > 3 or len(sentences) == 1)
    return summary.share(terms(" ".join(sentences))) >= 0.45 or any(map(summary.repeats, quoted))


def _keeps_long(summary: Summary, text: str) -> bool:
    """It is lost when most of a list is gone, or much of its prose, and its words are not to be found elsewhere."""
    sentences = sentences_of(summary, text)
    listed = [sentence for sentence in sentences if sentence.listed and not is_done(sentence.text)]
    if sum(not item.kept for item in listed) >= max(_FEWEST_ITEMS, len(listed) * 0.6) and _is_absent(summary, listed):
        return False
    lost, whole = length_of(*(s.text for s in sentences if not s.kept)), length_of(*(s.text for s in sentences))
    much = any(lost >= max(least, share * whole) for least, share in _MUCH)
    return not (much and _is_absent(summary, sentences))


def _is_absent(summary: Summary, sentences: list[Sentence]) -> bool:
    return summary.share(terms(" ".join(sentence.text for sentence in sentences))) < 0.65


def titles_of(task: str) -> list[str]:
    """What opens a task, before each dash, colon or bracket: its title, or the name of its group."""
    titles = (task[: detail.start()] for detail in _DETAIL.finditer(task, 0, _LONGEST_TITLE))
    # One word before a colon is a label, such as "Backend", that other tasks have too.
    return [title for title in titles if len(words_of(title)) > 1 and any(map(str.isalpha, terms(title)))]


def _keeps_number(summary: Summary, task: str) -> bool:
    """ "Steps 3 to 7" keeps "Step 5: ..."."""
    if not (numbered := _NUMBERED.match(task)):
        return False
    ranges = re.findall(_RANGE.format(numbered[1]), "\n".join(summary.lines_of(*AHEAD)))
    return any(int(first) <= int(numbered[2]) <= int(last or first) for first, last in ranges)
