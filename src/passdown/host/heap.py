"""Keeping a long-running process small under glibc. Elsewhere these do nothing."""

import sys
from contextlib import suppress
from functools import cache
from typing import Any

# From malloc.h.
_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3
_M_ARENA_MAX = -8


def keep_small() -> None:
    """glibc gives each thread a heap of its own, which under the GIL costs 10 MB and gains nothing.

    It also learns to keep large buffers on the heap, where the checkpoints of busy sessions would fragment it.
    """
    with suppress(AttributeError):
        _libc().mallopt(_M_ARENA_MAX, 1)
        _libc().mallopt(_M_MMAP_THRESHOLD, 1 << 19)
        _libc().mallopt(_M_TRIM_THRESHOLD, 1 << 20)


def trim() -> None:
    """Give back the free pages in the middle of the heap, which it would keep for ever."""
    with suppress(AttributeError):
        _libc().malloc_trim(0)


@cache
def _libc() -> Any:
    with suppress(ImportError, OSError):
        import ctypes  # Some builds of Python lack it.

        return ctypes.CDLL(None) if sys.platform == "linux" else None
    return None
