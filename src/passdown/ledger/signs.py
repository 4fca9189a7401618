"""What a check's output says of how it came out."""

import re
import zlib
from typing import NamedTuple

from passdown.ledger.runners import CheckKind

_HEAD, _TAIL = 600, 2400
_COLOURS = re.compile(r"\x1b\[[\d;]{0,20}m")
# What mise, turbo and the like put before each line of a task.
_PREFIX = re.compile(r"\n(?:\[[a-z][\w:-]{0,40}\] (?!ERROR task|Code style)|[\w@/-]{1,60}:(?:test|build|lint): )")
# Its group is the branch.
COMMITTED = re.compile(r"\n *+\[([^\]\n]{1,200}?)(?: \(root-commit\))? [0-9a-f]{7,40}\] ")
_SOME = r"(?<=\d{0})(?<!\D0{0})"


def _signs(starts: str, *anywhere: str) -> tuple[re.Pattern[str], ...]:
    # Each pattern begins with a literal, which the engine finds many times faster than an alternation.
    return tuple(re.compile(pattern, re.MULTILINE) for pattern in (rf"\n *+(?:{starts})", *anywhere))


def _counted(word: str, rest: str = "") -> str:
    """The word after a number other than 0."""
    return f" {word}{_SOME.format(' ' + word)}{rest}"


_COMPILER = r"error(?:\[E\d+\]|: could not compile)|\S{1,200}\.go:\d+:\d+: |\*\* \(\w*(?:Compile|Syntax)Error\)"
_FAILED: dict[CheckKind, tuple[re.Pattern[str], ...]] = {
    "test": _signs(
        r"(?:--- )?FAIL(?:ED|URES!)?(?:\s|:|$)|not ok \d|test result: FAILED|Failed! |panic: |ERROR collecting"
        r"|# fail [1-9]|ℹ fail [1-9]|\*\* TEST FAILED|(?:\[\w+\] )?BUILD FAIL|(?:=+ )?[1-9]\d* errors? in \d"
        r"|error: could not compile|== Compilation error|The following tests FAILED|Some tests failed",
        _counted("fail", r"(?:ed|ing|ures?)?(?: *[,|(=]| *$| in \d)"),
        _counted("error", r"s?(?:, \d+ skips| in \d)"),
    ),
    "build": _signs(
        rf"{_COMPILER}|(?:\[\w+\] |\*\* )?(?:BUILD|Build) FAIL|Build (?:failed|error)|Failed to compile|ERROR in "
        r"|error during build|== Compilation error|Compilation failed|Found [1-9]\d* errors?|ninja: build stopped",
        r"error(?: (?:TS|CS)\d+|(?<=\d: error):)",
    ),
    "lint": _signs(
        rf"{_COMPILER}|Found [1-9]\d* (?:errors?|diagnostics?)|[1-9]\d* (?:issues?:|errors?, )|[Ww]ould reformat"
        r"|✖ \d+ problems? \([1-9]|Total errors: [1-9]|\d+ mods/funs, found [1-9]|\d+ files? inspected, [1-9]"
        r"|\[warn\] Code style issues|\S{1,200}:\d+:\d+: [A-Z]{1,4}\d{3}|Summary: [1-9]\d* error|- hook id: ",
        r"error(?: (?:TS|MD)\d+|(?<=\d: error):)",
    ),
    "commit": _signs(
        r"nothing (?:added )?to commit|no changes added to commit|husky - .{1,40} (?:failed|exited)|Aborting commit"
        r"|fatal: (?:Unable to create|cannot lock|failed to write|unable to auto-detect)|error: (?:gpg|Committing)"
    ),
    "push": _signs(
        r"! \[(?:remote )?rejected\]|error: failed to push|error: src refspec"
        r"|fatal: (?:The current branch|Could not read|unable to access|Authentication|No configured push)"
    ),
}
_PASSED: dict[CheckKind, tuple[re.Pattern[str], ...]] = {
    "test": _signs(
        r"ok\s++\S++\s++(?:\(cached\)|[\d.]+s)(?! \[no tests)|PASS(?:$| +\S)|OK(?:$| \()|test result: ok|Passed! "
        r"|All tests passed|100% tests passed|# fail 0|ℹ fail 0|\*\* TEST SUCCEEDED|(?:\[\w+\] )?BUILD SUCCESS",
        _counted("pass", r"(?:ed|ing)?\b"),
        r" 0 failures",
    ),
    "build": _signs(
        r"Finished .{1,80} target|(?:\[\w+\] |\*\* )?BUILD SUCCE|Build (?:succeeded|complete)|✓ built in|\[SUCCESS\]"
        r"|(?:✓ )?Compiled successfully|Successfully (?:built|compiled)|Generated \w+ app|Found 0 errors",
        r"Build success|compiled successfully",
    ),
    "lint": _signs(
        r"0 (?:issues|errors)|All checks passed|Success: no issues|Found 0 errors|Total errors: 0|Summary: 0 error"
        r"|Checked \d+ files? in|Finished .{1,80} target|All matched files use|\d+ files? already formatted"
        r"|✖ \d+ problems? \(0|(?:✔ )?No (?:issues|ESLint warnings)|\[OK\] No errors|\d+ files? inspected, no",
        r"found no issues",
    ),
    "commit": (COMMITTED,),
    "push": _signs(r"(?:\+ )?[0-9a-f]{7,40}\.{2,3}[0-9a-f]{7,40} |\* \[new (?:branch|tag)\]|Everything up-to-date"),
}
# A runner's own last word, which does not say which of its tasks it means.
_GAVE_UP = re.compile(
    r"\n *+(?:make(?:\[\d+\])?: \*\*\*|npm (?:ERR!|error) |error: (?:script|Recipe) |\[[\w:-]+\] ERROR task failed"
    r"|\s?ELIFECYCLE|\s?ERR_PNPM_RECURSIVE|error Command failed|task: Failed)"
)
_NEVER_RAN = re.compile(
    r": (?:command not found|(?:line )?\d+: \S+ not found|unrecognized (?:subcommand|arguments)|unknown (?:flag|option)"
    r"|No module named \w+$|No tests found|Missing script|\*\*\* No rule to make|no task \S+ found|cd: )"
    r"|\n(?:cd: |\(eval\):cd:|No tests found|=* ?no tests ran|testing: warning: no tests to run\nPASS\n.*\Z)",
    re.MULTILINE,
)
_FAULT = re.compile(
    r"\n *+(?:(?:--- )?FAIL(?:ED)?:?|ERROR:?|not ok \d+ -|[●✕×✗✘]|rspec|error(?:\[E\d+\])?:)[ \t]+([^\n]{1,200})"
    r"|\n(\S{1,200}\.\w{1,5}[:(]\d[^\n]{1,200})"
)
UNNAMED = frozenset({0})
_INCIDENTAL = re.compile(r" - .*|\(?[\d.]+ ?m?s\)?$|[:(]\d[\d:,]*")


class Signs(NamedTuple):
    """Where in the output a failure and a success are last reported, or -1."""

    failed: int
    passed: int


def telling_part(output: str) -> str:
    """Tools report at the start or the end, and the middle can run to megabytes."""
    if len(output) > _HEAD + _TAIL:
        output = f"{output[:_HEAD]}…\n…{output[-_TAIL:]}"
    return _PREFIX.sub("\n", "\n" + _COLOURS.sub("", output).replace("\r", ""))


def signs_of(kind: CheckKind, text: str) -> Signs:
    return Signs(_last(_FAILED[kind], text), _last(_PASSED[kind], text))


def faults_in(output: str) -> frozenset[int]:
    """A checksum for each test or place that the output names as failing. Times and line numbers do not count."""
    named = _FAULT.findall(telling_part(output))[:20]
    return frozenset(zlib.crc32(_INCIDENTAL.sub("", a or b).strip().encode()) for a, b in named) or UNNAMED


def gave_up(text: str) -> bool:
    return bool(_GAVE_UP.search(text))


def never_ran(text: str) -> bool:
    """Whether the command line itself was at fault, which says nothing about the code."""
    return bool(_NEVER_RAN.search(text, 0, _HEAD))


def _last(patterns: tuple[re.Pattern[str], ...], text: str) -> int:
    """The end of the last line that matches."""
    end = max((found.end() for pattern in patterns for found in pattern.finditer(text)), default=-1)
    return end if end < 0 else text.find("\n", end - 1) % (len(text) + 1)
