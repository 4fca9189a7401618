"""Telling a summary's headings from the lines that look like them.

The analysis has a numbered list, sections have their own, and earlier summaries get quoted. So every candidate is
collected, and the headings are the best chain through them.
"""

import re
from typing import NamedTuple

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
}
KEYS = tuple(_NAMES)

_NAME = re.compile(
    "(?:{}){}".format("|".join(f"(?P<{key}>{name})" for key, (name, _) in _NAMES.items()), r"(?:\s*[(（\[/—–:-].*)?"),
    re.IGNORECASE,
)
_CANDIDATE = (
    r"\n(?P<indent>%s)(?=[#*\dA-Z])(?P<hashes>#{1,6}[ \t]+)?(?P<bold>\*\*)?"
    r"(?:(?P<number>[0-9]{1,2})(?:[.)][ \t]+|[.、．](?=[^\x00-\x7f])))?(?P<rest>[^\n]+)"
)
_TITLE = re.compile(
    r"\*\*(?P<bold>.{1,100}?)[:：]?\*\*(?P<suffix> ?\([^()]{1,80}\))?[:：]?"
    r"|(?P<plain>(?:\([^()]{1,80}\)|[^:：]){1,100})"
)
_MOST_CANDIDATES = 400


class Heading(NamedTuple):
    """`style` is its indentation, its number of `#`, and whether it is bold."""

    start: int
    body_start: int
    number: int | None
    title: str
    key: str | None
    style: tuple[int, int, bool]
    bare: bool  # Nothing but the title is on its line.
    spaced: bool  # A blank line comes before it.


def candidates(text: str, start: int, end: int, *, indented: bool = False) -> list[Heading]:
    """The lines that could be headings: those at the margin, or the `indented` ones too."""
    found = []
    # A pattern that begins with a newline is searched for ten times as fast as one that begins with ^.
    shift, lines = start - 1, f"\n{text[start:end]}".replace("\n<summary>", "\n<summary\n", 1)
    for line in re.finditer(_CANDIDATE % (" {0,8}" if indented else " ?"), lines):
        written = line["rest"].rstrip()
        rest = (line["bold"] or "") + written
        if not (title := _TITLE.match(rest)):
            continue
        name = ((title["bold"] or title["plain"]) + (title["suffix"] or "")).strip(" *#")
        tail = rest[title.end() :].lstrip(":： ")
        known, indent = _NAME.fullmatch(name), len(line["indent"]) if indented else 0
        if not (line["number"] or line["hashes"] or (known and not indent and not tail)):
            continue
        found.append(
            Heading(
                start=shift + line.start("indent"),
                body_start=shift + line.start("rest") + len(written) - len(tail),
                number=int(line["number"]) if line["number"] else None,
                title=name,
                key=known.lastgroup if known else None,
                style=(indent, len((line["hashes"] or "").strip()), bool(title["bold"])),
                bare=not tail,
                spaced=line.start() < 2 or lines.endswith(("\n", "\n\r", ":"), 0, line.start()),
            )
        )
    if len(found) > _MOST_CANDIDATES:
        found = [heading for heading in found if heading.key][:_MOST_CANDIDATES]
    return found


def named(headings: list[Heading]) -> int:
    return len({heading.key for heading in headings if heading.key})


def best_chain(found: list[Heading]) -> list[Heading]:
    """The best run of rising numbers in one style; or, where more known names have no number, those."""
    found = _without_quotations(found)
    numbered = _numbered_chain([heading for heading in found if heading.number is not None])
    plain = _unnumbered_chain([heading for heading in found if heading.number is None])
    if named(plain) > named(numbered):
        return plain
    if named(numbered):
        # Under `## 7. Name` headings, a `## Name` after the last of them is a further section.
        last = numbered[-1]
        return numbered + [
            h for h in found if h.start > last.start and not h.number and 0 < h.style[1] == last.style[1]
        ]
    # With no known name, a plain numbered list must not pass for headings.
    apart = all(h.spaced or h.bare for h in numbered[1:]) and sum(h.bare or h.style[2] for h in numbered) >= 3
    return numbered if apart and any(h.spaced or h.style[1] for h in numbered[1:]) else []


def keys_of(chain: list[Heading]) -> list[str]:
    """A heading with no known name is a translation, a rewording or a further section."""
    keys = [heading.key for heading in chain]
    in_order = [heading.number for heading in chain[: len(KEYS)]] == list(range(1, len(KEYS) + 1))
    if in_order and named(chain) < 5 and all(key in (None, usual) for key, usual in zip(keys, KEYS, strict=False)):
        return [*KEYS, *["other"] * (len(chain) - len(KEYS))]
    for index, heading in enumerate(chain):
        if heading.key is None:
            reworded = (key for key, (_, cue) in _NAMES.items() if re.search(cue, heading.title, re.IGNORECASE))
            keys[index] = next((key for key in reworded if key not in keys), None)
    return [key or "other" for key in keys]


def _without_quotations(found: list[Heading]) -> list[Heading]:
    """Where the known names start over, and then go on from where they were, the run between is a quoted summary."""
    runs: list[list[tuple[int, int]]] = []
    for heading in found:
        if heading.key:
            rank = KEYS.index(heading.key)
            if not runs or rank <= runs[-1][-1][0]:
                runs.append([])
            runs[-1].append((rank, heading.start))
    for before, quoted, after in zip(runs, runs[1:], runs[2:], strict=False):
        if before[0][0] == 0 and after[0][0] == before[-1][0] + 1 and after[-1][0] >= quoted[-1][0]:
            return [heading for heading in found if not quoted[0][1] <= heading.start < after[0][1]]
    return found


def _numbered_chain(found: list[Heading]) -> list[Heading]:
    chains: list[tuple[float, list[Heading]]] = []
    for index, heading in enumerate(found):
        number = heading.number or 0
        set_apart = heading.bare and heading.spaced
        worth = (10 if heading.key else 1) + 0.5 * heading.bare + 0.5 * heading.spaced
        # A line that carries on the list just above it belongs to that list.
        listed = index > 0 and found[index - 1].number == number - 1 and not set_apart
        best = (worth if heading.key or number <= 1 else -99.0, [heading])
        for earlier, (score, chain) in enumerate(chains):
            last = chain[-1]
            step = number - (last.number or 0)
            if heading.key:
                if step < 0 or (step == 0 and not last.key) or any(h.key == heading.key for h in chain):
                    continue
                gain = worth - (0 if last.style[:2] == heading.style[:2] else 4) - (0 if step == 1 else 2)
            elif step != 1 or last.style != heading.style or (listed and earlier != index - 1):
                continue
            else:
                gain = worth - (0 if heading.style[1] or heading.spaced else 1.2) - (2 if _is_prose(heading) else 0)
            # On a tie the earlier one stands: what follows a heading may quote it.
            if score + gain > best[0]:
                best = (score + gain, [*chain, heading])
        chains.append(best)
    return max(chains, key=lambda scored: scored[0])[1] if chains else []


def _is_prose(heading: Heading) -> bool:
    return not heading.style[1] and (heading.title.endswith(tuple('.。?!"”')) or len(heading.title) > 70)


def _unnumbered_chain(found: list[Heading]) -> list[Heading]:
    styles = [heading.style for heading in found if heading.key]
    usual = max(dict.fromkeys(styles), key=styles.count, default=None)
    chain: list[Heading] = []
    for heading in found:
        if heading.style == usual and not (heading.key and any(h.key == heading.key for h in chain)):
            chain.append(heading)
    return chain
