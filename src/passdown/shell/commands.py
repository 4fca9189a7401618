"""Follows `cd` through a shell line, so that each command's words can be read as paths."""

from collections.abc import Iterable, Iterator
from itertools import dropwhile
from typing import NamedTuple

from passdown.shell.paths import absolute, is_absolute
from passdown.shell.steps import ASSIGNMENT, Step, steps_of
from passdown.text.patterns import lazy

_LONGEST_PATH = 1000
_MOST_PATHS = 200
_CHANGES_FOLDER = ("cd", "pushd", "popd", "Set-Location")
_PREFIXES = ("sudo", "command", "rtk", "env", "time")
_SELDOM_FAIL = (*_CHANGES_FOLDER, "echo", "printf", "cat", "mkdir", "rm", "mv", "cp", "sed", "git")
# src/{a,b}.py
_BRACES = lazy(r"([^{}]*)\{([^{},]*,[^{}]*)\}([^{}]*)")
# The quotes and the backslash in `"my docs"/a\ b`.
_QUOTING = lazy(r"\\(?=[ ()\[\]&;'*])|[\"']")


class Command(NamedTuple):
    program: str
    arguments: tuple[str, ...]
    step: Step
    folder: str  # Empty if it is not known.
    surely_ran: bool

    def paths(self, words: Iterable[str]) -> tuple[str, ...]:
        """The absolute paths or patterns that the words stand for. A word with a variable in it gives none."""
        paths = []
        for word in map(unquoted, words):
            if 0 < len(word) < _LONGEST_PATH and "$" not in word and "`" not in word:
                braces = _BRACES.fullmatch(word)
                names = [braces[1] + choice + braces[3] for choice in braces[2].split(",")] if braces else [word]
                paths += [absolute(self.folder, name) for name in names]
        return tuple(filter(is_absolute, paths[:_MOST_PATHS]))

    def has(self, letters: str, *names: str) -> bool:
        """Whether it is given one of these short options, alone or as in `-rf`, or one of these long ones."""
        groups = (word[1:] for word in self.arguments if word[0] == "-" and word[1:].isalpha() and len(word) < 6)
        return not set(letters).isdisjoint("".join(groups)) or not set(names).isdisjoint(self.arguments)


def commands_of(line: str, cwd: str, *, succeeded: bool) -> Iterator[Command]:
    folder = absolute("", cwd) if cwd else ""
    surely_ran = True
    for step in steps_of(line):
        words = tuple(dropwhile(lambda word: word in _PREFIXES or ASSIGNMENT.match(word), step.words))
        program = words[0].lstrip("\\").rpartition("/")[2] if words else ""
        command = Command(program, words[1:], step, folder, surely_ran)
        if program in _CHANGES_FOLDER:
            places = () if words[-1] == "-" else command.paths(command.arguments[-1:])
            folder = places[0] if places else ""
        else:
            yield command
        went_on = succeeded or step.then != "&&" or (surely_ran and program in _SELDOM_FAIL)
        surely_ran = went_on and step.then != "||"


def unquoted(word: str) -> str:
    return _QUOTING.sub("", word)
