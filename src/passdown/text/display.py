"""Making untrusted text safe to show, and small matters of wording."""

from collections.abc import Sequence

from passdown.text.patterns import lazy

# In UTF-16 units. Claude Code collapses a longer paste and sends it as an ordinary prompt.
PASTE_LIMIT = 800
# Likewise. Past 10,000 the client gives the agent a preview of a hook's output instead.
HOOK_LIMIT = 9_500

# A terminal's control sequence, such as the colour `ESC[31m`, or its command, such as the title `ESC]0;title BEL`.
_ESCAPES = lazy(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b(?:[()][0AB]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\))")
# Every line break but a plain newline, such as CR LF.
_BREAKS = lazy(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")
# Controls, the marks that reorder a line, and lone surrogates.
_UNSAFE = lazy(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """The text with nothing in it that a terminal would act on. Newlines and tabs stay."""
    if text.isprintable():
        return text
    return _UNSAFE.sub("\ufffd", _BREAKS.sub("\n", _ESCAPES.sub("", text)))


def one_line(text: str) -> str:
    """The text as one printable line with single spaces."""
    line = " ".join(harmless(text).split())
    return line if line.isprintable() else " ".join("".join(filter(str.isprintable, line)).split())


def shorten(text: str, length: int) -> str:
    """One line of at most `length` characters, cut between words where it has them."""
    line = one_line(text[: length * 8])
    if len(line) <= length and len(text) <= length * 8:
        return line
    cut = line[: length - 1]
    whole_words = cut.rpartition(" ")[0]
    return (whole_words if len(whole_words) > length * 0.6 else cut).rstrip(" ,;:.") + "…"


def utf16_length(text: str) -> int:
    """The length as Claude Code counts it."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def thousands(tokens: int) -> str:
    if tokens >= 999_500:
        return f"{tokens / 1e6:.1f}M"
    return f"{round(tokens / 1000)}k" if tokens >= 1000 else str(tokens)
