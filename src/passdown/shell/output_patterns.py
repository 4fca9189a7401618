"""The lines by which tools report success and failure. A pattern with no example beside it is plain text."""

import re
import zlib
from typing import NamedTuple

from passdown.shell.runners import CheckKind
from passdown.text.patterns import lazy

_HEAD = 600
_TAIL = 2400
_COLOUR = lazy(r"\x1b\[[\d;]{0,20}m")  # ESC[32m
# What a task runner puts before each line: `[lint:go] `, `packages/a test: `.
_TASK_PREFIX = lazy(
    r"\n(?:\[[a-z][\w:-]{0,40}\] (?!ERROR task|Code style|Total time|Failed)"
    r"|[\w@/.-]{1,60}[: ](?:test|build|lint|type-?check|check)(?:[:-][\w-]{1,20})?: (?!ERROR: command))"
)
# [main 1a2b3c4] Round the totals
COMMIT_MADE = lazy(r"\n *+\[([^\]\n]{1,200}?)(?: \(root-commit\))? [0-9a-f]{7,40}\] ([^\n]{0,200})")
# A line that a runner or Claude Code adds, and that is no complaint: `> tsc --noEmit`.
BANNER = lazy(r"\n(?:[$>] |\(\w+ completed with no output\)|Shell cwd was reset|\[rerun: |\[This command modified).*")
# A runner's own last word, which does not say which task it means: `make: *** [test] Error 1`.
RUNNER_FAILED = lazy(
    r"\n *+(?:make(?:\[\d+\])?: \*\*\*|npm (?:ERR!|error) |error: (?:script|Recipe) |\[[\w:-]+\] ERROR task failed"
    r"|\s?ELIFECYCLE|\s?ERR_PNPM_RECURSIVE|error Command failed|task: Failed)"
)
# The command line itself was at fault, which says nothing of the code: `bash: pytest: command not found`.
NEVER_RAN = lazy(
    r": (?:command not found|(?:line )?\d+: \S+ not found|unrecognized (?:subcommand|arguments)|unknown (?:flag|option)"
    r"|No module named \w+\n|No tests found|Missing script|\*\*\* No rule to make|no task \S+ found|cd: "
    r"|Script not found|file or directory not found|could not find `Cargo.toml|cannot find main module)"
    r"|\n(?:cd: |\(eval\):cd:|No test(?:s| files) found|=* ?no tests ran|Cannot connect to the Docker daemon)"
)
# A test or a place that failed, without its message or its line: `FAILED tests/a.py::test_vat`, `src/a.ts(1,2)`.
_FAULT = lazy(r"\n *+(?:(?:--- )?FAIL(?:ED)?:?|ERROR:?|[●✕×✗✘]|rspec) +([^\s:]\S{0,200})|\n(\S{1,200}\.\w{1,5})[:(]\d")
_TASKS_FAILED = r"Failed: +\S+#|ERROR +run failed|>? *NX +R\w+ target.{1,200}\n?.{0,80}failed"  # Failed: web#lint
_TASKS_PASSED = r"Tasks: +([1-9]\d*) successful, \1 total|>? *NX +Successfully ran"  # Tasks: 2 successful, 2 total
_COMPILER = r"error(?:\[E\d+\]|: could not compile)|\S{1,200}\.go:\d+:\d+: |== Compilation error"  # a.go:3:2: undefined
_LOCATED_ERROR = r"error(?: (?:TS|CS|MD)\d+|(?<=\d: error):)"  # a.ts(1,2): error TS2345, a.c:3: error:
_DOTNET_TEST = r"[^\n!]{1,20}! +[-–] +[^\n:]{1,30}: +"  # `Failed! - Failed: `, in any language
_DOTNET_BUILD = r"\d* (?:[^\n\d]{1,20}\n\n[^\n\d]{1,30} \d\d:\d\d:\d\d|Erro(?:r|re)?\(e?s\)$)"  # 2 Error(s)


def _patterns(starts: str, *anywhere: str) -> list[re.Pattern[str]]:
    """`starts` begins a line. Each of `anywhere` begins with plain text, which is found much faster on its own."""
    return [lazy(pattern, re.MULTILINE) for pattern in (rf"\n *+(?:{starts})", *anywhere)]


_FAILED: dict[CheckKind, list[re.Pattern[str]]] = {
    "test": _patterns(
        r"(?:--- )?FAIL(?:ED|URES!)?(?:\s|:|$)|(?:\[\w+\] )?BUILD FAIL|not ok \d|[#ℹ] fail [1-9]"  # --- FAIL: TestVat
        r"|ERRORS!|(?:test|Suite) result: FAILED|panic: |ERROR collecting|\*\* TEST FAILED|The following tests FAILED"
        r"|error: could not compile|== Compilation error|\[  FAILED  \]|\[error\] Failed|evaluation failed :\("
        r"|(?:[\d:+~ -]+: )?Some tests failed|Result: FAIL|\[ FAIL [1-9]|Fail: +[1-9]|TOTAL: \d+ FAILED"
        r"|\S{1,2} +Test .{1,200} failed after|Test Suite '.{1,100}' failed"  # ✘ Test run with 9 tests failed after
        r"|(?:Executed )?\d+ out of \d+ tests?(?:: .{0,60}| )fail|Tests Passed: \d+, Failed: [1-9]"
        r"|(?:\[\w+\] )?Tests run: \d+, Failures: (?:[1-9]|0, Errors: [1-9])"  # Tests run: 5, Failures: 1
        rf"|0 failures, [1-9]|{_DOTNET_TEST}[1-9]|{_TASKS_FAILED}",
        r" fail(?<=\d fail)(?<!\D0 fail)(?:ed|ing|ures?)?(?: *[,|(=]| *$| in \d)",  # 2 failed, 7 passed
        r" error(?<=\d error)(?<!\D0 error)s?(?:, \d+ skips| in \d+\.\d+s)",  # 1 error in 0.3s
    ),
    "build": _patterns(
        r"(?:\[\w+\] |\*\* )?(?:BUILD|Build) FAIL|Found [1-9]\d* errors?|Build Summary: .{1,60} failed"
        r"|Build (?:failed|error)|Failed to compile|ERROR in |error during build|Compilation failed|✘ \[ERROR\]"
        rf"|ninja: build stopped|\w+: Build did NOT|{_COMPILER}|[1-9]{_DOTNET_BUILD}|{_TASKS_FAILED}",
        _LOCATED_ERROR,
    ),
    "lint": _patterns(
        r"Found (?:\d+ warnings? and )?[1-9]\d* (?:errors?|diagnostics?|problems?)"  # Found 3 errors.
        r"|[1-9]\d* (?:issues?:|errors?, |issues? found)|✖ \d+ problems? \([1-9]"  # ✖ 2 problems (1 error, 1 warning)
        r"|(?:svelte-check found|Total errors:|\d+ mods/funs, found|\d+ files? inspected,|\[ERROR\] Found) [1-9]"
        r"|\S{1,200}:\d+:\d+: [A-Z]{1,4}\d{3}|Done linting! .{1,40}, [1-9]\d* serious"  # a.py:3:1: E501
        rf"|[Ww]ould reformat|\[warn\] Code style|- hook id: |Summary: [1-9]\d* error|{_COMPILER}|{_TASKS_FAILED}",
        _LOCATED_ERROR,
    ),
    "commit": _patterns(
        r"nothing (?:added )?to commit|no changes added to commit|husky - .{1,40} (?:failed|exited)|Aborting commit"
        r"|fatal: (?:Unable to create|cannot lock|failed to write|unable to auto-detect)|error: (?:gpg|Committing)"
        r"|- hook id: "
    ),
    "push": _patterns(
        r"! \[(?:remote )?rejected\]|error: failed to push|error: src refspec"
        r"|fatal: (?:The current branch|Could not read|unable to access|Authentication|No configured push)"
    ),
}
_PASSED: dict[CheckKind, list[re.Pattern[str]]] = {
    "test": _patterns(
        rf"{_TASKS_PASSED}|ok\s++\S++\s++(?:\(cached\)|[\d.]+s)(?! \[no tests)"  # ok  app/vat  0.1s
        r"|PASS(?:$| +\S)|OK(?:$| \()|(?:test|Suite) result: ok|100% tests passed|[#ℹ] fail 0|0 fail$|Result: PASS"
        r"|\*\* TEST SUCCEEDED|(?:\[\w+\] )?BUILD SUCCESS|\[  PASSED  \]|\[success\] Total time|congratulations :\)"
        r"|(?:[\d:+~ -]+: |\S +)?All (?:\d+ )?(?:tests|specs) passed"  # 00:02 +9: All tests passed!
        r"|\S{1,2} +Test run with [1-9].{1,60} passed|Executed \d+ out of \d+ tests?: \d+ tests? pass"
        r"|(?:\[\w+\] )?Tests run: [1-9]\d*, Failures: 0, Errors: 0|Tests Passed: [1-9]\d*, Failed: 0|\[ FAIL 0 "
        r"|DONE [1-9]\d* tests(?:, \d+ skipped)? in|TOTAL: \d+ SUCCESS|Fail: +0$"  # DONE 9 tests in 0.2s
        rf"|0 failures, 0 errors|{_DOTNET_TEST}0",
        r" pass(?<=\d pass)(?<!\D0 pass)(?:ed|ing)?\b",  # 12 passed
        r" 0 failures",
    ),
    "build": _patterns(
        rf"{_TASKS_PASSED}|Finished .{{1,80}} target|Build Summary: (\d+)/\2 steps"  # Finished `dev` profile target(s)
        r"|(?:\[\w+\] |\*\* )?BUILD SUCCE|(?:INFO: )?Build (?:succeeded|complete)|✓ [Bb]uilt |\[SUCCESS\]"
        r"|(?:✓ )?Compiled successfully|Successfully (?:built|compiled)|Generated \w+ app|Found 0 errors"
        rf"|\[success\] Total time|0{_DOTNET_BUILD}",
        r"Build success|compiled successfully",
    ),
    "lint": _patterns(
        rf"{_TASKS_PASSED}|0 (?:issues|errors)|All checks passed|Success: no issues|Total errors: 0|Summary: 0 error"
        r"|(?:Found|svelte-check found) (?:\d+ warnings? and )?0 errors|Done linting! .{1,40}, 0 serious"
        r"|Checked \d+ files?(?: in|$)|Finished .{1,80} target|All matched files use|\d+ files? already formatted"
        r"|✖ \d+ problems? \(0|(?:✔ )?No (?:issues|ESLint warnings)|\[OK\] No errors|\d+ files? inspected, no",
        r"found no issues",
    ),
    "commit": [COMMIT_MADE],
    # 1a2b3c4..5d6e7f8  main -> main
    "push": _patterns(r"(?:\+ )?[0-9a-f]{7,40}\.{2,3}[0-9a-f]{7,40} |\* \[new (?:branch|tag)\]|Everything up-to-date"),
}


class Reports(NamedTuple):
    """The numbers of the last lines of an output that report a failure and a success, or -1."""

    failed: int
    passed: int


def reporting_part(output: str) -> str:
    """The start and the end of an output, where tools report, as plain lines that each follow a newline."""
    if len(output) > _HEAD + _TAIL:
        output = f"{output[:_HEAD]}…\n…{output[-_TAIL:]}"
    return _TASK_PREFIX.sub("\n", _COLOUR.sub("", f"\n{output}\n").replace("\r", ""))


def reports_in(text: str, kind: CheckKind) -> Reports:
    return Reports(_last_line(_FAILED[kind], text), _last_line(_PASSED[kind], text))


def faults_in(text: str) -> frozenset[int]:
    return frozenset(zlib.crc32((test or file).encode(errors="replace")) for test, file in _FAULT.findall(text)[:20])


def _last_line(patterns: list[re.Pattern[str]], text: str) -> int:
    ends = [found.end() for pattern in patterns for found in pattern.finditer(text)]
    return text.count("\n", 0, max(ends)) if ends else -1
