"""Sentences of the person's that look like lasting instructions.

This is a guess, so it only orders and suggests: a rule is marked on the screen, may go into the focus line, and is
saved from a record that has no room. Nothing here decides that a rule holds or has ended.
"""

import zlib
from dataclasses import dataclass

from passdown.text.display import one_line
from passdown.text.fences import lines_and_fences
from passdown.text.output import is_output
from passdown.text.patterns import lazy
from passdown.text.quotations import pieces_of
from passdown.text.secrets.masking import masked
from passdown.text.sentences import split_sentences, unbulleted
from passdown.text.words import fold
from passdown.transcript.events import Place, UserMessage

LONGEST_RULE = 400
_MOST_IN_A_MESSAGE = 12
_SENTENCE_ENDS = ("", ".", "!", "?", ":")
# After "never" or "don't" these make a remark, as in "never mind" and "always fails".
_NO_REMARK = r"(?!(?:mind|worry|know|think|seen?|had|have|been|was|we|you|i|it|the|an?|\w+[^e]ed|\w+[^su]s)\b)(?=\w)"
# Each is tried on one folded sentence.
_CUES = (
    # "Never push to main." "Please always use cents." Not a comment in pasted code: "// Always written in cents."
    rf"(?:^|[,;:] |\b(?:please|remember to|sure to|sure you) )[^\w/]{{0,3}}(?:always|never) {_NO_REMARK}",
    # "Don't commit without asking." "Don't ever force push."
    rf"^\W{{0,3}}(?:(?:and|but|also|please),? )*(?:do not|don'?t) {_NO_REMARK}.{{0,80}}"
    r"\b(?:ever|any\w{0,5}|every time|unless|until|without|at all|again|yourself)\b",
    # "From now on, answer in German."
    r"\bfrom (?:now|here) on\b|^going forward\b|\bfor the rest of (?:this|the) (?:session|project|conversation)\b",
    # "You must not edit the lock file." "Rule: one commit a change."
    r"\byou (?:must|should) (?:always|never)\b|\byou must not\b|^\W{0,3}(?:\w+ )?rules?\W{0,2}:",
    # "From now on", "always" and "never" in Chinese, Japanese and Korean: "以后都用中文回答。"
    r"(?:以后|以後|今后|今後)(?:都|请|請|不要|别|別|は|[，,])|从现在|從現在|(?:永远|永遠|绝对|絕對)(?:不|别|別)"
    r"|(?:^|[，,：:请請])(?:始终|始終|一律|总是|總是|禁止)|これからは|(?:必ず|常に|絶対に).{0,60}(?:ください|こと|ないで)"
    r"|앞으로는?\s|(?:항상|절대|반드시).{0,60}(?:세요|마|줘|것)",
    # The same in the languages of Europe: "Nunca uses flotantes." "Ab jetzt auf Deutsch."
    r"\b(?:a partir de (?:ahora|agora)|de ahora en adelante|désormais|dorénavant|d'ora in poi|ab (?:jetzt|sofort))\b"
    r"|^(?:por favor,? |bitte )?(?:nunca|siempre|sempre|niemals|immer(?! noch)|никогда не|всегда) \w|^ne \w+ jamais\b",
)
_LASTING = lazy("|".join(_CUES))
# "Show me the command before you run it." It may be meant only once, so it is marked and saved but is not `clear`.
_RECURRING = lazy(r"\b(?:(?:before|whenever|each time|every time) you|one \w+ at a time|wait for my)\b")
# A text in ASCII letters has no cue without one of these words. Looking for them is much quicker than trying the cues.
_CUE_WORDS = (
    *("always", "never", "don't", "dont", "do not", "must", "rule", "from now", "from here", "forward", "rest of"),
    *("before you", "at a time", "time you", "wait for my"),
    *("nunca", "empre", "ahora", "agora", "in poi", "jetzt", "sofort", "niemals", "immer", "jamais"),
)
_OTHER_LETTER = lazy(r"[^\x00-\x7f\W]")  # é or 后, but not a dash
# "Don't deploy anything yet." "Don't change anything just tell me why."
_FOR_NOW = lazy(
    r"\b(?:for now|this time|yet|right now|for the moment|today)\b|, (?:but )?just\b|暂时|暫時|今回|이번"
    r"|\b(?:just|only) (?:tell|explain|answer|show|look|investigate)\b"
)
# "Except for docs.", which belongs to the rule before it.
_EXCEPTION = lazy(
    r"(?i)(?:instead|unless|except|otherwise|only|but|the (?:only )?exception|actually|just kidding)\b|除非|ただし"
)


@dataclass(frozen=True, slots=True)
class Rule:
    """`text` is word for word. A `clear` one can hardly be anything else. Standing quoted a `verified` one."""

    text: str
    at: Place
    clear: bool = True
    verified: bool = False

    @property
    def shown(self) -> str:
        """As the composer lists it, which is also what its tick goes by."""
        return one_line(masked(self.text))

    @property
    def key(self) -> str:
        return sentence_key(self.text)


def is_same_rule(one: Rule, other: Rule) -> bool:
    """The same words, or from one message a quotation and a longer one that holds it. Like wording is not enough."""
    return one.text == other.text or (one.at == other.at and (one.text in other.text or other.text in one.text))


def sentence_key(text: str) -> str:
    """What a dropped sentence is stored under. It gives none of the words away, and is part of the store's format."""
    return f"{zlib.crc32('|'.join(pieces_of(text)).encode(errors='replace')):08x}"


def is_sentence_key(key: str) -> bool:
    """The keys of other things begin with a letter that names their kind, and so are longer."""
    return len(key) == len(sentence_key(""))


def own_lines(message: UserMessage) -> list[str]:
    """The lines that the person typed, less pastes, code blocks and lines quoted with `>`."""
    lines = lines_and_fences(message.typed)
    return [line for line in lines if isinstance(line, str) and not line.lstrip().startswith(">")]


def rules_in(message: UserMessage) -> list[Rule]:
    """The message's plainly worded rules. An answer has none, since it may be an option that the agent worded."""
    if message.via == "answer" or not _has_cue_word(_folded(message.typed)):
        return []
    lines = (line for line in _unwrapped(own_lines(message)) if _has_cue_word(_folded(line)) and not is_output(line))
    rules = [rule for line in lines for rule in _rules_of(unbulleted(line).strip(), message.at)]
    return rules[:_MOST_IN_A_MESSAGE]


def _unwrapped(lines: list[str]) -> list[str]:
    """A sentence that runs on in the next line is joined, or its rule would lack its end."""
    joined: list[list[str]] = []
    for line in map(str.strip, lines):
        runs_on = joined and joined[-1][-1][-1:] not in _SENTENCE_ENDS and line[:1].islower()
        if runs_on and not _LASTING.match(line):
            joined[-1].append(line)
        else:
            joined.append([line])
    return [" ".join(parts) for parts in joined]


def _folded(text: str) -> str:
    """The form in which cues are looked for, with one plain space between words."""
    return " ".join(fold(text).split())


def _has_cue_word(folded: str) -> bool:
    has_other_letters = not folded.isascii() and _OTHER_LETTER.search(folded)
    return bool(has_other_letters) or any(word in folded for word in _CUE_WORDS)


def _rules_of(line: str, at: Place) -> list[Rule]:
    found = []
    sentences = split_sentences(line)
    for sentence, following in zip(sentences, [*sentences[1:], ""], strict=False):
        if len(sentence) > LONGEST_RULE or sentence.endswith(("?", "？", ":", "：")):
            continue
        if not _has_cue_word(folded := _folded(sentence)):
            continue
        is_clear = bool(_LASTING.search(folded))
        if (is_clear or _RECURRING.search(folded)) and not _FOR_NOW.search(folded):
            found.append(Rule(f"{sentence} {following}" if _EXCEPTION.match(following) else sentence, at, is_clear))
    return found
