import pytest

from passdown.text.output import is_output, output_runs

LINE = "web-1 | 2026-01-05T10:00:00 [7c1e] GET /tickets/3 500 12ms"


@pytest.mark.parametrize("line", [LINE, "  at (/app/a.js:12:5) {code:9}", "});", '"total": [12.50, 3],', "=========="])
def test_a_line_that_is_mostly_not_words_is_output(line):
    assert is_output(line)


@pytest.mark.parametrize(
    "line",
    [
        "the db is on port 5433",
        "- 12:00 9.50 [a]",
        "| 2026-01-05 | 12.50 |",
        "2026-01-05,12.50,EUR",
        "12\t13\t14",
        "@src/enclosures/feeding.py",
        "https://example.com/a?b=1 ann@example.com",
        "tax_rate",
        "金额保留2位小数。",
        "कृपया हिंदी में जवाब दीजिए 12",
        "",
    ],
)
def test_words_lists_tables_paths_and_addresses_are_not(line):
    assert not is_output(line)


def test_a_run_needs_twenty_lines_and_ends_at_any_words():
    lines = ["look", *[LINE] * 10, "", *[LINE] * 10, "", "and then", *[LINE] * 19]
    assert output_runs(lines) == [range(1, 22)]
