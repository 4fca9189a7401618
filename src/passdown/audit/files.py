"""Edited files that a summary never names."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from passdown.audit.model import Finding
from passdown.audit.summary import Summary
from passdown.ledger.worktree import inside
from passdown.text.words import fold
from passdown.transcript.events import Edited

_CLIENT_FILE = re.compile(r"/\.claude[\w-]*/(?:plans|projects)/")
_SCRATCH = re.compile(r"^(?:/private)?/(?:tmp|var/folders|var/tmp)/|/AppData/Local/Temp/")
_TOKEN = re.compile(r"[\w@.*/{},\[\]-]+")
_BRACES = re.compile(r"([^{}]*)\{([^{}]+)\}([^{}]*)")
_DISTINCTIVE = re.compile(r"[a-z\d][_.-]\w|[a-z][A-Z]")
_MOST_PATTERNS = 50


def work_edits(edits: Iterable[Edited], cwd: str) -> list[Edited]:
    """Less scratch files and the client's own, with paths relative to the session's folder where they lie in it."""
    found = []
    for edit in edits:
        path = edit.path.replace("\\", "/")
        relative = inside(cwd, path)
        # A path that was shortened for sharing has lost the name to look for.
        if not (_CLIENT_FILE.search(path) or " … " in path or (_SCRATCH.search(path) and not relative)):
            found.append(edit._replace(path=relative or path))
    return found


class Names:
    """The ways in which a summary names a file: outright, by its stem or folder, or with a pattern."""

    def __init__(self, summary: Summary) -> None:
        text = fold(summary.text.replace("\\", "/"))
        tokens = {token.strip(".,") for token in _TOKEN.findall(text.replace("**", "")) if len(token) < 400}
        braced = filter(None, map(_BRACES.fullmatch, tokens))
        self._text = " ".join([text, *(found[1] + part + found[3] for found in braced for part in found[2].split(","))])
        self._parts = {part for token in tokens for part in re.split(r"[/,*]", token)}
        self._folders = {
            token.strip("/*") for token in tokens if token.endswith(("/", "/*")) and "/" in token.strip("/*")
        }
        # A bare `*.py` says nothing of any one file.
        patterns = (token for token in sorted(tokens) if token.count("*") == 1 and not token.startswith("*."))
        self._patterns = [pattern for pattern in patterns if "." in pattern.strip("*")][:_MOST_PATTERNS]

    def __contains__(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        stem = name.rpartition(".")[0]
        if re.search(rf"(?<![a-z\d_]){re.escape(fold(name))}(?![a-z\d])", self._text):
            return True
        if fold(stem) in self._parts and (_DISTINCTIVE.search(stem) or stem.isupper()):
            return True
        if any(f"/{fold(folder)}".endswith(f"/{known}") for known in self._folders):
            return True
        return any(fnmatchcase(f"/{fold(path)}", f"*/{pattern.lstrip('/')}") for pattern in self._patterns)


def unnamed_files(summary: Summary, edits: Iterable[Edited]) -> list[Finding]:
    """The most edited first."""
    by_path: dict[str, list[Edited]] = {}
    for edit in edits:
        by_path.setdefault(edit.path, []).append(edit)
    names = Names(summary)
    findings = []
    for path, own in sorted(by_path.items(), key=lambda pair: -len(pair[1])):
        if path not in names:
            times = "once" if len(own) == 1 else f"{len(own)} times"
            reason = f"Edited {times}, and the handoff never names it."
            findings.append(Finding("file", "missing", path, own[-1].at.line, own[-1].at.offset, reason, keep=path))
    return findings
