"""Exact quotations from a message. Secrets are masked here, before any cut, since half a secret is not recognised."""

from collections.abc import Sequence

from passdown.text.display import one_line
from passdown.text.fences import Fence, lines_and_fences
from passdown.text.patterns import lazy
from passdown.text.prose import prose_lines
from passdown.text.secrets.masking import masked
from passdown.text.sentences import split_sentences

# Stands for what a quotation leaves out.
GAP = "[…]"

# "[Image #1]", "[Pasted text #2 +40 lines]", or the backslash with which a person began a new line.
_ATTACHMENT = lazy(r"\[(?:Image|Pasted text)[^\[\]]{0,200}\]|\\(?=\r?\n)")
# A line that is never taken for prose.
_PASTE_MARK = "\n|\n"
_SHORT_LINE = 300
_OPENING_LENGTH = 80
# An excerpt ends at a sentence or a colon only if it is then this long.
_SHORTEST_EXCERPT = 20


def quotable(text: str) -> str:
    """The text on one line, with secrets masked."""
    return one_line(masked(text))


def own_words(text: str, pastes: Sequence[str] = (), typed: str = "") -> str:
    """The prose at both ends of a message, on one line and masked, with a gap for pastes, code and output between."""
    if typed.strip():
        for paste in map(str.strip, pastes):
            text = text.replace(paste, _PASTE_MARK, 1) if paste and paste in text else typed
    text = masked(_ATTACHMENT.sub("", text)).strip()
    if len(text) <= _SHORT_LINE and "\n" not in text:
        return one_line(text)
    lines = [line for line in lines_and_fences(text) if isinstance(line, Fence) or line.strip()]
    head = _leading_prose(lines)
    if len(head) == len(lines):
        return one_line(" ".join(head))
    tail = _leading_prose(lines[::-1])[::-1]
    if not (head or tail) and isinstance(lines[0], str):  # It is all output, which its first line names.
        head = [excerpt(lines[0].strip(), _SHORT_LINE // 2)]
    return one_line(" ".join([*head, GAP, *tail])) if head or tail else ""


def excerpt(line: str, length: int) -> str:
    """The first sentences that fit. Failing that, the first words and an ellipsis."""
    if len(line) <= length:
        return line
    end = 0
    for sentence in split_sentences(line[: length * 4]):
        if (reach := line.index(sentence, end) + len(sentence)) > length:
            break
        end = reach
    if end >= _SHORTEST_EXCERPT:
        return line[:end]
    start = line[:length]
    return (start.rpartition(" ")[0] if " " in start[length // 2 :] else start).rstrip(" ,;") + "…"


def opening(line: str) -> str:
    """The first words, by which a reader can find the message."""
    first = line.partition(f" {GAP}")[0]
    lead, colon, _ = first.partition(": ")
    return (
        f"{lead}:" if colon and _SHORTEST_EXCERPT <= len(lead) <= _OPENING_LENGTH else excerpt(first, _OPENING_LENGTH)
    )


def shortened(line: str, length: int) -> str:
    """The first sentences, a gap, and the last sentence if it is short: people often end on what they want."""
    if len(line) <= length:
        return line
    last = split_sentences(line)[-1].rpartition(GAP)[2].strip()
    ending = last if len(last) <= length // 2 else ""
    start = excerpt(line.removesuffix(ending).rstrip(), length - len(ending) - len(f" {GAP} "))
    return f"{start.removesuffix(GAP).rstrip('… ')} {GAP} {ending}".rstrip()


def _leading_prose(lines: Sequence[str | Fence]) -> list[str]:
    found: list[str] = []
    for line in lines:
        if isinstance(line, Fence) or not any(prose_lines(line.lstrip() if found else line)):
            break
        found.append(line.strip())
    return found
