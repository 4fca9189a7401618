import pytest

from passdown.demo.writer import Writer
from passdown.services.search.handoffs import Search
from passdown.services.search.query import highlighter


@pytest.fixture
def find(session, projects, library):
    session.prompt("Export invoices as CSV").title("CSV exporter")
    session.compact(
        focus="keep the dialect", files="src/billing/export.py uses round_half_even()", errors="修复登录错误"
    )
    session.compact(pending=['Straße: pass --no-verify, 100% of "a*b" [x] (y', "Check the cafe\u0301"])
    Writer(projects, "/home/dev/website").prompt("Restyle the footer")
    catalog, search = library.scanner.scan(), Search(library.text)

    def find(query):
        return [
            (m.handoff and session.handoffs.index(m.handoff.id), search.excerpt(m, query))
            for m in search.matches(catalog, query)
        ]

    return find


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("billing/export.py", [0]),
        ("HALF_even", [0]),
        ("登录", [0]),
        ("dialect", [0]),
        ("exporter", [1, 0]),
        ("invoices round", [0]),
        ("round verify", []),
        ("STRASSE", [1]),
        ("café", [1]),
        ('"pass --NO-verify"', [1]),
        ('"--no-verify pass"', []),
        ("“uses round_half” dialect", [0]),
        ('"uses rou', [0]),
        ('"(y - check the"', [1]),
        ('"a*b"', [1]),
        ('"restyle the"', [None]),
        ("footer", [None]),
        ("website", [None]),
        ("", [1, 0, None]),
    ],
)
def test_every_word_must_occur_in_text_focus_title_or_project(find, query, expected):
    assert [number for number, _ in find(query)] == expected


@pytest.mark.parametrize("query", ["--no-verify", "100%", 'a*b"', "[x]", "(y"])
def test_no_character_has_a_special_meaning(find, query):
    [(number, excerpt)] = find(query)
    assert (number, query in excerpt.snippet, highlighter(query).search(excerpt.snippet)[0]) == (1, True, query)


@pytest.mark.parametrize("query", [".*", "\\", "a OR b'", "\0", "\udcff"])
def test_odd_input_finds_nothing(find, query):
    assert find(query) == []


def test_an_excerpt_names_the_section_with_the_match(find):
    assert [(e.section, e.snippet) for _, e in find("登录")] == [(3, "修复登录错误")]
    assert [(e.section, e.snippet) for _, e in find("dialect")] == [(None, "keep the dialect")]
    assert [excerpt.section for _, excerpt in find("export.py round")] == [2]


def test_the_command_prints_snippets_and_sessions(find, cli):
    assert [row["snippet"] for row in cli("search", "登录", "--json").json] == ["修复登录错误"]
    assert "pass --no-verify" in cli("search", "--no-verify").out
    assert "website › Restyle the footer" in cli("search", "footer").out
    assert cli("search", "zebra").err == "passdown: Nothing matches\n"


def test_a_phrase_is_marked_and_excerpted_whole(find):
    [(_, excerpt)] = find('"check the"')
    assert highlighter('"check the"').findall(excerpt.snippet) == ["Check the"]


def test_past_what_is_kept_typing_on_reads_only_the_texts_that_still_match(session, library, monkeypatch):
    monkeypatch.setattr("passdown.services.search.handoffs._KEPT_BYTES", 0)
    session.prompt("Export invoices").compact(pending=["Feed the quokka"]).compact(pending=["Feed the numbat"])
    catalog, read = library.scanner.scan(), []
    search = Search(lambda handoff: read.append(handoff.id) or library.text(handoff))
    quokka, numbat = session.handoffs
    for query, found in (("quok", [quokka]), ("quokka", [quokka]), ("numbat", [numbat]), ("feed", [numbat, quokka])):
        assert [match.handoff.id for match in search.matches(catalog, query)] == found
    assert read == [numbat, quokka, quokka, numbat, quokka, numbat, quokka]
