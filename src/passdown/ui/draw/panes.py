"""What one pane shows."""

from collections.abc import Sequence
from dataclasses import dataclass

from passdown.ui.draw.markdown import markdown
from passdown.ui.draw.spans import Block, Line, Span, fit, joined, spread, width_of

NAME_GAP = 2
YOU_SAID = "You said"


@dataclass(frozen=True, slots=True)
class PaneContent:
    """`digit` is the key that goes to it, `tab` its short title, and `text` what is copied.

    `section` is its position in the summary, and `facts` follow its title. A `leading` pane is shown whole first.
    """

    digit: str
    title: str
    tab: str
    blocks: Sequence[Block]
    text: str = ""
    count: int = 0
    section: int | None = None
    facts: str = ""
    leading: bool = False

    @property
    def name(self) -> str:
        return f"{self.digit} {self.tab}".strip()


def title_line(content: PaneContent, more: str, width: int, *, focused: bool, continued: bool) -> Line:
    """`─ 7 Pending Tasks · 3 ────── ↓ more ─`. The rule of the pane that has the focus is heavy."""
    rule: Span = ("━", "accent") if focused else ("─", "faint")
    facts = "continued" if continued else content.facts or str(content.count or "")
    name: Line = [(f"{content.digit} " if content.digit else "", "accent bold")]
    name += joined([(content.title, "accent bold" if focused else "muted" if continued else "bold"), (facts, "muted")])
    end: Line = [(f" {more} ", "muted"), rule] if more and width_of(name) + len(more) + 7 <= width else [rule]
    return spread([rule, (" ", ""), *fit(name, width - 5), (" ", "")], end, width, rule)


def names_line(contents: Sequence[tuple[int, PaneContent]], width: int) -> Line:
    """Folded panes that share a row, each with its position. Those that do not fit are counted."""
    for count in range(len(contents), 0, -1):
        line: Line = []
        for index, content in contents[:count]:
            click = f"@pane({index})"
            key = f"{content.digit} " if content.digit else ""
            line += [(" " * NAME_GAP, ""), (key, f"accent bold {click}"), (content.tab, click)]
        if hidden := len(contents) - count:
            line.append((f"{' ' * NAME_GAP}{hidden} more", f"muted @pane({contents[count][0]})"))
        if width_of(line) <= width:
            break
    return line


def message_pane(title: str, *paragraphs: str) -> PaneContent:
    def draw(width: int) -> list[Line]:
        return [line for block in markdown("\n\n".join(paragraphs)) for line in block.draw(width)]

    return PaneContent("", title, title, [Block(draw)])


def most_that_fits(parts: Sequence[tuple[int, Span]], width: int) -> Line:
    """The parts in order, giving up those of the highest rank first."""
    for rank in sorted({rank for rank, _ in parts}, reverse=True):
        if width_of(line := joined([span for at, span in parts if at <= rank])) <= width:
            break
    return spread(line, [], width)
