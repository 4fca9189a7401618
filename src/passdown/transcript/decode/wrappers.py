"""A message without its tags: what was typed, what was pasted, and nothing that a program put around them."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from passdown.text.notes import without_notes
from passdown.text.patterns import lazy
from passdown.transcript.jsonl.fields import blocks, string, text_of

# Where a prompt came from. `typed` is the person at the terminal, `human` the person through any app, and `script` a
# program on the SDK. `client` is text that Claude Code adds, and `other` is from a schedule, a job, a plugin or another
# session. Older records and the queue's entries leave it `unsaid`.
Source = Literal["typed", "human", "channel", "script", "unsaid", "client", "other"]

_ATTRIBUTES = r"""(?:\s{1,9}[\w:-]{1,40}=(?:"[^"\n]{0,400}"|'[^'\n]{0,400}'|[^\s"<>]{1,400})){0,20}"""
_OPENING_TAG = lazy(rf"\s*<([A-Za-z][\w-]{{1,40}}){_ATTRIBUTES}\s?>")  # <channel source="chat">
_LAST_CLOSING_TAG = lazy(r"</([A-Za-z][\w-]{1,40})>\Z")  # </system-reminder>
# <pasted_content id="e9c4">, </pasted_content id="e9c4">
_PASTE_TAG = lazy(r"<(/?)(pasted[-_](?:content|text))((?: [\w-]{1,40}=[^\s<>]{1,400}){0,20})>")
# system-reminder, ide_selection, session-start-hook
_CLIENT_BLOCK = lazy(r"system[-_]reminder|ide_\w+|local-command-caveat|[\w-]+-hook")
# system_instruction, relevant-memories, memory_context, environment_details
_APP_BLOCK = lazy(
    r"(?i)system(?:[-_][\w-]+)?|(?:[\w-]+[-_])?memories(?:[-_][\w-]+)?"
    r"|(?:relevant|recalled|retrieved|user|agent|long[-_]term)[-_]memory"
    r"|(?:app|environment|workspace|session|runtime|platform|editor|sender|injected|retrieved|recalled"
    r"|[\w-]*memory|(?:\w+[-_])?mem(?:os|0)?)[-_](?:context|instructions?|reminder|metadata|info|details|recall)"
)
# crm_context, memory. People write such tags too, so they go only from a script's prompt.
_SCRIPT_BLOCK = lazy(r"(?i)[\w-]+[-_](?:context|reminder|metadata|preamble|notice)|(?:[\w-]+[-_])?memory(?:[-_]\w+)?")
_PERSONS_BLOCK = lazy(r"user[-_](?:message|query|request|prompt|memory-input)")  # user_message
_IMAGE_NOTE = lazy(r"\[Image(?:: | source: )[^\n]*\]")  # [Image: source: /tmp/a.png]
# passdown's focus line when it went as a prompt: alone, or glued to what stood in the box.
# Add a header/compact In the summary, keep…
_FOCUS_LINE = lazy(
    r"(?:\A|(?<=[\w.!?]))/compact "
    r"(?:In the summary, |Where I am heading next: |Keep word for word: )[^\n]{0,2000}+\s*\Z"
)
_LONE_RETURN = lazy(r"\r(?!\n)")  # A terminal can end each pasted line with a carriage return alone.
_MOST_BLOCKS = 32
_SENTENCE_ENDS = (".", "!", "?", ":", "。", "！", "？", "：")


class Unwrapped(NamedTuple):
    """`pastes` are parts of `text`, in its order, and `beside` is what was typed around them."""

    text: str
    pastes: tuple[str, ...] = ()
    beside: str = ""


def prompt_text(content: object) -> str:
    """A message's text, less the content blocks that the client adds beside the person's own."""
    if type(content) is not list:
        return text_of(content)
    texts = [string(block.get("text")) for block in blocks(content) if block.get("type") == "text"]
    own = [text for text in texts if _without_blocks(text, "typed").strip() and not _IMAGE_NOTE.fullmatch(text)]
    return "\n".join(own)


def unwrap(text: str, source: Source) -> Unwrapped:
    """The person's part of a prompt. The closer its source is to the keyboard, the more of its tags are theirs."""
    if "\r" in text:
        text = _LONE_RETURN.sub("\n", text)
    if "<" not in text:
        return Unwrapped(_trimmed(_without_ours(text)))
    pieces = [(_without_ours(piece), pasted) for piece, pasted in _split_pastes(_without_blocks(text, source))]
    pieces = [(piece, pasted) for piece, pasted in pieces if not pasted or piece.strip()]
    whole = _trimmed("".join(piece for piece, _ in pieces))
    pastes = tuple(_trimmed(piece) for piece, pasted in pieces if pasted)
    typed = [piece.strip() for piece, pasted in pieces if not pasted and piece.strip()]
    return Unwrapped(whole, pastes, _joined(typed) if pastes else "")


def from_channel(text: str) -> str:
    """The messages in a channel's tags, without the client's advice around them. Empty when there is no such tag."""
    found, position = [], 0
    while (start := text.find('<channel source="', position)) >= 0:
        opening = _OPENING_TAG.match(text, start)
        begin = opening.end() if opening else text.find(">", start) + 1
        if not begin or (position := text.find("</channel>", begin)) < 0:
            break
        found.append(text[begin:position].strip())
    return "\n".join(found)


def _trimmed(text: str) -> str:
    """The text without blank space around it. The first of several lines keeps its indentation."""
    words = text.strip()
    if "\n" not in words:
        return words
    return text[: len(text) - len(text.lstrip())].rpartition("\n")[2] + words


def _joined(typed: list[str]) -> str:
    """What was typed around pastes. A paste in the middle of a sentence leaves a gap in it, and no new sentence."""
    parts = typed[:1]
    for words in typed[1:]:
        same_sentence = not parts[-1].endswith(_SENTENCE_ENDS) and words[0].islower()
        parts += (" … " if same_sentence else "\n", words)
    return "".join(parts)


def _without_ours(text: str) -> str:
    return without_notes(_FOCUS_LINE.sub("", text) if "/compact " in text else text)


def _is_added(name: str, source: Source) -> bool:
    """Whether a block of this name, at the edge of a prompt from this source, was put there by a program."""
    if source == "script" and _SCRIPT_BLOCK.fullmatch(name):
        return True
    return bool(_CLIENT_BLOCK.fullmatch(name) or (source != "typed" and _APP_BLOCK.fullmatch(name)))


def _without_blocks(text: str, source: Source) -> str:
    """Programs add blocks before a prompt and after it. One that stands among the person's words is theirs."""
    for _ in range(_MOST_BLOCKS):
        rest = _without_first_block(text, source)
        if source != "typed":
            rest = _without_last_block(rest, source)
        if len(rest) == len(text):
            break
        text = rest
    tag = _OPENING_TAG.match(text)
    if tag and source != "typed" and _PERSONS_BLOCK.fullmatch(tag[1]):
        inside, closing, after = text[tag.end() :].rpartition(f"</{tag[1]}>")
        return inside + after if closing else text
    return text


def _without_first_block(text: str, source: Source) -> str:
    tag = _OPENING_TAG.match(text)
    if not (tag and _is_added(tag[1], source)):
        return text
    _, closing, rest = text[tag.end() :].partition(f"</{tag[1]}>")
    return rest if closing else text


def _without_last_block(text: str, source: Source) -> str:
    closing = _LAST_CLOSING_TAG.search(text.rstrip()[-50:])
    if not (closing and _is_added(closing[1], source)):
        return text
    start = text.rfind(f"\n<{closing[1]}")
    tag = _OPENING_TAG.match(text, start) if start >= 0 else None
    return text[:start] if tag and text.count(closing[0], start) == 1 else text


def _split_pastes(text: str) -> Iterator[tuple[str, bool]]:
    """Typed and pasted text by turns, each with whether it was pasted. Tags inside a paste are part of it."""
    tags = list(_PASTE_TAG.finditer(text))
    last_start = {tag[0]: tag.start() for tag in tags}
    position = 0
    for tag in tags:
        if tag[1] or tag.start() < position or text[tag.start() - 1 : tag.start()] == "`":
            continue
        closings = (f"</{tag[2]}{tag[3]}>", f"</{tag[2]}>")
        closing = next((one for one in closings if last_start.get(one, 0) > tag.start()), "")
        # With no closing tag it is a paste that was cut short, or the person only names the tag.
        if closing or (tag[3] and text.startswith("\n", tag.end())):
            end = text.index(closing, tag.end()) if closing else len(text)
            yield text[position : tag.start()], False
            yield text[tag.end() : end].strip("\r\n"), True
            position = end + len(closing)
    yield text[position:], False
