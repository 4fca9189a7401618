"""A handoff held against the segment that it replaced."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from passdown.audit import quotes
from passdown.audit.asked import with_focus
from passdown.audit.broken_summary import broken
from passdown.audit.claims import claims_in
from passdown.audit.files import dropped_files, files_at_stake
from passdown.audit.items import Item, items_of, pinned
from passdown.audit.language import language_among, language_of
from passdown.audit.losses import keeps, sentences_of
from passdown.audit.model import Audit, Finding
from passdown.audit.summary import Summary
from passdown.audit.verdicts import judged
from passdown.ledger.history import Retention
from passdown.ledger.segment import Segment
from passdown.progress.long_messages import LONG
from passdown.text.display import counted, one_line, shorten
from passdown.text.quotations import essence
from passdown.text.secrets.masking import masked
from passdown.text.words import length_of, words_of
from passdown.transcript.events import UserMessage

_WORST_FIRST = (
    "broken", "contradicted", "unmatched", "rule", "task", "message", "decision", "focus", "file",
    "stale", "unverified", "ignored", "confirmed",
)  # fmt: skip
_MOST_CLAIMS = _MOST_QUOTATIONS = 200
_MOST_FILES = 5
_LONGEST_SHOWN, _LONGEST_EXAMPLE = 400, 140


@dataclass(frozen=True, slots=True)
class Circumstances:
    """What bears on an audit besides the segment.

    `standing` is whether the focus asked for that section. `restored` is the note that went back after it.
    `whole` reads a clipped message. `user_side` is read only when a quotation is in doubt.
    """

    pins: Sequence[str] = ()
    focus: str = ""
    standing: bool = False
    subagent: bool = False
    begins_midway: bool = False
    user_side: Iterable[str] = ()
    restored: str = ""
    whole: Callable[[UserMessage], UserMessage] = lambda message: message


@dataclass(slots=True)
class _Report:
    summary: Summary
    given: Circumstances
    # The languages that the person writes in.
    spoken: set[str] = field(default_factory=set)
    findings: list[Finding] = field(default_factory=list)
    checked: Counter[str] = field(default_factory=Counter)
    limits: list[str] = field(default_factory=list)
    _note: str = ""

    def __post_init__(self) -> None:
        self._note = essence(self.given.restored).replace(">", "")  # It quotes a message line by line.
        self.findings += filter(None, [broken(self.summary, focused=bool(self.given.focus))])

    @property
    def broken(self) -> bool:
        return any(finding.verdict == "broken" for finding in self.findings)

    def went_back(self, text: str) -> bool:
        return bool(self._note) and any(
            essence(form).replace(">", "").strip(".…") in self._note for form in (text, masked(text))
        )

    def first(self, most: int, found: int, noun: str) -> slice:
        if found > most:
            self.limits.append(f"Only the first {most} of its {found:,} {noun} were checked.")
        return slice(most)

    def audit(self) -> Audit:
        findings = self.findings
        if not self.broken:
            findings, self.checked["focus item"] = with_focus(
                findings, self.summary, self.given.focus, standing=self.given.standing
            )
        findings = [
            replace(f, restored=self.went_back(f.text)) if f.kind in ("claim", "focus") and f.gap else f
            for f in findings
        ]
        unique = dict.fromkeys(replace(f, text=one_line(f.text), reason=one_line(f.reason)) for f in findings)
        ranked = sorted(unique, key=lambda f: _WORST_FIRST.index(f.kind if f.verdict == "missing" else f.verdict))
        checked = (counted(n, noun) for noun, n in self.checked.items() if n)
        return Audit(tuple(ranked), tuple(checked), tuple(self.limits), bool(self._note))


def audit(segment: Segment, given: Circumstances) -> Audit:
    report = _Report(summary := Summary(segment.summary.text), given, _languages(segment))
    items = items_of(segment, summary, given.whole, given.restored)
    if given.subagent:
        items = [item for item in items if item.kind == "task"]
        report.limits.append("This is a subagent's handoff, so your pins, rules and messages were not looked for.")
    elif segment.summary.direction:
        report.limits.append("It sums up only a part of the conversation. The rest was kept, and was not checked.")
    else:
        items += pinned(given.pins)
    _check_items(report, items)
    files = files_at_stake(segment)
    dropped = dropped_files(summary, segment, files)
    report.findings += dropped[:_MOST_FILES]
    if dropped[_MOST_FILES:]:
        report.limits.append(f"Of the {len(dropped)} files that it drops, only the last {_MOST_FILES} are listed.")
    report.checked["uncommitted file"] = len(files)
    report.findings += map(quotes.unmatched_rule, () if given.subagent or given.begins_midway else segment.unmatched)
    if given.begins_midway and not segment.before:
        report.limits.append(
            "The conversation began in another file, so its start and the quotations of you were not checked."
        )
    elif not given.subagent:
        _check_quotations(report, segment)
    claims = claims_in(summary)
    claims = claims[report.first(_MOST_CLAIMS, len(claims), "claims")]
    report.findings += judged(claims, summary, segment)
    report.checked["claim"] = len(claims)
    if segment.delegations:
        report.limits.append("What subagents and background jobs edited or ran is not in this transcript.")
    if len(segment.messages) >= (most := Retention().messages):
        report.limits.append(f"Only your last {most:,} messages were looked for.")
    return report.audit()


def _languages(segment: Segment) -> set[str]:
    return {language_of(said.text[:1000]) for said in segment.messages if len(words_of(said.text[:200])) > 3}


def without_evidence(text: str, given: Circumstances, why: str) -> Audit:
    """As much as the summary alone can show."""
    report = _Report(Summary(text), given)
    _check_items(report, [] if given.subagent else pinned(given.pins))
    report.limits.insert(0, f"{why}, so files, tasks, messages and claims were not checked.")
    return report.audit()


def _check_items(report: _Report, items: Sequence[Item]) -> None:
    summary, translated, is_broken = report.summary, 0, report.broken
    spoken = report.spoken | {language_of(" ".join(item.text for item in items if item.kind == "task"))}
    for item in items:
        if keeps(summary, item.text, item.kind):
            report.checked[item.noun] += 1
        elif not is_broken and _may_be_translated(item, summary, spoken):
            translated += 1
        else:
            report.checked[item.noun] += 1
            report.findings.append(_lost(report, item))
    if translated:
        report.limits.append(
            f"{counted(translated, 'item')} in another language than the handoff could not be compared."
        )


def _may_be_translated(item: Item, summary: Summary, spoken: set[str]) -> bool:
    if item.noun != "long message":
        return language_among(item.text, spoken) != summary.language
    # Its parts may be in different languages. And no translation fits in a third of the room.
    lost = [sentence.text for sentence in sentences_of(summary, item.text) if not sentence.kept]
    own = length_of(*(text for text in lost if language_of(text) == summary.language))
    if own >= LONG or language_of(" ".join(lost)) == summary.language:
        return False
    return length_of(*lost) < 3 * length_of(*summary.lines_of("intent", "messages", "pending", "standing", "other"))


def _lost(report: _Report, item: Item) -> Finding:
    line, offset = (item.at.line, item.at.offset) if item.at else (None, None)
    text = shorten(item.text, _LONGEST_SHOWN)
    reason, restored = f"{item.origin}, and few of its words are in the handoff.", report.went_back(item.text[:200])
    sentences = sentences_of(report.summary, item.text) if item.noun == "long message" else []
    if lost := [sentence.text for sentence in sentences if not sentence.kept]:
        example = shorten(max([s for s in lost if s not in text][:4] or lost, key=len), _LONGEST_EXAMPLE)
        reason = f"The handoff lacks {len(lost)} of its {counted(len(sentences), 'sentence')}, such as “{example}”"
        restored = sum(map(report.went_back, lost)) * 2 > len(lost)
    is_pin = item.noun == "pin"
    keep = item.text if is_pin else text
    return Finding(item.kind, "missing", text, line, offset, reason, keep=keep, restored=restored, pinned=is_pin)


def _check_quotations(report: _Report, segment: Segment) -> None:
    quoted, given = quotes.quotations(report.summary), report.given
    quoted = quoted[report.first(_MOST_QUOTATIONS, len(quoted), "quotations")]
    typed = [f"{message.about} {message.text}" for message in segment.messages]
    before = segment.before.text.split("\n") if segment.before else []
    weighty = [quotation for quotation in quoted if quotes.could_mislead(quotation, segment.session.replies)]
    doubted = quotes.never_typed(weighty, chain(typed, [given.focus, *given.pins], before, given.user_side))
    unmatched = [quotation for quotation in doubted if not report.spoken - {language_of(quotation.text)}]
    report.findings += (
        quotes.unmatched(quotation) for quotation in unmatched if quotation.text not in segment.unmatched
    )
    report.checked["quotation"] = len(weighty) - len(doubted) + len(unmatched)
    if translated := len(doubted) - len(unmatched):
        report.limits.append(f"{counted(translated, 'quotation')} may be translated, and could not be compared.")
