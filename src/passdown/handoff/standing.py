"""A handoff's Standing section: the decisions that the agent wrote down, and what it quotes as the user's rules."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from passdown.handoff.lists import Entry, list_entries
from passdown.text.patterns import lazy

LineKind = Literal["decision", "rule", "lifted", ""]

_LONGEST_HEADING = 60
# What a label or a heading calls its lines, such as `Rejected:` or `**Lasting instructions**`.
# An earlier release asked for lifted rules too. Those lines are passed over: nothing in Standing lifts anything.
_LIFTED = lazy(r"(?i)\W*(?:lifted|revoked|withdrawn|superseded|no longer|what (?:I|the user|was) lifted)")
_DECISION = lazy(r"(?i)\b(?:decid|d[eé]cis|chose|reject|ruled out)|决定|決定|결정")
_RULE = lazy(r"(?i)\b(?:rules?|instructions?|constraints?|preferences?|re[gè]g?l[aen]s?)\b|指示|规则|規則|ルール|규칙")
# `Rule: `, `[Rejected] ` or a table's first cell, at the start of a line.
_LABEL = lazy(r"\[[^\]]{1,40}\]\s*|\|[^|]{1,40}\|\s*|[^\"“「:：]{1,40}(?:[:：]| [—–] )\s*")
# `### `, `> ` and the bold marks of `**Decided:** …`
_DECORATION = lazy(r"^[#> ]*+(?:\*\*([^*`]++)\*\*)?")
# All that a line says: `None.`, `none so far`, `No decisions were made.` or a table's `|---|`.
_NOTHING = lazy(
    r"(?i)\W*(?:(?:none|nothing|n/a|no (?:\w+ ){0,3}(?:instructions?|rules?|decisions?|approaches)|暂?无|なし|없음)"
    r"(?: (?:so|far|yet|was|were|made|recorded|given|stated|explicit\w*|by|the|user))*(?: \(.*\)| [—–] .*)?)?\W*"
)
# From the first quotation mark of a line to its last: `"call it "ledger""`.
_WIDEST_QUOTATION = lazy(r"[\"“「«„‘](.+)[\"”」»“’]")
# One quotation: `"use cents"`, `“use cents”` or `「用分」`.
QUOTATION = lazy(r'"((?:[^"\\]|\\.)++)"|“([^“”]++)”|「([^「」]++)」|«([^«»]++)»|„([^„“]++)“')
# `From the /ship skill` or `CLAUDE.md`: the line says that its words are not from a message.
_OTHER_SOURCE = lazy(r"(?i)\.md\b|\b(?:skill|system|hooks?|memory|command|plan|pin(?:ned)?)\b|(?<![\w/.])/[a-z]")


class QuotedRule(NamedTuple):
    """`readings` are the ways to take the line as a quotation, the widest first. `first` is its first quotation.

    It is `credited` when the line or its heading names another source than the user's messages.
    """

    readings: tuple[str, ...]
    first: str
    credited: bool


class Standing(NamedTuple):
    """Each of the `decisions` is a line as written, with those nested under it, after the headings above it."""

    decisions: list[str]
    rules: list[QuotedRule]


def read_standing(body: str) -> Standing:
    """Models label each line, as asked, or group the lines under headings."""
    standing = Standing([], [])
    for headings, entry in _lines(list_entries(body), ()):
        text = _plain(entry.text)
        label = found[0] if (found := _LABEL.match(text)) else ""
        if _NOTHING.fullmatch(text) or (label and not entry.children and _NOTHING.fullmatch(text, len(label))):
            continue
        kind = _kind_of_line(headings, label, text[len(label) :])
        if kind == "decision":
            above = () if _DECISION.search(label) else headings
            standing.decisions.append("\n".join([": ".join([*above, text]), *entry.details]))
        elif kind == "rule":
            standing.rules.append(_quoted_rule(text[len(label) :] if _kind(label) else text, " ".join(headings), text))
    return standing


def _kind_of_line(headings: Sequence[str], label: str, rest: str) -> LineKind:
    """A line under any other label or heading, in any language, is the agent's account too."""
    kinds = [kind for kind in map(_kind, headings) if kind]
    grouped: LineKind = kinds[-1] if kinds else ""
    is_quotation = bool(QUOTATION.match(rest))
    # "Lint rule for imports: left off" is a decision under such a heading, and `Rule: "…"` is not.
    if named := _kind(label):
        return grouped if (named, grouped) == ("rule", "decision") and not is_quotation else named
    if grouped:
        return grouped
    if is_quotation or (QUOTATION.search(rest) and not _DECISION.search(rest)):
        return "rule"
    return "decision" if headings or label or _DECISION.search(rest) else "rule"


def _lines(entries: Sequence[Entry], outer: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Entry]]:
    """Each entry that is no heading, with the headings that it stands under."""
    headings = outer
    for entry in entries:
        title = _plain(entry.text).rstrip(":： ")
        if not _is_heading(entry):
            yield headings, entry
        elif entry.children:
            yield from _lines(entry.children, (*(headings if entry.bulleted else outer), title))
        else:
            headings = (*outer, title)


def _is_heading(entry: Entry) -> bool:
    text = _plain(entry.text)
    if QUOTATION.search(text) or len(text) > _LONGEST_HEADING:
        return False
    if text.endswith((":", "：")):
        return True
    is_bold = entry.text.startswith("**") and entry.text.endswith("**")
    stands_alone = bool(_kind(text)) and not entry.bulleted and not text.endswith((".", "|"))
    is_set_apart = entry.text.startswith("#") or stands_alone or (is_bold and (not entry.bulleted or bool(_kind(text))))
    return is_set_apart and not _LABEL.match(text)


def _kind(label: str) -> LineKind:
    if _LIFTED.match(label):
        return "lifted"
    return "decision" if _DECISION.search(label) else "rule" if _RULE.search(label) else ""


def _plain(line: str) -> str:
    return _DECORATION.sub(lambda found: found[1] or "", line, count=1).strip()


def _quoted_rule(words: str, heading: str, line: str) -> QuotedRule:
    quotations = [next(filter(None, found.groups())) for found in QUOTATION.finditer(words)]
    widest = _WIDEST_QUOTATION.search(words)
    readings = dict.fromkeys([widest[1] if widest else words.strip(), *quotations])
    credited = _OTHER_SOURCE.search(f"{heading} {QUOTATION.sub('', line)}")
    return QuotedRule(tuple(readings), "".join(quotations[:1]), bool(credited))
