"""The size of the context over a whole session, in a fixed number of samples."""

from dataclasses import dataclass

_MOST_SAMPLES = 240


@dataclass(frozen=True, slots=True)
class Sample:
    """The context's size at one point, for the chart. `compacted` marks the first after a compaction."""

    tokens: int
    compacted: bool = False


class Chart:
    """Samples are a number of the transcript's lines apart. When it is full, every two become one."""

    def __init__(self) -> None:
        self.samples: list[Sample] = []
        self._stride, self._due, self._compacted = 0, 0, False

    def add(self, tokens: int, line: int) -> None:
        if line < self._due and not self._compacted:
            return
        self.samples.append(Sample(tokens, self._compacted))
        if len(self.samples) == _MOST_SAMPLES:
            pairs = zip(self.samples[::2], self.samples[1::2], strict=True)
            self.samples = [first if first.compacted else second for first, second in pairs]
            self._stride = line // len(self.samples)
        self._due, self._compacted = line + self._stride, False

    def mark_compaction(self, tokens: int | None, line: int) -> None:
        self._compacted = True
        if tokens:
            self.add(tokens, line)
