"""Changing a JSON document so that every part whose value stays the same keeps its bytes."""

import json
from typing import Any, NamedTuple

from passdown.text.patterns import lazy

# What lies between two tokens: `,\n  ` or `: `
_BETWEEN = lazy(r"[ \t\r\n,:]*")
# The indentation of the first key on a line of its own: the tab in `{\n\t"model"`
_INDENT = lazy(r'\n([ \t]*)"')
_BLANK = " \t\r\n\ufeff"


class _Member(NamedTuple):
    """A member of an object, or an item of a list. `lead` is the comma and the space before it, and `label` its key
    with the colon."""

    lead: str
    label: str
    text: str
    key: str
    value: Any


def edited(document: str, new: dict[str, Any]) -> str:
    """The document, which is a valid object or blank, holding these values in its own indentation and line ends."""
    newline = "\r\n" if "\r\n" in document else "\n"
    if not document.strip(_BLANK):
        document = document.rstrip(" \t\r\n") + "{}" + newline
    start, end = document.index("{"), document.rindex("}") + 1
    text = document[start:end]
    old, found = json.loads(text), _INDENT.search(text)
    indent = found[1] if found else None if old else "  "
    return document[:start] + _edited(text, old, new, indent, newline) + document[end:]


def _edited(text: str, old: Any, new: Any, indent: str | None, margin: str) -> str:
    """`margin` starts a line at this value's depth. With no `indent` the document is on one line."""
    if old == new:
        return text
    if not (old and new and isinstance(old, dict | list) and type(old) is type(new)):
        return _written(new, indent, margin)
    members, closing = _members(text)
    inner = margin + (indent or "")
    lead = members[-1].lead if len(members) > 1 else "," + (members[0].lead or " ")
    opening, members[0] = members[0].lead, members[0]._replace(lead=lead)
    pieces = []
    if isinstance(old, dict) and isinstance(new, dict):
        for member in members:
            if member.key in new:
                changed = old[member.key] != new[member.key]
                value = _edited(member.text, member.value, new[member.key], indent, inner) if changed else member.text
                pieces.append((member.lead, member.label + value))
        pieces += [(lead, f"{json.dumps(key)}: {_written(new[key], indent, inner)}") for key in new if key not in old]
    else:
        for item in new:
            same = next((member for member in members if member.value == item), None)
            pieces.append((same.lead, same.text) if same else (lead, _written(item, indent, inner)))
    return text[0] + opening + pieces[0][1] + "".join(lead + piece for lead, piece in pieces[1:]) + closing


def _written(value: Any, indent: str | None, margin: str) -> str:
    return json.dumps(value, indent=indent, ensure_ascii=False).replace("\n", margin)


def _members(text: str) -> tuple[list[_Member], str]:
    """The members of a valid object or list, and the text after the last."""
    decoder, members, end = json.JSONDecoder(), [], 1

    def skip(position: int) -> int:
        gap = _BETWEEN.match(text, position)
        return gap.end() if gap else position

    while (start := skip(end)) < len(text) - 1:
        key, value_start = "", start
        if text[0] == "{":
            key, after_key = decoder.raw_decode(text, start)
            value_start = skip(after_key)
        value, value_end = decoder.raw_decode(text, value_start)
        members.append(_Member(text[end:start], text[start:value_start], text[value_start:value_end], key, value))
        end = value_end
    return members, text[end:]
