"""Timestamps: reading them, and saying them briefly in local time."""

import time
from datetime import UTC, datetime

_LAST_SANE = 32_503_680_000  # The year 3000: later ones overflow the platform's calendar.


def seconds(timestamp: str) -> float:
    """Seconds since the epoch, or 0 for a timestamp that is missing or unreadable."""
    try:
        moment = datetime.fromisoformat(timestamp)
        value = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return 0.0
    return value if 0 < value < _LAST_SANE else 0.0


def iso(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def date_and_time(moment: float) -> str:
    """`2026-03-02 14:07`, or `undated`."""
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment)) if moment else "undated"


def age(moment: float) -> str:
    """`now`, `5m`, `3h`, `9d` or `2y`; empty when the moment is unknown."""
    if not moment:
        return ""
    elapsed = time.time() - moment
    for unit, length in (("y", 31_536_000), ("d", 86_400), ("h", 3_600), ("m", 60)):
        if elapsed >= length:
            return f"{int(elapsed // length)}{unit}"
    return "now"


def when(moment: float, *, brief: bool = False) -> str:
    """`today 14:02`, `3 Feb 14:02` or `3 Feb 2025`; in brief, `14:02` or `3 Feb`."""
    if not moment:
        return ""
    then, now = datetime.fromtimestamp(moment), datetime.now()
    if then.date() == now.date():
        return f"{then:%H:%M}" if brief else f"today {then:%H:%M}"
    day = f"{then.day} {then:%b}"
    if brief:
        return day
    return f"{day} {then:%H:%M}" if then.year == now.year else f"{day} {then.year}"
