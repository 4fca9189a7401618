"""A handoff held against the segment that it replaced."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from passdown.audit import losses, quotes
from passdown.audit.claims import claims_in
from passdown.audit.files import unnamed_files, work_edits
from passdown.audit.model import Audit, Finding
from passdown.audit.summary import Summary, language_of
from passdown.audit.verdicts import judge
from passdown.ledger.segment import Segment
from passdown.text.display import counted, one_line, shorten
from passdown.text.words import words_of

_NOTICE = re.compile(
    r"API Error|limit (?:reached|exceeded)|(?:hit|reached) your (?:\w+ )?limit|rate_limit_error|out of extra usage"
    r"|overloaded_error|credit balance is|prompt is too long|request (?:timed out|was aborted)|please run /login",
    re.IGNORECASE,
)
_LONGEST_NOTICE, _FEWEST_WORDS = 500, 15
_WORST_FIRST = (
    "broken", "contradicted", "unmatched", "rule", "task", "file", "message", "stale", "unverified", "confirmed",
)  # fmt: skip
_MOST_CLAIMS = _MOST_QUOTATIONS = 200


@dataclass(frozen=True, slots=True)
class Circumstances:
    """What bears on an audit besides the segment. `user_side` is read only when a quotation is in doubt."""

    pins: Sequence[str] = ()
    focus: str = ""
    subagent: bool = False
    begins_midway: bool = False
    user_side: Iterable[str] = ()


@dataclass(slots=True)
class _Report:
    findings: list[Finding] = field(default_factory=list)
    checked: Counter[str] = field(default_factory=Counter)
    limits: list[str] = field(default_factory=list)

    def audit(self) -> Audit:
        findings = dict.fromkeys(replace(f, text=one_line(f.text), reason=one_line(f.reason)) for f in self.findings)
        ranked = sorted(findings, key=lambda f: _WORST_FIRST.index(f.kind if f.verdict == "missing" else f.verdict))
        checked = tuple(counted(count, noun) for noun, count in self.checked.items() if count)
        return Audit(tuple(ranked), checked, tuple(self.limits))


def audit(segment: Segment, given: Circumstances) -> Audit:
    summary, report = Summary(segment.summary.text), _Report()
    _check_soundness(report, summary, given)
    kept = set(segment.summary.preserved)
    edits = [edit for edit in work_edits(segment.edits, segment.session.cwd) if edit.at.record not in kept]
    report.findings += unnamed_files(summary, edits)
    report.checked["edited file"] = len({edit.path for edit in edits})
    items = losses.items_of(segment)
    if given.subagent:
        items = [item for item in items if item.kind == "task"]
        report.limits.append("This is a subagent's handoff, so your pins, rules and messages were not looked for.")
    elif segment.summary.direction:
        report.limits.append("It sums up only a part of the conversation. The rest was kept, and was not checked.")
    else:
        items += losses.pinned(given.pins)
    _check_items(report, summary, items)
    if given.begins_midway and not segment.before:
        report.limits.append(
            "The conversation began in another file, so its start and the quotations of you were not checked."
        )
    elif not given.subagent:
        _check_quotations(report, summary, segment, given)
    claims = claims_in(summary)[:_MOST_CLAIMS]
    report.findings += [judge(claim, summary, segment) for claim in claims]
    report.checked["claim"] = len(claims)
    if segment.delegations:
        report.limits.append("What subagents and background jobs edited or ran is not in this transcript.")
    return report.audit()


def without_evidence(text: str, given: Circumstances, why: str) -> Audit:
    """As much as the summary alone can show."""
    summary, report = Summary(text), _Report()
    _check_soundness(report, summary, given)
    _check_items(report, summary, [] if given.subagent else losses.pinned(given.pins))
    report.limits.insert(0, f"{why}, so files, tasks, messages and claims were not checked.")
    return report.audit()


def _check_soundness(report: _Report, summary: Summary, given: Circumstances) -> None:
    body = "\n".join(section.body for section in summary.sections).strip()
    if len(body) > _LONGEST_NOTICE or any(section.key != "other" for section in summary.sections):
        return
    if _NOTICE.search(body, 0, 60):
        reason = "The summary is an error notice, so nothing was handed over."
    elif len(words_of(body)) < (1 if given.focus else _FEWEST_WORDS):  # A focus may have asked for a single line.
        reason = "The summary has no sections and hardly any text."
    else:
        return
    report.findings.append(Finding("summary", "broken", shorten(body, 200) or "(empty)", None, None, reason))


def _check_items(report: _Report, summary: Summary, items: Iterable[losses.Item]) -> None:
    broken = any(finding.verdict == "broken" for finding in report.findings)
    translated = 0
    for item in items:
        if losses.keeps(summary, item.text, item.kind):
            report.checked[item.noun] += 1
        elif not broken and losses.may_be_translated(summary, item.text):
            translated += 1
        else:
            report.checked[item.noun] += 1
            report.findings.append(losses.lost(item))
    if translated:
        report.limits.append(
            f"{counted(translated, 'item')} in another language than the handoff could not be compared."
        )


def _check_quotations(report: _Report, summary: Summary, segment: Segment, given: Circumstances) -> None:
    quoted = quotes.quotations(summary)[:_MOST_QUOTATIONS]
    typed = [f"{said.about} {said.text}" for said in segment.messages]
    before = segment.before.text.split("\n") if segment.before else []
    doubted = quotes.never_typed(quoted, chain(typed, [given.focus, *given.pins], before, given.user_side))
    languages = {language_of(text) for text in typed if len(words_of(text[:200])) > 3} if doubted else set()
    unmatched = [quotation for quotation in doubted if not quotes.may_translate(quotation, languages)]
    report.findings += map(quotes.unmatched, unmatched)
    report.checked["quotation"] = len(quoted) - len(doubted) + len(unmatched)
    if translated := len(doubted) - len(unmatched):
        report.limits.append(f"{counted(translated, 'quotation')} may be translated, and could not be compared.")
