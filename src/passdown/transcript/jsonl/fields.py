"""Fields of a record, whatever shape they really have."""

from typing import Any


def string(value: object) -> str:
    return value if type(value) is str else ""


def mapping(value: object) -> dict[str, Any]:
    return value if type(value) is dict else {}


def sequence(value: object) -> list[Any]:
    return value if type(value) is list else []


def count(value: object) -> int | None:
    if type(value) is not int and isinstance(value, float | str):
        whole = str(value).removesuffix(".0")
        value = int(whole) if len(whole) < 20 and whole.isdecimal() else None
    return value if type(value) is int and 0 <= value < 1 << 40 else None


def content_of(record: dict[str, Any]) -> object:
    """The content of the record's message."""
    return mapping(record.get("message")).get("content")


def blocks(content: object) -> list[dict[str, Any]]:
    """A message's content, which is a string or a list of blocks."""
    if type(content) is list:
        return [block for block in content if type(block) is dict]
    return [{"type": "text", "text": content}] if type(content) is str else []


def text_of(content: object) -> str:
    if type(content) is str:
        return content
    return "\n".join(string(block.get("text")) for block in blocks(content) if block.get("type") == "text")
