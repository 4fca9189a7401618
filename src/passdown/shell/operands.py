"""Each command of a shell line with the folder that it ran in, and its words as the paths that they stand for."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from passdown.shell.paths import absolute
from passdown.shell.steps import Step, steps_of

_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_VARIABLE = re.compile(r"\$(?:\{(\w+)\}|(\w+))")
_BRACES = re.compile(r"\{([^{},]*+,[^{}]*+)\}")
_ESCAPED = re.compile(r"\\(?=[ ()\[\]&;'*])|[\"']")
_CHANGES_FOLDER = ("cd", "pushd", "Set-Location")
_PREFIXES = ("sudo", "command", "rtk", "env", "time", "export")
# These seldom fail, so what follows them with && has run.
_RELIABLE = (*_CHANGES_FOLDER, "echo", "printf", "cat", "mkdir", "rm", "mv", "cp", "sed", "git", "")
_MOST_STEPS, _MOST_VALUES, _MOST_PATHS, _LONGEST_PATH = 60, 64, 200, 1000


class Command(NamedTuple):
    """`folder` is empty where it is not known. One that is not `sure` follows something that may have stopped it."""

    program: str
    given: tuple[str, ...]
    step: Step
    folder: str
    variables: dict[str, list[str]]
    sure: bool

    def paths(self, words: Sequence[str]) -> tuple[str, ...]:
        """Absolute, and possibly patterns. A word whose value is not known gives none."""
        values = (value for word in words for value in _values(word, self.variables))
        paths = (absolute(self.folder, value) for value in islice(values, _MOST_PATHS))
        return tuple(path for path in paths if path.startswith(("/", "~")) or path[1:2] == ":")


def commands_of(line: str, cwd: str, *, succeeded: bool) -> Iterator[Command]:
    folder = previous = outer = absolute("", cwd) if cwd else ""
    variables = {"PWD": [folder], "HOME": ["~"]}
    sure, subshell = True, 0
    for step in steps_of(line)[:_MOST_STEPS]:
        if step.subshell != subshell:
            folder = outer = outer if subshell else folder
            subshell = step.subshell
        words = _without_settings(step.words, variables)
        program = words[0].lstrip("\\").rpartition("/")[2] if words else ""
        command = Command(program, words[1:], step, folder, variables, sure)
        if program in _CHANGES_FOLDER or program == "popd":
            back = program == "popd" or words[-1] == "-"
            places = (previous,) if back else command.paths(words[1:][-1:] or ("~",))
            previous, folder = folder, places[0] if len(places) == 1 else ""
            variables["PWD"] = [folder] if folder else []
        elif program == "for" and words[2:3] == ("in",):
            variables[words[1]] = [value for word in words[3:] for value in _values(word, variables)][:_MOST_VALUES]
        else:
            yield command
        sure = step.then != "||" and (succeeded or step.then != "&&" or (sure and program in _RELIABLE))


def unquoted(word: str) -> str:
    return _ESCAPED.sub("", word)


def _without_settings(words: tuple[str, ...], variables: dict[str, list[str]]) -> tuple[str, ...]:
    for index, word in enumerate(words):
        if "=" in word and (setting := _ASSIGNMENT.fullmatch(word)):
            variables[setting[1]] = _values(setting[2], variables)
        elif word not in _PREFIXES:
            return words[index:]
    return ()


def _values(word: str, variables: dict[str, list[str]]) -> list[str]:
    """With variables and braces expanded."""
    done, waiting = [], [unquoted(word)]
    for _ in range(_MOST_VALUES * 2):
        if not waiting:
            break
        text = waiting.pop()
        if not text or len(text) > _LONGEST_PATH:
            continue
        if found := "$" in text and _VARIABLE.search(text):
            parts = variables.get(found[1] or found[2], [])
        elif found := "{" in text and _BRACES.search(text):
            parts = found[1].split(",")
        else:
            done += [] if "$" in text or "`" in text else [text]
            continue
        waiting += (text[: found.start()] + part + text[found.end() :] for part in reversed(parts[:_MOST_VALUES]))
    return done
