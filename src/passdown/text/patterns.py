"""Patterns that are compiled when first used. Those that every command imports would be a tenth of a short one."""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self._given = pattern, flags

    def __getattr__(self, name: str) -> Any:
        """Each method is looked up here only once."""
        setattr(self, name, found := getattr(re.compile(*self._given), name))
        return found


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`, for a pattern that is used only through its methods."""
    return cast(re.Pattern[str], _Lazy(pattern, flags))
