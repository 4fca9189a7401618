"""Where a sentence begins and ends, in any script."""

import re

_BULLET = re.compile(r"\s*+(?:(?:[-*+•]|\d{1,3}[.)])\s+|\d{1,3}、)")
_SENTENCE_END = re.compile(
    r"(?<=[.!?*\"”)。！？।])(?:"  # Rules out most positions at once.
    r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\bcf\.)(?<!\.\.)(?<!\s\d\.)(?<!^\d\.)\s+"
    r"|(?<=[.!?]\*\*)\s+|(?<=[.!?][\"”)])\s+(?=[A-Z])|(?<=[。！？।])(?![」』”）\"。！？])\s*)"
)


def split_sentences(line: str) -> list[str]:
    """No sentence ends inside a quotation or inline code."""
    found: list[str] = []
    paired = not (line.count('"') % 2 or line.count("`") % 2)
    for piece in filter(None, _SENTENCE_END.split(line)):
        if found and paired and (found[-1].count('"') % 2 or found[-1].count("`") % 2):
            found[-1] += f" {piece}"
        else:
            found.append(piece)
    return found


def unbulleted(line: str) -> str:
    """The line less its bullet or number, if it has one."""
    bullet = _BULLET.match(line)
    return line[bullet.end() :] if bullet else line
