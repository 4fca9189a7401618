"""A handoff held against the part of the transcript that it replaced."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from passdown.audit.asked import lacks_asked
from passdown.audit.broken_summary import fault_of
from passdown.audit.claims import claims_in
from passdown.audit.expected import Expected, expected_of, expected_pins, is_revisited
from passdown.audit.files import dropped_files, files_at_stake
from passdown.audit.given_back import GivenBack
from passdown.audit.language import ENGLISH, OTHER_LATIN, language_of
from passdown.audit.losses import sentences_of
from passdown.audit.model import Audit, Finding
from passdown.audit.quotes import never_typed, quotations
from passdown.audit.summary import Summary
from passdown.audit.verdicts import judged
from passdown.handoff.sections import STANDING
from passdown.ledger.history import Retention
from passdown.ledger.segment import Segment
from passdown.progress.requests import open_requests
from passdown.text.display import counted, one_line, shorten
from passdown.text.quotations import pieces_of
from passdown.text.secrets.masking import masked
from passdown.text.words import covered, length_of, terms, words_of
from passdown.transcript.events import UserMessage

# Verdicts, with the kinds of what is `missing` in place of that one.
_WORST_FIRST = (
    "broken", "contradicted", "unmatched", "rule", "task", "message", "decision", "focus", "file",
    "stale", "unverified", "ignored", "confirmed",
)  # fmt: skip
_MOST_CHECKED = 200
_MOST_FILES = 5
_LONGEST_SHOWN = 400
_LONGEST_EXAMPLE = 140


@dataclass(frozen=True, slots=True)
class Circumstances:
    """What bears on an audit besides the segment."""

    pins: Sequence[str] = ()
    # The person's focus and the hook's, what they said to keep, and whether they asked for a Standing section.
    focus: str = ""
    asked: Sequence[str] = ()
    standing: bool = False
    subagent: bool = False
    # Whether the conversation began in another file.
    begins_midway: bool = False
    # The person's messages in the session that this one took over from.
    inherited: Sequence[str] = ()
    # All that reached the model in the person's turns. It is read only while a quotation is in doubt.
    user_side: Iterable[str] = ()
    # The note that went back after the handoff.
    note: str = ""
    # Reads the rest of a clipped message.
    whole: Callable[[UserMessage], UserMessage] = lambda message: message


def audit(segment: Segment, given: Circumstances) -> Audit:
    report = _Report(segment.summary.text, given, segment)
    if broken := report.broken():
        return broken
    expected = expected_of(segment, given.whole)
    if given.subagent:
        expected = [one for one in expected if one.kind == "task"]
        report.limits.append("This is a subagent's handoff, so your pins, rules and messages were not looked for.")
    elif segment.summary.direction:
        report.limits.append("It sums up only a part of the conversation. The rest was kept, and was not checked.")
    else:
        expected = expected_pins(given.pins) + expected
    report.check_expected(expected)
    report.check_files(segment)
    if given.begins_midway and not segment.before:
        report.limits.append("The conversation began in another file, so the quotations of you were not checked.")
    elif not given.subagent:
        report.check_quotations(segment)
    report.check_claims(segment)
    report.check_focus()
    if segment.delegations:
        report.limits.append("What subagents and background jobs edited or ran is not in this transcript.")
    if len(segment.messages) >= (most := Retention().messages):
        report.limits.append(f"Only your last {most:,} messages were looked for.")
    return report.finished()


def without_evidence(text: str, given: Circumstances, why: str) -> Audit:
    """As much as the summary alone can show."""
    report = _Report(text, given, None)
    report.limits.append(f"{why}, so files, tasks, messages and claims were not checked.")
    if broken := report.broken():
        return broken
    report.check_expected([] if given.subagent else expected_pins(given.pins))
    report.check_focus()
    return report.finished()


class _Report:
    """An audit in the making. Each `check_` method adds findings, counts what it checked, and notes its limits."""

    def __init__(self, text: str, given: Circumstances, segment: Segment | None) -> None:
        self.summary, self.given, self.segment = Summary(text), given, segment
        self.note = GivenBack(given.note)
        # The languages that the person writes in. One name or loan word misleads in a very short message.
        openings = (message.text[:1000] for message in (segment.messages if segment else ()))
        self.spoken = {language_of(text) for text in openings if len(words_of(text)) > 3} - {""}
        self.findings: list[Finding] = []
        self.checked: Counter[str] = Counter()
        self.limits: list[str] = []

    def broken(self) -> Audit | None:
        """The whole audit of a broken summary: one finding, which names the request that was open."""
        if not (fault := fault_of(self.summary, focused=bool(self.given.focus))):
            return None
        text, reason = fault
        finding = Finding("summary", "broken", _shown(text, _LONGEST_EXAMPLE) or "(empty)", reason)
        if self.segment and not self.given.subagent and (requests := open_requests(self.segment.session)):
            asked = ", ".join(f"“{request.text}”" for request in requests)
            restored = all(self.note.holds(request.text) for request in requests)
            finding = replace(finding, text=f"{finding.text} · You had asked: {asked}", restored=restored)
            finding = replace(finding, at=requests[-1].at, keep=requests[-1].text)
        self.findings.append(finding)
        self.limits.append("Nothing else was checked: take it that anything may be missing.")
        return self.finished()

    def check_expected(self, expected: Sequence[Expected]) -> None:
        translated = revisited = 0
        for one in expected:
            lost = one.lost_from(self.summary)
            if lost and self._may_be_translated(" ".join(lost)):
                translated += 1
            elif lost and one.noun == "rule" and self.segment and is_revisited(one, self.segment):
                revisited += 1
            else:
                self.checked[one.noun] += 1
                self.findings += [self._missing(one, lost)] if lost else []
        if translated:
            self.limits.append(
                f"{counted(translated, 'item')} in another language than the handoff could not be compared."
            )
        if revisited:
            self.limits.append(f"{counted(revisited, 'rule')} that you spoke of again later could not be judged.")

    def check_files(self, segment: Segment) -> None:
        changes = files_at_stake(segment)
        dropped = dropped_files(self.summary, changes)
        self.findings += dropped[:_MOST_FILES]
        self.checked["uncommitted file"] = sum(map(len, changes))
        if len(dropped) > _MOST_FILES:
            self.limits.append(f"Of the {len(dropped)} files that it drops, only the last {_MOST_FILES} are listed.")

    def check_quotations(self, segment: Segment) -> None:
        quoted, given = quotations(self.summary), self.given
        self._count("quotation", len(quoted))
        # The summary's author may have read any earlier message in a note, so all of them count.
        typed = (f"{said.about} {given.whole(said).text}" for said in reversed(segment.session.messages))
        earlier = segment.before.text.split("\n") if segment.before else []
        sources = chain(typed, given.inherited, given.pins, [given.focus], earlier, given.user_side)
        doubted = never_typed(quoted[:_MOST_CHECKED], sources)
        unmatched = [text for text in doubted if self.spoken <= {language_of(text) or ENGLISH}]
        reason = "The handoff quotes this as your words, but no message of yours in the transcript says it."
        rules = [] if given.begins_midway else never_typed(segment.unmatched, [*given.inherited, *given.pins])
        self.findings += (Finding("rule", "unmatched", text, reason, quote=text) for text in rules)
        self.findings += (Finding("message", "unmatched", text, reason, quote=text) for text in unmatched)
        if translated := len(doubted) - len(unmatched):
            self.limits.append(f"{counted(translated, 'quotation')} may be translated, and could not be compared.")

    def check_claims(self, segment: Segment) -> None:
        claims = claims_in(self.summary)
        self._count("claim", len(claims))
        commands = {run.at: run.command for run in segment.session.checks if run.outcome in ("failed", "killed")}
        for finding in judged(claims[:_MOST_CHECKED], self.summary, segment):
            told = finding.gap and finding.at in commands and self.note.tells_of_failure(commands[finding.at])
            self.findings.append(replace(finding, restored=told))

    def check_focus(self) -> None:
        """It comes last, so as to leave out what is already reported."""
        reported = [terms(finding.text) for finding in self.findings]
        reason = "The focus asked the summary to keep this, and few of its words are there."
        self.checked["focus item"] = len(self.given.asked) + self.given.standing
        for text in self.given.asked:
            is_new = all(covered(text, other) < 0.75 for other in reported)
            if is_new and lacks_asked(self.summary, text) and not self._may_be_translated(text):
                self.findings.append(
                    Finding("focus", "missing", text, reason, keep=text, restored=self.note.holds(text))
                )
        if self.given.standing and all(section.key != STANDING for section in self.summary.sections):
            reason = "The focus asked for one, and the summary has none."
            self.findings.append(Finding("focus", "ignored", "A Standing section", reason))

    def finished(self) -> Audit:
        """Worst first. Of findings with the same words, only the worst is listed."""
        unique: dict[tuple[str, ...], Finding] = {}
        for one in sorted(
            self.findings, key=lambda f: _WORST_FIRST.index(f.kind if f.verdict == "missing" else f.verdict)
        ):
            unique.setdefault(pieces_of(one.text), replace(one, text=one_line(one.text), reason=one_line(one.reason)))
        checked = (counted(number, noun) for noun, number in self.checked.items() if number)
        return Audit(tuple(unique.values()), tuple(checked), tuple(self.limits))

    def _count(self, noun: str, found: int) -> None:
        self.checked[noun] = min(found, _MOST_CHECKED)
        if found > _MOST_CHECKED:
            self.limits.append(f"Only the first {_MOST_CHECKED} of its {found:,} {noun}s were checked.")

    def _may_be_translated(self, text: str) -> bool:
        """Whether it is in another language than the summary, and not too long to be there in translation."""
        # A few words may not show their language. They are then taken to be in the person's.
        language = language_of(text) or (OTHER_LATIN if OTHER_LATIN in self.spoken else ENGLISH)
        return language != self.summary.language and length_of(text) < max(
            _LONGEST_SHOWN, length_of(*self.summary.lines)
        )

    def _missing(self, expected: Expected, lost: list[str]) -> Finding:
        text, is_pin = _shown(expected.text, _LONGEST_SHOWN), expected.noun == "pin"
        reason = f"{expected.origin}, and few of its words are in the handoff."
        if expected.noun == "long message":
            total, example = counted(len(sentences_of(expected.text)), "sentence"), _shown(lost[-1], _LONGEST_EXAMPLE)
            reason = f"The handoff has few words of {len(lost)} of its {total}, such as “{example}”"
        keep, restored = expected.text if is_pin else text, all(map(self.note.holds, lost))
        return Finding(expected.kind, "missing", text, reason, expected.at, keep=keep, restored=restored, pinned=is_pin)


def _shown(text: str, most: int) -> str:
    """Masked before it is cut, since half a secret is no longer recognised."""
    return shorten(masked(text[: 10 * most]), most)
