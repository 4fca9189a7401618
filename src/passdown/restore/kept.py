"""Whether a summary holds the person's words as they were said. A paraphrase is not enough to obey or to build from."""

from passdown.progress.long_messages import LEFT_OUT, without_output
from passdown.text.sentences import split_sentences, unbulleted
from passdown.text.words import terms, words_of

# A message with more than this share of its words missing goes back.
_MAY_LACK = 0.05


class Kept:
    def __init__(self, summary: str) -> None:
        self._lines = [(line, set(line)) for line in map(words_of, summary.split("\n"))]
        self._text = f" {' '.join(word for line, _ in self._lines for word in line)} "

    def sentence(self, text: str) -> bool:
        """Whether it has these very words, or one line with all of them in their order."""
        words = words_of(text)
        if not words or f" {' '.join(words)} " in self._text:
            return True
        wanted = set(words)
        return any(wanted <= held and _in_order(words, line) for line, held in self._lines)

    def beside(self, text: str, subject: frozenset[str]) -> bool:
        """Whether a line that has the text's words speaks of the subject too."""
        words = set(words_of(text))
        return any(words <= held and subject & terms(" ".join(line)) for line, held in self._lines)

    def message(self, text: str) -> bool:
        """Every item of a list counts, and all but a few words of the rest."""
        lacking = total = 0
        for line in without_output(text).replace(LEFT_OUT, "").split("\n"):
            for sentence in split_sentences(unbulleted(line).strip()):
                total += len(sentence)
                if not self.sentence(sentence):
                    lacking += len(sentence)
                    if unbulleted(line) != line or lacking > len(text) * _MAY_LACK:
                        return False
        return lacking <= total * _MAY_LACK


def _in_order(words: list[str], line: list[str]) -> bool:
    rest = iter(line)
    return all(word in rest for word in words)
