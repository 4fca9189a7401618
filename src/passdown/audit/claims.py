"""Where a summary says that tests, a build or a lint pass, or that work was committed or pushed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from passdown.audit.summary import AHEAD, Summary
from passdown.shell.runners import CheckKind, kinds_of
from passdown.shell.steps import steps_of
from passdown.text.sentences import split_sentences, unbulleted

# The scope of a claim about tests that it does not name.
SOME = "some"

_NOUNS: dict[CheckKind, str] = {
    "test": r"tests?|specs|(?:test )?suite|test cases|pytest|jest|vitest|rspec",
    "build": r"builds?|compil(?:e|ation)|tsc",
    "lint": r"lint(?:ing|ers?|s)?|type[- ]?check(?:ing|s)?|mypy|pyright|ruff|eslint|clippy|credo|dialyzer|rubocop|vet",
}
_NOUN = re.compile(
    r"(?<![\w/.:-])(?:{})(?![\w/-]|\.\w)".format("|".join(f"(?P<{k}>{n})" for k, n in _NOUNS.items())), re.I
)
_PASSES = re.compile(
    r"\b(?:pass(?:es|ed|ing)?|green|clean(?:ly)?|succeed(?:s|ed)|successful(?:ly)?"
    r"|(?:reports|reported|shows|finds) (?:no|0|zero) (?:issues|errors|warnings|problems))\b"
    r"(?=\**\s*(?:$|[^\w\s`'\"*/=_-]|- |(?:with|without|in|on|after|for|now|again|and|including|locally|successfully"
    r"|cleanly|across|except|under|at|as|via|both)\b|\d+/\d))",
    re.I,
)
# What may stand between the subject and its verb, and between the subjects of one verb.
_LINK = re.compile(
    r"(?:[\s:*,—–-]|\([^()]*\)|(?P<of>\d+)/(?P=of)\b|\d++(?![/–-]\d)|(?:are|is|was|were|all|both|now|still|also|have|has|checks?|runs?|ran"
    r"|that|continue to|and (?:format\w*|fmt))\b)*+",
    re.I,
)
_JOINT = re.compile(r"(?: checks?| \([^()]*\))?(?:,? (?:and|&|\+) |, |/)(?:(?:the|all) )?(?:[\w-]+ )?", re.I)
_CODE = re.compile(r"`([^`]+)`")
_SHIPPED = re.compile(
    r"(?:^|[(,:—–] ?|- |\b(?:and|was|were|is|are|been|already|all|then|successfully|I|just"
    r"|changes|work|fix|fixes|everything) |\b(?:force-)|`[0-9a-f]{7,40}` )\**(?P<verb>committed|pushed)\b"
    r"(?=\**(?:$|[,;:)!]|\.(?!\w)| [(`—–-]"
    r"| (?:as|in|to|on|with|and|at|all|the|it|them|everything|changes|successfully)\b))",
    re.I,
)
_IN_CJK: dict[CheckKind, re.Pattern[str]] = {
    "test": re.compile(
        r"(?:测试|測試|テスト)(?:用例)?(?:[都均已也はがも]|全部|全て|すべて){0,4}(?:通过|通過|成功|パス)(?![率后後すさ])"
    ),
    "build": re.compile(r"(?:构建|構建|编译|編譯|ビルド)[都均已也はがも]{0,3}(?:通过|通過|成功)(?![率后後すさ])"),
    "commit": re.compile(r"已提交|コミット済"),
    "push": re.compile(r"已(?:提交[并並])?推送|プッシュ済"),
}
_CLAUSE_END = re.compile(r"[;。；，]|,? (?:but|however|though|while|then|so)\b")
# A wish, an order, a condition or a denial claims nothing.
_UNREAL = re.compile(
    r"\b(?:verify(?:ing)?|ensure|ensuring|confirm|make|makes|making|get|getting|keep(?:ing)?|should|must|needs?|needed|until"
    r"|once|if|when|whenever|unless|whether|how|why|will|would|could|may|might|can|before"
    r"|not|never|no(?! \w+$)|nothing|none|nor"
    r"|await\w*|waiting"
    r"|expect\w*|requir\w+|wants?|asked|user|verifies|checks? that|tests that|goal|criteria|previously|initially"
    r"|only|some|many|most)\b|n't\b|^\W*(?:run|re-?run|check|fix|wait)\b"
    r"|确保|確保|确认|確認|验证|驗證|需要|直到|如果|是否|[未没沒不]",
    re.I,
)
_QUOTATION = re.compile(r'"[^"]*"|“[^”]*”')
_PAST = re.compile(r"\b(?:passed|succeeded|was|were|had|after|earlier)\b", re.I)
_WHOLE = re.compile(r"\b(?:all(?! \d)|every\w*|full|whole|entire)\b|全部|所有|全て|すべて", re.I)
_HASH = re.compile(r"(?<![\w/-])(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}(?![\w/-])")
_QUALIFIER = re.compile(r"([\w./@-]+)`? $")
_UNQUALIFIED = re.compile(
    r"all|the|full|whole|entire|existing|and|but|since|because|as|both|that|now|verified|confirmed|ensured|with|project"
    r"|-|(\d+)/\1",
    re.I,
)
_CLOSING = (*AHEAD, "other")
_ABOUT_NOW, _ABOUT_THEN = (*_CLOSING, "solving"), ("files", "errors")
_LONGEST_QUOTE, _MOST_IN_A_CLAUSE, _WORDS_IN_A_STATEMENT, _BRIEF = 160, 8, 10, 200


@dataclass(frozen=True, slots=True)
class Claim:
    """`scope` is the command or the word that narrows it. It is `present` when it says how things stand now.

    One that is `closing` is in the sections from which the agent carries on. It is `outright` when it is a short
    sentence of its own and not made in passing, and `alone` when Current Work says little else.
    """

    kind: CheckKind
    quote: str
    present: bool
    whole: bool
    scope: str = ""
    commit: str = ""
    closing: bool = False
    outright: bool = False
    alone: bool = False


def claims_in(summary: Summary) -> list[Claim]:
    found: dict[tuple[CheckKind, str, str], Claim] = {}
    current = "\n".join(summary.lines_of("current") or summary.lines_of("other"))
    brief = current if len(current) <= _BRIEF else ""
    for key, line in dict.fromkeys(summary.prose):
        if key not in _ABOUT_NOW + _ABOUT_THEN or line.lstrip().startswith(">"):
            continue
        for sentence in dict.fromkeys(split_sentences(unbulleted(line))):
            outright = len(sentence.split()) <= _WORDS_IN_A_STATEMENT
            for clause in dict.fromkeys(_CLAUSE_END.split(sentence)):
                for claim in _claims(clause.strip(" \t-*•"), key in _ABOUT_NOW, line):
                    placed = replace(claim, closing=key in _CLOSING, outright=outright, alone=sentence in brief)
                    found[claim.kind, claim.quote, claim.scope] = placed
    return list(found.values())


def _claims(clause: str, about_now: bool, line: str) -> Iterator[Claim]:
    if clause.endswith(("?", "？")):
        return
    for kind, scope, start, end in islice(_statements(clause), _MOST_IN_A_CLAUSE):
        if _UNREAL.search(_CODE.sub("", clause[:end])) or _is_quoted(line, clause, end):
            continue
        quote = _quote(clause, start, end)
        shipped = kind in ("commit", "push")
        commit = _HASH.search(clause) if kind == "commit" else None
        present = about_now and (shipped or not _PAST.search(clause[:end]))
        whole = bool(_WHOLE.search(clause, max(0, start - 30), end))
        yield Claim(kind, quote, present, whole, scope, commit[0][:7] if commit else "")


def _quote(clause: str, start: int, end: int) -> str:
    """The clause, or the aside in it that makes the claim."""
    opening, closing = clause.rfind("(", 0, start + 1), clause.find(")", start)
    if opening >= 0 and closing >= end and ")" not in clause[opening:start]:
        clause, start, end = clause[opening + 1 : closing], start - opening - 1, end - opening - 1
    return (clause if len(clause) <= _LONGEST_QUOTE else clause[start:end]).rstrip(".:")


def _is_quoted(line: str, clause: str, end: int) -> bool:
    position = line.find(clause) + end
    return any(found.start() < position < found.end() for mark in (_QUOTATION, _CODE) for found in mark.finditer(line))


def _statements(clause: str) -> Iterator[tuple[CheckKind, str, int, int]]:
    """Each one's kind, scope and span."""
    for verb in _PASSES.finditer(clause):
        for kind, scope, start in _subjects(clause, verb.start()):
            yield kind, scope, start, verb.end()
    for verb in _SHIPPED.finditer(clause):
        yield "commit" if verb["verb"].lower() == "committed" else "push", "", verb.start("verb"), verb.end()
    if not clause.isascii():
        for kind, pattern in _IN_CJK.items():
            if found := pattern.search(clause):
                yield kind, "", found.start(), found.end()


def _subjects(clause: str, verb: int) -> Iterator[tuple[CheckKind, str, int]]:
    """Read back from the verb: `lint and the unit tests now pass` has two."""
    start = max(0, verb - 200)
    spans: list[tuple[int, int, list[tuple[CheckKind, str]]]] = []
    code = list(_CODE.finditer(clause, 0, verb))
    for found in code:
        steps = steps_of(found[1]) if found.start() >= start else []
        if run := [(kind, " ".join(step.words)) for step in steps for kind in kinds_of(step.words)]:
            spans.append((*found.span(), run))
    for noun in _NOUN.finditer(clause, start, verb):
        if not any(found.start() < noun.start() < found.end() for found in code):
            spans.append((*noun.span(), [(kind, _scope(clause, noun)) for kind in _NOUNS if noun[kind]]))
    gap, reached = _LINK, verb
    for begin, end, subjects in sorted(spans, reverse=True):
        if gap.fullmatch(clause, end, reached):
            yield from ((kind, scope, begin) for kind, scope in subjects)
            gap, reached = _JOINT, begin


def _scope(clause: str, noun: re.Match[str]) -> str:
    name = noun[0].lower()
    if not re.match(r"test|spec|suite|build|compil", name):
        return "" if name.startswith("lint") else "type" if name.startswith("type") else name
    qualifier = _QUALIFIER.search(clause, max(0, noun.start() - 80), noun.start())
    if qualifier and qualifier[1].replace("/", "").isdigit() and not _UNQUALIFIED.fullmatch(qualifier[1]):
        # "10 tests pass" is true of a run in which 2 more failed.
        return "" if clause[: qualifier.start()].lower().endswith("all ") else SOME
    if qualifier and not _UNQUALIFIED.fullmatch(qualifier[1]):
        return qualifier[1].lower()
    return SOME if name == "test" else ""
