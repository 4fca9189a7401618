"""Words that a summary puts in the person's mouth."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from passdown.audit.summary import Summary
from passdown.handoff.sections import STANDING
from passdown.handoff.standing import QUOTATION
from passdown.text.patterns import lazy
from passdown.text.sentences import unbulleted
from passdown.text.words import fold, terms, words_of

# What leads up to a quotation of the person: `The user then said: ` or `用户说`.
_USER_SAID = lazy(
    r"(?:\b[Uu]ser(?: (?:then|also|explicitly|just|later|had|has))* "
    r"(?:said|says|replied|answered|responded|wrote|stated|confirmed|approved|agreed|asked|instructed)"
    r"(?: (?:it|this|with|by saying|saying))*|用[户戶](?:说|說|回复|回覆|确认|確認))[:：,]? ?$"
)
# What a quoter puts in place of words: "...", "[the log]" or "<path>".
_ELISION = lazy(r"\[[^\[\]]*\]|<[^<>]*>|\.\.\.|…|\\n")
# A source other than the person: "From CLAUDE.md:", "(system reminder)" or "the /ship command".
_ELSEWHERE = lazy(
    r"(?i)\.md\b|\bsystem\b|\bskill\b|\bhooks?\b|\bmemory\b|\bteammate|agent\b|\bassistant\b|\bnotification|\bautomat"
    r"|\bnot (?:from |by |a )?(?:the )?user|(?<![\w/.])/[a-z][\w:-]+(?![\w/.])"
)
# The client says these in the person's turn, and does not always store them.
_CLIENT_PHRASES = (
    "your task is to create a",
    "create a detailed summary",
    "respond with text only",
    "continue from where you left",
    "tool loaded",
    "no response requested",
    "request interrupted",
    "this session is being continued",
    "caveat:",
)
_QUESTION_WORDS = ("what ", "where ", "why ", "how ", "which ", "is ", "are ", "does ", "can we ", "should we ")
_LONGEST_LABEL = 30


def quotations(summary: Summary) -> list[str]:
    """What it quotes the person as saying, outside Standing. Questions are left out, since none is obeyed."""
    found = []
    for text in dict.fromkeys(_credited_to_the_person(summary)):
        folded = fold(text)
        is_question = folded.startswith(_QUESTION_WORDS) or folded.endswith(("?", "？"))
        is_the_clients = folded.startswith("/") or any(phrase in folded for phrase in _CLIENT_PHRASES)
        if words_of(_ELISION.sub(" ", text)) and not is_question and not is_the_clients:
            found.append(text)
    return found


def never_typed(quoted: Iterable[str], typed: Iterable[str]) -> list[str]:
    """The quotations that none of the texts holds, even loosely. The texts are read only as far as needed."""
    left = {quotation: _ELISION.sub(" ", quotation) for quotation in quoted}
    for text in typed if left else ():
        phrases: set[object] = {*(words := words_of(text)), *pairwise(words)}
        left = {quotation: bare for quotation, bare in left.items() if not _is_from(bare, text, phrases)}
        if not left:
            break
    return list(left)


def _credited_to_the_person(summary: Summary) -> Iterator[str]:
    # The depth of a label such as "From CLAUDE.md:", while the list under it is being read.
    elsewhere: int | None = None
    for key, line in summary.prose:
        depth = 2 * (len(line) - len(line.lstrip())) + (unbulleted(line) != line)
        if elsewhere is None or depth <= elsewhere or key != "messages":
            is_label = line.rstrip("* ").endswith((":", "：")) or line.lstrip().startswith(("#", "**"))
            elsewhere = depth if is_label and _ELSEWHERE.search(QUOTATION.sub("", line)) else None
        for quotation in QUOTATION.finditer(line) if key != STANDING and elsewhere is None else ():
            before, after = line[: quotation.start()], line[quotation.end() :]
            # In the list of messages, a quotation later in an entry names a button, an error or the like.
            label = unbulleted(before).strip("* ")
            opens_entry = not label or (len(label) <= _LONGEST_LABEL and label.endswith((":", "：")))
            listed = key == "messages" and opens_entry and not _ELSEWHERE.search(f"{label} {after[:60]}")
            if listed or _USER_SAID.search(before[-80:]):
                yield quotation[0][1:-1]


def _is_from(quotation: str, text: str, phrases: set[object]) -> bool:
    """Whether the text, whose words and pairs of words are `phrases`, has most of the quotation's pairs or terms."""
    words = words_of(quotation)
    own: set[object] = set(pairwise(words)) or set(words)
    if len(own & phrases) * 2 > len(own):
        return True
    # It may have been tidied up. A long text has most terms by chance, so only its opening counts.
    wanted = terms(quotation)
    if not wanted:
        return phrases.issuperset(words)
    return len(wanted & terms(text[: 400 + 3 * len(quotation)])) * 3 >= len(wanted) * 2
