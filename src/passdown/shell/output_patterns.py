"""What a check's output says of how it came out."""

import re
import zlib
from functools import cache
from typing import NamedTuple

from passdown.shell.runners import CheckKind

_HEAD, _TAIL = 600, 2400
_COLOURS = re.compile(r"\x1b\[[\d;]{0,20}m")
# What mise, turbo, pnpm and the like put before each line of a task.
_PREFIX = (
    r"\n(?:\[[a-z][\w:-]{0,40}\] (?!ERROR task|Code style|Total time|Failed)"
    r"|[\w@/.-]{1,60}[: ](?:test|build|lint|type-?check|check)(?:[:-][\w-]{1,20})?: (?!ERROR: command))"
)
# Its groups are the branch and the subject.
COMMITTED = re.compile(r"\n *+\[([^\]\n]{1,200}?)(?: \(root-commit\))? [0-9a-f]{7,40}\] ([^\n]{0,200})")
# The faults of an output that names none.
UNNAMED = frozenset({0})


def _signs(starts: str, *anywhere: str) -> tuple[str, ...]:
    # Each pattern begins with a literal, which the engine finds many times faster than an alternation.
    return (rf"\n *+(?:{starts})", *anywhere)


def _counted(word: str, rest: str = "") -> str:
    """The word after a number other than 0."""
    return rf" {word}(?<=\d {word})(?<!\D0 {word}){rest}"


def _dotnet_test(failed: str) -> str:
    """Its summary has this shape in every language, and counts the failures first."""
    return rf"[^\n!]{{1,20}}! +[-–] +[^\n:]{{1,30}}: +{failed}\d*, [^\n:]{{1,30}}: +\d"


def _dotnet_build(errors: str) -> str:
    """Its last lines count the warnings and the errors, and give the time."""
    return rf"{errors}\d* [^\n\d]{{1,20}}\n\n[^\n\d]{{1,30}} \d\d:\d\d:\d\d|{errors}\d* Erro(?:r|re)?\(e?s\)$"


# Task runners report on all their tasks at once, whatever those do.
_TASKS_FAILED = r"Failed: +\S+#|ERROR +run failed|(?:>  ?)?NX +(?:Running target|Ran target).{1,200}\n?.{0,80}failed"
_TASKS_PASSED = r"Tasks: +([1-9]\d*) successful, \1 total|(?:>  ?)?(?:NX|Lerna \(powered by Nx\)) +Successfully ran"
_COMPILER = r"error(?:\[E\d+\]|: could not compile)|\S{1,200}\.go:\d+:\d+: |\*\* \(\w*(?:Compile|Syntax)Error\)"
_FAILED: dict[CheckKind, tuple[str, ...]] = {
    "test": _signs(
        r"(?:--- )?FAIL(?:ED|URES!)?(?:\s|:|$)|ERRORS!|not ok \d|(?:test|Suite) result: FAILED|panic: |ERROR collecting"
        r"|# fail [1-9]|ℹ fail [1-9]|\*\* TEST FAILED|(?:\[\w+\] )?BUILD FAIL|(?:=+ )?[1-9]\d* errors? in \d"
        r"|error: could not compile|== Compilation error|The following tests FAILED|(?:[\d:+~ -]+: )?Some tests failed"
        r"|\S{1,2} +(?:Test run with .{1,60}|Test .{1,200}) failed after|Test Suite '.{1,100}' failed|\[  FAILED  \]"
        r"|Executed \d+ out of \d+ tests?: .{0,60}fail|\[error\] Failed|\[ FAIL [1-9]|Fail: +[1-9]|Result: FAIL"
        r"|(?:\[\w+\] )?Tests run: \d+, Failures: (?:[1-9]|0, Errors: [1-9])|Tests Passed: \d+, Failed: [1-9]"
        r"|evaluation failed :\(|TOTAL: \d+ FAILED|\d+ out of \d+ tests failed"
        rf"|{_dotnet_test('[1-9]')}|{_TASKS_FAILED}",
        _counted("fail", r"(?:ed|ing|ures?)?(?: *[,|(=]| *$| in \d)"),
        _counted("error", r"s?(?:, \d+ skips| in \d|\.$)"),
    ),
    "build": _signs(
        rf"{_COMPILER}|(?:\[\w+\] |\*\* )?(?:BUILD|Build) FAIL|Build (?:failed|error)|Failed to compile|ERROR in "
        r"|error during build|== Compilation error|Compilation failed|Found [1-9]\d* errors?|ninja: build stopped"
        rf"|(?:FAILED|ERROR): Build did NOT|✘ \[ERROR\]|Build Summary: .{{1,60}} failed|{_dotnet_build('[1-9]')}"
        rf"|{_TASKS_FAILED}",
        r"error(?: (?:TS|CS)\d+|(?<=\d: error):)",
    ),
    "lint": _signs(
        rf"{_COMPILER}|Found (?:\d+ warnings? and )?[1-9]\d* (?:errors?|diagnostics?|problems?)|[Ww]ould reformat"
        r"|[1-9]\d* (?:issues?:|errors?, |issues? found)|svelte-check found [1-9]"
        r"|Done linting! .{1,40}, [1-9]\d* serious"
        r"|✖ \d+ problems? \([1-9]|Total errors: [1-9]|\d+ mods/funs, found [1-9]|\d+ files? inspected, [1-9]"
        r"|\[warn\] Code style issues|\S{1,200}:\d+:\d+: [A-Z]{1,4}\d{3}|Summary: [1-9]\d* error|- hook id: "
        rf"|\[ERROR\] Found [1-9]|{_TASKS_FAILED}",
        r"error(?: (?:TS|MD)\d+|(?<=\d: error):)",
    ),
    "commit": _signs(
        r"nothing (?:added )?to commit|no changes added to commit|husky - .{1,40} (?:failed|exited)|Aborting commit"
        r"|fatal: (?:Unable to create|cannot lock|failed to write|unable to auto-detect)|error: (?:gpg|Committing)"
        r"|- hook id: "
    ),
    "push": _signs(
        r"! \[(?:remote )?rejected\]|error: failed to push|error: src refspec"
        r"|fatal: (?:The current branch|Could not read|unable to access|Authentication|No configured push)"
    ),
}
_PASSED: dict[CheckKind, tuple[str, ...]] = {
    "test": _signs(
        r"ok\s++\S++\s++(?:\(cached\)|[\d.]+s)(?! \[no tests)|PASS(?:$| +\S)|OK(?:$| \()|(?:test|Suite) result: ok"
        r"|(?:[\d:+~ -]+: |\S +)?All (?:\d+ )?(?:tests|specs) passed|100% tests passed|(?:# |ℹ )fail 0|0 fail$"
        r"|\*\* TEST SUCCEEDED|(?:\[\w+\] )?BUILD SUCCESS|\S{1,2} +Test run with [1-9].{1,60} passed|\[  PASSED  \]"
        r"|Executed \d+ out of \d+ tests?: \d+ tests? pass|\[success\] Total time|\[ FAIL 0 |Fail: +0$|Result: PASS"
        r"|(?:\[\w+\] )?Tests run: [1-9]\d*, Failures: 0, Errors: 0|Tests Passed: [1-9]\d*, Failed: 0"
        r"|congratulations :\)|TOTAL: \d+ SUCCESS|DONE [1-9]\d* tests(?:, \d+ skipped)? in|0 failures, 0 errors"
        rf"|{_TASKS_PASSED}|{_dotnet_test('0')}",
        _counted("pass", r"(?:ed|ing)?\b"),
        r" 0 failures",
    ),
    "build": _signs(
        r"Finished .{1,80} target|(?:\[\w+\] |\*\* )?BUILD SUCCE|(?:INFO: )?Build (?:succeeded|complete)|✓ built in"
        r"|\[SUCCESS\]|(?:✓ )?Compiled successfully|Successfully (?:built|compiled)|Generated \w+ app|Found 0 errors"
        rf"|{_TASKS_PASSED}|\[success\] Total time|✓ Built |Build Summary: (\d+)/\2 steps|{_dotnet_build('0')}",
        r"Build success|compiled successfully",
    ),
    "lint": _signs(
        r"0 (?:issues|errors)|All checks passed|Success: no issues|Total errors: 0|Summary: 0 error"
        r"|(?:Found|svelte-check found) (?:\d+ warnings? and )?0 errors|Done linting! .{1,40}, 0 serious"
        r"|Checked \d+ files?(?: in|$)|Finished .{1,80} target|All matched files use|\d+ files? already formatted"
        r"|✖ \d+ problems? \(0|(?:✔ )?No (?:issues|ESLint warnings)|\[OK\] No errors|\d+ files? inspected, no"
        rf"|{_TASKS_PASSED}",
        r"found no issues",
    ),
    "commit": (COMMITTED.pattern,),
    "push": _signs(r"(?:\+ )?[0-9a-f]{7,40}\.{2,3}[0-9a-f]{7,40} |\* \[new (?:branch|tag)\]|Everything up-to-date"),
}
# A runner's own last word, which does not say which of its tasks it means.
_GAVE_UP = (
    r"\n *+(?:make(?:\[\d+\])?: \*\*\*|npm (?:ERR!|error) |error: (?:script|Recipe) |\[[\w:-]+\] ERROR task failed"
    r"|\s?ELIFECYCLE|\s?ERR_PNPM_RECURSIVE|error Command failed|task: Failed)"
)
_NEVER_RAN = (
    r": (?:command not found|(?:line )?\d+: \S+ not found|unrecognized (?:subcommand|arguments)|unknown (?:flag|option)"
    r"|No module named \w+$|No tests found|Missing script|\*\*\* No rule to make|no task \S+ found|cd: "
    r"|Script not found|file or directory not found|could not find `Cargo.toml|cannot find main module)"
    r"|\n(?:cd: |\(eval\):cd:|No test(?:s| files) found|=* ?no tests ran|testing: warning: no tests to run\nPASS\n.*\Z"
    r"|Cannot connect to the Docker daemon)"
)
_FAULT = (
    r"\n *+(?:(?:--- )?FAIL(?:ED)?:?|ERROR:?|not ok \d+ -|[●✕×✗✘]|rspec|error(?:\[E\d+\])?:)[ \t]+([^\n]{1,200})"
    r"|\n(\S{1,200}\.\w{1,5}[:(]\d[^\n]{1,200})"
)
_INCIDENTAL = r" - .*|\(?[\d.]+ ?m?s\)?$|[:(]\d[\d:,]*"


class Signs(NamedTuple):
    """Where in the output a failure and a success are last reported, or -1."""

    failed: int
    passed: int


def telling_part(output: str) -> str:
    """Tools report at the start or the end, and the middle can run to megabytes."""
    if len(output) > _HEAD + _TAIL:
        output = f"{output[:_HEAD]}…\n…{output[-_TAIL:]}"
    return _compiled(_PREFIX).sub("\n", "\n" + _COLOURS.sub("", output).replace("\r", ""))


def signs_of(kind: CheckKind, text: str) -> Signs:
    return Signs(_last(_FAILED[kind], text), _last(_PASSED[kind], text))


def faults_in(text: str) -> frozenset[int]:
    """A checksum for each test or place that the output names as failing. Times and line numbers do not count."""
    named = (_compiled(_INCIDENTAL).sub("", test or place) for test, place in _compiled(_FAULT).findall(text)[:20])
    return frozenset(zlib.crc32(name.strip().encode()) for name in named) or UNNAMED


def gave_up(text: str) -> bool:
    return bool(_compiled(_GAVE_UP).search(text))


def never_ran(text: str) -> bool:
    """Whether the command line itself was at fault, which says nothing about the code."""
    return bool(_compiled(_NEVER_RAN).search(text, 0, _HEAD))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compiling them all takes longer than many commands that need none."""
    return re.compile(pattern, re.MULTILINE)


def _last(patterns: tuple[str, ...], text: str) -> int:
    """The end of the last line that matches."""
    end = max((found.end() for pattern in patterns for found in _compiled(pattern).finditer(text)), default=-1)
    return end if end < 0 else text.find("\n", end - 1) % (len(text) + 1)
