import io
import json
import os
import tracemalloc

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passdown.demo.writer import summary
from passdown.errors import PassdownError
from passdown.transcript.jsonl import reader, records
from passdown.transcript.jsonl.records import Cursor, read_records
from tests.tools.catalogs import catalog_of, handoffs_of
from tests.tools.strategies import any_text


def record(name, **fields):
    return orjson.dumps({"parentUuid": None, "type": "user", "uuid": name, **fields})


A, B = record("a"), record("b")
TORN = record("torn", message={"content": [{"type": "text", "text": "cut here"}]}, sessionId="s")


def read(data):
    cursor = Cursor()
    return [found["uuid"] for found, _, _ in read_records(io.BytesIO(data), cursor)], cursor.damaged


@pytest.mark.parametrize(
    ("data", "damaged"),
    [
        (A + b"\n" + B, 0),
        (A + b"\n" + B + b"\n" + TORN[:30], 0),
        (b"\xef\xbb\xbf" + A + b"\r\n\r\n" + B + b"\r\n", 0),
        (A + b"\r" + B + b"\r", 0),
        (A + b"\n" + b"\0" * 5000 + b"\n" + b"\0" * 9 + B + b"\0\n", 0),
        (A + B + b"\n", 0),
        (json.dumps(json.loads(A)).encode() + b"\n  " + B + b" \n", 0),
        (A + b'\n[1]\n"text"\nnull\n42\n' + B + b"\n", 4),
        (A + b"\n" + TORN[:30] + b"\n" + B + b"\n", 1),
        (A + TORN[:30] + B + b"\n", 1),
        (A + b"\n\xff\xfe\x80garbage\n" + B + b"\n", 1),
        (A + b"\n" + b"[" * 100_000 + b"\n" + B + b"\n", 1),
        (A + b"\n" + b'{"a":' * 100_000 + b"\n" + B + b"\n", 1),
        (A + b'\n{"lines":[' + b'"if (x) {",' * 500 + B + b"\n", 1),
    ],
    ids=range(14),
)
def test_every_whole_record_is_recovered(data, damaged):
    assert read(data) == (["a", "b"], damaged)


def test_a_record_torn_anywhere_hides_no_whole_one_glued_to_it():
    for cut in range(1, len(TORN)):
        assert read(TORN[:cut] + B + b"\n") == (["b"], 1), TORN[:cut]


def test_a_record_nested_in_a_torn_one_is_not_taken_for_a_record():
    assert read(b'{"type":"progress","data":{"message":' + A + b'},"uuid":"cut\n') == ([], 1)


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        (rb"lone \ud83d half", "lone \ufffd half"),
        (rb"pair \ud83d\ude00 \udc00", "pair \U0001f600 \ufffd"),
        (b"caf\xe9 \xc3\xa9", "caf\ufffd é"),
        ("one\u2028two\x85".encode(), "one\u2028two\x85"),
        (b"raw\ttab\0", "raw\ttab\0"),
    ],
)
def test_bad_text_costs_only_its_own_characters(session, projects, cli, raw, text):
    session.prompt("Export invoices as CSV").compact("MARK")
    session.path.write_bytes(session.path.read_bytes().replace(b'"MARK"', b'"%b","cost":NaN' % raw))
    assert cli("list", "--full", "--json").json[0]["text"] == text


WRONG = [None, 7, -1, 1e30, True, "", "text", [], [None, 1, "x", {"type": []}], {}, {"type": {}}]


def spoiled(value):
    """The value, with each part of it in turn replaced by each wrong shape."""
    yield from WRONG
    if isinstance(value, dict):
        yield from (value | {key: wrong} for key, part in value.items() for wrong in spoiled(part))
    elif isinstance(value, list) and value:
        yield from ([wrong, *value[1:]] for wrong in spoiled(value[0]))


def test_no_field_of_the_wrong_shape_raises_or_hides_what_follows(session, library, cli):
    session.prompt("Export invoices as CSV").title("CSV").edit("a.py").run("pytest", "1 failed").todos("Test")
    session.task("Ship").update_task(1, status="completed").compact(focus="tests", kept=["a"])
    session.note("queue-operation", operation="enqueue", content="Go").note("relocated", relocatedCwd="/home/dev/x")
    wrong = [each for line in session.path.read_bytes().splitlines() for each in spoiled(orjson.loads(line))]
    for number, each in enumerate(wrong):
        if isinstance(each, dict) and isinstance(each.get("uuid"), str) and each["uuid"]:
            each["uuid"] = str(number)
    session.write(b"".join(orjson.dumps(each) + b"\n" for each in wrong)).reply().compact(focus="the last")
    assert {row["id"]: row["focus"] for row in cli("list", "--full", "--json").json}[session.handoffs[-1]] == "the last"
    assert library.sessions.load(str(session.path)).summaries[-1].at.record == session.handoffs[-1]


def test_a_boundary_without_metadata(session, projects):
    session.prompt("Export invoices").record("system", subtype="compact_boundary")
    session.prompt(summary(), isCompactSummary=True)
    assert [(handoff.trigger, handoff.pre_tokens) for handoff in handoffs_of(projects)] == [(None, None)]


@pytest.mark.parametrize(("written", "tokens"), [(9500.0, 9500), ("9500", 9500), (-1, None), (0.5, None), (True, None)])
def test_token_counts_in_other_spellings(session, projects, written, tokens):
    session.prompt("Export invoices").tokens = written
    session.compact()
    assert handoffs_of(projects)[0].pre_tokens == tokens


def test_a_spaced_transcript_with_a_bom_and_crlf_reads_the_same(session, projects):
    session.prompt("Export invoices as CSV").reply().title("CSV").reply().compact(focus="tests").reply()
    before = [handoff._replace(offset=0) for handoff in handoffs_of(projects)]
    lines = [json.dumps(json.loads(line)) for line in session.path.read_text().splitlines()]
    session.path.write_text("\ufeff" + "\r\n".join(lines))
    assert [handoff._replace(offset=0) for handoff in handoffs_of(projects)] == before


def test_a_whole_transcript_on_one_line(session, projects, library):
    session.prompt("Export invoices as CSV for the accountant").reply().compact(focus="tests", next="Ship it")
    session.path.write_bytes(session.path.read_bytes().replace(b"\n", b"") + b"\n")
    library.scanner.scan(glance=True)
    [handoff] = library.scanner.scan().handoffs
    assert handoff.focus == "tests"
    assert "Ship it" in library.text(handoff)


def test_a_half_written_summary_shows_when_it_is_whole(session, library):
    whole = session.prompt("Export invoices as CSV for the accountant").compact().path.read_bytes()
    session.path.write_bytes(whole[:-40])
    assert library.scanner.scan().handoffs == ()
    session.write(whole[-40:])
    catalog = library.scanner.scan()
    assert ([handoff.trigger for handoff in catalog.handoffs], catalog.skipped) == (["auto"], {})


def test_what_was_skipped_is_counted_and_said(session, cli, fold):
    session.prompt("Export invoices as CSV for the accountant").write(b'{"isCompactSummary":tr\n{"torn\n').compact()
    listed = cli("list", "--json")
    assert (len(listed.json), fold(session).damaged) == (1, 2)
    assert listed.err.startswith("passdown: Skipped 1 damaged or oversized line in ~/.claude/projects/")


def test_a_13_mb_line_is_read(session, fold, projects):
    session.prompt("Export invoices").run("cat dump", "compact é" + "x" * 13_000_000).compact()
    assert (fold(session).oversized, fold(session).damaged, handoffs_of(projects)[0].line) == (0, 0, 5)


def test_a_line_past_the_limit_is_skipped_without_being_held(session, fold, projects):
    session.prompt("Export invoices")
    os.truncate(session.path, session.path.stat().st_size + records.LINE_LIMIT + 1)
    assert fold(session).oversized == 0  # It has not ended yet.
    session.write(b"\n").compact()
    tracemalloc.start()
    try:
        oversized, [handoff] = fold(session).oversized, handoffs_of(projects)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (oversized, handoff.line, records.LINE_LIMIT) == (1, 4, 64 << 20)
    assert peak < 8 << 20


def test_fifos_loops_dangling_links_and_folders_named_like_transcripts(session, projects, library):
    folder = session.prompt("Export invoices").compact().path.parent
    os.mkfifo(folder / "pipe.jsonl")
    (folder / "loop").symlink_to(projects)
    (folder / "self.jsonl").symlink_to("self.jsonl")
    (folder / "dangling.jsonl").symlink_to("nowhere")
    (folder / "folder.jsonl").mkdir()
    assert list(catalog_of(projects).sessions) == [str(session.path)]
    with pytest.raises(PassdownError, match="Not a regular file"):
        library.sessions.load(str(folder / "pipe.jsonl"))


def test_names_that_are_not_utf_8(session, projects, cli):
    session.cwd = ""
    session.prompt("Export invoices").compact()
    folder = projects / os.fsdecode(b"caf\xe9")
    try:
        folder.mkdir()
    except OSError:
        pytest.skip("this file system takes only UTF-8")
    path = session.path.rename(folder / os.fsdecode(b"\xff.jsonl"))
    for archived in (False, True):
        [row] = cli("list", "--json").json
        assert (row["project"], row["session_id"], row["archived"]) == ("caf\ufffd", "\ufffd", archived)
        assert "Export invoices" in cli("list").out
        path.unlink(missing_ok=True)


def test_an_unreadable_file_is_named_and_hides_no_other(session, cli, monkeypatch):
    closed = session.prompt("Export invoices").compact().path.with_name("closed.jsonl")
    closed.write_bytes(A)

    def refusing(path, **options):
        if path == str(closed):  # Modes do not stop root, who may be running the tests.
            raise PermissionError(13, "Permission denied")
        return records.open_transcript(path, **options)

    monkeypatch.setattr(reader, "open_transcript", refusing)
    listed = cli("list", "--json")
    assert len(listed.json) == 1
    assert "closed.jsonl (Permission denied)" in listed.err


def test_a_file_deleted_between_listing_and_opening(session, library):
    session.prompt("Export invoices").compact()
    library.scanner.look()
    session.path.unlink()
    library.scanner.work(60)
    catalog = library.scanner.catalog()
    assert (catalog.sessions, catalog.unreadable, catalog.unread) == ({}, {}, 0)


PARTS = st.one_of(
    st.sampled_from([A, B, TORN, b"\n", b"\n", b"\n", b"\r\n", b"\0\0", b"\xef\xbb\xbf", b"\xff", b"[1]", b" "]),
    st.integers(1, len(TORN) - 1).map(lambda cut: TORN[:cut]),
    any_text(max_size=5).map(lambda text: record("c", text=text)),
)


@settings(max_examples=400)
@given(st.lists(PARTS, max_size=14).map(b"".join), st.lists(st.integers(0, 600), max_size=12))
def test_reading_in_any_pieces_equals_reading_whole(data, cuts):
    data += b"\n"
    whole, pieces, found = Cursor(), Cursor(), []
    expected = list(read_records(io.BytesIO(data), whole))
    for cut in [*sorted(cuts), len(data)]:
        found += read_records(io.BytesIO(data[:cut]), pieces)
    assert (found, pieces) == (expected, whole)


def test_lines_that_end_in_a_carriage_return_alone_read_like_any_others(session, fold):
    session.prompt("Export invoices").reply().queue("enqueue", "and more").queue("popAll").compact().prompt("Add VAT")
    before = [(said.at.line, said.text) for said in fold(session).messages]
    session.path.write_bytes(session.path.read_bytes().replace(b"\n", b"\r"))
    assert [(said.at.line, said.text) for said in fold(session).messages] == before != []
