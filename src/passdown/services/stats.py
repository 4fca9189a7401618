"""Counts a person's compactions, their focuses and the notes that went back."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby
from math import ceil
from statistics import median

from passdown.catalog.model import Project
from passdown.errors import PassdownError
from passdown.handoff.model import Handoff
from passdown.handoff.pending import pending_items, says_nothing
from passdown.handoff.sections import KEYS, body_of, split_sections
from passdown.text.display import thousands


@dataclass(frozen=True, slots=True)
class Week:
    """`start` is its Monday."""

    start: date
    compactions: int
    focused: int
    hook_focused: int


@dataclass(frozen=True, slots=True)
class Stats:
    """The field names are the JSON keys. `focused` is typed; `hook_focused` had a hook's focus and no typed one.

    `restored` counts the handoffs after which a note went back.
    """

    compactions: int
    auto: int
    manual: int
    focused: int
    hook_focused: int
    versions: int
    nine_headings: int
    median_length: int | None
    with_pending: int
    with_next_step: int
    median_pre_tokens: int | None
    median_post_tokens: int | None
    failed: int
    restored: int
    median_restored_length: int | None
    weeks: tuple[Week, ...]


def statistics(projects: Iterable[Project], read: Callable[[Handoff], str]) -> Stats:
    sessions = [entry for project in projects for top in project.sessions for entry in (top, *top.subagents)]
    handoffs = [handoff for entry in sessions for handoff in entry.handoffs]
    lengths, with_pending, with_next_step = [], 0, 0
    for handoff in handoffs:
        try:
            text = read(handoff)
        except PassdownError:
            continue
        sections = split_sections(text)
        lengths.append(len(text))
        with_pending += any(item.state == "open" for item in pending_items(body_of(sections, "pending")))
        with_next_step += not says_nothing(body_of(sections, "next"))
    focused, hook_focused = _focuses(handoffs)
    notes = [handoff.restored for handoff in handoffs if handoff.restored]
    return Stats(
        compactions=len(handoffs),
        auto=sum(handoff.trigger == "auto" for handoff in handoffs),
        manual=sum(handoff.trigger == "manual" for handoff in handoffs),
        focused=focused,
        hook_focused=hook_focused,
        versions=len({handoff.version for handoff in handoffs if handoff.version}),
        nine_headings=sum({key for key, _ in handoff.sections} >= set(KEYS) for handoff in handoffs),
        median_length=_median(lengths),
        with_pending=with_pending,
        with_next_step=with_next_step,
        median_pre_tokens=_median(handoff.pre_tokens for handoff in handoffs),
        median_post_tokens=_median(handoff.post_tokens for handoff in handoffs),
        failed=len({attempt for entry in sessions for attempt in entry.failed}),
        restored=len(notes),
        median_restored_length=_median(map(len, notes)),
        weeks=_weeks(handoffs),
    )


def figures(stats: Stats) -> list[tuple[str, str]]:
    """The figures that a person asks about, with their labels. The rest are only in the JSON."""

    def share(count: int) -> str:
        return f"{count:,} ({count / stats.compactions:.0%})" if stats.compactions else "0"

    rows = [
        ("Compactions", f"{stats.compactions:,}"),
        ("  automatic", share(stats.auto)),
        ("  manual", share(stats.manual)),
        ("With a focus", share(stats.focused + stats.hook_focused)),
        ("  typed", share(stats.focused)),
        ("  a hook's", share(stats.hook_focused)),
        ("Notes given back", share(stats.restored)),
    ]
    if stats.median_restored_length:
        rows.append(("  usual length", f"{stats.median_restored_length:,} characters"))
    if stats.median_pre_tokens:
        after = f" → {thousands(stats.median_post_tokens)}" if stats.median_post_tokens else ""
        rows.append(("Usual context", f"{thousands(stats.median_pre_tokens)}{after} tokens"))
    if stats.failed:
        rows.append(("Failed /compact", f"{stats.failed:,}"))
    return rows


def week_bar(week: Week, width: int) -> tuple[str, str, str]:
    """The typed, hook and unfocused parts of a bar. One focus among many still shows."""
    typed = min(ceil(week.focused * width / week.compactions), width - bool(week.hook_focused))
    hooked = min(ceil(week.hook_focused * width / week.compactions), width - typed)
    return "█" * typed, "▒" * hooked, "·" * (width - typed - hooked)


def _focuses(handoffs: Sequence[Handoff]) -> tuple[int, int]:
    """How many had a typed focus, and how many had only a hook's."""
    return sum(bool(h.focus) for h in handoffs), sum(bool(h.hook_focus and not h.focus) for h in handoffs)


def _median(values: Iterable[int | None]) -> int | None:
    known = [value for value in values if value is not None]
    return round(median(known)) if known else None


def _weeks(handoffs: Sequence[Handoff]) -> tuple[Week, ...]:
    def monday(handoff: Handoff) -> date:
        day = date.fromtimestamp(handoff.time)
        return day - timedelta(days=day.weekday())

    dated = sorted((handoff for handoff in handoffs if handoff.time), key=lambda handoff: handoff.time)
    weeks = ((start, list(members)) for start, members in groupby(dated, monday))
    return tuple(Week(start, len(members), *_focuses(members)) for start, members in weeks)
