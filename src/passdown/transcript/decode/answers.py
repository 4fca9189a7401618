"""The person's words inside a tool's result: answers to a question, and the reason for a refusal."""

from collections.abc import Iterable, Iterator

import orjson

from passdown.text.patterns import lazy
from passdown.transcript.decode.authorship import message_from
from passdown.transcript.decode.wrappers import unwrap
from passdown.transcript.events import Place, UserMessage
from passdown.transcript.jsonl.fields import mapping, sequence, string
from passdown.transcript.jsonl.records import Record

REFUSALS = ("The user doesn't want to", "Permission to use", "Permission for this", "User rejected")
ANSWERED = (
    "User has answered your question",
    "Your questions have been answered",
    "The user answered",
    "User response",
)

# To tell you how to proceed, the user said:
_REASON = lazy(r"[^\n]{0,400}?(?:how to proceed, the user said|following reason for the rejection):[ \t]*\n?")
_PAIR = lazy(r'(?m)(?:^|, )"([^\n]{1,1000}?)"="')  # "Which format?"="
_ANSWER_END = lazy(r'"(?: selected preview:| user notes:|\. (?:You can now|Read the)|\.?\s*\Z)')  # ". You can now
_NUMBER = lazy(r"(?m)^\d{1,2}\. ")  # 1.
_ANSWERED_SO_FAR = lazy(r'(?m)^- "([^\n]*)"\n  Answer: ([^\n]+)')  # - "Which format?"\n  Answer: CSV
_PLACEHOLDER = lazy(r"(?i)[(\[](?:no (?:answer|option|response)[\w ]*|notes only)[)\]]")  # (No answer provided)
# What a question tool says in place of an answer: No response after 60s. The user cancelled.
_UNANSWERED = lazy(
    r"(?i)no (?:answer|response)(?:\W*\Z| (?:after|within|from|was|received|provided))|\W*timed? ?out\b"
    r"|(?:the )?(?:question|request) timed out|(?:the )?user (?:cancel|declin|dismiss|did not|didn't)"
)
_TIMEOUT_KEYS = ("afkTimeoutMs", "timedOut", "timed_out")
_SAME_START = 30
_LONGEST_LISTING = 20_000


def answers_in(details: Record, at: Place) -> list[UserMessage]:
    """The answers in a result's structured part, with the notes that were typed beside a choice."""
    if any(details.get(key) for key in _TIMEOUT_KEYS):  # It holds whatever stood in the box, which was never sent.
        return []
    notes, pairs = mapping(details.get("annotations")), []
    for question, given in mapping(details.get("answers")).items():
        answer = string(given) or ", ".join(map(string, sequence(given)))
        note = string(mapping(notes.get(question)).get("notes")).strip()
        if _PLACEHOLDER.fullmatch(answer):
            answer = note
        elif note[:_SAME_START] in answer:  # Some clients repeat a typed answer as its note.
            answer = max(answer, note, key=len)
        else:
            answer += f"\n{note}"
        pairs.append((question, answer))
    return _messages([*pairs, ("", string(details.get("response")))], at)


def answers_told(text: str, at: Place, questions: tuple[str, ...]) -> list[UserMessage]:
    """The answers in the result of a question tool that gives only text."""
    if text.startswith("{"):
        try:
            told = mapping(orjson.loads(text))
        except orjson.JSONDecodeError:
            told = {}
        text = string(told.get("answer") or told.get("response") or told.get("text"))
        if not text or any(told.get(key) for key in _TIMEOUT_KEYS):
            return answers_in(told, at)
    elif text.startswith(ANSWERED):
        text = text.partition(":")[2].strip()
        if pairs := list(_quoted_pairs(text[:_LONGEST_LISTING])):
            return _messages(pairs, at)
        if text.startswith("1. "):
            answers = _NUMBER.split(text)[1:]
            return _messages(zip((*questions, *[""] * len(answers)), answers, strict=False), at)
    elif _UNANSWERED.match(text):
        return []
    return _messages([(" ".join(questions), text)], at)


def refusal_in(record: Record, output: str, at: Place) -> list[UserMessage]:
    """The reason that the person gave for refusing a call, or the answers so far if they broke off a question."""
    found = _REASON.match(output)
    reason = output[found.end() :].partition("\n\nNote: The user's next message")[0] if found else ""
    if reason.startswith("The user wants to clarify"):
        return _messages(_ANSWERED_SO_FAR.findall(reason), at)
    said = unwrap(string(record.get("userFeedback")) or reason, "human")
    return [message_from(said, at, "refusal")] if said.text else []


def _quoted_pairs(text: str) -> Iterator[tuple[str, str]]:
    found = list(_PAIR.finditer(text))
    for pair, end in zip(found, [*(later.start() for later in found[1:]), len(text)], strict=False):
        yield pair[1], _ANSWER_END.split(text[pair.end() : end])[0]


def _messages(pairs: Iterable[tuple[str, str]], at: Place) -> list[UserMessage]:
    answers = ((question, unwrap(answer, "typed")) for question, answer in pairs)
    return [
        message_from(said, at, "answer", question)
        for question, said in answers
        if said.text and not _PLACEHOLDER.fullmatch(said.text)
    ]
