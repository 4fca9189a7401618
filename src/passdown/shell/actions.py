"""What a shell line did to files, to git's index and to the branch. In doubt, it removed and committed nothing."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from passdown.shell.checks import checks_in
from passdown.shell.commands import Command, commands_of, unquoted
from passdown.shell.output_patterns import COMMIT_MADE
from passdown.shell.steps import operands_of
from passdown.text.patterns import lazy
from passdown.transcript.events import Ran

# A line with none of these words has no action. Each is a run of letters, so `Item` stands for Remove-Item.
CUES = frozenset(b"rm mv unlink trash del Item find sed perl tee cat echo printf git commit jj".split())
_REMOVERS = ("rm", "unlink", "trash", "del", "Remove-Item")
_TAKES_VALUE = ("-m", "-am", "-qm", "-F", "-C", "-c", "--message", "--file", "--author", "--date", "--fixup")
_UNDOING = ("reset", "restore", "stash", "clean", "revert")
# These bring in work that was done elsewhere, so the files that they change were not edited.
_UPDATING = (*_UNDOING, "checkout", "switch", "pull", "merge", "rebase", "cherry-pick", "worktree")
# mv: cannot stat 'a.py'
_COMPLAINT = lazy(r"\n(fatal|error|rm(?!.*No such file)|mv|sed|find|Remove-Item) ?: ")
# bash: cd: src: No such file or directory
_NO_FOLDER = lazy(r"\bcd:[^\n]{0,300}[Nn]o such file")
# -i, -pi
_IN_PLACE = lazy(r"-[0-9a-zE]{0,4}i|--in-place")
# find src -type f -name '*.bak' -delete
_FIND_AND_DELETE = lazy(r"(\S+) (?:-type f )?-name (\S+) (?:-type f )?(?:-delete|-exec rm .*)")
# Any name in a status: `?? src/`, `R  a.py -> b.py`, or after a tab `modified: a.py`.
_LISTED = lazy(r"\n(?:[ MADRCU?]{1,2} |\t(?:[a-z ]{1,20}: +)?)(?:[^\n>]+> )?([^\n]+)")
# A file that git tracks: ` M a.py` or `modified: a.py` in a status, ` create mode 100644 a.py` after a commit.
_TRACKED = lazy(r"\n(?:[ MA]?[MA] {1,2}|\t(?:modified|new file): +| create mode \d+ )([^\n]+)")
# fix/rounding
_BRANCH = lazy(r"(?!HEAD$|origin/)\w[\w./+@-]{0,200}")


class ShellAction(NamedTuple):
    """It is about `paths`, or with none about the whole worktree that `folder` lies in.

    `tracked`: git shows that it tracks these paths. `status`: only these names have changes to commit.
    `doubt`: what git holds of the edits so far cannot be told, as after a reset or a stash.
    """

    kind: Literal[
        "write", "create", "remove", "move", "stage", "stage_tracked", "tracked", "commit", "status", "doubt", "branch",
        "worktree",
    ]  # fmt: skip
    folder: str = ""
    paths: tuple[str, ...] = ()
    name: str = ""  # A branch, or where a move goes. A folder to move into ends in a slash.
    recursive: bool = True


def actions_in(ran: Ran) -> list[ShellAction]:
    output = "\n" + ran.output.replace("\r", "")
    made = COMMIT_MADE.search(output)
    if ran.ending in ("refused", "background") or (_NO_FOLDER.search(output) and not made):
        return []
    failed = {"git" if name in ("fatal", "error") else name for name in _COMPLAINT.findall(output)}
    commits = {check.outcome for check in checks_in(ran) if check.kind == "commit"} if "commit" in ran.command else ()
    committed = "passed" in commits or (commits == {"unknown"} and ran.ending in ("finished", "unknown"))
    actions: list[ShellAction] = []
    updated, folder = False, ""
    for command in commands_of(ran.command, ran.cwd, succeeded=ran.ending == "finished" or bool(made)):
        if command.program == "git":
            command = _git_subcommand(command)
            updated |= command.program in _UPDATING
            if command.program == "commit":
                actions += _commit(command, output, surely=commits == {"passed"}) if committed else ()
            elif command.program in _UNDOING or (command.program == "checkout" and not command.has("bB")):
                actions.append(ShellAction("doubt"))
            elif command.surely_ran and ("git" not in failed or command.program == "add" or made):
                actions += _git(command, output)
        elif command.surely_ran and command.program not in failed:
            actions += (action for action in _file_actions(command) if action.paths or action.folder)
        folder = command.folder
    if made and "commit" in ran.command and not any(action.kind == "commit" for action in actions):
        actions.append(ShellAction("commit", folder))  # A script made it.
    if not ran.changes:
        return actions
    # The client's own account of the files replaces what the words suggest.
    seen = [] if updated else [ShellAction(kind, paths=(path,)) for path, kind in ran.changes]
    return [*seen, *(action for action in actions if action.kind not in ("write", "create"))]


def _file_actions(command: Command) -> Iterator[ShellAction]:
    program, operands = command.program, operands_of(command.arguments)
    if program in _REMOVERS and "-WhatIf" not in command.arguments:
        recursive = program == "trash" or command.has("rR", "--recursive", "-Recurse")
        yield ShellAction("remove", paths=command.paths(operands), recursive=recursive)
    elif program == "mv" and len(paths := command.paths(operands)) >= max(2, len(operands)) and not command.has("t"):
        into = len(paths) > 2 or "*" in paths[0] or unquoted(operands[-1]).endswith(("/", "."))
        yield ShellAction("move", paths=paths[:-1], name=paths[-1] + ("/" if into else ""))
    elif program == "find" and (found := _FIND_AND_DELETE.fullmatch(" ".join(command.arguments))):
        yield ShellAction("remove", paths=command.paths([f"{found[1]}/**/{found[2]}"]))
    elif program in ("sed", "perl") and any(map(_IN_PLACE.match, command.arguments)):
        files = [word for word in operands_of(command.arguments, ("-e", "-f")) if unquoted(word)]
        yield ShellAction("write", paths=command.paths(files if {"-e", "-f"} & set(command.arguments) else files[1:]))
    elif program in ("cat", "echo", "printf", "tee"):
        tees = (words for words in (command.step.words, *command.step.filters) if words[0] == "tee")
        copies = [word for words in tees for word in operands_of(words[1:])]
        yield ShellAction("write", paths=command.paths([*command.step.writes, *copies]))
    elif program == "jj" and operands[:1] in (["commit"], ["describe"], ["new"], ["squash"]):
        yield ShellAction("status", command.folder)


def _git_subcommand(command: Command) -> Command:
    """`git -C api add .` as the command `add .` in the folder `api`."""
    arguments, folder = command.arguments, command.folder
    while arguments and arguments[0].startswith("-"):
        if arguments[0] == "-C":
            folder = "".join(command.paths(arguments[1:2])[:1])
        arguments = arguments[2:] if arguments[0] in ("-C", "-c") else arguments[1:]
    return command._replace(program="".join(arguments[:1]), arguments=arguments[1:], folder=folder)


def _commit(command: Command, output: str, *, surely: bool) -> Iterator[ShellAction]:
    if made := COMMIT_MADE.search(output):
        yield from _branch(command.folder, made[1])
    if command.has("a", "--all"):
        yield ShellAction("stage_tracked", command.folder)
    yield ShellAction("tracked", paths=command.paths(_TRACKED.findall(output)))
    # A word with a space in it is a piece of the message.
    named = [word for word in operands_of(command.arguments, _TAKES_VALUE) if len(word.split()) == 1]
    yield ShellAction("commit", command.folder, () if command.has("a") else command.paths(named))
    if not surely:
        yield ShellAction("doubt")


def _git(command: Command, output: str) -> Iterator[ShellAction]:
    verb, folder, operands = command.program, command.folder, operands_of(command.arguments)
    if command.has("n", "--dry-run", "--cached"):
        return
    elif verb == "add":
        paths = command.paths(operands)
        known = len(paths) >= len(operands)
        yield ShellAction("stage_tracked" if command.has("u", "--update") else "stage", folder, paths if known else ())
        if not known or command.has("piN") or "ignored by" in output or "\nfatal:" in output:
            yield ShellAction("doubt")
    elif verb in ("rm", "mv"):
        yield from _file_actions(command)
    elif verb == "status" and not operands:
        yield ShellAction("tracked", paths=command.paths(_TRACKED.findall(output)))
        cut = command.step.filters or command.step.writes or "\n…\n" in output or "truncated" in output
        if "working tree clean" in output or not (cut or command.has("uz")):
            yield ShellAction(
                "status", folder, tuple(name.lstrip('"./').rstrip('"') for name in _LISTED.findall(output))
            )
    elif verb in ("checkout", "switch") and operands and command.has("bBcC"):
        yield from _branch(folder, operands[0])
    elif verb == "worktree":
        yield from _worktree(command)


def _worktree(command: Command) -> Iterator[ShellAction]:
    operands = operands_of(command.arguments, ("-b", "-B"))
    for place in command.paths(operands[1:2]):
        if operands[0] == "remove":
            yield ShellAction("remove", paths=(place,))
        elif operands[0] == "add":
            yield ShellAction("worktree", place)
            after_b = [word for before, word in pairwise(command.arguments) if before in ("-b", "-B")]
            yield from _branch(place, "".join((after_b or operands[2:])[:1]))


def _branch(folder: str, word: str) -> Iterator[ShellAction]:
    if folder and _BRANCH.fullmatch(name := unquoted(word)):
        yield ShellAction("branch", folder, name=name)
