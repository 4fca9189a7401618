"""The person's words inside a tool's result: answers to a question, and the reason for a refusal.

All but a plain answer to an MCP tool are known from the result alone, so that one record can be read by itself.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from passdown.text.patterns import lazy
from passdown.transcript.decode.wrappers import unwrap
from passdown.transcript.events import Place, UserMessage
from passdown.transcript.jsonl.fields import mapping, sequence, string

REFUSALS = ("The user doesn't want to", "Permission to use", "Permission for this", "User rejected")
ANSWERED = (
    "User has answered your question",
    "Your questions have been answered",
    "The user answered",
    "User response",
)

_REASON = lazy(r"(?:the user said|reason for the rejection):\s*")
_PAIR = lazy(r'(?:^|, )"([^\n]{1,1000}?)"="', re.MULTILINE)
_CLOSING = lazy(r'"(?: selected preview:| user notes:|\. (?:You can now|Read the)|\.?\s*\Z)')
_NUMBER = lazy(r"^\d{1,2}\. ", re.MULTILINE)
_ANSWERED_SO_FAR = lazy(r'^- "([^\n]*)"\n  Answer: ([^\n]+)', re.MULTILINE)
_NO_ANSWER = lazy(r"\(?no (?:answer|option|response)|\(notes only\)|(?:the )?user (?:cancel|declin|dismiss|did)", re.I)
_LONGEST_LISTING = 20_000


def answers_in(details: dict[str, Any], at: Place) -> list[UserMessage]:
    """From a result's structured part, with the notes that were typed beside a choice."""
    notes = mapping(details.get("annotations"))
    pairs = []
    for question, given in mapping(details.get("answers")).items():
        answer = (string(given) or ", ".join(map(string, sequence(given)))).strip()
        note = string(mapping(notes.get(question)).get("notes")).strip()
        if note[:30] not in answer:
            answer = note if _NO_ANSWER.match(answer) else f"{answer}\n{note}"
        pairs.append((question, answer))
    return _messages(pairs, at)


def answers_told(text: str, at: Place, questions: tuple[str, ...] = ()) -> list[UserMessage]:
    """From a result that is only text. `questions` are the call's, where it is known."""
    if text.startswith("{"):
        try:
            told = mapping(orjson.loads(text))
        except orjson.JSONDecodeError:
            told = {}
        text = string(told.get("answer") or told.get("response") or told.get("text"))
        if not text:
            return answers_in(told, at)
    if text.startswith(ANSWERED):
        text = text.partition(":")[2].strip()
        if pairs := list(_quoted_pairs(text[:_LONGEST_LISTING])):
            return _messages(pairs, at)
        if text.startswith("1. "):
            return _messages(zip((*questions, *[""] * 20), _NUMBER.split(text)[1:], strict=False), at)
    return _messages([(" ".join(questions), text)], at)


def refusal_in(output: str, at: Place) -> list[UserMessage]:
    if not (found := _REASON.search(output)):
        return []
    reason = output[found.end() :].partition("\n\nNote: The user")[0]
    if reason.startswith("The user wants to clarify"):
        return _messages(_ANSWERED_SO_FAR.findall(reason), at)
    return [said._replace(via="refusal") for said in _messages([("", reason)], at)]


def _quoted_pairs(text: str) -> Iterator[tuple[str, str]]:
    found = list(_PAIR.finditer(text))
    for pair, end in zip(found, [*(later.start() for later in found[1:]), len(text)], strict=False):
        yield pair[1], _CLOSING.split(text[pair.end() : end])[0]


def _messages(pairs: Iterable[tuple[str, str]], at: Place) -> list[UserMessage]:
    spoken = ((question, unwrap(answer, typed=True)) for question, answer in pairs if not _NO_ANSWER.match(answer))
    return [
        UserMessage(at, said.text, "answer", question, pastes=said.pastes, beside=said.beside)
        for question, said in spoken
        if said.text
    ]
