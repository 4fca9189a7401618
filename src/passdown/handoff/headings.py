"""Telling a summary's headings from the lines that look like them.

The analysis has a numbered list, sections have their own, and earlier summaries get quoted. So every candidate is
collected, and the headings are the best chain through them.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from passdown.text.patterns import lazy

# Each section's name as the client asks for it, and words that still mark it when a focus has reworded the heading.
_NAMES = {
    "intent": (r"primary requests?(?: (?:and|&) intents?)?", r"primary request|\bintent"),
    "concepts": (r"(?:key )?technical concepts|key concepts", r"\bconcepts\b"),
    "files": (r"files (?:and|&) code(?: sections?)?", r"\bfiles\b|code sections"),
    "errors": (r"errors (?:and|&) fixes", r"\berrors\b"),
    "solving": (r"problem[ -]solving", r"problem[ -]solving|problems solved"),
    "messages": (r"(?:all )?user messages", r"user(?:'s)? messages"),
    "pending": (r"pending tasks?", r"\bpending\b|(?:remaining|outstanding|open) (?:tasks|work|items)"),
    "current": (r"current work|work completed", r"current (?:work|state|status)"),
    "next": (r"(?:optional )?next steps?|context for continuing work", r"\bnext steps?\b"),
    "standing": (
        r"[\"“'`]?standing[\"”'`]?(?:(?:,| and| &|, and)? (?:user |instructions?|rules|orders|constraints|directives"
        r"|preferences|decisions|rejected approaches|items|section)){0,5}",
        r"(?<![\w-])standing\b",
    ),
}
# The nine that the client asks for, and the one that passdown's focus adds.
*_NINE, STANDING = _NAMES
KEYS = tuple(_NINE)

# "Pending Tasks", "Pending tasks (from todo list)"
_NAME = lazy(
    "(?:{}){}".format("|".join(f"(?P<{key}>{name})" for key, (name, _) in _NAMES.items()), r"(?:\s*[(（\[/—–:-].*)?"),
    re.IGNORECASE,
)
# "7. Title", "## 7. Title" or "**Title**". A leading newline is searched for ten times as fast as ^.
_CANDIDATE = (
    r"\n(?P<indent>%s)(?=[#*\dA-Z])(?P<hashes>#{1,6}[ \t]++)?(?P<bold>\*\*)?"
    r"(?:(?P<number>[0-9]{1,2})(?:[.)][ \t]++|[.、．](?=[^\x00-\x7f])))?(?P<rest>%s[^\n]+)"
)
_AT_MARGIN = lazy(_CANDIDATE % (" ?", ""))
_INDENTED = lazy(_CANDIDATE % (" {0,8}", ""))
# A candidate that starts with a section's usual name.
_KNOWN = lazy(_CANDIDATE % (" ?", r"(?=\**+(?i:{}))".format("|".join(name for name, _ in _NAMES.values()))))
# "Open work items", for each section that such a title marks.
_REWORDED = {key: lazy(words, re.IGNORECASE) for key, (_, words) in _NAMES.items()}
# "**Pending Tasks** (two):", or the words up to a colon.
_TITLE = lazy(
    r"\*\*(?P<bold>.{1,100}?)[:：]?\*\*(?P<suffix> ?\([^()]{1,80}\))?[:：]?"
    r"|(?P<plain>(?:\([^()]{1,80}\)|[^:：]){1,100})"
)
_MOST_CANDIDATES = 400
_LONGEST_TITLE = 300


class _Style(NamedTuple):
    indent: int
    hashes: int
    bold: bool


class Heading(NamedTuple):
    """A line that could be a heading. `key` is set if its title is a section's usual name."""

    start: int
    body_start: int
    number: int | None
    title: str
    key: str | None
    style: _Style
    bare: bool  # Nothing but the title is on its line.
    spaced: bool  # A blank line comes before it.


def candidates(text: str, start: int, end: int, *, indented: bool = False) -> list[Heading]:
    """The lines that could be headings: those at the margin, or the `indented` ones too."""
    # Each tag gives way to as many characters, so that places in the text hold.
    lines = f"\n{text[start:end]}".replace("\n<summary>", "\n<summary\n", 1).replace("\n<standing>", "\nStanding::")
    found = _headings(_INDENTED if indented else _AT_MARGIN, lines, start - 1)
    if len(found) > _MOST_CANDIDATES:
        found = [heading for heading in found if heading.key]
    return found if len(found) <= _MOST_CANDIDATES else found[: _MOST_CANDIDATES // 2] + found[-_MOST_CANDIDATES // 2 :]


def usual_chain(text: str, start: int, end: int) -> list[Heading]:
    """The headings, if they are the usual ones, each once and in order. Most are, and then nothing needs weighing."""
    found = _headings(_KNOWN, text[start:end], start)
    usual = list(enumerate(_NAMES, 1))[: max(len(KEYS), len(found))]
    if [(heading.number, heading.key) for heading in found] != usual or text.find("<standing>", start) >= 0:
        return []
    after = _headings(_AT_MARGIN, text[found[-1].body_start : end], 0)
    further = any(heading.style.hashes or (heading.number or 0) > len(found) for heading in after)
    return [] if further or len({heading.style for heading in found}) > 1 else found


def _headings(pattern: re.Pattern[str], lines: str, shift: int) -> list[Heading]:
    found = []
    for line in pattern.finditer(lines):
        indent, hashes, bold, number, rest = line.groups("")
        written = rest.rstrip()
        if not (title := _title((bold + written)[:_LONGEST_TITLE])):
            continue
        name, key, bolded, length = title
        tail, depth = (bold + written)[length:].lstrip(":： "), len(indent) if pattern is _INDENTED else 0
        if number or hashes or (key and not depth and (not tail or key == STANDING)):
            start = line.start()
            body_start = shift + line.end() - len(rest) + len(written) - len(tail)
            style = _Style(depth, len(hashes.strip()), bolded)
            spaced = start < 2 or lines.endswith(("\n", "\n\r", ":"), 0, start)
            place = int(number) if number else None
            found.append(Heading(shift + start + 1, body_start, place, name, key, style, not tail, spaced))
    return found


@lru_cache(maxsize=256)
def _title(line: str) -> tuple[str, str | None, bool, int] | None:
    """The title that opens the line, its key, whether it is bold, and where it ends."""
    if not (title := _TITLE.match(line)):
        return None
    name = ((title["bold"] or title["plain"]) + (title["suffix"] or "")).strip(" *#")
    known = _NAME.fullmatch(name)
    return name, known.lastgroup if known else None, bool(title["bold"]), title.end()


def count_named(headings: list[Heading]) -> int:
    """How many of the nine usual sections these headings name."""
    return len({heading.key for heading in headings} - {None, STANDING})


def _with_standing(chain: list[Heading], found: list[Heading]) -> list[Heading]:
    """The chain with a Standing heading that is out of step with it: models put it anywhere, in any form."""
    if STANDING in keys_of(chain):
        return chain
    for heading in reversed(found):
        if heading.key == STANDING:
            # Between other headings, "Standing instructions:" is more often a label inside a section.
            inside = bool(chain) and chain[0].start < heading.start < chain[-1].start
            alike = inside and heading.style == chain[0].style and heading.style.hashes
            plain = heading.title.strip("\"“”'`").lower() == STANDING and heading.spaced
            if not inside or alike or plain or (heading.number or 0) > len(KEYS):
                return sorted([*chain, heading])
    return chain


def best_chain(found: list[Heading]) -> list[Heading]:
    """The best run of rising numbers in one style; or, where more known names have no number, those."""
    found = _without_quotations(found)
    return _with_standing(_best_run(found), found)


def _best_run(found: list[Heading]) -> list[Heading]:
    numbered = _numbered_chain([heading for heading in found if heading.number is not None])
    plain = _unnumbered_chain([heading for heading in found if heading.number is None])
    if count_named(plain) > count_named(numbered):
        return plain
    if count_named(numbered):
        # Under `## 7. Name` headings, a `## Name` after the last of them is a further section.
        last = numbered[-1]
        return numbered + [
            h for h in found if h.start > last.start and not h.number and 0 < h.style.hashes == last.style.hashes
        ]
    # With no known name, a plain numbered list must not pass for headings.
    apart = all(h.spaced or h.bare for h in numbered[1:]) and sum(h.bare or h.style.bold for h in numbered) >= 3
    return numbered if apart and any(h.spaced or h.style.hashes for h in numbered[1:]) else []


def keys_of(chain: list[Heading]) -> list[str]:
    """Each heading's section. One with no known name is a translation, a rewording or a further section."""
    keys = [h.key or (STANDING if _REWORDED[STANDING].search(h.title) else None) for h in chain]
    nine = [index for index, key in enumerate(keys) if key != STANDING][: len(KEYS)]
    if len(nine) == len(KEYS) and count_named(chain) < 5:
        # Standing may have taken a number among them.
        counted = chain[nine[0] : nine[-1] + 1]
        numberings = ([chain[index].number for index in nine], [heading.number for heading in counted])
        firsts = (1, 2) if nine[0] else (1,)
        in_order = any(each == list(range(first, first + len(each))) for each in numberings for first in firsts)
        if in_order and all(keys[index] in (None, usual) for index, usual in zip(nine, KEYS, strict=True)):
            translated = dict(zip(nine, KEYS, strict=True))
            return [translated.get(index) or key or "other" for index, key in enumerate(keys)]
    for index, heading in enumerate(chain):
        if keys[index] is None:
            reworded = (key for key, words in _REWORDED.items() if words.search(heading.title))
            keys[index] = next((key for key in reworded if key not in keys), None)
    return [key or "other" for key in keys]


def _without_quotations(found: list[Heading]) -> list[Heading]:
    """Where the known names start over, and then go on from where they were, the run between is a quoted summary."""
    runs: list[list[tuple[int, int]]] = []
    for heading in found:
        if heading.key in KEYS:
            rank = KEYS.index(heading.key)
            if not runs or rank <= runs[-1][-1][0]:
                runs.append([])
            runs[-1].append((rank, heading.start))
    for before, quoted, after in zip(runs, runs[1:], runs[2:], strict=False):
        if before[0][0] == 0 and after[0][0] == before[-1][0] + 1 and after[-1][0] >= quoted[-1][0]:
            return [heading for heading in found if not quoted[0][1] <= heading.start < after[0][1]]
    return found


def _numbered_chain(found: list[Heading]) -> list[Heading]:
    """The chain with the highest score. Known names and blank lines gain; skipped numbers and mixed styles lose."""
    chains: list[tuple[float, list[Heading]]] = []
    for index, heading in enumerate(found):
        number = heading.number or 0
        set_apart = heading.bare and heading.spaced
        # Standing alone must not outweigh nine translated headings.
        worth = (10 if heading.key in KEYS else 3 if heading.key else 1) + 0.5 * heading.bare + 0.5 * heading.spaced
        # A line that carries on the list just above it belongs to that list.
        listed = index > 0 and found[index - 1].number == number - 1 and not set_apart
        best = (worth if heading.key in KEYS or number <= 1 else -99.0, [heading])
        for earlier, (score, chain) in enumerate(chains):
            last = chain[-1]
            step = number - (last.number or 0)
            if heading.key == STANDING and step != 1:
                continue
            if heading.key:
                alike = last.style.indent == heading.style.indent and last.style.hashes == heading.style.hashes
                if step < 0 or (step == 0 and not last.key) or any(h.key == heading.key for h in chain):
                    continue
                gain = worth - (0 if alike else 4) - (0 if step == 1 else 2)
            elif step != 1 or last.style != heading.style or (listed and earlier != index - 1):
                continue
            else:
                gain = worth - (0 if heading.style.hashes or heading.spaced else 1.2) - (2 if _is_prose(heading) else 0)
            # On a tie the earlier one stands: what follows a heading may quote it.
            if score + gain > best[0]:
                best = (score + gain, [*chain, heading])
        chains.append(best)
    return max(chains, key=lambda scored: scored[0])[1] if chains else []


def _is_prose(heading: Heading) -> bool:
    return not heading.style.hashes and (heading.title.endswith(tuple('.。?!"”')) or len(heading.title) > 70)


def _unnumbered_chain(found: list[Heading]) -> list[Heading]:
    """The headings in the style that most known names have, each name once."""
    styles = [heading.style for heading in found if heading.key in KEYS]
    usual = max(dict.fromkeys(styles), key=styles.count, default=None)
    chain: list[Heading] = []
    for heading in found:
        if heading.style == usual and not (heading.key and any(h.key == heading.key for h in chain)):
            chain.append(heading)
    return chain
