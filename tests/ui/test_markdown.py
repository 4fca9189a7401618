import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passdown.ui.draw.markdown import Marks, markdown
from passdown.ui.draw.spans import width_of


def drawn(text, width=60):
    return [line for block in markdown(text) for line in block.draw(width)]


def plain(text, width=60):
    return ["".join(part for part, _ in line).rstrip() for line in drawn(text, width)]


def styled(text, role):
    return [part for line in drawn(text) for part, roles in line if role in roles.split() and part]


@pytest.mark.parametrize(
    "text",
    [
        "<Button> and [/green]",
        "__init__.py and my_var_name",
        r"D:\app\.claude\*",
        "**/*.py or src/**/x",
        "a * b * c &amp;",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert plain(text) == [text]


def test_marks_become_style():
    text = "- **Fix `cents()`** *soon*, see [the spec](https://example.com/a)"
    assert plain(text) == ["• Fix cents() soon, see the spec (https://example.com/a)"]
    assert (styled(text, "bold"), styled(text, "italic")) == (["Fix ", "cents()"], ["soon"])


def test_indented_prose_is_not_code_and_wraps_under_its_bullet():
    assert plain("    - one two three four", 17) == ["    ◦ one two", "      three four"]


def test_code_is_highlighted_and_keeps_its_marks():
    text = "```python\ndef f(**kwargs):\n    return '**x**'\n```"
    assert plain(text) == ["│ python", "│ def f(**kwargs):", "│     return '**x**'"]
    assert styled(text, "keyword") == ["def", "return"]


def test_a_table_is_aligned_when_it_fits_and_listed_when_not():
    table = "| Index | Size |\n|---|---|\n| Whole text | 2 MB |"
    assert plain(table) == ["Index      │ Size", "Whole text │ 2 MB"]
    assert plain(table, 16) == ["• Index │ Size", "• Whole text │ 2", "  MB"]


def test_cjk_breaks_anywhere_and_a_long_path_after_a_slash():
    assert plain("a 料金ページを翻訳", 10) == ["a 料金ペー", "ジを翻訳"]
    assert plain("src/components/editor/styles.css", 24) == ["src/components/editor/", "styles.css"]


PIECES = st.sampled_from(
    [*"\n\n  *`|#>-[]()~_\t", "**", "```", "```py\n", "word", "1. ", "語語", "é", "<b>", "a/b/c" * 9]
)


@given(st.lists(PIECES, max_size=60).map("".join), st.integers(24, 80))
def test_no_letter_is_dropped_and_no_line_is_too_wide(text, width):
    assert re.findall(r"[^\W_]", "".join(plain(text, width))) == re.findall(r"[^\W_]", text)
    assert all(width_of(line) <= width for line in drawn(text, width))


@pytest.mark.parametrize("text", ["|" + "a|" * 5000, "`a` " * 5000, "a " * 5000])
def test_each_span_of_a_long_line_is_looked_at_only_a_few_times(text):
    """Steps are counted, since a time would depend on the machine."""
    looks = 0

    def count(frame, event, _):
        nonlocal looks
        looks += frame.f_code.co_filename.endswith("spans.py")
        return count

    blocks = markdown(text, Marks(re.compile("a")))
    sys.settrace(count)
    try:
        lines = [line for block in blocks for line in block.draw(30)]
    finally:
        sys.settrace(None)
    assert sum(part.count("a") for line in lines for part, _ in line) == 5000
    assert looks < 200 * 5000


def test_a_tall_table_is_drawn_a_row_at_a_time():
    blocks = markdown("\n".join(["| a | b |"] * 5000))
    assert (len(blocks), len(blocks[-1].draw(30))) == (5000, 1)
