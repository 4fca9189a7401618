"""Where the evidence comes from, what happens when it is gone, and the command."""

import pytest

from passdown.demo.writer import Writer
from passdown.errors import Cancelled
from passdown.transcript.decode.decoder import Decoder
from tests.tools.audits import found

pytest_plugins = ["tests.tools.audits"]


@pytest.fixture
def starts(monkeypatch):
    """The offsets from which transcripts get decoded."""
    offsets, read = [], Decoder.read
    monkeypatch.setattr(Decoder, "read", lambda d, f, at, *a, **k: offsets.append(at.offset) or read(d, f, at, *a, **k))
    return offsets


def test_a_transcript_is_read_once_for_all_its_handoffs(session, audits, handoff_of, starts):
    session.prompt("Go").edit("one.py").compact().edit("two.py").compact()
    assert found(audits.of(handoff_of(session))) == [("file", "missing", "two.py")]
    size, live = session.path.stat().st_size, handoff_of(session.edit("three.py").compact())
    first = handoff_of(session, 0)
    starts.clear()
    assert found(audits.of(first)) == [("file", "missing", "one.py")]
    assert found(audits.of(live)) == [("file", "missing", "three.py")]
    assert starts == [size]


def test_a_cancelled_audit_keeps_its_place(session, audits, handoff_of, starts):
    session.prompt("Go").edit("one.py").run("cat big", "x" * (2 << 20)).compact()
    handoff = handoff_of(session)
    starts.clear()
    with pytest.raises(Cancelled):
        audits.of(handoff, lambda: bool(starts))
    assert found(audits.of(handoff)) == [("file", "missing", "one.py")]
    assert starts.count(0) == 1


def test_a_rewritten_transcript_is_read_afresh(session, audit):
    assert audit(session.prompt("Go").edit("one.py").compact()).gaps == 1
    session.path.write_bytes(session.path.read_bytes().replace(b"one.py", b"new.py"))
    assert found(audit(session.reply())) == [("file", "missing", "new.py")]


@pytest.mark.parametrize("rescanned", [True, False])
def test_without_its_transcript_the_audit_says_so(session, library, audits, handoff_of, rescanned):
    handoff = handoff_of(session.prompt("Go").edit("one.py").compact(current="All tests pass."))
    session.path.unlink()
    result = audits.of(library.scanner.scan().handoffs[0] if rescanned else handoff)
    assert (result.findings, result.checked) == ((), ())
    assert result.limits[0].startswith("Its transcript is gone")


def test_a_fork_does_not_hold_what_its_first_handoff_replaced(session, audit):
    result = audit(session.compact(messages=['"Drop the table"'], current="All tests pass.").reply())
    assert result.findings == ()
    assert "forked" in result.limits[0]


def test_quotations_are_not_doubted_when_the_start_is_in_another_file(session, audit):
    session.last = "a-record-elsewhere"
    result = audit(session.prompt("Go").edit("one.py").compact(messages=['"Drop the table"']))
    assert found(result) == [("file", "missing", "one.py")]
    assert "began in another file" in result.limits[0]


def test_a_subagent_answers_for_its_own_work_only(session, library, audit):
    library.store.add_pin("Amounts are integer cents", "global")
    session.clock += 60
    child = session.prompt("Go").reply().subagent()
    result = audit(child.prompt("Never touch the migrations.").edit("one.py").compact())
    assert found(result) == [("file", "missing", "one.py")]
    assert "subagent" in result.limits[0]


def test_a_sidechain_summary_neither_ends_the_segment_nor_answers_for_it(session, audit):
    session.prompt("Go").edit("one.py").sidechain = True
    session.edit("theirs.py").compact().sidechain = False
    session.reply().compact()
    assert (audit(session, 0).findings, "subagent" in audit(session, 0).limits[0]) == ((), True)
    assert found(audit(session, 1)) == [("file", "missing", "one.py")]


def test_a_rewinds_summary_answers_for_its_part_only(session, audit):
    kept = session.prompt("Go").edit("kept.py").last
    session.edit("summed.py")
    session.record("system", subtype="compact_boundary", compactMetadata={"preservedMessages": {"uuids": [kept]}})
    session.prompt("7. Pending Tasks:\n   None.", isCompactSummary=True, summarizeMetadata={"direction": "from"})
    session.handoffs.append(session.last)
    assert found(audit(session)) == [("file", "missing", "summed.py")]
    assert "only a part" in audit(session).limits[0]


def test_the_command_prints_findings_and_what_was_checked(session, cli):
    session.prompt("Go").edit("one\x1b[2J.py").run("pytest", "1 failed in 1s")
    session.compact(current="All tests pass. Lint is clean.")
    assert cli("audit").out.splitlines() == [
        f"Handoff {session.handoffs[0][:8]}: 2 to check",
        "",
        "contradicted claim · line 5",
        "  All tests pass",
        "  The last run, `pytest`, failed.",
        "",
        "missing file · line 3",
        "  one.py",
        "  Edited and not committed, and the handoff does not name it.",
        "",
        "Also noted:",
        "unverified claim",
        "  Lint is clean",
        "  No lint command was found in the transcript.",
        "",
        "Checked 1 uncommitted file, 2 claims.",
        "",
        f"Your own words, whatever the handoff kept of them: passdown restore {session.handoffs[0][:8]}",
    ]


def test_the_json_keeps_to_the_contract(session, projects, cli):
    session.prompt("Go").edit("one.py").compact()
    Writer(projects).prompt("Newer").reply().compact()
    reason = "Edited and not committed, and the handoff does not name it."
    assert cli("audit", session.handoffs[0][:8], "--json").json == {
        "id": session.handoffs[0],
        "findings": [
            {
                "kind": "file",
                "verdict": "missing",
                "text": "one.py",
                "line": 3,
                "reason": reason,
                "gap": True,
                "restored": False,
            }
        ],
        "limits": [],
    }


def test_an_audit_of_nothing_is_not_called_clean(session, cli):
    session.compact().reply()
    assert "nothing could be checked" in cli("audit").out


def test_an_early_handoff_is_still_audited_after_another_transcript_was(session, projects, audits, handoff_of):
    session.prompt("Go").edit("one.py").compact().compact().compact().compact()
    audits.of(handoff_of(session))
    audits.of(handoff_of(Writer(projects).prompt("Other work").compact()))
    assert found(audits.of(handoff_of(session, 0))) == [("file", "missing", "one.py")]
