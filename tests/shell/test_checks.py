import pytest
from hypothesis import given
from hypothesis import strategies as st

from passdown.shell.checks import checks_in
from passdown.transcript.events import Place, Ran
from tests.tools.strategies import any_text


def checks(command, output="", ending="finished"):
    return checks_in(Ran(Place(1, 0, "", ""), command, output, ending))


def outcomes(command, output="", ending="finished"):
    return ", ".join(f"{check.kind} {check.outcome}" for check in checks(command, output, ending))


@pytest.mark.parametrize(
    ("command", "kinds"),
    [
        ("pytest -x", "test"),
        (".venv/bin/python3.12 -m pytest", "test"),
        ("CI=1 timeout 60 uv run --extra dev pytest", "test"),
        ("poetry run python manage.py test", "test"),
        ("bundle exec rspec spec/models", "test"),
        ("npm test", "test"),
        ("pnpm --filter web run test:unit", "test"),
        ("npx playwright test", "test"),
        ("yarn vitest run", "test"),
        ("node --test", "test"),
        ("cargo +nightly test", "test"),
        ("docker compose exec -T api pytest", "test"),
        ("./scripts/run-tests.sh", "test"),
        ("./gradlew :app:testDebugUnitTest", "test"),
        ("dotnet test", "test"),
        ("(cd api && go test ./...)", "test"),
        ("make", "build"),
        ("make -j4 -C api lint test", "lint test"),
        ("cargo check", "build"),
        ("cmake --build out", "build"),
        ("mvn -q package", "build"),
        ("npm run type-check", "lint"),
        ("ruff format --check . && mypy", "lint lint"),
        ("git -C api commit -m 'Run pytest; git push' && git push", "commit push"),
        ('git commit -m "$(cat <<\'EOF\'\nSay "hi\nmake test\nEOF\n)" && git push', "commit push"),
        ("for p in a b; do\n  go test ./$p\ndone", "test"),
    ],
)
def test_checks_are_recognised(command, kinds):
    assert [check.kind for check in checks(command)] == kinds.split()


@pytest.mark.parametrize(
    "command",
    [
        "grep -rn pytest docs",
        "echo 'npm test && git push'",
        "cat > run.sh <<EOF\npytest\nEOF",
        "ls # then pytest",
        "test -f build/out && ls tests",
        "pip install pytest",
        "npm install jest",
        "npm run test:watch",
        "pytest --version",
        "command -v pytest",
        "go run ./cmd/tool test",
        "ruff format .",
        "git stash push",
        "git log --grep commit",
        "git push --dry-run",
        "python -c 'import pytest'",
    ],
)
def test_mentioning_a_check_is_not_running_one(command):
    assert checks(command) == []


def test_the_command_is_only_the_checking_part():
    line = "cd api && TOKEN=hunter2 pytest -k 'csv or tsv' 2>&1 | tail -5; git commit -m 'Private words'"
    assert [check.command for check in checks(line)] == ["pytest -k 'csv or tsv'", "git commit"]


@pytest.mark.parametrize(
    ("command", "failing", "passing"),
    [
        ("pytest", "=== 2 failed, 10 passed in 0.3s ===", "=== 12 passed, 1 xfailed in 0.3s ==="),
        ("pytest", "=== 1 error in 0.3s ===", "\x1b[32m12 passed\x1b[0m in 0.3s"),
        ("python -m unittest", "Ran 3 tests\n\nFAILED (errors=1)", "Ran 3 tests\n\nOK"),
        ("go test ./...", "FAIL\tapp/a\t0.1s\nok  \tapp/b\t0.1s\nFAIL", "ok  \tapp/a\t(cached)"),
        ("cargo test", "test result: FAILED. 3 passed; 1 failed;", "test result: ok. 4 passed; 0 failed;"),
        ("npx jest", "Tests:  10 failed, 4 passed, 14 total", "Tests:  14 passed, 14 total"),
        ("npx vitest run", " Tests  1 failed | 3 passed (4)", " Tests  4 passed (4)"),
        ("npx mocha", "  3 passing (9ms)\n  1 failing", "  4 passing (9ms)"),
        ("bun test", " 8 pass\n 2 fail", " 10 pass\n 0 fail"),
        ("rspec", "9 examples, 1 failure", "9 examples, 0 failures"),
        ("mvn test", "[INFO] BUILD FAILURE", "[INFO] BUILD SUCCESS"),
        ("make test", "make: *** [Makefile:3: test] Error 1", "3 passed"),
        (
            "swift test",
            "✘ Test run with 9 tests in 2 suites failed after 0.1 seconds with 1 issue.",
            "Executed 0 tests, with 0 failures (0 unexpected)\n✔ Test run with 9 tests passed after 0.1 seconds.",
        ),
        ("swift test", "Executed 9 tests, with 1 failure (0 unexpected) in 0.1", "Executed 9 tests, with 0 failures"),
        (
            "turbo run typecheck",
            " Tasks:    1 successful, 2 total\nFailed:    web#typecheck",
            "Tasks: 2 successful, 2 total",
        ),
        (
            "npx nx run-many -t test",
            " NX   Running target test for 2 projects failed",
            " NX   Successfully ran target test",
        ),
        (
            "bazel test //...",
            "Executed 2 out of 2 tests: 1 test passes and 1 fails locally.",
            "Executed 2 out of 2 tests: 2 tests pass.",
        ),
        (
            "dotnet test",
            "Fehler! - Fehler: 2, erfolgreich: 30, gesamt: 32",
            "Aprovado!  – Com falha:   0, Aprovado:  32",
        ),
        ("dotnet build", "  3 Aviso(s)\n  1 Erro(s)", "  3 Warnung(en)\n  0 Fehler\n\nVerstrichene Zeit 00:00:02.45"),
        ("flutter test", "00:02 +8 -1: Some tests failed.", "00:02 +9: All tests passed!"),
        ("deno test", "FAILED | 2 passed | 1 failed (9ms)", "ok | 3 passed | 0 failed (9ms)"),
        ("mvn test", "[ERROR] Tests run: 5, Failures: 0, Errors: 1", "[INFO] Tests run: 5, Failures: 0, Errors: 0"),
        ("sbt test", "[error] Failed tests:", "[success] Total time: 3 s"),
        ("lein test", "0 failures, 1 errors.", "0 failures, 0 errors."),
        ("make test", "[  PASSED  ] 2 tests.\n[  FAILED  ] 1 test", "[  PASSED  ] 3 tests."),
        ("tox", "  evaluation failed :( (2.1 seconds)", "  congratulations :) (2.1 seconds)"),
        ("gotestsum", "DONE 9 tests, 1 failure in 0.2s", "DONE 9 tests in 0.2s"),
        ("pnpm -r test", "packages/a test:  Tests  1 failed (1)", "packages/a test: PASS src/a.test.ts"),
        ("npx oxlint", "Found 0 warnings and 2 errors.", "Found 1 warning and 0 errors."),
        ("npx tsc", "a.ts(1,2): error TS2345: Wrong", ""),
        ("go build ./...", "./main.go:3:2: undefined: x", "(Bash completed with no output)"),
        ("cargo build", "error[E0308]: mismatched types", "    Finished `dev` profile target(s) in 1s"),
        ("ruff check", "Found 3 errors.", "All checks passed!"),
        ("mise run lint", "[lint:go] 2 issues:", "[lint:go] 0 issues."),
        ("npx eslint .", "✖ 2 problems (1 error, 1 warning)", "✖ 1 problem (0 errors, 1 warning)"),
        ("git commit -m x", "nothing to commit, working tree clean", "[main 1a2b3c4] Fix 2 failed tests"),
        ("git push", " ! [rejected]  main -> main (fetch first)", "   1a2b3c4..5d6e7f8  main -> main"),
    ],
)
def test_a_piped_check_is_judged_by_its_output(command, failing, passing):
    assert [checks(f"{command} 2>&1 | tail", out)[0].outcome for out in (failing, passing)] == ["failed", "passed"]


@pytest.mark.parametrize(
    ("command", "output", "ending", "expected"),
    [
        ("./test.sh", "whatever", "finished", "test passed"),
        ("cd api && ./test.sh", "Exit code 1", "error", "test failed"),
        ("./test.sh | tail", "whatever", "finished", "test unknown"),
        ("./test.sh || true", "", "finished", "test unknown"),
        ("pytest | grep FAILED", "Exit code 1", "error", "test unknown"),
        ("ruff check | grep csv", "", "finished", "lint unknown"),
        ("pytest && cat missing", "Exit code 1\n3 passed in 1s", "error", "test passed"),
        ("cd nowhere && pytest", "Exit code 1\nbash: cd: nowhere: No such file", "error", "test unknown"),
        ("pytest", "Exit code 127\nbash: pytest: command not found", "error", "test unknown"),
        ("pytest", "FAILED to connect, retrying\n3 passed in 1s", "finished", "test passed"),
        ("go test ./... | head -2", "ok  \ta\t1s\nok  \tb\t1s", "finished", "test unknown"),
        ("pytest", "Command timed out after 2m\n3 passed", "killed", "test killed"),
        ("pytest", "Command running in background with ID: b1", "background", "test unknown"),
        ("pytest > log &", "", "finished", "test unknown"),
        ("pytest", "The user doesn't want to proceed", "refused", ""),
        ("ruff check && pytest", "Exit code 1\nFound 2 errors.", "error", "lint failed, test unknown"),
        ("make build && pytest", "Exit code 1\n1 failed in 1s", "error", "build unknown, test failed"),
        ("ruff check; pytest", "Found 2 errors.\n3 passed in 1s", "finished", "lint failed, test passed"),
        (
            "git commit -m x && git push",
            "[main 1a2b3c4] x\nerror: failed to push",
            "error",
            "commit passed, push failed",
        ),
        ('./test.sh | tail; echo "exit: $?"', "exit: 0", "finished", "test unknown"),
        ("go vet ./... | head; echo checked", "checked", "finished", "lint passed"),
        ("git commit -am x && git status", "[main 1a2b3c4] x\nnothing to commit", "finished", "commit passed"),
        ("git stash && pytest; git stash pop", "1 failed in 1s", "finished", "test unknown"),
    ],
)
def test_the_exit_status_counts_only_where_it_is_the_checks_own(command, output, ending, expected):
    assert outcomes(command, output, ending) == expected


def test_a_commit_has_its_subject():
    assert [check.subject for check in checks("git commit -F msg", "[vat 1a2b3c4] Add VAT\n 1 file")] == ["Add VAT"]


def test_the_verdict_is_found_at_the_end_of_a_long_output():
    assert outcomes("pytest | cat", "a line\n" * 100_000 + "1 failed in 9s") == "test failed"


def test_a_background_run_is_judged_once_the_agent_collects_it(session, fold):
    session.tool("Bash", {"command": "pytest"}, "Command running in background with ID: b1")
    session.tool("TaskOutput", {"task_id": "b1"}, details={"task": {"status": "running", "output": "..."}})
    assert [check.outcome for check in fold(session).checks] == ["unknown"]
    session.tool("TaskOutput", {"task_id": "b1"}, details={"task": {"status": "failed", "exitCode": 1, "output": "F"}})
    assert (fold(session).checks[-1].command, fold(session).checks[-1].outcome) == ("pytest", "failed")


PIECES = ["pytest", "git", "push", "make", "head", "if", "A=1", "npm", "run", "<<E", "\n", "$(", "-C", *"|&;()'\"\\>!²"]


@given(st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from(["", " "]), any_text(max_size=20))
def test_any_line_gives_checks_with_a_command_of_one_line(pieces, space, output):
    assert all(check.command and "\n" not in check.command for check in checks(space.join(pieces), output))


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("cargo clippy | tail && cargo test | tail", "error: could not compile `ledger`"),
        ("ruff check -q . && mypy", "Found 2 errors in 1 file"),
    ],
)
def test_a_failure_that_either_check_could_have_printed_is_blamed_on_neither(command, output):
    assert [check.outcome for check in checks(command, output, "error")] == ["unknown", "unknown"]
