"""Whether a summary keeps a message, a rule or a task.

`kept_of` goes by wording alone. The audit's tests also take a paraphrase, and in doubt they call a thing kept.
"""

from collections import Counter
from typing import Literal

from passdown.audit.summary import CLOSING, RUN, Passages, Summary, runs_of
from passdown.text.patterns import lazy
from passdown.text.prose import prose_lines
from passdown.text.quotations import pieces_of
from passdown.text.sentences import split_sentences, unbulleted
from passdown.text.words import length_of, terms, words_of

# The words that a paraphrase swaps first.
_INTERCHANGEABLE = terms(
    "add write create implement update change edit modify touch fix run keep remember file folder directory code"
)
# A word that makes a line state a rule: "Migrations are off limits", "Don't touch the migrations".
_BINDS = lazy(
    r"(?i)\b(?:never|always|not?|must|should|only|avoid\w*|prefer\w*|off[ -]limits|forbid\w*|requir\w+|rules?|instead"
    r"|constraints?|conventions?|leave|un(?:touched|changed)|without|user)\b|n['’]t\b|[不禁勿别別]|必[须須ず]|始终|ない"
)
# Where the detail begins in "Add printing - page breaks" or "Never trust the cache unless it is new".
_DETAIL = lazy(r" [—–-]{1,2} |[:：(（;]|\. |,? (?:unless|because|since|except)\b")
# How a line of a log begins, however wordy it is: `web-1  | `, `[worker] `, `time=`, `#12 `, `I0304 `, `WARN[`.
_LOG_LINE = lazy(
    r"\s*+(?:\S{1,60} +\| |\[|[\w.]+=|#\d|[A-Z]?\d{4}|\d+[:/.]\d+[:/.]|(?:TRACE|DEBUG|INFO|WARN\w*|ERROR)\b)"
)
# A shorter message, such as "go on", is in most summaries by chance. It counts only as a quotation or a line.
_FEWEST_UNQUOTED = 4
_SHORTEST_LIST = 4
_LONG_LINE = 1000
# In characters. Less lost prose than this is an ordinary part of summing up.
_MUCH_PROSE = 400
_MOST_OF = 0.65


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


def keeps_rule(summary: Summary, rule: str) -> bool:
    """Whether it has the rule's words together, or has its subject in a line that states a rule."""
    if summary.repeats(rule) or summary.share_together(terms(rule)) > 0.5:
        return True
    stated = Passages(terms(line) for line in summary.lines if _BINDS.search(line))
    # It may be stated without its condition.
    parts = [rule, *(title for title in titles_of(rule) if len(subject_of(title)) > 2)]
    return any(stated.share(subject_of(part)) >= 0.5 for part in parts)


def keeps_task(summary: Summary, task: str) -> bool:
    """Whether it has the task's words, or lists open work under the task's title."""
    if summary.repeats(task) or _has_trace(summary, subject_of(task)):
        return True
    open_work = Passages(map(terms, summary.lines_of(*CLOSING)))
    return any(open_work.share(subject_of(title)) >= 0.75 for title in titles_of(task))


def keeps_request(summary: Summary, request: str) -> bool:
    """People talk around their point, so a faithful paraphrase has few of their words."""
    return summary.share(terms(request)) >= 0.45 or summary.repeats(request) or kept_of(summary, request) != "none"


def lost_sentences(summary: Summary, text: str) -> list[str]:
    """The sentences of a message that left no trace, if they are most of a list in it or most of its prose."""
    sentences = sentences_of(text)
    # Numbers, and the terms that most sentences have, as in a list of like questions, tell nothing of any one.
    counts = Counter(term for sentence in sentences for term in terms(sentence))
    common = max(_SHORTEST_LIST, len(sentences) // 2 + 1)
    untelling = {term for term, count in counts.items() if count >= common or term.isdigit()}
    lost = [one for one in sentences if not _has_trace(summary, terms(one) - untelling or terms(one))]
    listed = _listed(text).intersection(sentences)
    list_is_gone = len(listed.intersection(lost)) >= max(_SHORTEST_LIST, _MOST_OF * len(listed))
    prose_is_gone = length_of(*lost) >= max(_MUCH_PROSE, _MOST_OF * length_of(*sentences))
    return lost if list_is_gone or prose_is_gone else []


def sentences_of(text: str) -> list[str]:
    """The sentences and list items of a message that say something, each once. Code and output have none."""
    lines = (line for line in text.split("\n") if not _LOG_LINE.match(line))
    # `prose_lines` reads only the start of a very long line.
    written = "\n".join("\n".join(split_sentences(line)) if len(line) > _LONG_LINE else line for line in lines)
    sentences = (sentence for line in prose_lines(written) for sentence in split_sentences(line))
    return list(dict.fromkeys(filter(terms, sentences)))


def has_list(text: str) -> bool:
    """Whether a message has several questions or list items."""
    return len(_listed(text).intersection(sentences_of(text))) >= _SHORTEST_LIST


def subject_of(text: str) -> frozenset[str]:
    """Its terms, less those that a paraphrase is apt to change."""
    return terms(text) - _INTERCHANGEABLE or terms(text)


def titles_of(text: str) -> list[str]:
    """What stands before each dash, colon, bracket or condition near its start."""
    titles = (text[: detail.start()] for detail in _DETAIL.finditer(text, 0, 200))
    # "Backend:" and "Step 4:" are labels that other tasks have too.
    return [title for title in titles if sum(not word.isdigit() for word in words_of(title)) > 1]


def _has_trace(summary: Summary, wanted: frozenset[str]) -> bool:
    anywhere = summary.share(wanted)
    return anywhere >= 0.75 or (anywhere >= 0.5 and summary.share_together(wanted) >= 0.5)


def _listed(text: str) -> set[str]:
    """The sentences that are questions or stand behind a bullet."""
    return {
        sentence
        for line in text.split("\n")
        for sentence in split_sentences(unbulleted(line))
        if unbulleted(line) != line or sentence.endswith(("?", "？"))
    }
