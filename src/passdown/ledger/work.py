"""The files in play, which of them no commit holds, and the branch that the work is on."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from passdown.shell.actions import Action
from passdown.shell.paths import absolute, inside, is_throwaway, is_under, linked_worktree, matches
from passdown.transcript.events import Edited, Located, Place, Ran

_HASH = re.compile(r"(?<![\w/-])([0-9a-f]{7})[0-9a-f]{0,33}(?![\w/-])")
_NAMES_COMMITS = re.compile(r"\bgit (?:-C \S+ )?(?:commit|log|push|show|rev-parse|cherry-pick|merge|rebase)\b")


def commits_in(ran: Ran) -> list[str]:
    """The short hashes that git printed."""
    if "git " not in ran.command or not _NAMES_COMMITS.search(ran.command, 0, 4000):
        return []
    return _HASH.findall(f"{ran.output[:2000]} {ran.output[2000:][-1000:]}")


@dataclass(slots=True)
class _File:
    """`staged` and `held` count the edits, from the first, that the index and a commit hold."""

    edits: list[Place] = field(default_factory=list)
    created: bool = False
    staged: int = 0
    held: int = 0

    @property
    def open(self) -> bool:
        return self.held < len(self.edits)

    @property
    def untracked(self) -> bool:
        return self.created and not self.staged


class Work:
    """Takes edits, shell actions and changes of branch in order."""

    def __init__(self, cwd: str, branch: str) -> None:
        self._home = self._active = absolute("", cwd) if cwd else ""
        self._files: dict[str, _File] = {}
        self._branches: dict[str, str] = {}
        self._recorded_branch = branch
        self._roots = {self._home}
        self._stashes: list[dict[str, _File]] = []
        # The lines between a stash and its return, if nothing was edited meanwhile.
        self.without_work: list[range] = []
        self._stashed_at = 0
        self._last_commit: list[tuple[_File, int]] = []
        # The worktrees in which something was staged since their last commit.
        self._staging: set[str] = set()

    @property
    def edits(self) -> tuple[Edited, ...]:
        named = ((inside(self._home, path) or path, file) for path, file in self._files.items())
        return tuple(sorted(Edited(at, path, file.created) for path, file in named for at in file.edits))

    @property
    def files(self) -> tuple[Edited, ...]:
        return self._latest(self._files)

    @property
    def uncommitted(self) -> tuple[Edited, ...]:
        """A file outside every known worktree may be in no repository at all."""
        return self._latest(path for path, file in self._files.items() if file.open and self._root(path))

    @property
    def branch(self) -> str:
        """Empty when the work is in another worktree, whose branch nothing has shown."""
        root = self._root(self._active) or self._home
        return self._branches.get(root, self._recorded_branch if root == self._home else "")

    def edit(self, edit: Edited) -> None:
        if path := _kept_path(self._home, edit.path):
            if path not in self._files:
                self._files[path] = _File(created=edit.created)
            self._files[path].edits.append(edit.at)
            self._stashed_at = 0
            self._active = path if self._root(path) else self._active

    def locate(self, event: Located) -> None:
        """The records' own branch changed."""
        self._active = self._root(absolute("", event.cwd)) or self._home
        self._branches[self._active] = event.branch

    def act(self, action: Action, at: Place) -> None:
        if action.kind in ("commit", "branch", "worktree") and action.folder:
            if action.kind == "worktree" or not (self._root(action.folder) or is_under(action.folder, self._home)):
                self._roots.add(action.folder)
            if action.kind == "commit" and not is_throwaway(self._home, action.folder):
                self._active = action.folder
        if not action.folder and not action.paths and action.kind not in ("stage", "commit"):
            return  # It may have run in any repository.
        match action.kind:
            case "write" | "create":
                for path in self._expanded(action.paths):
                    self.edit(Edited(at, path, action.kind == "create"))
            case "remove":
                for path in self._named(action.paths, action.wide):
                    del self._files[path]
            case "move":
                self._move(action)
            case "branch":
                self._branches[self._tree(action.folder)] = action.name
            case "commit":
                self._commit(action)
            case "uncommit":
                for file, held in self._last_commit:
                    file.held = min(held, file.held)
            case "stash" | "unstash":
                self._stash(action, at)
            case "status":
                self._status(action)
            case "stage" | "unstage" | "restore" | "reset" | "clean":
                self._index(action)

    def _latest(self, paths: Iterable[str]) -> tuple[Edited, ...]:
        files = ((inside(self._home, path) or path, self._files[path]) for path in paths)
        return tuple(sorted(Edited(file.edits[-1], path, file.created) for path, file in files))

    def _root(self, path: str) -> str:
        """The worktree that it lies in, if that is known."""
        root = max((linked_worktree(path), *(root for root in self._roots if is_under(root, path))), key=len)
        return self._home if root and is_under(root, self._home) else root

    def _tree(self, folder: str) -> str:
        """The worktree that a git command in this folder works on. The session may have begun below its top."""
        return self._root(folder) or (self._home if is_under(folder, self._home) else folder)

    def _named(self, patterns: Sequence[str], folders: bool = True) -> list[str]:
        return [path for path in self._files if any(matches(pattern, path, folders=folders) for pattern in patterns)]

    def _expanded(self, patterns: Sequence[str]) -> list[str]:
        return [path for word in patterns for path in (self._named([word], False) if "*" in word else [word])]

    def _open(self, action: Action) -> dict[str, _File]:
        """The uncommitted files that it is about."""
        root = self._tree(action.folder)
        paths = () if action.kind == "status" else action.paths
        return {
            path: file
            for path, file in self._files.items()
            if file.open
            and (not paths or any(matches(pattern, path) for pattern in paths))
            and (
                self._root(path) == root
                or (not self._root(path) and (paths or (action.folder and is_under(action.folder, path))))
            )
        }

    def _move(self, action: Action) -> None:
        for pattern in action.paths:
            for path in self._named([pattern]):
                names, depth = path.split("/"), pattern.count("/")
                # The command does not say whether its target is a folder. A name that loses its extension is one.
                into = action.wide or ("." in names[depth] and "." not in posixpath.basename(action.name))
                target = "/".join([action.name, *names[depth + (not into) :]])
                file = self._files.pop(path)
                if not is_throwaway(self._home, target):
                    self._files[target] = file

    def _index(self, action: Action) -> None:
        if action.kind == "stage":
            self._staging.add(self._tree(action.folder))
        for path, file in self._open(action).items():
            if action.kind == "stage":
                file.staged = len(file.edits) if action.wide or not file.untracked else 0
            elif action.kind == "unstage":
                file.staged = file.held
            elif file.untracked == (action.kind == "clean"):
                self._keep_only(path, file.staged if action.kind == "restore" else file.held)

    def _keep_only(self, path: str, edits: int) -> None:
        file = self._files[path]
        file.edits, file.staged = file.edits[:edits], min(file.staged, edits)
        if not edits:
            del self._files[path]

    def _commit(self, action: Action) -> None:
        """Where nothing shows what was staged, it holds everything."""
        root = self._tree(action.folder)
        everything = action.wide or action.paths or root not in self._staging
        self._staging.discard(root)
        self._last_commit = [(file, file.held) for file in self._open(action).values()]
        for file, _ in self._last_commit:
            file.held = file.staged = len(file.edits) if everything else file.staged

    def _stash(self, action: Action, at: Place) -> None:
        if action.kind == "stash":
            files = {path: file for path, file in self._open(action).items() if action.wide or not file.untracked}
            self._stashes.append({path: replace(file, staged=file.held) for path, file in files.items()})
            for path, file in files.items():
                self._keep_only(path, file.held)
            self._stashed_at = at.line
        elif self._stashes:
            self.without_work += [range(self._stashed_at + 1, at.line)] if self._stashed_at else []
            self._stashed_at = 0
            stash = self._stashes[-1] if action.name == "apply" else self._stashes.pop()
            for path, file in stash.items() if action.name != "drop" else ():
                since = self._files[path].edits if path in self._files else []
                self._files[path] = replace(file, edits=sorted({*file.edits, *since}))

    def _status(self, action: Action) -> None:
        """A file that git does not list was committed by someone else, or is ignored."""
        for path, file in self._open(action).items() if action.wide else ():
            # A name is listed from the repository's top or from the shell's folder, and may be a folder's.
            if not any(name in path for name in action.paths):
                file.held = file.staged = len(file.edits)


@lru_cache(maxsize=1024)
def _kept_path(home: str, path: str) -> str:
    path = absolute(home, path)
    # A path that was shortened for sharing has lost its name.
    return "" if is_throwaway(home, path) or " … " in path else path
