"""Standing instructions in the person's own words."""

import re
from dataclasses import dataclass

from passdown.transcript.events import Place, Said

_STANDING = re.compile(r"^(?:please )?(?:always|never|from now on)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Rule:
    """`text` is word for word. A rule is `clear` when it can hardly be anything else."""

    text: str
    clear: bool
    at: Place


def rules_in(said: Said) -> list[Rule]:
    sentences = re.split(r"(?<=[.!?])\s+|\n", said.text)
    return [Rule(sentence, True, said.at) for sentence in sentences if _STANDING.match(sentence)]
