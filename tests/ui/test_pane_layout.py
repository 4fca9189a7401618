from hypothesis import given
from hypothesis import strategies as st

from passdown.ui.widgets.pane_layout import Outline, lay_out


def outlines(lengths):
    return [Outline(10, place < 3, lambda limit, lines=lines: min(lines, limit)) for place, lines in enumerate(lengths)]


def kinds(layout):
    return {slot.kind for column in layout.columns for slot in column}


@given(st.lists(st.integers(1, 120), min_size=1, max_size=13), st.integers(1, 3), st.integers(14, 60), st.data())
def test_every_pane_shows_once_in_order_and_within_the_room(lengths, columns, height, data):
    current = data.draw(st.none() | st.integers(0, len(lengths) - 1))
    layout = lay_out(outlines(lengths), current, columns, 58, height)
    slots = [slot for column in layout.columns for slot in column]
    assert len(layout.columns) <= columns and all(len(column) <= height for column in layout.columns)
    assert [index for slot in slots if slot.kind in ("title", "names") for index in slot.panes] == [
        *range(len(lengths))
    ]
    for index, lines in enumerate(lengths):
        rows = [slot.line for slot in slots if slot.kind == "text" and index in slot.panes]
        assert rows == [*range(layout.heights[index])] and len(rows) <= lines
    assert layout.heights[current or 0] >= min(lengths[current or 0], height - 6)


def test_a_pane_runs_on_into_the_next_column_only_when_open_work_needs_it():
    roomy = lay_out(outlines([8, 14, 10, *[30] * 7]), None, 2, 60, 41)
    tight = lay_out(outlines([22, 26, 26, *[30] * 7]), None, 2, 60, 41)
    assert "continued" not in kinds(roomy) and "continued" in kinds(tight)
    assert [tight.heights[index] for index in range(3)] == [22, 26, 26]


def test_nothing_moves_while_the_cursor_goes_through_panes_that_are_whole():
    panes = outlines([14, 22, 20, *[30] * 7])
    assert all(lay_out(panes, current, 2, 60, 41) == lay_out(panes, None, 2, 60, 41) for current in range(3))
