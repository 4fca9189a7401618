"""Strategies that the property tests share."""

from hypothesis import strategies as st

_CODE_POINTS = st.integers(0, 0x7F) | st.integers(0x80, 0xD7FF) | st.integers(0xE000, 0x10FFFF)


def any_text(max_size):
    """Like `st.text`, which on a fresh clone first has each worker walk all of Unicode twice."""
    return st.lists(_CODE_POINTS.map(chr), max_size=max_size).map("".join)
