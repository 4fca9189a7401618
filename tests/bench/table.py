"""Measurements beside their references, printed as Markdown."""

from dataclasses import dataclass

HEADER = "| Work | passdown | Reference | Ratio | Budget | Holds |\n|---|---|---|---|---|---|"


@dataclass(frozen=True)
class Row:
    """The budget is a `ratio` to the reference, or else a `limit` in the row's own unit."""

    work: str
    value: float
    reference: str = ""
    reference_value: float | None = None
    ratio: float | None = None
    limit: float | None = None
    unit: str = "s"

    @property
    def holds(self):
        if self.ratio is not None:
            return self.value <= self.ratio * self.reference_value
        return self.limit is None or self.value <= self.limit

    def __str__(self):
        budget = f"≤ {self.ratio:g}×" if self.ratio else f"≤ {self._amount(self.limit)}" if self.limit else ""
        reference = f"{self.reference}: {self._amount(self.reference_value)}" if self.reference else ""
        ratio = f"{self.value / self.reference_value:.3g}×" if self.reference_value else ""
        verdict = ("yes" if self.holds else "**no**") if budget else ""
        return f"| {self.work} | {self._amount(self.value)} | {reference} | {ratio} | {budget} | {verdict} |"

    def _amount(self, value):
        if self.unit == "s":
            return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.0f} ms"
        return f"{value:.2f}%" if self.unit == "%" else f"{value:.0f} {self.unit}"
