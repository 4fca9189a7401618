"""Uncommitted work of which a summary says nothing, not even the file's name."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from fnmatch import fnmatchcase

from passdown.audit.model import Finding
from passdown.audit.summary import Passages, Summary
from passdown.ledger.segment import Segment
from passdown.text.words import fold, terms
from passdown.transcript.events import Edited

_NOT_CODE = re.compile(r"\.(?:mdx?|txt|rst|adoc|org|log)$|(?:^|/)(?:LICENSE|CHANGELOG|README|\.\w*ignore)$", re.I)
_THROWAWAY = re.compile(
    r"(?:^|/)(?:tmp|temp|scratch\w*|\.(?!github/|config/|claude/worktrees/)[\w-]+)/"
    r"|(?:^|[/_.-])(?:tmp|temp|scratch|repro|throwaway)(?:[_.-][^/]*)?$|(?:^|/)(?:debug|probe|try)[_.-][^/]*$|\.bak$",
    re.I,
)
_TOKEN = re.compile(r"[\w@.*/{},\[\]-]+", re.ASCII)
_BRACES = re.compile(r"([^{}]*)\{([^{}]+)\}([^{}]*)")
_DISTINCTIVE = re.compile(r"[a-z\d][_.-]\w|[a-z][A-Z]")
_MOST_PATTERNS = 50
_TEST_OF = re.compile(r"^test_|(?:[_.-](?:test|spec)|Tests?)(?=\.\w+$)")
# After this many more prompts, the person has seen the work and moved on.
_MOVED_ON = 3
# Where a summary tells of work. The other sections say what was asked.
_WORK = ("files", "errors", "solving", "current", "pending", "next", "other")


def is_code(path: str) -> bool:
    """Whether it is neither a write-up nor a throwaway file. A path shortened for sharing has no name to go by."""
    return not (_NOT_CODE.search(path) or _THROWAWAY.search(path[-300:]) or " … " in path)


class Names:
    """The ways in which a summary names a file: outright, by its stem or folder, or with a pattern."""

    def __init__(self, summary: Summary) -> None:
        text = fold(summary.text.replace("\\", "/"))
        tokens = {
            token.rstrip(".,").lstrip(",") for token in _TOKEN.findall(text.replace("**", "")) if len(token) < 400
        }
        braced = filter(None, map(_BRACES.fullmatch, tokens))
        tokens |= {found[1] + part + found[3] for found in list(braced) for part in found[2].split(",")}
        self._text = text
        self._parts = {
            form for token in tokens for part in re.split(r"[/,*]", token) for form in (part, part.strip("[]"))
        }
        self._folders = {
            token.strip("/*") for token in tokens if token.endswith(("/", "/*")) and "/" in token.strip("/*")
        }
        # A bare `*.py` says nothing of any one file.
        patterns = (token for token in sorted(tokens) if token.count("*") == 1 and not token.startswith("*."))
        self._patterns = [pattern for pattern in patterns if "." in pattern.strip("*")][:_MOST_PATTERNS]

    def __contains__(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        stem = name.rpartition(".")[0]
        if fold(name) in self._parts or (not _TOKEN.fullmatch(name) and fold(name) in self._text):
            return True
        if fold(stem) in self._parts and (_DISTINCTIVE.search(stem) or stem.isupper()):
            return True
        steps = fold(folder).split("/")[-20:]
        if any("/".join(steps[depth:]) in self._folders for depth in range(len(steps))):
            return True
        return any(fnmatchcase(f"/{fold(path)}", f"*/{pattern.lstrip('/')}") for pattern in self._patterns)


def files_at_stake(segment: Segment) -> list[Edited]:
    """Code that the segment edited and that no commit holds, less the edits that stay in the context."""
    edited = {edit.at for edit in segment.edits if edit.at.record not in segment.summary.preserved}
    return [edit for edit in segment.session.uncommitted if edit.at in edited and is_code(edit.path)]


def dropped_files(summary: Summary, segment: Segment, files: Sequence[Edited]) -> list[Finding]:
    """Those of the last few requests whose work the summary does not tell. The newest comes first."""
    if not files:
        return []
    prompts = [message.at for message in segment.messages if message.via == "prompt"]
    turns: dict[int, list[Edited]] = {}
    for edit in files:
        turns.setdefault(bisect_left(prompts, edit.at), []).append(edit)
    names, told = Names(summary), Passages(map(terms, summary.lines_of(*_WORK)))
    dropped = []
    for turn, edits in turns.items():
        unnamed = [edit for edit in edits if edit.path not in names and _TEST_OF.sub("", edit.path) not in names]
        # A summary that names most of a larger change has told of it.
        if len(prompts) - turn < _MOVED_ON and len(edits) - len(unnamed) < max(3, len(unnamed)):
            dropped += [edit for edit in unnamed if not _is_told(edit, told, segment)]
    reason = "Edited and not committed, and the handoff says nothing of it."
    return [Finding("file", "missing", e.path, e.at.line, e.at.offset, reason, keep=e.path) for e in reversed(dropped)]


def _is_told(edit: Edited, told: Passages, segment: Segment) -> bool:
    """By the words in the file's name, or by those in which the agent announced or reported the edit."""
    name = terms(_TEST_OF.sub("", edit.path.rpartition("/")[2]).rpartition(".")[0])
    replies = segment.session.replies
    after = bisect_left(replies, edit.at, key=lambda reply: reply.at)
    beside = [terms(r.text[:300]) for r in replies[max(0, after - 1) : after + 1] if abs(r.at.line - edit.at.line) < 12]
    accounts = [(name, 1.0)] * bool(name) + [(words, 0.5) for words in beside if len(words) > 2]
    return any(told.share(words) >= least for words, least in accounts)
