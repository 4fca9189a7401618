"""The files in play, which of them a commit holds, and the branch that the work is on."""

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from passdown.shell.actions import ShellAction
from passdown.shell.paths import absolute, inside, is_throwaway, is_under, linked_worktree, matches
from passdown.transcript.events import Edited, Located, Place


@dataclass(slots=True)
class _File:
    """`staged`, `open` and `committed` speak of its last edit. In doubt, it is neither open nor committed."""

    created: bool
    edits: list[Place] = field(default_factory=list)
    tracked: bool = False  # Git has named it, so it is not ignored.
    staged: bool = False
    open: bool = True
    committed: bool = False


class Work:
    """Takes edits, shell actions and changes of branch in order."""

    def __init__(self, cwd: str, branch: str) -> None:
        self._cwd = absolute("", cwd) if cwd else ""
        self._last_place = self._cwd
        self._files: dict[str, _File] = {}
        self._worktrees = {self._cwd}
        self._branches = {self._cwd: branch}
        self._staging: set[str] = set()  # The worktrees in which something was staged since their last commit.
        self.doubt_line = 0  # That of the last reset, stash or the like. What came before it is in doubt.

    @property
    def edits(self) -> tuple[Edited, ...]:
        named = ((self._shown(path), file) for path, file in self._files.items())
        return tuple(sorted(Edited(at, path, file.created) for path, file in named for at in file.edits))

    @property
    def files(self) -> tuple[Edited, ...]:
        return self._last_edits(self._files)

    @property
    def uncommitted(self) -> tuple[Edited, ...]:
        """A file outside every known worktree may be in no repository at all."""
        return self._last_edits(path for path, file in self._files.items() if file.open and self._worktree_of(path))

    @property
    def committed(self) -> tuple[str, ...]:
        held = self._last_edits(path for path, file in self._files.items() if file.committed)
        return tuple(edit.path for edit in held if edit.at.line > self.doubt_line)

    @property
    def branch(self) -> str:
        """Empty when the work is in another worktree, whose branch nothing has shown."""
        return self._branches.get(self._worktree_of(self._last_place) or self._cwd, "")

    def edit(self, edit: Edited) -> None:
        if path := _kept_path(self._cwd, edit.path):
            file = self._files.setdefault(path, _File(edit.created))
            file.edits.append(edit.at)
            file.open, file.staged, file.committed = True, False, False
            if self._worktree_of(path):
                self._last_place = path

    def locate(self, event: Located) -> None:
        """Takes a change of the branch that the records themselves give."""
        self._last_place = self._worktree_of(absolute("", event.cwd)) or self._cwd
        self._branches[self._last_place] = event.branch

    def act(self, action: ShellAction, at: Place) -> None:
        worktree = self._worktree_of(action.folder)
        if action.folder and is_under(action.folder, self._cwd):
            worktree = self._cwd  # The session began below the top of its worktree.
        if action.folder and (action.kind == "worktree" or (action.kind in ("commit", "branch") and not worktree)):
            worktree = action.folder
            self._worktrees.add(worktree)
        match action.kind:
            case "write" | "create":
                for pattern in action.paths:
                    for path in self._matching([pattern], recursive=False) if "*" in pattern else [pattern]:
                        self.edit(Edited(at, path, action.kind == "create"))
            case "remove":
                for path in self._matching(action.paths, recursive=action.recursive):
                    del self._files[path]
            case "move":
                self._move(action)
            case "tracked":
                for path in self._files.keys() & action.paths:
                    self._files[path].tracked = True
            case "stage" | "stage_tracked":
                self._staging.add(worktree)
                for path, file in self._open_files(worktree, action.paths):
                    file.tracked |= path in action.paths
                    file.staged |= action.kind == "stage" or file.tracked or not file.created
            case "commit":
                self._commit(worktree, action)
            case "status":  # A file that it does not list was committed by someone else, or is ignored.
                for path, file in self._open_files(worktree, ()):
                    file.open = any(name in path for name in action.paths)
            case "doubt":
                self.doubt_line = at.line
            case "branch":
                self._branches[worktree] = action.name

    def _commit(self, worktree: str, action: ShellAction) -> None:
        """Where nothing shows what was staged, the commit may hold any file."""
        for path, file in self._open_files(worktree, action.paths):
            if file.staged or action.paths or worktree not in self._staging:
                file.committed = path in action.paths or (file.staged and file.tracked)
                file.open = False
        self._staging.discard(worktree)
        if action.folder and not is_throwaway(self._cwd, action.folder):
            self._last_place = action.folder

    def _move(self, action: ShellAction) -> None:
        for pattern in action.paths:
            for path in self._matching([pattern]):
                names, depth = path.split("/"), pattern.count("/")
                # `mv a.py lib` does not say that lib is a folder, but a file seldom loses its extension.
                into = action.name.endswith("/") or ("." in names[depth] and "." not in posixpath.basename(action.name))
                target = posixpath.join(action.name, *names[depth if into else depth + 1 :])
                file = self._files.pop(path)
                if not is_throwaway(self._cwd, target):
                    self._files[target] = _File(file.created, file.edits, open=file.open)

    def _worktree_of(self, path: str) -> str:
        """The worktree that the path lies in, if that is known."""
        root = max((linked_worktree(path), *(root for root in self._worktrees if is_under(root, path))), key=len)
        return self._cwd if root and is_under(root, self._cwd) else root

    def _matching(self, patterns: Sequence[str], *, recursive: bool = True) -> list[str]:
        return [path for path in self._files if any(matches(each, path, recursive=recursive) for each in patterns)]

    def _open_files(self, worktree: str, patterns: Sequence[str]) -> list[tuple[str, _File]]:
        """The uncommitted files of that worktree, or those of them that the patterns name."""
        files = ((path, file) for path, file in self._files.items() if file.open)
        named = (pair for pair in files if not patterns or any(matches(each, pair[0]) for each in patterns))
        return [(path, file) for path, file in named if self._worktree_of(path) == worktree]

    def _last_edits(self, paths: Iterable[str]) -> tuple[Edited, ...]:
        files = ((self._shown(path), self._files[path]) for path in paths)
        return tuple(sorted(Edited(file.edits[-1], path, file.created) for path, file in files))

    def _shown(self, path: str) -> str:
        return inside(self._cwd, path) or path


@lru_cache(maxsize=1024)
def _kept_path(cwd: str, path: str) -> str:
    """The absolute path, or nothing for a throwaway file."""
    path = absolute(cwd, path)
    return "" if is_throwaway(cwd, path) else path
