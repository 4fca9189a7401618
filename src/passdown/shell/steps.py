"""Splits a shell line into pipelines. The line is never run, so a rough reading is enough."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from passdown.text.patterns import lazy

_LONGEST_LINE = 8000
_MOST_STEPS = 60
_KEYWORDS = ("do", "then", "else", "{", "}", "done", "fi")
# CI=1
ASSIGNMENT = lazy(r"[A-Za-z_]\w*=")
# <<'EOF'
_HEREDOC = lazy(r"""<<-?[ \t]*["'\\]?(\w+)["']?""")
# One of: a comment or a redirection (`2>&1`, `> log`), an operator (`&&`), a word (`-k'a or b'`).
# A quote that never closes runs to the end, so that no character is read twice.
_TOKEN = lazy(
    r"""[ \t]*+(?:(\#[^\n]*|\\\n|(?:\d|&)?(?:>>?|<<?<?)(?:&[\d-]|[ \t]*(?:"[^"\n]*"|[^\s;&|()]*)))"""
    r"""|(&&|\|\||\|&?|[;&\n()])"""
    r"""|((?:[^\s;&|()<>"'\\$]++|\$\([^()]*+\)|\$|\\.|"(?:[^"\\]++|\\.)*+"?|'[^']*+'?)++))""",
    re.DOTALL,
)


class Step(NamedTuple):
    """One pipeline: the first command's words, the commands that it is piped to, and the operator that follows."""

    words: tuple[str, ...]
    filters: tuple[tuple[str, ...], ...]
    then: str
    writes: tuple[str, ...]  # The files that its output is redirected to.


def steps_of(line: str) -> list[Step]:
    steps: list[Step] = []
    pipeline: list[tuple[str, ...]] = []
    words: list[str] = []
    writes: list[str] = []
    for skipped, operator, word in (*_TOKEN.findall(_without_heredocs(line)[:_LONGEST_LINE]), ("", ";", "")):
        if word and (words or word not in _KEYWORDS):
            words.append(word)
        elif skipped.startswith(">") and "&" not in skipped:
            writes.append(skipped.lstrip("> \t"))
        if not operator or (operator == "\n" and not words):
            continue
        if words:
            pipeline.append(tuple(words))
            words = []
        if operator not in ("|", "|&", "(", ")") and pipeline:
            steps.append(Step(pipeline[0], tuple(pipeline[1:]), operator, tuple(writes)))
            pipeline, writes = [], []
    return steps[:_MOST_STEPS]


def operands_of(arguments: Sequence[str], takes_value: Container[str] = ()) -> list[str]:
    """The arguments that are neither options nor the values of the options in `takes_value`."""
    pairs = zip(("", *arguments), arguments, strict=False)
    return [word for before, word in pairs if not word.startswith("-") and before not in takes_value]


def _without_heredocs(line: str) -> str:
    kept, position = [], 0
    while (opened := _HEREDOC.search(line, position)) and (body := line.find("\n", opened.end())) >= 0:
        kept.append(line[position:body])
        end = line.find(f"\n{opened[1]}", body)
        position = len(line) if end < 0 else end + 1 + len(opened[1])
    return "".join(kept) + line[position:]
