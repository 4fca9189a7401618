import pytest

from passdown.ledger.gauge import estimate


@pytest.mark.parametrize(
    ("model", "version", "tokens", "limit"),
    [
        ("claude-opus-4-7", "2.1.358", 10_000, 367_000),
        ("claude-sonnet-5", "2.1.358", 10_000, 367_000),
        ("claude-haiku-5-5", "2.1.358", 10_000, 367_000),
        ("claude-opus-4-5-20251101", "2.1.30", 10_000, 167_000),
        ("claude-opus-4-20250514", "2.1.30", 10_000, 167_000),
        ("claude-sonnet-4-5-20250929", "2.0.77", 10_000, 155_000),
        ("claude-opus-4-5-20251101", "2.1.7", 10_000, 155_000),
        ("claude-fable-5", "2.1.358", 10_000, 367_000),
        ("claude-mythos-preview", "2.1.358", 10_000, 367_000),
        ("us.anthropic.claude-opus-4-7-v1:0", "2.1.358", 10_000, 367_000),
        ("claude-opus-4-6", "2.1.80", 250_000, 367_000),
        ("claude-opus-5", "2.1.219", 600_000, 967_000),
    ],
)
def test_the_table_goes_by_model_unless_the_context_has_outgrown_it(model, version, tokens, limit):
    assert estimate(tokens, model, version).limit == limit


def test_an_unknown_context_has_no_share():
    assert estimate(None, "claude-opus-5").share is None


def test_a_context_past_the_limit_says_so():
    assert [estimate(tokens, "claude-sonnet-4-5").over for tokens in (167_000, 190_000, 210_000)] == [
        False,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("observed", "limit"),
    [([240_000, 250_000, 900_000], 250_000), ([371_000, 9_000], 367_000), ([169_000], 167_000), ([90_000], 367_000)],
)
def test_own_compactions_confirm_a_known_point_or_give_their_own(observed, limit):
    assert estimate(125_000, "claude-opus-5", observed=observed).limit == limit
