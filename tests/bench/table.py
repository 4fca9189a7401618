"""Measurements beside their references, printed as Markdown."""

from dataclasses import dataclass
from statistics import median

HEADER = "| Work | passdown | Reference | Ratio | Budget | Holds |\n|---|---|---|---|---|---|"


@dataclass(frozen=True)
class Row:
    """The budget is a `ratio` to the reference, or else a `limit` in the row's own unit.

    A value and its reference may be lists, with a figure for each run. Then their medians are shown, and the budget
    holds if it holds for those.
    """

    work: str
    value: float | list[float]
    reference: str = ""
    reference_value: float | list[float] | None = None
    ratio: float | None = None
    limit: float | None = None
    unit: str = "s"

    @property
    def holds(self):
        limit = self.ratio * median(_runs(self.reference_value)) if self.ratio else self.limit
        return limit is None or median(_runs(self.value)) <= limit

    def __str__(self):
        value = median(_runs(self.value))
        usual = median(_runs(self.reference_value or 0))
        budget = f"≤ {self.ratio:g}×" if self.ratio else f"≤ {self._amount(self.limit)}" if self.limit else ""
        reference = f"{self.reference}: {self._amount(usual)}" if self.reference else ""
        ratio = f"{value / usual:.3g}×" if usual else ""
        verdict = "yes" if self.holds else "**no**"
        return f"| {self.work} | {self._amount(value)} | {reference} | {ratio} | {budget} | {budget and verdict} |"

    def _amount(self, value):
        if self.unit == "s":
            return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.0f} ms"
        return f"{value:.2f}%" if self.unit == "%" else f"{value:.0f} {self.unit}"


def _runs(value):
    return value if isinstance(value, list) else [value]
