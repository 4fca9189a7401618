"""A summary's sections: what lies between the client's lead-in and its closing paragraphs, cut at the headings."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from passdown.handoff.headings import KEYS, STANDING, Heading, best_chain, candidates, count_named, keys_of, usual_chain
from passdown.text.fences import fences
from passdown.text.patterns import lazy

__all__ = ["KEYS", "STANDING", "Section", "body_of", "split_sections"]

# "This session is being continued from…", with any reminders and the <analysis> block after it.
_LEAD_IN = lazy(
    r"\s*(?:This session is being continued from a previous conversation"
    r"(?:[^\n]{0,120}?(?:summarized below:|portion of the conversation\.)|[^\n.]*\.?))?"
    r"(?:\s*+<system-reminder>.*?</system-reminder>)*+(?:\s*+<analysis>.*?</analysis>(?=\s*+\S))?",
    re.DOTALL,
)
# "Analysis:" within the first five lines.
_ANALYSIS = lazy(r"(?:.{0,200}\n){0,4}?[ <*#]{0,4}analysis[>:*\r\n]", re.IGNORECASE)
# "Summary:", "## Summary" or "<summary>" on a line of its own.
_SUMMARY_LINE = lazy(r"\n(?: ?<summary>|</analysis>|(?: |#{1,3} |\*\*)?Summary:?(?:\*\*)?:?[ \t\r]*+(?=\n|\Z))")
# "# Conversation Summary", "---"
_ONLY_A_LABEL = lazy(r"#+ (?:(?:conversation|session|detailed) )*summary:?|-{3,}", re.IGNORECASE)
# "Please continue the conversation from where we left it off"
_CLOSING = lazy(
    r"If you need specific details from before|(?:Please c|C)ontinue the conversation from where"
    r"|The messages after this summary|Recent messages are preserved|</summary>\.?\s*$"
)
_USUAL_LABEL = "\nSummary:\n"
_TAGS = ("</summary>", "</standing>", "<summary>")
# "</summary>" at the end of the last line of text.
_CLOSING_TAG = lazy(r"</summary>\.?\s*\Z")
# The spaces before "- Write the tests".
_INDENT = lazy(r"\n([ \t]*+)[^\r\n]")


@dataclass(frozen=True)
class Section:
    """`start` and `end` span it in the summary's text, heading included. `number` is the one written there."""

    key: str
    title: str
    written: str = field(repr=False)
    number: int | None
    start: int
    end: int

    @cached_property
    def body(self) -> str:
        """Worked out on demand, since a listing needs only the titles."""
        return _body(self.written)


def split_sections(text: str) -> tuple[Section, ...]:
    """The sections in the order written. A summary with no headings is one section, `other`."""
    lead_in = _LEAD_IN.match(text)
    start = lead_in.end() if lead_in else 0
    end = _closing_start(text, start)
    label = text.find(_USUAL_LABEL, start)
    chain = usual_chain(text, label, end) if label >= 0 and not text.count("```", start, label) % 2 else []
    if chain and not text[label + len(_USUAL_LABEL) : chain[0].start].strip():
        return tuple(_cut(text, chain, [heading.key or "" for heading in chain], end))
    return _weighed(text, start, end)


def _weighed(text: str, start: int, end: int) -> tuple[Section, ...]:
    """The sections of a summary whose headings are not just the usual ones."""
    # With a newline in front, a match starts at its line's place in the text, less `start`.
    lines = f"\n{text[start:end]}"
    fenced = fences(text[start:end])
    edges = [start + edge for fence in fenced if fence.closed for edge in (fence.start, fence.end)]
    regular = all(fence.regular for fence in fenced)
    markers = [(start + m.start(), start + m.end() - 1) for m in _SUMMARY_LINE.finditer(lines)]
    markers = [marker for marker in markers if not bisect_right(edges, marker[0]) % 2]
    analysed = bool(_ANALYSIS.match(text, start))

    def chain_of(found: list[Heading]) -> list[Heading]:
        chain = _summary_chain([h for h in found if not bisect_right(edges, h.start) % 2], markers, analysed)
        # A fence that was nested or never closed pairs up with the wrong one, and hides the headings between.
        return chain if regular else max(chain, _summary_chain(found, markers, analysed), key=_merit)

    chain = chain_of(candidates(text, start, end))
    if len(chain) < 2:
        # The client trims the first line of a summary that the model indented throughout.
        indented = chain_of(candidates(text, start, end, indented=True))
        chain = indented if count_named(indented) > 2 else chain
    first = chain[0].start if chain else end
    passed = [marker_end for _, marker_end in markers if marker_end <= first]
    if chain and (passed or analysed):
        start = passed[-1] if passed else first
    elif passed and (analysed or not text[start : markers[0][0]].strip()):
        start = passed[0]
    sections = []
    if (opening := _body(text[start:first])) and not (chain and _ONLY_A_LABEL.fullmatch(opening)):
        sections.append(Section("other", "Summary", text[start:first], None, start, first))
    return (*sections, *_cut(text, chain, keys_of(chain), end))


def _cut(text: str, chain: list[Heading], keys: list[str], end: int) -> Iterator[Section]:
    for heading, key, stop in zip(chain, keys, [*(h.start for h in chain[1:]), end], strict=False):
        yield Section(key, heading.title, text[heading.body_start : stop], heading.number, heading.start, stop)


def body_of(sections: Iterable[Section], key: str) -> str:
    return "\n\n".join(section.body for section in sections if section.key == key)


def _closing_start(text: str, start: int) -> int:
    """Where the client's closing paragraphs begin. A quoted one is indented, or has the summary going on after it."""
    end = position = len(text.rstrip())
    other_lines = 0
    while position > start and other_lines < 3:
        line_start = max(start, text.rfind("\n", start, position) + 1)
        line = text[line_start:position]
        if _CLOSING.match(line):
            end, other_lines = line_start, 0
        elif line.strip():
            if not line[0].isalpha() or line.lower().startswith(STANDING):
                break
            other_lines += 1
        position = line_start - 1
    if glued := _CLOSING_TAG.search(text[max(start, end - 20) : end]):
        end -= len(glued[0])
    return max(start, end)


def _summary_chain(found: list[Heading], markers: list[tuple[int, int]], analysed: bool) -> list[Heading]:
    """The chain after the `Summary:` line, unless that line is itself inside a section."""
    firsts = [heading.start for heading in found if heading.key == KEYS[0]]
    starts = {first - gap for first in firsts for gap in range(3)}
    if markers:
        begin = next((start for start, end in markers if end in starts), markers[0][0])
    else:
        # With no line between them, the analysis may hold a first draft of the headings.
        begin = firsts[-1] if firsts and analysed else 0
    before = [heading for heading in found if heading.start < begin]
    chain = best_chain(found[len(before) :])
    if not analysed and any(heading.key == STANDING for heading in before):
        return best_chain(found)
    named_before, named_after = count_named(before), count_named(chain)
    if named_before and (not analysed or named_before > named_after):
        whole = best_chain(found)
        if count_named(whole) > named_after + 1 or (not analysed and count_named(whole) >= max(2, named_after)):
            return whole
    return chain


def _merit(chain: list[Heading]) -> tuple[int, int]:
    return count_named(chain), min(len(chain), len(KEYS))


def _body(text: str) -> str:
    """Without the indentation that a Markdown renderer would take for code."""
    text = text.rstrip().replace("\r\n", "\n")
    for tag in _TAGS:  # Where Standing was written outside the summary's tags.
        text = text.removesuffix(f"\n{tag}").rstrip()
    # Code and pasted text inside a section often go back to the margin, so the first line sets the depth.
    if (indent := _INDENT.search(text)) and indent[1]:
        text = re.sub(rf"\n[ \t]{{1,{len(indent[1])}}}", "\n", text)
    return text.lstrip(" \t").lstrip("\n")
