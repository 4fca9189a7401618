"""Passwords that are known by the user's name beside them: in a pair, a password file's line, or a table's column."""

from collections.abc import Iterator
from itertools import accumulate

from passdown.text.patterns import lazy
from passdown.text.secrets.names import STEM, NameKind, lower_case, secret_names
from passdown.text.secrets.values import (
    Span,
    is_description,
    is_issued,
    is_placeholder,
    is_unlike_a_name,
    real_value_at,
)

# What stands before a password, in lower case: `log in as bob / `, `admin / `, `bob@example.com:`
_USER = lazy(
    r"(?P<login>(?:log ?in|sign ?in|credentials|creds|user(?:name)? ?/ ?pass(?:word)?)\b"
    r"(?:[ \w]{0,24}(?::| is| are| as| with| using))?\*{0,2}\s[`\"'(]?[\w.@+-]{1,60}[`\"']?(?: ?/ ?|:))"
    r"|(?P<account>(?:admin|administrator|root|postgres|@[\w-]{1,60}(?:\.[\w-]{1,60}){1,4})[`\"'*]{0,2} / )"
    r"|(?:admin|root|postgres|sa|guest|demo|test|user|@[\w-]{1,60}(?:\.[\w-]{1,60}){1,4})[`\"'*]{0,2}(?: / |[/:])"
)
# A line of .pgpass: db.example.com:5432:shop:app:VALUE
_PGPASS = lazy(
    r"(?<![^\s\"'`])(?:[\w.-]{1,200}|\*):(?:\d{4,5}|\*)(?::(?:[A-Za-z_][\w.@-]{0,62}|\*)){2}:(?![\da-f]{1,4}[:/])"
    r"((?:\\.|[^\s:\"'`\\]){3,200})(?![^\s\"'`])"
)
# An entry of .netrc: machine example.com login app password VALUE
_NETRC = lazy(r"machine \S{1,200}\s{1,20}login \S{1,80}\s{1,20}password (\S{1,200})")
# The ways that a table parts its cells: | app | VALUE |, a tab, app,VALUE, or several spaces.
_SEPARATORS = ("|", "│", "\t", ",", ";", "  ")
_USER_HEADING = lazy(r"(?i)user|login|account|e-?mail")  # Username
_LONGEST_ROW = 2000
_LONGEST_HEADING = 30


def account_passwords(text: str) -> Iterator[Span]:
    for user in _USER.finditer(lower_case(text)) if "/" in text or ":" in text else ():
        before = text[max(0, user.start() - 1) : user.start()]
        if user[0][0] != "@" and (before.isalnum() or before in ("/", ".", "-", "_")):
            continue
        value = real_value_at(text, user.end())
        if value and is_unlike_a_name(value.text) and _is_password(value.text, user.lastgroup):
            yield value.span
    for found in _PGPASS.finditer(text) if text.count(":") >= 4 else ():
        if not is_placeholder(found[1], generic=True):
            yield found.span(1)
    yield from (found.span(1) for found in _NETRC.finditer(text) if not is_placeholder(found[1], generic=True))


def _is_password(word: str, context: str | None) -> bool:
    """The less the words before it say of an account, the more it takes: admin/page2 and postgres:16alpine are none."""
    if context == "login":
        return True
    if not set(word).isdisjoint(":=(<[{?"):
        return False
    has_digit, has_sign = any(map(str.isdecimal, word)), not set(word).isdisjoint("!@#$%^&*")
    if context == "account":
        return has_digit or has_sign
    return has_digit and (has_sign or word != word.lower()) and "-" not in word


def table_columns(text: str) -> Iterator[Span]:
    """The cells under a heading such as "Password", in each row that has as many cells as the headings."""
    lines = text.split("\n")
    separator, width, has_users = "", 0, False
    columns: dict[int, NameKind] = {}
    previous = ""
    for line, start in zip(lines, accumulate((len(line) + 1 for line in lines), initial=0), strict=False):
        if line.strip() and not any(map(str.isalnum, line)):
            continue  # A rule between rows.
        if columns and len(cells := _cells(line, separator)) == width:
            for column, kind in columns.items():
                offset, cell = cells[column]
                if _is_secret_cell(cell, kind, has_users):
                    yield start + offset, start + offset + len(cell)
        else:
            columns = {}
            separator = next((one for one in _SEPARATORS if one in line.strip()), "")
            if separator and STEM.search(line.lower()):
                headings = [cell for _, cell in _cells(line, separator)]
                is_first_row = len(_cells(previous, separator)) != len(headings) or separator in (",", ";")
                if is_first_row and not line.rstrip().endswith((",", ";")):
                    width, has_users = len(headings), bool(_USER_HEADING.search(line))
                    columns = _secret_columns(headings, has_users)
        previous = line


def _cells(line: str, separator: str) -> list[tuple[int, str]]:
    """Each cell's text without its padding and quotes, and where that starts."""
    cells, offset = [], 0
    for padded in line.split(separator) if len(line) <= _LONGEST_ROW else ():
        cell = padded.strip().strip("`\"'").removeprefix("**").removesuffix("**")
        if cell or separator != "  ":
            cells.append((offset + padded.index(cell), cell))
        offset += len(padded) + len(separator)
    return cells


def _secret_columns(headings: list[str], has_users: bool) -> dict[int, NameKind]:
    """The kind of secret in each column that holds one. Empty if the row is code or prose."""
    if any(len(heading) > _LONGEST_HEADING or not set(heading).isdisjoint("=:{}") for heading in headings):
        return {}
    if any(heading.count("(") != heading.count(")") for heading in headings):  # They are a call's arguments.
        return {}
    return {
        column: "password" if name.text.lower() == "pass" else name.kind
        for column, heading in enumerate(headings)
        for name in secret_names(heading)
        if name.end == len(heading.partition(" (")[0]) and heading.count(" ") < 3
        if name.kind != "vague" or (name.text.lower() == "pass" and has_users)
    }


def _is_secret_cell(cell: str, kind: NameKind, has_users: bool) -> bool:
    """Beside a column of users, a plain word can be a password too."""
    if " " in cell or not real_value_at(cell, 0):
        return False
    if kind == "token":
        return len(cell) >= 12 and is_issued(cell)
    return is_unlike_a_name(cell) or (has_users and len(cell) >= 4 and cell.isalnum() and not is_description(cell))
