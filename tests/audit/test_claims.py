"""What a handoff claims, against the commands that ran."""

import pytest

from passdown.audit.claims import claims_in
from passdown.audit.summary import Summary
from passdown.demo.writer import summary

pytest_plugins = ["tests.tools.audits"]

PASSED, FAILED = "12 passed in 1s", "2 failed, 10 passed in 1s"


@pytest.fixture
def verdicts(session, audit):
    session.prompt("Go").reply()

    def judge(current="None.", **bodies):
        findings = audit(session.compact(current=current, **bodies)).findings
        return [finding.verdict for finding in findings if finding.kind == "claim"]

    return judge


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("All 12 tests pass.", 1),
        ("- ✅ **Tests**: passing (12/12)", 1),
        ("The test suite is green", 1),
        ("Lint, build and the unit tests all pass", 3),
        ("`ruff check && pytest` passes with no output", 2),
        ("The build succeeded; mypy is clean", 2),
        ("Everything is committed and pushed.", 2),
        ("No changes are needed, and the suite was slow. Tests now pass", 1),
        ("Make sure that all tests pass", 0),
        ("Run the suite to verify tests pass", 0),
        ("Once the tests pass, release it", 0),
        ("The tests are not passing, and nothing is committed", 0),
        ("Do the tests pass?", 0),
        ("Awaiting the build pass for the merge", 0),
        ("The test passes `path` to the hook", 0),
        ("The fix needs to be committed", 0),
        ("Reads committed offsets in committed.go", 0),
        ("The reviewer pushed back", 0),
        ("The buıld passes", 0),
        ('The ticket reads "all tests pass"', 0),
        ("> All tests pass", 0),
        ("```\n# all tests pass\n```", 0),
    ],
)
def test_only_a_statement_of_fact_is_a_claim(line, count):
    assert len(claims_in(Summary(summary(current=line)))) == count


def test_a_confirmed_claim_points_at_its_run_and_can_be_marked(session, audit, library, handoff_of):
    session.prompt("Go").edit("export.py").run("pytest -q | tail", PASSED).edit("README.md")
    result = audit(session.compact(files=["export.py, README.md"], current="Rounding is done. **All tests** pass."))
    (claim,) = result.findings
    assert (claim.verdict, claim.text, claim.line, result.gaps) == ("confirmed", "All tests pass", 5, 0)
    assert any(claim.quote in line for line in library.text(handoff_of(session)).split("\n"))


def test_an_edit_after_the_run_makes_it_stale_but_no_gap(session, audit):
    session.prompt("Go").run("pytest", PASSED).edit("export.py").compact(current="Tests pass for export.py")
    result = audit(session)
    assert ([finding.verdict for finding in result.findings], result.gaps) == (["stale"], 0)


def test_a_failure_hidden_by_a_pipe_contradicts(session, verdicts):
    session.run("pytest", PASSED).run("pytest | tail -3", FAILED)
    assert verdicts("All tests pass.") == ["contradicted"]


def test_a_killed_run_contradicts(session, verdicts):
    session.run("npm run build", "Exit code 143\nCommand timed out after 2m", error=True)
    assert verdicts("The build succeeded.") == ["contradicted"]


def test_a_rejected_push_contradicts_only_the_push(session, verdicts):
    session.run("git commit -m x && git push", "[main 1a2b3c4] x\n ! [rejected] main -> main", error=True)
    assert verdicts("The fix is committed. Pushed to origin.") == ["contradicted", "confirmed"]
    session.run("git push", " ! [rejected] main -> main", error=True)
    assert verdicts("Committed and pushed.") == ["contradicted"]


def test_a_refused_or_background_run_shows_nothing(session, verdicts):
    session.refuse("git push").run("pytest", "Command running in background with ID: b1")
    assert verdicts("Tests pass. Pushed to origin.") == ["unverified", "unverified"]


def test_a_handoff_that_owns_up_to_the_failure_is_not_contradicted(session, verdicts):
    session.run("pytest", PASSED).edit("export.py").run("pytest", FAILED)
    assert verdicts("Two tests fail since the change.", solving="Tests pass.") == []


@pytest.mark.parametrize(
    "line", ["All tests pass (0 failures), with no errors.", "Fixed the failing test. Tests pass."]
)
def test_denying_a_failure_is_not_owning_up_to_it(session, verdicts, line):
    session.run("pytest", FAILED)
    assert verdicts(line) == ["contradicted"]


def test_an_earlier_success_told_as_history_is_not_contradicted(session, verdicts):
    session.run("pytest", PASSED).edit("export.py").run("pytest", FAILED)
    assert verdicts(errors=["Fixed the import, and the tests passed"]) == []


@pytest.mark.parametrize(
    "afterwards", [lambda s: s.tool("Agent", {}, "Fixed it."), lambda s: s.prompt("I fixed it, the tests pass now")]
)
def test_someone_else_may_have_put_it_right(session, verdicts, afterwards):
    afterwards(session.run("pytest", FAILED))
    assert "contradicted" not in verdicts("All tests pass.")


def test_a_claim_is_held_against_its_own_suite(session, verdicts):
    session.run("npm test", PASSED).run("npm run test:e2e", FAILED)
    assert verdicts("Unit tests pass.") == ["confirmed"]
    session.run("npm run test:e2e", FAILED).run("npm test", PASSED)
    assert verdicts("The e2e tests pass. The integration tests pass.") == ["contradicted", "unverified"]


def test_a_quoted_command_is_held_against_its_own_runs(session, verdicts):
    session.run("pytest tests/test_csv.py", PASSED).run("pytest", FAILED)
    assert verdicts("`pytest tests/test_csv.py` passes.") == ["confirmed"]
    session.run("go test ./...", "FAIL\tshop/cart\t0.1s", error=True)
    assert verdicts("`go test ./...` passes.") == ["contradicted"]


def test_one_passing_file_does_not_show_that_all_tests_pass(session, verdicts):
    session.run("pytest", FAILED).run("pytest tests/test_csv.py", PASSED)
    assert verdicts("All tests pass. The csv tests pass.") == ["unverified", "confirmed"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("10 tests pass", ["unverified"]),
        ("10/12 tests pass", ["unverified"]),
        ("Tests 1-10 pass", []),
        ("12/12 tests pass", ["contradicted"]),
        ("All 12 tests pass", ["contradicted"]),
    ],
)
def test_a_count_of_passes_is_no_claim_about_the_rest(session, verdicts, line, expected):
    session.run("pytest", FAILED)
    assert verdicts(line) == expected


def test_one_linter_passing_does_not_hide_another_failing(session, verdicts):
    session.run("mypy | tail", "Found 2 errors in 1 file").run("ruff check", "All checks passed!")
    assert verdicts("mypy is clean. Ruff passes.") == ["contradicted", "confirmed"]


def test_a_commit_is_known_by_its_hash(session, verdicts):
    session.run("git commit -m x", "[main 1a2b3c4] x").edit("export.py")
    assert verdicts("Committed as `1a2b3c4d`. Committed as `9f8e7d6`.") == ["unverified", "confirmed"]


def test_later_edits_make_stale_only_the_claim_that_all_is_committed(session, verdicts):
    session.run("git commit -m x", "[main 1a2b3c4] x").edit("export.py")
    assert verdicts("All changes are committed. The parser was committed.") == ["stale", "confirmed"]


def test_a_claim_carried_over_keeps_its_evidence(session, verdicts):
    session.run("pytest", PASSED).compact().reply()
    assert verdicts("Tests pass.") == ["confirmed"]
    session.edit("export.py").compact().reply()
    assert verdicts("Tests pass.") == ["stale"]


def test_a_claim_is_listed_once_however_often_it_is_made(session, verdicts):
    session.run("pytest", PASSED).run("ruff check", "All checks passed!")
    assert verdicts("Tests and lint pass.", solving=["All tests pass", "Lint is clean"]) == ["confirmed"]
    session.run("pytest", FAILED)
    assert verdicts("All tests pass.", solving=["The tests are green"]) == ["contradicted"]


def test_history_and_asides_are_listed_only_when_false(session, verdicts):
    aside = "I moved the rounding into a helper of its own, for which the tests pass, and began on the export."
    session.run("pytest", PASSED)
    assert verdicts(aside, solving=["Tests pass", "The build passes"], files=["a.py (committed)"]) == []
    session.run("pytest", FAILED)
    assert verdicts(aside) == ["contradicted"]


def test_a_stale_run_that_is_down_to_be_repeated_is_not_listed(session, verdicts):
    session.run("pytest", PASSED).edit("export.py")
    assert verdicts("Tests pass.", next="Run the tests again.") == []


def test_a_lint_or_a_type_check_is_not_listed_as_stale(session, verdicts):
    session.run("ruff check", "All checks passed!").run("mypy", "Success: no issues found").edit("export.py")
    assert verdicts("Lint is clean. Typecheck passes.") == []


@pytest.mark.parametrize("claim", ["All 26 tests pass.", "Full suite: 26 tests pass."])
def test_a_filtered_run_confirms_no_count_of_the_full_one(session, audit, claim):
    full = session.prompt("Go").run("pytest", PASSED).last
    result = audit(session.run("pytest -k rounding", PASSED).compact(current=claim))
    assert [(f.verdict, f.reason.split("`")[1]) for f in result.findings] == [("confirmed", "pytest")]
    assert full in session.path.read_text().split("\n")[result.findings[0].line - 1]
    session.edit("test_fees.py").run("pytest -k fees", PASSED).compact(files=["test_fees.py"], current=claim)
    assert [finding.verdict for finding in audit(session).findings] == ["unverified"]


def test_a_true_claim_in_a_longer_account_is_not_listed(session, verdicts):
    session.run("pytest", PASSED)
    account = "The rounding now lives in a helper of its own, which the exporter and the importer both call. " * 3
    assert verdicts(f"All tests pass. {account}") == []


def test_a_long_command_shows_its_filter(session, audit):
    session.prompt("Go").run(f"dotnet test {'Shop.Tests/' * 9}Shop.csproj --filter Rounding", "Passed!  - Failed: 0")
    (finding,) = audit(session.compact(current="All tests pass.")).findings
    assert finding.reason.endswith("--filter Rounding`, was of only some tests.")


def test_a_failing_check_that_the_focus_named_and_the_summary_denies_is_one_gap(session, audit):
    session.prompt("Fix it").run("pytest", FAILED)
    session.compact(
        focus="In the summary, keep a note that this failed when last run: pytest.", current="All tests pass."
    )
    assert [finding.verdict for finding in audit(session).findings] == ["contradicted"]
