"""What one pane shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from passdown.catalog.model import Project, SessionEntry
from passdown.host.paths import tilde
from passdown.text.display import counted
from passdown.text.times import age
from passdown.ui.draw.markdown import markdown
from passdown.ui.draw.spans import BLANK, Block, Line, Span, joined, paragraph, spread, width_of


@dataclass(frozen=True, slots=True)
class PaneContent:
    """`digit` is the key that goes to it, `text` what is copied, `section` its position. With no blocks it is empty."""

    digit: str
    title: str
    tab: str
    blocks: Sequence[Block]
    text: str = ""
    count: int = 0
    section: int | None = None
    start: int = 0  # The block that it opens at.


def message_pane(title: str, *paragraphs: str) -> PaneContent:
    def draw(width: int) -> list[Line]:
        return [line for block in markdown("\n\n".join(paragraphs)) for line in block.draw(width)]

    return PaneContent("", title, title, [Block(draw)])


def project_panes(project: Project) -> list[PaneContent]:
    def row(entry: SessionEntry, width: int) -> list[Line]:
        handoffs = counted(len(entry.handoffs), "handoff") if entry.handoffs else ""
        return [spread([(entry.title, "")], [(f"{handoffs} {age(entry.updated):>4}", "muted")], width)]

    rows = [Block(partial(row, entry)) for entry in project.sessions]
    blocks = [paragraph((tilde(project.path), "code")), BLANK, *rows]
    return [PaneContent("", "Sessions", "Sessions", blocks, project.path, len(rows))]


def most_that_fits(parts: Sequence[tuple[int, Span]], width: int) -> Line:
    """The parts in order, giving up those of the highest rank first."""
    for rank in sorted({rank for rank, _ in parts}, reverse=True):
        if width_of(line := joined([span for at, span in parts if at <= rank])) <= width:
            break
    return spread(line, [], width)
