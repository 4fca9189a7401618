"""The size of the context over a whole session, in a fixed number of samples."""

from dataclasses import dataclass

_MOST_SAMPLES = 240


@dataclass(frozen=True, slots=True)
class Sample:
    """The context's size at one point, for the chart. `compacted` marks the first after a compaction."""

    tokens: int
    compacted: bool = False


class Chart:
    """The context over the whole session. When it is full, every two samples become one."""

    def __init__(self) -> None:
        self.samples: list[Sample] = []
        self._stride, self._skipped, self._compacted = 1, 0, False

    def add(self, tokens: int) -> None:
        self._skipped += 1
        if self._skipped < self._stride and not self._compacted:
            return
        self.samples.append(Sample(tokens, self._compacted))
        self._skipped, self._compacted = 0, False
        if len(self.samples) == _MOST_SAMPLES:
            pairs = zip(self.samples[::2], self.samples[1::2], strict=True)
            self.samples = [first if first.compacted else second for first, second in pairs]
            self._stride *= 2

    def compact(self, tokens: int | None) -> None:
        self._compacted = True
        if tokens:
            self.add(tokens)
