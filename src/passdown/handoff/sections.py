"""A summary's sections.

A summary is full of lines that look like headings: the analysis has a numbered list, sections have their own, and
earlier summaries get quoted. So every candidate is collected, and the headings are the best chain through them.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

KEYS = ("intent", "concepts", "files", "errors", "solving", "messages", "pending", "current", "next")

_NAMES = {
    "intent": r"primary requests?(?: (?:and|&) intents?)?",
    "concepts": r"(?:key )?technical concepts|key concepts",
    "files": r"files (?:and|&) code(?: sections?)?",
    "errors": r"errors (?:and|&) fixes",
    "solving": r"problem[ -]solving",
    "messages": r"(?:all )?user messages",
    "pending": r"pending tasks?",
    "current": r"current work|work completed",
    "next": r"(?:optional )?next steps?|context for continuing work",
}
_NAME = re.compile(
    "(?:{}){}".format("|".join(f"(?P<{key}>{name})" for key, name in _NAMES.items()), r"(?:\s*[(（\[/—–-].*)?"),
    re.IGNORECASE,
)
_CANDIDATE = re.compile(
    r"^(?P<indent> {0,3})(?=[#*\dA-Z])(?P<hashes>#{1,6}[ \t]+)?(?P<bold>\*\*)?"
    r"(?:(?P<number>[0-9]{1,2})(?:[.)][ \t]+|[.、．](?=[^\x00-\x7f])))?(?P<rest>[^\n]+)",
    re.MULTILINE,
)
_TITLE = re.compile(r"\*\*(?P<bold>.{1,100}?)[:：]?\*\*(?P<suffix> ?\([^()]{1,80}\))?[:：]?|(?P<plain>[^:：]{1,100})")
_FENCE = re.compile(r"^[ \t]*(?:[-*] +)?(`{3,}|~{3,})([^`\n]*)$", re.MULTILINE)
_SUMMARY_LINE = re.compile(r"^(?:<summary>|(?:#{1,3} |\*\*)?Summary:?(?:\*\*)?:?[ \t\r]*$)", re.MULTILINE)
_LEAD_IN = re.compile(
    r"\s*(?:This session is being continued from a previous conversation"
    r"(?:[^\n]{0,120}?(?:summarized below:|portion of the conversation\.)|[^\n.]*\.?))?"
    r"(?:\s*<system-reminder>.*?</system-reminder>)*(?:\s*<analysis>.*?</analysis>(?=\s*\S))?",
    re.DOTALL,
)
_CLOSING = re.compile(
    r"If you need specific details from before|(?:Please c|C)ontinue the conversation from where"
    r"|The messages after this summary|Recent messages are preserved|</summary>\.?\s*$"
)
_MOST_CANDIDATES = 400


@dataclass(frozen=True, slots=True)
class Section:
    """`start` and `end` span it in the summary's text, heading included. `number` is the one written there."""

    key: str
    title: str
    body: str
    number: int | None
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class _Heading:
    start: int
    body_start: int
    number: int | None
    title: str
    key: str | None
    style: tuple[int, int, bool]
    bare: bool  # Nothing but the title is on its line.
    spaced: bool  # A blank line comes before it.


def split_sections(text: str) -> tuple[Section, ...]:
    """The sections in the order written. A summary with no headings is one section, `other`."""
    lead_in = _LEAD_IN.match(text)
    start = lead_in.end() if lead_in else 0
    end = _closing_start(text, start)
    fences = _fences(text, start, end)
    markers = [m for m in _SUMMARY_LINE.finditer(text, start, end) if not bisect_right(fences, m.start()) % 2]
    everything = _candidates(text, start, end)
    outside = [heading for heading in everything if not bisect_right(fences, heading.start) % 2]
    chain = _headings(outside, markers)
    if len(outside) < len(everything) and _named(chain) < len(KEYS):
        # A fence that was never closed pairs up with the next one, and hides the headings between.
        unfenced = _headings(everything, markers)
        if _named(unfenced) > _named(chain) and _unbalanced(text, start, end):
            chain = unfenced
    first = chain[0].start if chain else end
    marker = next((m for m in reversed(markers) if m.end() <= first), None) if chain else next(iter(markers), None)
    if marker:
        start = marker.end()
    elif chain and text[start:first].lstrip().lower().startswith(("analysis", "<analysis>", "**analysis")):
        start = first
    sections = []
    if (opening := _body(text[start:first])) and not (chain and re.fullmatch(r"#+ .*|-{3,}", opening)):
        sections.append(Section("other", "Summary", opening, None, start, first))
    for heading, stop in zip(chain, [*(h.start for h in chain[1:]), end], strict=False):
        body = _body(text[heading.body_start : stop])
        sections.append(Section(_key(heading, chain), heading.title, body, heading.number, heading.start, stop))
    return tuple(sections)


def body_of(sections: Iterable[Section], key: str) -> str:
    return "\n\n".join(section.body for section in sections if section.key == key)


def _closing_start(text: str, start: int) -> int:
    """Where the client's closing paragraphs begin. A quoted one is indented, or has the summary going on after it."""
    end = position = len(text.rstrip())
    strangers = 0
    while position > start and strangers < 3:
        line_start = max(start, text.rfind("\n", start, position) + 1)
        line = text[line_start:position]
        if _CLOSING.match(line):
            end, strangers = line_start, 0
        elif line.strip():
            if not line[0].isalpha():
                break
            strangers += 1
        position = line_start - 1
    if glued := re.search(r"</summary>\.?\s*\Z", text[max(start, end - 20) : end]):
        end -= len(glued[0])
    return max(start, end)


def _fences(text: str, start: int, end: int) -> list[int]:
    """Positions where code fences open and close, in turn. One that never closes is left out."""
    edges: list[int] = []
    opened: re.Match[str] | None = None
    for fence in _FENCE.finditer(text, start, end):
        if opened is None:
            opened = fence
        elif fence[1].startswith(opened[1]) and not fence[2].strip():
            edges += [opened.start(), fence.end()]
            opened = None
    return edges


def _unbalanced(text: str, start: int, end: int) -> bool:
    return len(_FENCE.findall(text, start, end)) % 2 == 1


def _candidates(text: str, start: int, end: int) -> list[_Heading]:
    found = []
    for line in _CANDIDATE.finditer(text, start, end):
        rest = (line["bold"] or "") + line["rest"].rstrip()
        if not (title := _TITLE.match(rest)):
            continue
        name = ((title["bold"] or title["plain"]) + (title["suffix"] or "")).strip(" *#")
        after = rest[title.end() :]
        known = _NAME.fullmatch(name)
        if not (line["number"] or line["hashes"] or (known and not line["indent"] and not after.strip(":： "))):
            continue
        tail = after.lstrip(":： ")
        style = (len(line["indent"]), len((line["hashes"] or "").strip()), bool(title["bold"]))
        body_start = line.start("rest") + len(line["rest"].rstrip()) - len(tail)
        number = int(line["number"]) if line["number"] else None
        spaced = line.start() <= start + 1 or text.endswith(("\n\n", "\n\r\n", ":\n"), 0, line.start())
        found.append(
            _Heading(line.start(), body_start, number, name, known and known.lastgroup, style, not tail, spaced)
        )
    if len(found) > _MOST_CANDIDATES:
        found = [heading for heading in found if heading.key][:_MOST_CANDIDATES]
    return found


def _named(chain: list[_Heading]) -> int:
    return len({heading.key for heading in chain if heading.key})


def _headings(candidates: list[_Heading], markers: list[re.Match[str]]) -> list[_Heading]:
    """The chain after the first `Summary:` line, unless that line is itself inside a section."""
    before = [heading for heading in candidates if markers and heading.start < markers[0].start()]
    chain = _best_chain(candidates[len(before) :])
    if _named(before) > _named(chain):
        whole = _best_chain(candidates)
        if _named(whole) > _named(chain) + 1:
            return whole
    return chain


def _best_chain(candidates: list[_Heading]) -> list[_Heading]:
    """The best run of rising numbers in one style; or, where more known names have no number, those."""
    if any(heading.key and not heading.style[0] for heading in candidates):
        candidates = [heading for heading in candidates if not heading.style[0]]
    numbered = _numbered_chain([heading for heading in candidates if heading.number is not None])
    plain = _unnumbered_chain([heading for heading in candidates if heading.number is None])
    if _named(plain) > _named(numbered):
        return plain
    if _named(numbered):
        return _with_unnumbered_extras(numbered, candidates)
    # With no known name, a plain numbered list must not pass for headings.
    if len(numbered) >= 3 and all(h.spaced or h.bare for h in numbered[1:]) and sum(h.bare for h in numbered) >= 3:
        return numbered
    return []


def _numbered_chain(candidates: list[_Heading]) -> list[_Heading]:
    chains: list[tuple[float, list[_Heading]]] = []
    for index, heading in enumerate(candidates):
        number = heading.number or 0
        worth = (10 if heading.key else 1) + 0.5 * heading.bare + 0.5 * heading.spaced
        # A line that carries on the list just above it belongs to that list.
        listed = index > 0 and candidates[index - 1].number == number - 1
        best = (worth, [heading]) if heading.key or number <= 1 else (-99.0, [heading])
        for earlier, (score, chain) in enumerate(chains):
            last = chain[-1]
            step = number - (last.number or 0)
            alike = last.style[:2] == heading.style[:2]
            if heading.key:
                if step < 0 or (step == 0 and not last.key) or any(h.key == heading.key for h in chain):
                    continue
                gain = worth - (0 if alike else 4) - (0 if step == 1 else 2)
            else:
                unmarked = not heading.style[1] and not (heading.bare and heading.spaced)
                inside_list = listed and earlier != index - 1 and not (heading.bare and heading.spaced)
                if step != 1 or last.style != heading.style or inside_list:
                    continue
                gain = worth - (1.2 if unmarked and not heading.spaced else 0) - (2 if _is_prose(heading) else 0)
            # On a tie the earlier one stands: what follows a heading may quote it.
            if score + gain > best[0]:
                best = (score + gain, [*chain, heading])
        chains.append(best)
    return max(chains, key=lambda scored: scored[0])[1] if chains else []


def _is_prose(heading: _Heading) -> bool:
    return not heading.style[1] and (heading.title.endswith((".", "。")) or len(heading.title) > 70)


def _unnumbered_chain(candidates: list[_Heading]) -> list[_Heading]:
    named = [heading for heading in candidates if heading.key]
    if not named:
        return []
    style = max((heading.style for heading in named), key=lambda s: sum(h.style == s for h in named))
    chain: list[_Heading] = []
    for heading in candidates:
        if heading.style == style and not (heading.key and any(h.key == heading.key for h in chain)):
            chain.append(heading)
    return chain


def _with_unnumbered_extras(chain: list[_Heading], candidates: list[_Heading]) -> list[_Heading]:
    """Under `## 7. Name` headings, a `## Name` after the last of them is a further section."""
    last = chain[-1]
    extras = [h for h in candidates if h.start > last.start and h.number is None and 0 < h.style[1] == last.style[1]]
    return chain + extras


def _key(heading: _Heading, chain: list[_Heading]) -> str:
    if heading.key:
        return heading.key
    # Translated headings are known by the numbers 1 to 9 in order.
    in_order = [h.number for h in chain[: len(KEYS)]] == list(range(1, len(KEYS) + 1))
    agreeing = all(h.key in (None, key) for h, key in zip(chain, KEYS, strict=False))
    if in_order and agreeing and heading.number and heading.number <= len(KEYS) and _named(chain) < 5:
        return KEYS[heading.number - 1]
    return "other"


def _body(text: str) -> str:
    """Without the indentation that a Markdown renderer would take for code."""
    first, *lines = text.rstrip().split("\n")
    indents = [len(line) - len(line.lstrip(" \t")) for line in lines if line.strip()]
    # Code and pasted text inside a section often go back to the margin, so the first line sets the depth.
    depth = indents[0] if indents else 0
    lines = [line[min(depth, len(line) - len(line.lstrip(" \t"))) :].rstrip("\r") for line in lines]
    return "\n".join([first.strip(), *lines]).strip("\n")
