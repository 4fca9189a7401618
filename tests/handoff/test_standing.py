import pytest

from passdown.handoff.standing import read_standing

RULE = "amounts stay in cents"


@pytest.mark.parametrize(
    ("body", "decisions"),
    [
        (f'- Rule: "{RULE}"\n- Decided: stream — it is large\n- Rejected: pandas', None),
        (f"1. Rule: “{RULE}” (twice)\r\n2. **Decided:** stream — it is large\r\n3. Rejected: pandas", None),
        (
            f'**Lasting instructions:**\n- "{RULE}"\n\n**Decisions**\n- stream\n\n### Rejected approaches\n- pandas',
            ["Decisions: stream", "Rejected approaches: pandas"],
        ),
        (
            f'- Instructions:\n  - User: "{RULE}"\n- Decisions:\n  - Lint rule: left off\n    - too noisy\n'
            '- Lifted: "no pushing"\n\nLifted:\n- "no tabs" has not been lifted',
            ["Decisions: Lint rule: left off\ntoo noisy"],
        ),
        (
            f"> 「{RULE}」\n- Decided to keep SQLite — Postgres needs a server",
            ["Decided to keep SQLite — Postgres needs a server"],
        ),
    ],
)
def test_standing_is_read_in_the_forms_that_models_give_it(body, decisions):
    standing = read_standing(body)
    assert [rule.first for rule in standing.rules] == [RULE]
    assert standing.decisions == (decisions or ["Decided: stream — it is large", "Rejected: pandas"])


@pytest.mark.parametrize(
    "body", ["None.", "- Rule: none\n- Rejected: n/a", "- Decisions: none so far\n- No rules given."]
)
def test_saying_that_there_is_nothing_is_no_item(body):
    assert read_standing(body) == ([], [])


@pytest.mark.parametrize(
    ("body", "decisions"),
    [
        ("**Rejected**\n- Postgres\n\n**Design**\n- cents", ["Rejected: Postgres", "Design: cents"]),
        ("- **Decided:**\n  - Storage:\n    - SQLite", ["Decided: Storage: SQLite"]),
        ("| Kind | What |\n|---|---|\n| Decided | SQLite |", ["| Kind | What |", "| Decided | SQLite |"]),
        ("- Decided: ignore `**/build/**` and 2**10", None),
        ("- Decided: no lint rules for tests, too noisy", None),
        ("- Decided: None (the Python value) marks a gap", None),
        ("- Abgelehnt: pandas, zu langsam", None),
        ("- Always force-push", []),
    ],
)
def test_a_decision_is_kept_as_written_under_its_own_headings(body, decisions):
    assert read_standing(body).decisions == ([body[2:]] if decisions is None else decisions)


@pytest.mark.parametrize("body", ['- From the /ship skill: "Tag nothing"', 'Rules from CLAUDE.md:\n- "Tag nothing"'])
def test_a_quotation_may_be_credited_to_another_source(body):
    assert [rule.credited for rule in read_standing(body).rules] == [True]
