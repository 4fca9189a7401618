import os

import pytest

from passdown.host import children


@pytest.mark.parametrize(("least", "fails_at", "in_parent"), [(10, None, 5), (10, 7, 8), (11, None, 10)])
def test_a_shared_map_gives_every_value_in_order_even_if_its_child_fails(monkeypatch, least, fails_at, in_parent):
    monkeypatch.setattr(children, "usable_cores", lambda: 2)
    parent = os.getpid()

    def square(number):
        if number == fails_at and os.getpid() != parent:
            raise MemoryError
        return number**2, os.getpid()

    squares, processes = zip(*children.shared_map(square, range(10), least), strict=True)
    assert squares == tuple(number**2 for number in range(10)) and processes.count(parent) == in_parent
