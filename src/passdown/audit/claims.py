"""Where a summary says that tests, a build or a lint pass, or that work was committed or pushed."""

from collections.abc import Iterator
from dataclasses import dataclass

from passdown.audit.summary import CLOSING, Summary
from passdown.shell.runners import CheckKind
from passdown.text.patterns import lazy
from passdown.text.sentences import split_sentences, unbulleted
from passdown.text.words import words_of

# What a summary calls each kind of check.
NAMES: dict[CheckKind, list[str]] = {
    "test": words_of("test tests specs suite pytest jest vitest rspec"),
    "build": words_of("build builds compilation tsc"),
    "lint": words_of("lint linter linting typecheck mypy pyright ruff eslint clippy credo rubocop"),
    "commit": words_of("commit committed"),
    "push": words_of("push pushed"),
}
_KINDS = {name: kind for kind, names in NAMES.items() for name in names}
_CHECK = "|".join([*NAMES["test"], *NAMES["build"], *NAMES["lint"], "type[- ]check"])
# "All 12 tests pass", "**Tests**: passing (12/12)", or each check in "Lint and the unit tests are green".
_PASSES = lazy(
    rf"(?i)(?<![\w/.:-])(?P<name>{_CHECK})(?=(?P<rest>"
    r"(?:[^`]{1,60}`)?"  # The rest of a command.
    rf"(?:(?:, \w+){{0,3}},? (?:and|&+) (?:[\w-]+ ){{0,2}}(?:{_CHECK}|format\w*))?"  # Further checks.
    r"(?:[\s:*`—–-]|\([^()]*\)|\d++(?![–-]\d)|/(?=\d)|(?:are|is|was|were|all|both|now|still|have|suite|cases|checks?)\b)++"
    r"(?:pass(?:es|ed|ing)?|green|clean(?:ly)?|succeed(?:s|ed)|successful(?:ly)?))\b"
    # "The test passes `path` to the hook" claims nothing, so only a stop or one of these words may follow.
    r"\**\s*(?:$|[^\w\s`'\"*/=_-]|- |\d+/\d|(?:with|without|in|on|after|for|now|again|and|locally|successfully)\b))"
)
# "The fix is committed", "Pushed to origin", but not "reads committed offsets" or "pushed back".
_SHIPPED = lazy(
    r"(?i)(?:^|[(,:—–] ?|\b(?:and|was|were|is|are|been|already|all|successfully|I|changes|work|fix|everything) )"
    r"\**(?P<name>committed|pushed)"
    r"(?=(?P<rest>)\**(?:$|[,;:)!]|\.(?!\w)| [(`—–-]| (?:as|in|to|on|with|and|all|the|it|them|changes|successfully)\b))"
)
# The ";" or "but" between two clauses.
_CLAUSE_END = lazy(r";|,? (?:but|however|though|while|then|so)\b")
# A commit's hash, such as 1a2b3c4.
_HASH = lazy(r"(?<![\w/-])(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}(?![\w/-])")
# After one of these, a clause is a wish, an order, a condition or a denial.
_NO_CLAIM = frozenset(
    words_of(
        "verify verifying verifies ensure ensuring confirm make makes making get getting keep keeping should must need "
        "needs needed until once if when whether unless how why will would could may might can before not no never "
        "nothing none isn't aren't wasn't haven't hasn't don't didn't awaiting waiting expect expected requires "
        "want wants asked user goal criteria previously initially only some many most"
    )
)
_ORDERS = words_of("run rerun re check fix wait")
_PAST = frozenset(words_of("passed succeeded was were had after earlier"))
_ALL = frozenset(words_of("all every everything full whole entire"))
# Before "tests", these do not narrow which tests are meant.
_NO_SCOPE = _ALL | set(words_of("the existing and since because as both that now verified confirmed with test"))
_LONGEST_QUOTE = 160
_WORDS_IN_A_STATEMENT = 10


@dataclass(frozen=True, slots=True)
class Claim:
    kind: CheckKind
    quote: str
    # What the command must have: "e2e" for "The e2e tests pass", "make test" for "`make test` passes".
    scope: str
    # The hash that it gives.
    commit: str
    # Whether it says "all", and whether it speaks of only some tests, as "10 tests pass" does.
    whole: bool
    partial: bool
    # Whether it is in the sections from which the agent carries on, and there in the present tense.
    closing: bool
    present: bool
    # Whether it is a short sentence of its own.
    outright: bool


def claims_in(summary: Summary) -> list[Claim]:
    found: list[Claim] = []
    for key, line in dict.fromkeys(summary.prose):
        if key in (*CLOSING, "files", "errors", "solving") and not line.lstrip().startswith(">"):
            for sentence in dict.fromkeys(split_sentences(unbulleted(line))):
                found += () if sentence.endswith("?") else _claims(sentence, closing=key in CLOSING)
    return list(dict.fromkeys(found))


def _claims(sentence: str, *, closing: bool) -> Iterator[Claim]:
    for clause in map(str.strip, _CLAUSE_END.split(sentence)):
        for found in (*_PASSES.finditer(clause), *_SHIPPED.finditer(clause)):
            before, said = clause[: found.start("name")], clause[: found.end("rest")]
            name = "".join(words_of(found["name"]))
            # The pattern ignores case, and so takes the Turkish "ı" for an "i".
            if name not in _KINDS or not _is_stated(said):
                continue
            near = [*words_of(before)[-3:], *words_of(found["rest"])]
            numbers = [word for word in near if word.isdigit()]
            whole = not _ALL.isdisjoint(near) or (len(numbers) == 2 and numbers[0] == numbers[1])
            one_test = name == "test" and "`" not in found["rest"] and "suite" not in near
            commit = _HASH.search(clause) if name == "committed" else None
            yield Claim(
                kind=_KINDS[name],
                quote=(clause if len(clause) <= _LONGEST_QUOTE else said[len(before) :]).rstrip(".:"),
                scope=_scope(name, before, clause[len(before) :]),
                commit=commit[0][:7] if commit else "",
                whole=whole,
                partial=_KINDS[name] == "test" and not whole and (one_test or bool(numbers)),
                closing=closing,
                present=closing and _PAST.isdisjoint(words_of(said)),
                outright=len(sentence.split()) <= _WORDS_IN_A_STATEMENT,
            )


def _is_stated(said: str) -> bool:
    """Whether a clause, up to its verb, states a fact and is not inside a quotation."""
    words = words_of(said)
    is_quoted = said.count('"') % 2 or said.count("`") % 2 or said.count("“") > said.count("”")
    return not is_quoted and _NO_CLAIM.isdisjoint(words) and words[0] not in _ORDERS


def _scope(name: str, before: str, onwards: str) -> str:
    """`before` and `onwards` are the clause up to the check's name, and from it."""
    if before.count("`") % 2:
        start = before.rpartition("`")[2].rpartition("&&")[2]
        return (start + onwards.partition("`")[0].partition("&&")[0]).strip().lower()
    if name.startswith(("test", "spec", "suite", "build", "compil")):
        word = words_of(before)[-1] if before.rstrip()[-1:].isalnum() else ""
        return "" if word in _NO_SCOPE or word.isdigit() else word
    return "" if name.startswith(("lint", "commit", "push")) else name
