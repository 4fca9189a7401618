"""Escaping text, so that Claude Code's input box takes it as a plain prompt."""

import os
import re

from passdown.text.display import harmless
from passdown.text.patterns import lazy

# A space in front would not do: the client trims it before it looks for a command.
_LEAD = "Text:\n"
_QUITS = ("exit", "quit", ":q", ":q!", ":wq", ":wq!")
# Only some clients give these a meaning, and only as the very first character.
_MODES = ("#", "&")
# `@src/app.py`, `@"my notes.txt"`
_MENTION = lazy(r'(?<![^\s。、？！])@(?:"([^"\n]{1,1000})"|([^\s#]{1,1000}))')
# A line that is only `/tmp/chart.png`
_IMAGE = lazy(r"^[ \t]*+['\"]?/.*\.(?:png|jpe?g|gif|webp)['\"]?[ \t]*$", re.IGNORECASE | re.MULTILINE)


def as_plain_text(text: str, cwd: str) -> str:
    """The text with no control character, and changed only where a client in `cwd` would act on it.

    It would run a command, quit, attach a file that `@` names, or put an image in place of its path.
    """

    def escaped(mention: re.Match[str]) -> str:
        name = mention[1] or mention[2]
        spellings = (name, name.rstrip(".,;:!?)]}'\"`*"))
        attaches = any(path and os.path.exists(os.path.join(cwd, os.path.expanduser(path))) for path in spellings)
        return f"\\{mention[0]}" if attaches else mention[0]

    text = _IMAGE.sub(r"`\g<0>`", _MENTION.sub(escaped, harmless(text).strip("\n").rstrip()))
    opening = text.replace("\ufeff", " ").lstrip()
    if opening.startswith(("/", "!")) or opening.lower() in _QUITS:
        text = _LEAD + text
    elif text.startswith(_MODES):
        text = f" {text}"
    # Enter would make a line break of a last backslash, and complete a last mention.
    return f"{text} " if text.endswith("\\") or "".join(text.rsplit(maxsplit=1)[-1:]).startswith("@") else text
