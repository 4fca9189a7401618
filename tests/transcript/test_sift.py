"""The early part of a long transcript is sifted. That must change nothing but the time that it takes."""

from dataclasses import replace
from itertools import islice

import pytest

from passdown.demo.writer import pasted
from passdown.host.children import in_child
from passdown.ledger import ledger
from passdown.ledger.history import Retention
from passdown.services import sessions
from passdown.transcript.decode.decoder import Decoder
from tests.tools.catalogs import handoffs_of

sift = pytest.importorskip("passdown.transcript.sift", exc_type=ImportError)


def work(session, steps):
    for step in range(steps):
        session.reply(f"Step {step}").edit(f"part{step % 7}.py").run("pytest", f"{step} passed\n" + "." * 900)
    return session


def converse(session):
    """Every way in which something lasting enters a transcript."""
    session.prompt(f"Never push. Build this:{pasted('The exporter writes one file a month.')}").task("Parse", "Round")
    work(session, 9).refuse("git push", "wait for the review").update_task(1, status="completed")
    work(session, 9).tool("AskUserQuestion", {}, details={"answers": {"Which separator?": "Tabs"}})
    work(session, 9).tool("mcp__app__ask_user", {"question": "Which dates?"}, "ISO", details=["ISO"])
    work(session, 9).tool("mcp__app__pick", {}, 'User has answered your questions: "Who?"="Me"', details=["…"])
    work(session, 9).tool("ExitPlanMode", {"plan": "# Export"}).todos("Document").note("pr-link", prNumber=8)
    work(session, 9).queue("enqueue", "add a header").queue("remove").edit("a.py").prompt("add a header")
    work(session, 9).queue("enqueue", "check the deploy").queue("dequeue").prompt("check the deploy", isMeta=True)
    work(session, 9).record("attachment", attachment={"type": "queued_command", "prompt": "and a footer"})
    work(session, 9).tool("Skill", {"skill": "review"}).prompt("<command-name>/review</command-name>").reply()
    fork = work(session.command("review", "the totals"), 9).last
    work(session.prompt("Never use CSV."), 9).last = fork
    session.prompt("amounts stay in cents").prompt("x" * 600_000).compact(focus="")
    session.write(
        b'not json\n\n{"type": "user", "message": 5}\n{"type":"assistant","message":{"a":\x00\n{"type":"progr'
    )
    return work(session.prompt("Always round half to even."), 9).compact()


@pytest.fixture
def read(session, monkeypatch):
    """A reading of the session, and the number of records that it decoded."""
    monkeypatch.setattr(sessions, "_WORTH_SIFTING", 1)
    decode, decoded = Decoder.decode, []
    monkeypatch.setattr(Decoder, "decode", lambda *given: decoded.append(1) or decode(*given))

    def read(margin, until=1 << 62):
        decoded.clear()
        reading = sessions._Reading(str(session.path), Retention(reach=100, margin=margin))
        reading.advance(until, bool)
        return reading, len(decoded)

    return read


def facts(reading):
    return replace(reading.ledger.now(), samples=()), reading.reader.cursor


def test_sifting_gives_the_same_facts_and_the_same_count_of_damage(session, read):
    work(converse(session), 100)
    (sifted, few), (plain, many) = read(20), read(10_000)
    assert facts(sifted) == facts(plain) and few < many / 2
    assert (len(sifted.ledger.now().messages), sifted.reader.cursor.damaged) == (12, 3)


@pytest.mark.parametrize("steps", [0, 1, 99])
def test_a_child_may_do_any_part_of_the_sifting(session, read, monkeypatch, steps):
    work(converse(session), 100)
    plain, marks, marked = read(10_000)[0], sift._marks, []
    monkeypatch.setattr(sift, "_marks", lambda *given: marked.append(1) or marks(*given))
    read(20)
    alone = len(marked)
    monkeypatch.setattr(sessions, "in_child", lambda runs: in_child(islice(runs, steps)))
    monkeypatch.setattr(sessions, "_WORTH_A_CHILD", 1)
    monkeypatch.setattr(sessions, "usable_cores", lambda: 2)
    marked.clear()
    assert facts(read(20)[0]) == facts(plain) and len(marked) == max(0, alone - steps)


def test_a_segment_is_the_same_or_is_left_to_another_reading(session, projects, read):
    work(work(converse(session), 60).compact(), 2)
    *_, early, late = sorted(handoff.offset for handoff in handoffs_of(projects))
    sifted, plain = read(20)[0].ledger, read(10_000)[0].ledger
    assert sifted.segment(early) is None and sifted.segment(late) == plain.segment(late) is not None
    assert read(20, early + 1)[0].ledger.segment(early) == plain.segment(early) is not None


@pytest.mark.parametrize("steps_after", [0, 5, 100])
def test_a_replay_at_or_near_the_end_changes_nothing(session, read, steps_after):
    work(converse(session), 50)
    work(session.write(session.path.read_bytes()), steps_after)
    assert facts(read(20)[0]) == facts(read(10_000)[0])


def test_past_the_first_messages_a_gap_still_gives_clear_rules_and_their_end(session, read, monkeypatch):
    monkeypatch.setattr(ledger, "_ALWAYS_GUESSED", 1)
    session.prompt("Prefer small functions.").reply().prompt("Never push.").reply().prompt("Never use floats.").reply()
    work(session.prompt("You can push now."), 100)
    assert [rule.text for rule in read(20)[0].ledger.now().rules] == ["Prefer small functions.", "Never use floats."]


def test_a_cancelled_reading_goes_on_where_it_stopped(session, read, monkeypatch):
    work(converse(session), 100)
    monkeypatch.setattr(sessions, "_STRIDE", 20_000)
    reading, polls = sessions._Reading(str(session.path), Retention(reach=100, margin=20)), iter(range(99))
    with pytest.raises(sessions.Cancelled):
        reading.advance(1 << 62, lambda: next(polls) == 3)
    reading.advance(1 << 62, bool)
    assert facts(reading) == facts(read(10_000)[0])
