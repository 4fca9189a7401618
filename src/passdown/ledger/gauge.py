"""Where auto-compaction should fire. The transcript does not say, so every figure here is an estimate."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from passdown.text.model_names import parse_model
from passdown.text.patterns import lazy

_SMALL_WINDOW = 200_000
_MILLION = 1_000_000
# The window that a million-token model compacts by unless told otherwise, and the least that it can be told.
_DEFAULT_LARGE_WINDOW = 400_000
_LEAST_WINDOW = 100_000
# Claude Code compacts this far below the window. Up to 2.1.20 it kept more in reserve.
_RESERVE = 33_000
_EARLY_RESERVE = 45_000
# `1.0.83`, `2.0.77`, `2.1.20`
_EARLY_VERSION = lazy(r"[01]\.|2\.0\.|2\.1\.(?:1?\d|20)(?!\d)")
# A percentage is taken of the window less this room for a reply.
_REPLY = 20_000
# The first version of each family with a million-token window. Other families have always had one.
_NATIVE_MILLION = {"opus": (4, 7), "sonnet": (5, 0), "haiku": (5, 5)}
# One large reply can carry the context a little past the point before the compaction starts.
_OVERSHOOT = 1.2
# A compaction this early was forced by something else than the window.
_LEAST_PLAUSIBLE = 50_000
_SETTINGS = "Claude Code's settings"


@dataclass(frozen=True, slots=True)
class Gauge:
    """`tokens` is None when the context is unknown, and `limit` when auto-compaction is off."""

    tokens: int | None
    limit: int | None
    source: str

    @property
    def share(self) -> float | None:
        return self.tokens / self.limit if self.tokens is not None and self.limit else None

    @property
    def over(self) -> bool:
        """Past the limit: the next request compacts, or the estimate is wrong. Never show that as "N of M"."""
        return (self.share or 0) > 1

    def near(self, warn_percent: int) -> bool:
        """A percentage of 0 turns the warning off."""
        return bool(warn_percent) and (self.share or 0) * 100 >= warn_percent


def estimate(
    tokens: int | None,
    model: str,
    version: str = "",
    *,
    configured: int | None = None,
    enabled: bool = True,
    window: int | None = None,
    percent: float | None = None,
    million: bool | None = None,
    observed: Iterable[int] = (),
    switched: bool = False,
) -> Gauge:
    """`observed` are the sizes at which this model's sessions last compacted by themselves, newest first.

    When the session has just `switched` models, its context says nothing about the new one's window.
    """
    if configured:
        return Gauge(tokens, configured, "your config")
    if not enabled:
        return Gauge(tokens, None, _SETTINGS)
    used = 0 if switched else tokens or 0
    reserve = _EARLY_RESERVE if _EARLY_VERSION.match(version) else _RESERVE
    # A context that a small window cannot hold shows a large one, however it was asked for.
    large = million if million is not None else _has_million(model) or used > _SMALL_WINDOW
    own_window = _MILLION if large else _SMALL_WINDOW
    if window or percent:
        window = min(max(window or own_window, _LEAST_WINDOW), own_window)
        by_percent = int((window - _REPLY) * (percent or 100) / 100)
        return Gauge(tokens, max(1, min(window - reserve, by_percent)), _SETTINGS)
    small_point, large_point = _SMALL_WINDOW - reserve, _DEFAULT_LARGE_WINDOW - _RESERVE
    points = (small_point, large_point, _MILLION - _RESERVE)
    usual = large_point if large else small_point
    if large and used > large_point * _OVERSHOOT:
        usual = _MILLION - _RESERVE
    if million is not None:
        return Gauge(tokens, usual, _SETTINGS)
    recent = sorted(islice((size for size in observed if size >= _LEAST_PLAUSIBLE), 5))
    if recent and used <= (seen := recent[(len(recent) - 1) // 2]) * _OVERSHOOT:
        # A compaction starts at the first request past the point, so one a little past a known point confirms it.
        point = next((point for point in points if point <= seen <= point * _OVERSHOOT), seen)
        if not (used > _SMALL_WINDOW > point):
            return Gauge(tokens, point, "your recent auto-compactions")
    return Gauge(tokens, usual, "the usual point for this model")


def _has_million(model: str) -> bool:
    if not (found := parse_model(model)):
        return False
    return found.version >= _NATIVE_MILLION.get(found.family, ())
