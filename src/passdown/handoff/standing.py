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
_DECISION = lazy(
    r"(?i)\b(?:decid|d[eé]cis|chose|reject|ruled out|entsch|verworfen|rechaz|rejet|решен|отклон)"
    r"|决定|決定|拒绝|否决|却下|결정|기각"
)
_RULE = lazy(r"(?i)\b(?:rules?|instructions?|constraints?|preferences?)\b|指示|规则|規則")
# `Rule: ` or `[Rejected] `, at the start of a line.
_LABEL = lazy(r"\[[^\]]{1,40}\]|[^\"“「:：]{1,40}(?:[:：]| [—–] )")
# `None.`, `none so far` or `No decisions were made.`
_NOTHING = lazy(
    r"(?i)\W*(?:(?:none|nothing|n/a)(?:\W*$| *[(—–.;]| (?:so far|yet|was|were|recorded|given|stated|explicit))"
    r"|no (?:\w+ ){0,3}(?:instructions?|rules?|decisions?|approaches)\b|暂?无\W*$|なし|없음)"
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
    """Each of the `decisions` is a whole line as written, after its heading if it has no label of its own."""

    decisions: list[str]
    rules: list[QuotedRule]


def read_standing(body: str) -> Standing:
    """Models label each line, as asked, or group the lines under headings."""
    standing = Standing([], [])
    for heading, entry in _lines(list_entries(body), ""):
        text = _plain(entry.text)
        label = _LABEL.match(text)
        labelled = _kind(label[0]) if label else ""
        if _NOTHING.match(text) or (label and labelled and _NOTHING.match(text, label.end())):
            continue
        grouped = _kind(heading)
        # "Lint rule for imports: left off" is a decision under such a heading, and `Rule: "…"` is not.
        if grouped == "decision" and not QUOTATION.search(text):
            kind: LineKind = grouped if labelled != "lifted" else labelled
        else:
            kind = labelled or grouped or ("decision" if _DECISION.match(text) else "rule")
        if kind == "decision":
            line = " ".join([text, *map(_plain, entry.details)])
            standing.decisions.append(line if labelled == kind or not heading else f"{heading}: {line}")
        elif kind == "rule":
            standing.rules.append(_quoted_rule(text[label.end() :] if label and labelled else text, heading, text))
    return standing


def _lines(entries: Sequence[Entry], heading: str) -> Iterator[tuple[str, Entry]]:
    """Each entry that is no heading, with the heading that it stands under."""
    for entry in entries:
        if not _is_heading(entry):
            yield heading, entry
        elif entry.children:
            yield from _lines(entry.children, _plain(entry.text).rstrip(":："))
        else:
            heading = _plain(entry.text).rstrip(":：")


def _is_heading(entry: Entry) -> bool:
    text = _plain(entry.text)
    if QUOTATION.search(text) or len(text) > _LONGEST_HEADING:
        return False
    set_apart = entry.text.startswith("#") or (entry.text.startswith("**") and entry.text.endswith("**"))
    bare = bool(_kind(text)) and (set_apart or bool(entry.children) or not entry.bulleted) and not _LABEL.match(text)
    return text.endswith((":", "：")) or (bare and not text.endswith("."))


def _kind(label: str) -> LineKind:
    if _LIFTED.match(label):
        return "lifted"
    return "decision" if _DECISION.search(label) else "rule" if _RULE.search(label) else ""


def _plain(line: str) -> str:
    return line.replace("**", "").lstrip("#> ").strip()


def _quoted_rule(words: str, heading: str, line: str) -> QuotedRule:
    quotations = [next(filter(None, found.groups())) for found in QUOTATION.finditer(words)]
    widest = _WIDEST_QUOTATION.search(words)
    readings = dict.fromkeys([widest[1] if widest else words.strip(), *quotations])
    credited = _OTHER_SOURCE.search(f"{heading} {QUOTATION.sub('', line)}")
    return QuotedRule(tuple(readings), "".join(quotations[:1]), bool(credited))
