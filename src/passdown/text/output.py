"""Telling a program's output from what a person wrote. In doubt, a line is not output."""

from collections.abc import Sequence

from passdown.text.patterns import lazy
from passdown.text.sentences import unbulleted

# A shorter run may be an example that the words around it need.
LONG_RUN = 20
_TOKENS_READ = 40
_CHARACTERS_READ = 2000
# `totals,`, `(don't)`, `tax_rate`, or anything with a letter of a script that is written without spaces or
# with combining marks.
_WORD = lazy(r"\W{0,3}[^\W\d][\w'’-]*+\W{0,3}|.*[\u0300-\u036f\u0590-\u1cff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af].*")
# `src/export.py`, `@docs/plan.md`, `C:\work\a.txt`, `ann@example.com` or `https://example.com/a?b=1`.
_PATH_OR_ADDRESS = lazy(r"\W{0,2}(?:https?://\S++|(?:[A-Za-z]:|[^\W\d]|[~./@])[\w@~./\\\[\]*+-]*+\W{0,2})")
# `| a | 1 |`, `a | 1 | 2`, `a,1,2`, or cells with tabs between them.
_TABLE_ROW = lazy(r"[|│].*[|│]$|[^|]*+\|[^|]*+\||[^\t]++\t|[^,;\"{]*+(?:[,;](?! )[^,;]*+){2}")


def is_output(line: str) -> bool:
    """Whether most of the line is not words, and it is no list item, table row, path or address."""
    line = line[:_CHARACTERS_READ].strip()
    if not line or unbulleted(line) != line or _TABLE_ROW.match(line):
        return False
    tokens = line.split()[:_TOKENS_READ]
    others = [token for token in tokens if not _WORD.fullmatch(token)]
    return len(others) * 2 > len(tokens) and not all(map(_PATH_OR_ADDRESS.fullmatch, others))


def output_runs(lines: Sequence[str], least: int = LONG_RUN) -> list[range]:
    """The places of each run of at least that many lines of output. An empty line neither counts nor ends a run."""
    runs = []
    members: list[int] = []
    for place, line in enumerate([*lines, "end"] if len(lines) >= least else ()):
        if is_output(line):
            members.append(place)
        elif line.strip():
            if len(members) >= least:
                runs.append(range(members[0], members[-1] + 1))
            members = []
    return runs
