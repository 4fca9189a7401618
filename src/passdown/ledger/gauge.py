"""Where auto-compaction should fire. The transcript does not say, so every figure here is an estimate."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

# Claude Code compacts this far below its window.
_RESERVE = 33_000
_SMALL, _SMALL_BEFORE_2_1, _LARGE, _WHOLE_MILLION = 167_000, 155_000, 367_000, 967_000
_NATIVE_MILLION = {"opus": (4, 7), "sonnet": (5, 0), "haiku": (5, 5)}
_MODEL = re.compile(r"(opus|sonnet|haiku)-(\d{1,2})(?!\d)(?:[-.](\d{1,2})(?!\d))?")
# One large reply can carry the context a little past the point before the compaction starts.
_OVERSHOOT = 1.2
# A compaction this early was forced by something else than the window.
_LEAST_PLAUSIBLE = 50_000


@dataclass(frozen=True, slots=True)
class Gauge:
    """`tokens` is None when the context is unknown, and `limit` when auto-compaction is off."""

    tokens: int | None
    limit: int | None
    source: str

    @property
    def share(self) -> float | None:
        return self.tokens / self.limit if self.tokens is not None and self.limit else None


def estimate(
    tokens: int | None,
    model: str,
    version: str = "",
    *,
    configured: int | None = None,
    enabled: bool = True,
    window: int | None = None,
    observed: Sequence[int] = (),
) -> Gauge:
    """`observed` are the sizes at which this model's sessions last compacted by themselves, newest first."""
    if configured:
        return Gauge(tokens, configured, "your config")
    if not enabled:
        return Gauge(tokens, None, "Claude Code's settings")
    if window and window > _RESERVE:
        return Gauge(tokens, window - _RESERVE, "Claude Code's settings")
    recent = sorted([size for size in observed if size >= _LEAST_PLAUSIBLE][:5])
    if recent and (tokens or 0) <= (usual := recent[(len(recent) - 1) // 2]) * _OVERSHOOT:
        return Gauge(tokens, usual, "your recent auto-compactions")
    small = _SMALL_BEFORE_2_1 if version.startswith(("0.", "1.", "2.0.")) else _SMALL
    limits = (_LARGE,) if _has_million(model) else (small, _LARGE)
    limit = next((limit for limit in limits if (tokens or 0) <= limit * _OVERSHOOT), _WHOLE_MILLION)
    return Gauge(tokens, limit, "the usual point for this model")


def _has_million(model: str) -> bool:
    found = _MODEL.search(model)
    return "[1m]" in model or bool(found and (int(found[2]), int(found[3] or 0)) >= _NATIVE_MILLION[found[1]])
