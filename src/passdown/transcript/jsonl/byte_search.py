"""Searches over bytes. StringZilla's are ten times as fast as CPython's, but some platforms have no wheel of it."""

from collections.abc import Callable

find: Callable[..., int]
rfind: Callable[..., int]
count: Callable[..., int]
translate: Callable[..., bytes]

try:
    import stringzilla  # type: ignore[import-not-found, import-untyped, unused-ignore]

    find, rfind, count, translate = stringzilla.find, stringzilla.rfind, stringzilla.count, stringzilla.translate
except ImportError:
    find, rfind, count, translate = bytes.find, bytes.rfind, bytes.count, bytes.translate

# Small enough to stay in the processor's cache between the passes over it.
BLOCK = 1 << 18
