"""What the agent's commands did to its edits."""

import posixpath
import re
from collections.abc import Iterable

from passdown.ledger.shell import steps_of
from passdown.transcript.events import Edited, Ran

_DISCARDS = ("rm ", "mv ", "Remove-Item ", "restore ", "checkout --")
_HASH = re.compile(r"(?<![\w/-])([0-9a-f]{7})[0-9a-f]{0,33}(?![\w/-])")
_NAMES_COMMITS = re.compile(r"\bgit (?:-C \S+ )?(?:commit|log|push|show|rev-parse|cherry-pick|merge|rebase)\b")


def commits_in(ran: Ran) -> list[str]:
    """The short hashes that git printed."""
    if "git " not in ran.command or not _NAMES_COMMITS.search(ran.command, 0, 4000):
        return []
    return _HASH.findall(f"{ran.output[:2000]} {ran.output[2000:][-1000:]}")


def may_discard(ran: Ran) -> bool:
    return ran.ending == "finished" and any(verb in ran.command for verb in _DISCARDS)


def not_discarded(edits: Iterable[Edited], command: str, cwd: str) -> list[Edited]:
    """Less the edits to files that this shell line removes, moves away or restores."""
    files, folders = [], []
    for step in steps_of(command):
        words = step.words[1:] if step.words[0] == "git" else step.words
        if " ".join(words[:2]).startswith(_DISCARDS) and "--staged" not in words and "--cached" not in words:
            for word in words[1:-1] if words[0] == "mv" else words[1:]:
                path = word.strip("\"'").replace("\\", "/").removeprefix("./").rstrip("/")
                # The shell may have moved, so a file goes by its ending. A folder's name is too common for that.
                files.append(f"/{path.lstrip('/')}")
                folders.append(posixpath.join(cwd.replace("\\", "/"), path or ".", ""))
    ends, starts = tuple(files), tuple(folders)
    slashed = ((edit, edit.path.replace("\\", "/")) for edit in edits)
    return [edit for edit, path in slashed if not (f"/{path}".endswith(ends) or path.startswith(starts))]
