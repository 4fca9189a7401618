"""What a focus asked the summary to keep, and did not get."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from passdown.audit.language import language_of
from passdown.audit.losses import keeps, subject_of
from passdown.audit.model import Finding
from passdown.audit.summary import Passages, Summary
from passdown.handoff.sections import STANDING
from passdown.text.sentences import split_sentences, unbulleted
from passdown.text.words import terms

_KEEP = re.compile(
    r"(?:^|(?<=[,;:] )|(?<=\band )|(?<=\bbut )|(?<=\bplease )|(?<=\bonly )|(?<=\balso )|(?<=\bsure to ))"
    r"(?:keep(?! (?:it|this|going|working|on)\b)|preserve|retain|remember|include|mention|focus on"
    r"|(?:do not|don['’]t) (?:lose|forget|drop))\b|^(?:still open|my rules|word for word)\b",
    re.IGNORECASE,
)
_LEAVE_OUT = re.compile(
    r"(?:[,;]| and| but) (?:but |and )?(?:drop|forget|omit|skip|discard|ignore|leave out|not)\b.*", re.I
)
_QUOTED = re.compile(r'"([^"]++)"|“([^“”]++)”')
_SAME = 0.75
# These speak of the summary itself, which can do as they ask without having the words. passdown's own
# wording, in this release and the last, is made of them.
_GENERAL = terms(
    "summary detail details detailed context conversation discussion relevant important key main parts full verbatim "
    "exact exactly word words current recent latest last open pending remaining task tasks work plan goal progress "
    "state status steps decision decisions information info aim achieve approach execution rules instructions "
    "requirements message messages request changes files list short brief concise mind far learned findings results "
    "standing section branch following reasons rejected alternatives mark unverified notes pinned user enough carry "
    "mid approved"
)


def with_focus(
    findings: Sequence[Finding], summary: Summary, focus: str, *, standing: bool
) -> tuple[list[Finding], int]:
    """The findings, with what the focus named and the summary lacks; and how many things it named.

    `standing` is whether it asked for that section.
    """
    found, named = list(findings), list(dict.fromkeys(_named(focus)))
    lost, asked = Passages(terms(f.text) for f in findings if f.verdict == "missing"), []
    # A failing check that the summary calls passing is one fault, not two.
    corrected = [finding.reason for finding in findings if finding.verdict == "contradicted"]
    for text in named:
        if lost.share(terms(text)) >= _SAME:
            asked.append(terms(text))
        elif _lacks(summary, text) and not any(f"`{text.strip('`')}`" in said for said in corrected):
            reason = "The focus asked the summary to keep this, and few of its words are there."
            found.append(Finding("focus", "missing", text, None, None, reason, keep=text))
    for index, finding in enumerate(findings):
        own = terms(finding.text)
        if finding.verdict == "missing" and any(len(words & own) >= _SAME * len(words) for words in asked):
            found[index] = replace(finding, reason=f"{finding.reason} The focus asked for it.")
    if standing and all(section.key != STANDING for section in summary.sections):
        reason = "The focus asked for one and the summary has none, so rules were found by their wording alone."
        found.append(Finding("focus", "ignored", "A Standing section", None, None, reason))
    return found, len(named) + standing


def _named(focus: str) -> Iterator[str]:
    """Each thing that it says to keep: a quotation, an item of a list, or the words after the verb."""
    listing = False
    for line in focus.split("\n"):
        if listing and unbulleted(line) != line:
            yield unbulleted(line).strip()
            continue
        for sentence in split_sentences(line.strip()):
            verb = _KEEP.search(sentence)
            listing = bool(verb) and sentence.endswith(":")
            if not verb:
                continue
            rest = sentence[verb.end() :]
            lead, colon, listed = rest.partition(": ")
            if colon and not _QUOTED.search(lead) and not listed.startswith(('"', "“")):
                yield from (part.strip(" .") for part in listed.split("; "))
            elif quoted := _QUOTED.findall(rest):
                yield from (straight or curly for straight, curly in quoted)
            else:
                yield from (part.strip(" .:") for part in re.split(r"[,;] (?:and )?| and ", _LEAVE_OUT.sub("", rest)))


def _lacks(summary: Summary, text: str) -> bool:
    subject = frozenset(term for term in subject_of(text) - _GENERAL if not term[0].isdigit())
    if not subject or summary.share(subject) >= 0.5 or language_of(text) != summary.language:
        return False
    return not (keeps(summary, text, "task") or keeps(summary, text, "rule"))
