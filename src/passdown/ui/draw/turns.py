"""A turn of the conversation."""

from passdown.text.times import seconds, when
from passdown.transcript.conversation import Turn
from passdown.ui.draw.markdown import Marks, markdown, verbatim
from passdown.ui.draw.spans import Block, Line, fit, highlighted, spread


def turn_text(turn: Turn) -> str:
    return "\n\n".join(filter(None, (turn.text, turn.result)))


def draw_turn(turn: Turn, unfolded: bool, marks: Marks, cwd: str, width: int) -> list[Line]:
    arrow, stamp = "▾ " if unfolded else "▸ ", (when(seconds(turn.timestamp)), "muted")
    if turn.kind == "prompt":
        who: Line = [("You", "accent bold"), (f" · {turn.title}" if turn.title else "", "muted")]
        return [spread(who, [stamp], width), *_under([("┃ ", "accent")], verbatim(turn.text, marks), width)]
    if turn.kind == "reply":
        return _under([("  ", "")], markdown(turn.text, marks), width)
    if turn.kind == "compaction":
        rule = spread([(f"{arrow}Compaction ", "warn bold")], [(" ", ""), stamp], width, ("━", "warn"))
        return [rule, *(_under([("  ", "")], markdown(turn.text, marks), width) if unfolded else [])]
    name, _, subject = turn.title.partition(" ")
    subject = subject.replace(f"{cwd}/", "").replace(f"{cwd}\\", "") if cwd else subject
    title: Line = [(f"  {arrow}", "muted"), ("✗ " * turn.failed, "bad"), (name, "code"), (f" {subject}", "muted")]
    lines = [fit(highlighted(title, marks.pattern), width)]
    if unfolded:
        lines += _under([("  │ ", "faint")], verbatim(turn.text, marks, "muted") if turn.text else [], width)
        lines += _under([("  │ ", "faint")], verbatim(turn.result or "(no output)", marks), width)
    return lines


def _under(margin: Line, blocks: list[Block], width: int) -> list[Line]:
    return [[*margin, *line] for block in blocks for line in block.draw(max(4, width - len(margin[0][0])))]
