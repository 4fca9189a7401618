"""What a focus named for the summary to keep. Only lists and quotations count: a free clause is too vague to check."""

from collections.abc import Iterator

from passdown.audit.losses import subject_of
from passdown.audit.summary import Summary, quotations_in
from passdown.text.patterns import lazy
from passdown.text.sentences import split_sentences, unbulleted
from passdown.text.words import terms

# "Keep …" or "In the summary, keep …", but not "Do not keep …".
_KEEP = lazy(r"(?i)(?:^|[,;:] |\b(?:and|please|only|also) )(?:keep|preserve|retain|remember|focus on)\b")
# These speak of the summary itself, which can do as they ask without having the words.
_GENERAL = terms(
    "summary details context conversation relevant important key current recent latest open pending remaining tasks "
    "work plan goal progress state status steps decisions reasons rules instructions requirements messages changes"
)


def asked_for(focus: str, *, drafted: bool) -> Iterator[str]:
    """Of a line that passdown `drafted`, only the tasks are given. The rest of it is checked from the transcript."""
    # A list under "Keep:" is read as the rest of that sentence.
    joined = " ".join(line if unbulleted(line) == line else f"{unbulleted(line)};" for line in focus.split("\n"))
    for sentence in filter(_KEEP.search, split_sentences(joined)):
        lead, _, listed = sentence.partition(": ")
        if not drafted or lead.endswith(("task", "tasks")):
            things = listed.split(";") if listed else quotations_in(lead)
            yield from filter(_subject, (thing.strip(' ."“”') for thing in things))


def lacks_asked(summary: Summary, thing: str) -> bool:
    return summary.share(_subject(thing)) < 1 / 3


def _subject(thing: str) -> frozenset[str]:
    return frozenset(term for term in subject_of(thing) - _GENERAL if not term[0].isdigit())
