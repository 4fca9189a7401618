"""Finds the lines that are surely language, and not code, a table or a program's output.

A line in doubt is not prose, and for `output.py` it is not output either: that decides what a note may leave out.
"""

from collections.abc import Iterator

from passdown.text.fences import Fence, lines_and_fences
from passdown.text.patterns import lazy
from passdown.text.sentences import unbulleted
from passdown.text.words import FIRST_WIDE

# How a line begins that nobody wrote as a sentence.
_PASTED = lazy(
    # A prompt, a frame or code: "$ make", "│ total", "// note". "@app.py fails" is a sentence.
    r"```|[>$%|{}<+⎿●⏺❯✓✗×\u2500-\u259f]|@(?![\w./-]+ \w)|//|/\*|[-=_*~]{3}|\"[^\"]{1,40}\":"
    # A log: "12:00:01 retried", "Feb  9 09:00", "[worker] retried", "INFO ready".
    r"|\[?\d{2,4}[-/:]\d\d[-/:]\d\d|[A-Z][a-z]{2} +\d{1,2} \d\d:|\[\w{1,20}\] "
    r"|(?:FAIL|FAILED|PASS|ERROR|WARN|INFO|DEBUG)\b|npm (?:ERR|WARN)"
    # A wordy log: "web-1  | Waiting", "#12 4.21 Downloading", "I0304 10:00:01", "time=12 level=info".
    r"|\S{1,60} +\| |#\d+ [\d\[]|[A-Z]\d{4} \d\d:|[\w.]{1,40}=\S*+ [\w.]{1,40}="
    # An error: "KeyError: 'vat'", "at render (app.js)", "tax.py:12: unused".
    r"|(?:[\w.]{0,40}(?:Error|Exception)|error|warning|fatal|panic|hint|remote|go):"
    r"|Traceback|File \"|at \S{1,200} \(|\S{1,200}:\d{1,6}:"
    # Git: "commit 1a2b3c4", "[main 1a2b3c4] Export", "2 files changed".
    r"|commit [0-9a-f]{7}|diff --git|Author:|Date:|\[\S{1,80} [0-9a-f]{7,12}\]|\d+ files? changed"
    r"|(?:create|delete) mode \d"
)
# "(don't),", "read/write", "`tax_rate`", "12%"
_WORD = lazy(r"[(\"'“¿¡*_]*[^\W\d_]+(?:['’/-][^\W\d_]+)*[)\"'”*_.,;:!?…]*|`.*|.*`\W*|[-–—]|\d+\W?")
_LONGEST_WORD = 400
_WORDS_READ = 40
_LONGEST_LINE = 2000


def prose_lines(text: str) -> Iterator[str]:
    """The lines written as language, less their bullets. Code, a table, a quotation or output gives an empty line."""
    for whole in lines_and_fences(text):
        if isinstance(whole, Fence):
            yield from ("", "")
        elif line := whole[:_LONGEST_LINE].strip():
            bullet, line = unbulleted(line) != line, unbulleted(line)
            # A run of spaces is where a terminal's lines were pasted into a sentence.
            line, pasted, _ = line.partition("   ")
            yield line if line and (bullet or not whole.startswith(("    ", "\t"))) and _is_prose(line) else ""
            if pasted:
                yield ""


def _is_word(word: str) -> bool:
    if word.isalpha() and len(word) < _LONGEST_WORD:
        return True
    if not word.isascii() and (word[0].isalpha() or max(word) >= FIRST_WIDE):
        return True
    return len(word) < _LONGEST_WORD and bool(_WORD.fullmatch(word))


def _is_prose(line: str) -> bool:
    if _PASTED.match(line):
        return False
    words = line.split()[:_WORDS_READ]
    plain = sum(map(_is_word, words))
    return plain * 2 >= len(words) and not line.endswith(("{", "};", ");"))
