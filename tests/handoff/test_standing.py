import pytest

from passdown.handoff.standing import standing_items

RULE = "amounts stay in cents"


def read(body):
    return [(item.kind, item.quotations[0] if item.quotations else item.text) for item in standing_items(body)]


@pytest.mark.parametrize(
    "body",
    [
        f'- "{RULE}"\n- Decided: stream the rows\n- Rejected: pandas\n- Lifted: "no pushing"',
        f"1. “{RULE}” (said twice)\n2. **Decision:** stream the rows\n3. [Rejected] pandas\n4. ~~“no pushing”~~",
        f'**Lasting instructions (verbatim):**\n- "{RULE}"\n\n**Decisions:**\n- stream the rows\n\n'
        '**Rejected approaches**\n- pandas\n\n### Lifted instructions\n- "no pushing"',
        f'- Instructions:\n  - User: "{RULE}"\n- Decisions:\n  - stream the rows\n- Rejected — pandas\n'
        '- "no pushing" (lifted later: "push away")',
        f'> 「{RULE}」\r\n\r\n- DECIDED: stream the rows\r\n- Ruled out: pandas\r\n- No longer applies: "no pushing"',
    ],
)
def test_standing_is_read_in_the_forms_that_models_give_it(body):
    assert read(body) == [
        ("instruction", RULE),
        ("decided", "stream the rows"),
        ("rejected", "pandas"),
        ("lifted", "no pushing"),
    ]


@pytest.mark.parametrize(
    "body", ["None.", "- Lifted: none", "- Decisions: none so far\n- No instructions were lifted."]
)
def test_saying_that_there_is_nothing_is_no_item(body):
    assert read(body) == []


@pytest.mark.parametrize(
    "line", ['- "Never cancel a lifted order"', '- "No pushing" (not lifted)', '- Rules (none lifted): "No pushing"']
)
def test_the_word_lifted_alone_lifts_nothing(line):
    assert [kind for kind, _ in read(line)] == ["instruction"]
