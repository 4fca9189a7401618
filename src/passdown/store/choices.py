"""The composer's choices as the store holds them."""

from collections.abc import Iterator, Mapping

import orjson

from passdown.focus.model import Choices

_HASHED = "#"


class _Ticks(Mapping[str, bool]):
    """Ticks whose keys were stored as hashes, because a key holds its item's text. The plain key still finds them."""

    def __init__(self, stored: dict[str, bool]) -> None:
        self._stored = stored

    def __getitem__(self, key: str) -> bool:
        return self._stored[key if key in self._stored else _hashed(key)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored)

    def __len__(self) -> int:
        return len(self._stored)


def encode(choices: Choices, *, with_text: bool) -> str:
    """The heading is kept either way: like a pin, it was typed into passdown and not into the session."""
    ticks = {key if with_text else _hashed(key): ticked for key, ticked in choices.ticks.items()}
    edited, edited_from, line = (choices.edited, choices.edited_from, choices.edited_at) if with_text else (None, "", 0)
    stored = {"ticks": ticks, "heading": choices.heading, "edited": edited, "from": edited_from, "line": line}
    return orjson.dumps(stored).decode()


def decode(stored: str) -> Choices | None:
    """The choices that a row holds, or None if the row is damaged."""
    try:
        match {"line": 0, **orjson.loads(stored)}:
            case {
                "ticks": dict(ticks),
                "heading": str(heading),
                "edited": str() | None as edited,
                "from": str(edited_from),
                "line": int(line),
            }:
                hashed = any(key.startswith(_HASHED) for key in ticks)
                return Choices(_Ticks(ticks) if hashed else ticks, heading, edited, edited_from, line)
    except (ValueError, TypeError):
        pass
    return None


def _hashed(key: str) -> str:
    from hashlib import sha256  # Late: few stores need it, and every hook has a start-up budget.

    return key if key.startswith(_HASHED) else _HASHED + sha256(key.encode(errors="replace")).hexdigest()[:16]
