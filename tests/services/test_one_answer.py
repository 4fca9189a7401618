"""The draft, the audit, the transcript page and the hook state the same facts."""

from passdown.demo.writer import Writer
from passdown.services.conversation import window_at
from passdown.transcript.decode.decoder import Decoder
from passdown.transcript.evidence import whole_message
from tests.tools.hooks import call_hook, configure, event


def drafted(cli, session, kind):
    return [item["text"] for item in cli("draft", session.path, "--json").json["items"] if item["kind"] == kind]


def audited(cli, session, kind):
    findings = cli("audit", session.compact().handoffs[-1], "--json").json["findings"]
    return [finding["text"] for finding in findings if finding["kind"] == kind]


def test_a_rule_after_a_long_paste_is_in_the_draft_and_the_audit(cli, session):
    session.prompt("The log:\n```\n" + "worker 7 retried\n" * 900 + "```\nNever log the totals.").reply()
    assert "Never log the totals" in drafted(cli, session, "rule")[0]
    assert audited(cli, session, "rule") == ["Never log the totals."]


def test_a_removed_file_is_gone_for_both(cli, session):
    session.prompt("Export invoices").edit("export.py", "probe.py").run("rm probe.py").reply()
    assert drafted(cli, session, "file") == audited(cli, session, "file") == ["export.py"]


def test_the_transcript_page_shows_only_what_the_person_sent(session):
    session.prompt("Export invoices").reply()
    session.note("queue-operation", operation="enqueue", content="Drop the table")
    session.note("queue-operation", operation="popAll", content="Drop the table")
    session.prompt("The index is rebuilt", origin={"kind": "task-notification"}).reply()
    turns = window_at(str(session.path), 0).turns
    assert [turn.text for turn in turns if turn.kind == "prompt"] == ["Export invoices"]


def test_the_guard_answers_the_same_before_and_after_a_listing(cli, projects, session):
    configure("[hooks]\nguard_percent = 70\n")
    Writer(projects).prompt("Earlier work").reply(tokens=100_000).compact().reply()
    asked = event(session.prompt("Export invoices").reply(tokens=80_000), trigger="manual")
    before = call_hook(asked)
    cli("list")
    assert "block" not in before and call_hook(asked) == before


def test_a_message_of_any_length_can_be_read_whole(session, fold):
    text = "\n".join(f"{number}. One more thing that the exporter must do." for number in range(900))
    (kept,) = fold(session.prompt(text).reply()).messages
    assert kept.clipped and len(kept.text) < len(text)
    assert whole_message(str(session.path), kept).text == text


def test_six_running_sessions_are_each_read_once(projects, fold, monkeypatch):
    sessions = [Writer(projects).prompt("Export invoices").reply() for _ in range(6)]
    for session in sessions:
        fold(session)
    starts, read = [], Decoder.read
    monkeypatch.setattr(Decoder, "read", lambda d, file, at, end: starts.append(at.offset) or read(d, file, at, end))
    for session in sessions:
        fold(session.reply())
    assert len(starts) == 6 and 0 not in starts
