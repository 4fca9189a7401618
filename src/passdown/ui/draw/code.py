"""Highlighting code."""

from functools import cache, cached_property
from typing import TYPE_CHECKING

from passdown.ui.draw.spans import Line

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_ROLES = (
    ("Token.Comment", "muted italic"),
    ("Token.Keyword", "keyword"),
    ("Token.Operator.Word", "keyword"),
    ("Token.Literal.String", "good"),
    ("Token.Literal.Number", "warn"),
    ("Token.Name.Function", "accent"),
    ("Token.Name.Class", "accent"),
    ("Token.Name.Tag", "accent"),
    ("Token.Name.Builtin", "code"),
    ("Token.Generic.Inserted", "good"),
    ("Token.Generic.Deleted", "bad"),
)
_MOST_CHARACTERS = 12_000


class Code:
    """A fenced block. Making one loads its lexer, which is slow; it is lexed when one of its lines is first drawn."""

    def __init__(self, language: str, source: list[str]) -> None:
        self._source = source
        known = language and sum(map(len, source)) < _MOST_CHARACTERS and language.lower() in _languages()
        self._lexer = _lexer(language.lower()) if known else None

    @cached_property
    def lines(self) -> list[Line]:
        plain: list[Line] = [[(line, "")] for line in self._source]
        if self._lexer is None:
            return plain
        lines: list[Line] = [[]]
        for token, text in self._lexer.get_tokens("\n".join(self._source) + "\n"):
            for index, part in enumerate(text.split("\n")):
                if index:
                    lines.append([])
                lines[-1].append((part, _role(token)))
        # Some lexers drop or reorder what they cannot place.
        faithful = ["".join(text for text, _ in line) for line in lines[: len(plain)]] == self._source
        return lines if faithful else plain


@cache
def _role(token: object) -> str:
    return next((role for name, role in _ROLES if str(token).startswith(name)), "")


@cache
def _languages() -> frozenset[str]:
    from pygments.lexers import get_all_lexers  # Late, for the start-up budget.

    return frozenset(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases)


@cache
def _lexer(language: str) -> "Lexer":
    from pygments.lexers import get_lexer_by_name  # Late, for the start-up budget.

    return get_lexer_by_name(language, stripnl=False)
