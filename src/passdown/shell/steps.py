"""A shell line as the commands in it. It is read, never run, so a rough reading is enough."""

import re
from typing import NamedTuple

_LONGEST = 8000
_HEREDOC = re.compile(r"""<<-?[ \t]*["'\\]?(\w+)["']?""")
# A quote that never closes runs to the end, so that no character is read twice.
_TOKEN = re.compile(
    r"""[ \t]*+(?:(?P<skip>\#[^\n]*|\\\n|(?:\d|&)?(?:>>?|<<?<?)(?:&[\d-]|[ \t]*(?:"[^"\n]*"|[^\s;&|()]*)))"""
    r"""|(?P<operator>&&|\|\||\|&?|[;&\n()])"""
    r"""|(?P<word>(?:[^\s;&|()<>"'\\$]++|\$\([^()]*+\)|\$|\\.|"(?:[^"\\]++|\\.)*+"?|'[^']*+'?)++))""",
    re.DOTALL,
)
_SHELLS = ("bash", "sh", "zsh")
_KEYWORDS = frozenset(("do", "then", "else", "{", "}", "done", "fi"))


class Step(NamedTuple):
    """One pipeline: a command's words without redirections, those it is piped to, and the operator that follows.

    `writes` are the files that its output goes to. `subshell` numbers the brackets that it stands in, or is 0.
    """

    words: tuple[str, ...]
    filters: tuple[tuple[str, ...], ...]
    then: str
    writes: tuple[str, ...] = ()
    subshell: int = 0


def steps_of(line: str) -> list[Step]:
    steps: list[Step] = []
    pipeline: list[tuple[str, ...]] = []
    words: list[str] = []
    writes: list[str] = []
    depth = opened = subshell = 0
    for skipped, operator, word in (*_TOKEN.findall(_without_heredocs(line)[:_LONGEST]), ("", ";", "")):
        if word and (words or word not in _KEYWORDS):
            subshell = subshell if words or pipeline else depth and opened
            words.append(word)
        elif skipped.startswith(">") and "&" not in skipped:
            writes.append(skipped.lstrip("> \t"))
        if not operator:
            continue
        if operator in "()":
            opened += operator == "(" and not depth
            depth = depth + 1 if operator == "(" else max(0, depth - 1)
        if words:
            pipeline.append(tuple(words))
            words = []
        elif operator == "\n":
            continue
        if operator not in ("|", "|&", "(", ")") and pipeline:
            then = ";" if operator == "\n" else operator
            steps.append(Step(pipeline[0], tuple(pipeline[1:]), then, tuple(writes), subshell))
            pipeline, writes = [], []
    return [inner for step in steps for inner in _unnested(step)]


def _unnested(step: Step) -> list[Step]:
    """`bash -c "a && b" | tail` is `a`, then `b`, each piped to `tail`."""
    words = step.words
    if len(words) != 3 or words[0] not in _SHELLS or words[1] not in ("-c", "-lc") or words[2][0] not in "\"'":
        return [step]
    inner = [found._replace(filters=found.filters + step.filters) for found in steps_of(words[2][1:-1])]
    return [*inner[:-1], inner[-1]._replace(then=step.then)] if inner else []


def _without_heredocs(line: str) -> str:
    kept, position = [], 0
    while (opened := _HEREDOC.search(line, position)) and (body := line.find("\n", opened.end())) >= 0:
        kept.append(line[position:body])
        end = line.find(f"\n{opened[1]}", body)
        position = len(line) if end < 0 else end + 1 + len(opened[1])
    return "".join(kept) + line[position:]
