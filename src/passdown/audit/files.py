"""Uncommitted work of which a summary says nothing, not even the file's name."""

from bisect import bisect
from itertools import groupby
from pathlib import PurePosixPath

from passdown.audit.model import Finding
from passdown.audit.summary import Summary
from passdown.ledger.segment import Segment
from passdown.text.patterns import lazy
from passdown.text.words import fold, terms
from passdown.transcript.events import Edited

# A write-up or a throwaway file: NOTES.md, .cache/page.html, tmp_probe.py
_NOT_CODE = lazy(
    r"(?i)\.(?:mdx?|txt|rst|adoc|org|log|bak)$|(?:^|/)(?:(?:LICENSE|CHANGELOG|README|\.\w*ignore)$"
    r"|(?:tmp|temp|scratch\w*)[/_.-]|\.(?!github/|config/|claude/worktrees/)[\w-]+/)"
)
# After this many more prompts, the person has seen the work and moved on.
_MOVED_ON = 3


def is_code(path: str) -> bool:
    return not _NOT_CODE.search(path)


def names_file(summary: Summary, path: str) -> bool:
    """Whether it has the file's name, a stem of several words (`tax_rates`), or its folder (`billing/*.py`)."""
    file = PurePosixPath(path)
    if fold(file.name) in summary.names or (len(terms(file.stem)) > 1 and fold(file.stem) in summary.names):
        return True
    # A name with a space, a bracket or an accent is not among `names` in one piece.
    if not file.name.isascii() or not set(file.name).isdisjoint(" []()@+$"):
        return fold(file.name) in fold(summary.text)
    return bool(file.parent.name) and any(f"{file.parent.name}/{end}" in summary.text for end in "*`")


def files_at_stake(segment: Segment) -> list[list[Edited]]:
    """The uncommitted code of each of the last few prompts, less the edits that stay in the context."""
    prompts = [message.at for message in segment.messages if message.via == "prompt"]
    edited = {edit.at for edit in segment.edits if edit.at.record not in segment.summary.preserved}
    files = (edit for edit in segment.session.uncommitted if edit.at in edited and is_code(edit.path))
    turns = groupby(files, lambda edit: bisect(prompts, edit.at))
    return [list(edits) for turn, edits in turns if len(prompts) - turn < _MOVED_ON]


def dropped_files(summary: Summary, changes: list[list[Edited]]) -> list[Finding]:
    """The files that the summary does not tell of, newest first. To name most of a larger change is to tell of it."""
    dropped = []
    for edits in changes:
        untold = [edit for edit in edits if not names_file(summary, edit.path) and not _is_told(summary, edit.path)]
        if len(edits) - len(untold) < max(3, len(untold)):
            dropped += untold
    reason = "Edited and not committed, and the handoff does not name it."
    return [Finding("file", "missing", edit.path, reason, edit.at, keep=edit.path) for edit in reversed(dropped)]


def _is_told(summary: Summary, path: str) -> bool:
    """Whether the account of the work has the words of the file's name, as "credit notes" for test_credit_notes.py."""
    name = terms(PurePosixPath(path).stem) - terms("test spec")
    return summary.work.share(name) == 1
