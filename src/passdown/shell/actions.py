"""What a shell line did to files, to git's index and to the branch. In doubt, it removed nothing."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from passdown.shell.operands import Command, commands_of, unquoted
from passdown.shell.output_patterns import COMMITTED, signs_of, telling_part
from passdown.transcript.events import Ran

ActionKind = Literal[
    "write", "create", "remove", "move", "restore", "reset", "clean", "stash", "unstash", "stage", "unstage", "commit",
    "uncommit", "status", "branch", "worktree",
]  # fmt: skip

# A line without one of these words is not worth reading. Each is a run of letters, so `Item` stands for Remove-Item.
CUES = frozenset(
    b"rm mv unlink trash del Item delete sed perl tee cat echo printf Content add commit status stash reset restore "
    b"checkout switch clean worktree push branch jj".split()
)
_REMOVERS = ("rm", "unlink", "trash", "del", "Remove-Item", "rimraf")
_TAKES_VALUE = ("-m", "-F", "-C", "-c", "-s", "--message", "--file", "--author", "--date", "--source", "--fixup")
# These bring in work that was done elsewhere, so the files that they change were not edited.
_UPDATES = ("checkout", "switch", "pull", "merge", "rebase", "stash", "reset", "restore", "cherry-pick", "worktree")
_COMPLAINT = re.compile(r"\n(fatal|error|rm|mv|sed|find|Remove-Item) ?: ([^\n]*)")
_SWITCHED = re.compile(r"\n(?:Switched to (?:and reset |a new )?branch '|Already on '|On branch )([^\s']+)")
_CLEANED = re.compile(r"\nRemoving ([^\n]+)")
_LISTED = re.compile(r"\n(?:[ MADRCU?]{2} |[MADRCU?] |\t(?:[a-z ]{1,20}: +)?)(?:[^\n>]+> )?([^\n]+)")
_CUT = re.compile(r" … |\n…|truncated|<persisted-output>")
# Where a transcript was shortened for sharing. The words at the cut are not known.
_ELIDED = re.compile(r"[\w./-]{0,200} … [\w./-]{0,200}")
_NO_FOLDER = re.compile(r"\bcd:[^\n]{0,300}[Nn]o such file")
_PREVIOUS_COMMIT = re.compile(r"(?:HEAD|@)(?:\^|~1?)")
_BRANCH = re.compile(r"\w[\w./+@-]{0,200}")
_PLAIN_SEARCH = ("-name", "-iname", "-type", "-print", "-print0", "-depth")


class Action(NamedTuple):
    """It is about `paths`, or with none about the whole worktree that `folder` lies in. `name` is a branch or a target.

    A `wide` one takes in more: folders when it removes, and new files when it stages or stashes. A status has the
    names that it lists, and is wide when no other file has changes.
    """

    kind: ActionKind
    folder: str = ""
    paths: tuple[str, ...] = ()
    name: str = ""
    wide: bool = False


def actions_in(ran: Ran) -> list[Action]:
    if ran.ending in ("refused", "background"):
        return []
    output = "\n" + ran.output.replace("\r", "")
    complaints = {"git" if name in ("fatal", "error") else name for name, why in _COMPLAINT.findall(output)
                  if "No such file" not in why or name != "rm"}  # fmt: skip
    made = COMMITTED.search(output)
    line = _ELIDED.sub(" $ELIDED ", ran.command) if " … " in ran.command else ran.command
    commands = (
        []
        if _NO_FOLDER.search(output) and not made
        else list(commands_of(line, ran.cwd, succeeded=ran.ending == "finished" or bool(made)))
    )
    actions: list[Action] = []
    updated = False
    for command in commands:
        if command.program == "git":
            verb, command = _subcommand(command)
            updated |= verb in _UPDATES
            if verb == "commit":
                actions += _commit(command) if made or "commit" in ran.reported or _quietly_committed(ran) else ()
            elif command.sure and ("git" not in complaints or verb == "add" or made):
                actions += _git(verb, command, output)
        elif command.program == "jj" and command.given[:1] in (("commit",), ("describe",), ("new",), ("squash",)):
            actions += [Action("commit", command.folder, wide=True)] if ran.ending == "finished" else []
        elif command.sure and command.program not in complaints:
            actions += (action for action in _plain(command) if action.paths)
    folder = commands[-1].folder if commands else ""
    if made and ("commit" in line or line != ran.command) and not any(action.kind == "commit" for action in actions):
        actions.append(Action("commit", folder))  # By a script.
    committed = next((action.folder for action in reversed(actions) if action.kind == "commit"), None)
    if made and committed is not None and _BRANCH.fullmatch(made[1]):
        actions.insert(0, Action("branch", committed, name=made[1]))
    if sum(action.kind == "status" for action in actions) > 1:  # Their lists cannot be told apart.
        actions = [action for action in actions if action.kind != "status"]
    if not ran.changes:
        return actions
    # The client's own account of the files replaces what the words suggest.
    seen = [] if updated else [Action(kind, paths=(path,)) for path, kind in ran.changes]
    return [*seen, *(action for action in actions if action.kind not in ("write", "create"))]


def _quietly_committed(ran: Ran) -> bool:
    return ran.ending in ("finished", "unknown") and signs_of("commit", telling_part(ran.output)).failed < 0


def _operands(given: Sequence[str], valued: Sequence[str] = ()) -> list[str]:
    pairs = zip(("", *given), given, strict=False)
    return [word for before, word in pairs if not word.startswith("-") and before not in valued]


def _has(command: Command, letters: str, *names: str) -> bool:
    """Whether one of these short or long options is given."""
    short = (word[1:] for word in command.given if word[0] == "-" and word[1:].isalpha() and len(word) < 6)
    return any(letter in group for group in short for letter in letters) or any(n in command.given for n in names)


def _plain(command: Command) -> Iterator[Action]:
    program, operands = command.program, _operands(command.given)
    if program in _REMOVERS and "-WhatIf" not in command.given:
        folders = program in ("trash", "rimraf") or _has(command, "rR", "--recursive", "-Recurse")
        yield Action("remove", paths=command.paths([word.rstrip(",") for word in operands]), wide=folders)
    elif program in ("mv", "Move-Item"):
        yield from _move(command, operands)
    elif program == "find":
        yield from _find(command)
    elif program in ("sed", "perl") and any(re.match(r"-[0-9a-zE]{0,4}i|--in-place", word) for word in command.given):
        scripts = [word for word in command.given if re.fullmatch(r"-[0-9a-zE]{0,4}[ef]", word)]
        files = [word for word in _operands(command.given, scripts) if unquoted(word)]
        yield Action("write", paths=command.paths(files if scripts else files[1:]))
    elif program in ("cat", "echo", "printf", "tee"):
        copies = (_operands(words[1:]) for words in (command.step.words, *command.step.filters) if words[0] == "tee")
        yield Action("write", paths=command.paths([*command.step.writes, *(word for some in copies for word in some)]))
    elif program in ("Set-Content", "Add-Content"):
        yield Action("write", paths=command.paths(_operands(command.given, ("-Value", "-Encoding"))[:1]))


def _move(command: Command, operands: Sequence[str]) -> Iterator[Action]:
    paths = command.paths(operands)
    if len(paths) >= max(2, len(operands)) and not _has(command, "t"):
        into = len(paths) > 2 or "*" in paths[0] or unquoted(operands[-1]).endswith(("/", "."))
        yield Action("move", paths=paths[:-1], name=paths[-1], wide=into)
    elif operands[1:] and not _has(command, "t"):
        yield Action("remove", paths=command.paths(operands[:-1]), wide=True)


def _find(command: Command) -> Iterator[Action]:
    """Only a search by name says which files it finds."""
    given, piped = command.given, command.step.filters
    end = next((at for at, word in enumerate(given) if word in ("-delete", "-exec")), len(given))
    by_xargs = len(piped) == 1 and piped[0][0] == "xargs" and "rm" in piped[0]
    if given[end : end + 1] != ("-delete",) and given[end : end + 2] != ("-exec", "rm") and not by_xargs:
        return
    start = next((at for at, word in enumerate(given) if word[0] in "-!\\"), end)
    tests = " ".join(given[start:end]).replace("-maxdepth 1", "")
    if all(word in _PLAIN_SEARCH for word in tests.split() if word[0] in "-!\\") and tests.count("name ") < 2:
        name = next((given[at + 1] for at in range(start, end - 1) if given[at].endswith("name")), "*")
        depth = "" if "-maxdepth" in given else "**/"
        patterns = [f"{top}/{depth}{name}" for top in given[:start] or "."]
        yield Action("remove", paths=command.paths(patterns), wide="-type f" not in tests and "-delete" not in given)


def _subcommand(command: Command) -> tuple[str, Command]:
    """The verb, and the command from there on, in the folder that `-C` names."""
    given, index = command.given, 0
    while index < len(given) and given[index][0] == "-":
        if given[index] == "-C":
            command = command._replace(folder="".join(command.paths(given[index + 1 : index + 2])[:1]))
        index += 2 if given[index] in ("-C", "-c") else 1
    return "".join(given[index : index + 1]), command._replace(given=given[index + 1 :])


def _commit(command: Command) -> Iterator[Action]:
    if "--dry-run" in command.given:
        return
    if _has(command, "a", "--all"):
        yield Action("stage", command.folder)
    valued = (*_TAKES_VALUE, *(word for word in command.given if re.fullmatch(r"-[a-z]{1,4}m", word)))
    # A word with a space in it is a piece of the message.
    named = [word for word in _operands(command.given, valued) if not re.search(r"\s", word)]
    yield Action("commit", command.folder, command.paths(named))


def _git(verb: str, command: Command, output: str) -> Iterator[Action]:
    given, folder = command.given, command.folder
    operands = _operands(given, _TAKES_VALUE if verb in ("stash", "restore") else ())
    if verb in ("add", "rm", "mv", "clean", "push") and _has(command, "n", "--dry-run"):
        return
    if verb == "add":
        paths = command.paths(operands)
        # A list that a command or a variable supplies may hold any file.
        known = len(paths) >= len(operands) and ":/" not in operands
        yield Action("stage", folder, paths if known else (), wide=not _has(command, "u", "--update"))
    elif verb == "rm" and "--cached" not in given:
        yield from _some(Action("remove", paths=command.paths(operands), wide=True))
    elif verb == "mv":
        for move in _move(command, operands):
            yield from (move, Action("stage", folder, (move.name,), wide=True))
    elif verb == "restore":
        staged = _has(command, "S", "--staged")
        kind: ActionKind = "restore" if not staged else "reset" if _has(command, "W", "--worktree") else "unstage"
        yield from _some(Action(kind, folder, command.paths(operands)))
    elif verb in ("checkout", "switch"):
        yield from _checkout(verb, command, operands, output)
    elif verb == "reset":
        yield from _reset(command, operands)
    elif verb == "stash":
        if operands[:1] in (["pop"], ["apply"], ["drop"]):
            yield Action("unstash", folder, name=operands[0])
        elif operands[:1] in ([], ["push"], ["save"]) or given[0] == "--":
            named = [word for word in operands if word != "push"] if "save" not in operands else []
            yield Action("stash", folder, command.paths(named), wide=_has(command, "ua", "--include-untracked"))
    elif verb == "clean" and _has(command, "f", "--force") and not _has(command, "X"):
        if removed := command.paths(_CLEANED.findall(output)):
            yield Action("remove", paths=removed, wide=True)
        elif not _has(command, "e"):
            yield from _some(Action("clean", folder, command.paths(operands or ["."])))
    elif verb == "status" and not operands:
        yield from _status(command, output)
    elif verb == "worktree":
        yield from _worktree(command)
    elif verb == "push" and _has(command, "u", "--set-upstream") and len(operands) == 2:
        yield from _branch(folder, operands[1].partition(":")[0])
    elif verb == "branch" and _has(command, "mM") and len(operands) == 1:
        yield from _branch(folder, operands[0])


def _some(action: Action) -> Iterator[Action]:
    if action.paths:
        yield action


def _branch(folder: str, word: str) -> Iterator[Action]:
    if _BRANCH.fullmatch(name := unquoted(word)) and name != "HEAD" and not name.startswith("origin/"):
        yield Action("branch", folder, name=name)


def _checkout(verb: str, command: Command, operands: list[str], output: str) -> Iterator[Action]:
    given = command.given
    if "--" in given or (verb == "checkout" and ("." in operands or (operands[1:] and operands[0] == "HEAD"))):
        named = given[given.index("--") + 1 :] if "--" in given else [word for word in operands if word != "HEAD"]
        yield from _some(
            Action("restore" if given[0] in ("--", ".") else "reset", command.folder, command.paths(named))
        )
    elif operands and (_has(command, "bBcC") or (verb == "switch" and not _has(command, "d", "--detach"))):
        yield from _branch(command.folder, operands[0])
    elif switched := _SWITCHED.findall(output):
        yield from _branch(command.folder, switched[-1])
    else:  # A folder's name may as well be a branch's.
        yield from _some(Action("restore", command.folder, command.paths([word for word in operands if "." in word])))


def _reset(command: Command, operands: list[str]) -> Iterator[Action]:
    if undone := bool(operands and _PREVIOUS_COMMIT.fullmatch(unquoted(operands[0]))):
        yield Action("uncommit", command.folder)
    if "--hard" in command.given:
        yield Action("reset", command.folder)
    elif "--soft" not in command.given:
        yield Action("unstage", command.folder, command.paths([word for word in operands[undone:] if word != "HEAD"]))


def _status(command: Command, output: str) -> Iterator[Action]:
    if (named := _SWITCHED.findall(output)) and len(set(named)) == 1:
        yield from _branch(command.folder, named[0])
    names = tuple(unquoted(name).strip().lstrip("./") for name in _LISTED.findall(output)[:200])
    whole = not (command.step.filters or command.step.writes or _CUT.search(output) or len(names) == 200)
    whole = whole and not _has(command, "uz", "--untracked-files=no", "--porcelain=v2")
    clean = "working tree clean" in output
    yield Action("status", command.folder, () if clean else names, wide=clean or whole)


def _worktree(command: Command) -> Iterator[Action]:
    given, operands = command.given, _operands(command.given, ("-b", "-B"))
    if not (place := command.paths(operands[1:2])):
        return
    if operands[0] == "remove":
        yield Action("remove", paths=place, wide=True)
    elif operands[0] == "add":
        yield Action("worktree", place[0])
        new = [given[at + 1] for at in range(len(given) - 1) if given[at] in ("-b", "-B")]
        if not _has(command, "d", "--detach"):
            yield from _branch(place[0], (*new, *operands[2:], place[0].rpartition("/")[2])[0])
