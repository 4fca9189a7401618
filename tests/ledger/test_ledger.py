import pickle

import pytest

from passdown.ledger.ledger import Ledger
from passdown.transcript.decode.decoder import Decoder
from passdown.transcript.events import Place, Replied, UserMessage
from passdown.transcript.jsonl.records import Cursor


def tasks(session):
    return [(task.text, task.status) for task in session.tasks]


def words(session):
    return [(said.via, said.text) for said in session.messages]


def test_a_todo_list_is_replaced_whole(session, fold):
    session.todos("Parse", "Export").todos(("Parse", "completed"), ("Round", "in_progress"))
    assert tasks(fold(session)) == [("Parse", "completed"), ("Round", "in_progress")]


def test_tasks_are_created_renamed_finished_and_deleted(session, fold):
    session.task("Parse", "Export", "Round")
    session.update_task(1, status="completed").update_task(2, subject="Export as CSV").update_task(3, status="deleted")
    assert tasks(fold(session)) == [("Parse", "completed"), ("Export as CSV", "pending")]


def test_an_update_that_failed_changes_nothing(session, fold):
    finish = {"taskId": "1", "status": "completed"}
    session.task("Parse").tool("TaskUpdate", finish, details={"success": False}).tool("TaskUpdate", finish, error=True)
    session.update_task(9, status="completed")
    assert tasks(fold(session)) == [("Parse", "pending")]


def test_a_subagents_records_are_not_the_sessions(session, fold):
    session.prompt("Export invoices").reply(tokens=50_000)
    session.sidechain = True
    session.prompt("Never write files.").todos("Search").edit("a.py").reply("Found it.", tokens=9_000).compact()
    folded = fold(session)
    assert words(folded) == [("prompt", "Export invoices")]
    assert (folded.tasks, folded.edits, folded.rules, folded.summary, folded.tokens) == ((), (), (), None, 50_000)


def test_the_person_also_speaks_mid_turn_in_refusals_answers_and_commands(session, fold):
    session.note("queue-operation", operation="enqueue", content="add a header")
    session.record("attachment", attachment={"type": "queued_command", "prompt": "and a footer"})
    session.refuse("git push", "wait for the review")
    session.tool("AskUserQuestion", {}, details={"answers": {"Which separator?": "Semicolons"}})
    session.command("review", "the exporter").command("model", "opus")
    assert words(fold(session)) == [
        ("queue", "add a header"),
        ("queue", "and a footer"),
        ("refusal", "wait for the review"),
        ("answer", "Semicolons"),
        ("command", "the exporter"),
    ]


def test_withdrawn_words_were_never_said(session, fold):
    session.note("queue-operation", operation="enqueue", content="Never add a header.")
    session.note("queue-operation", operation="popAll", content="Never add a header.")
    assert (fold(session).messages, fold(session).rules) == ((), ())


def test_queued_words_count_once_when_they_are_delivered(session, fold):
    session.note("queue-operation", operation="enqueue", content="Never add a header.").prompt("Never add a header.")
    assert words(fold(session)) == [("prompt", "Never add a header.")]
    assert len(fold(session).rules) == 1


@pytest.mark.parametrize(
    "text",
    [
        '{"task_id":"b1","description":"Run the tests"}',
        "<agent-notification>finished</agent-notification>",
        "Operation stopped by hook: another session is active",
        "Stop hook feedback:\nAlways run the tests",
        "[Request interrupted by user]",
        "<system-reminder>Never mention this</system-reminder>",
    ],
)
def test_the_client_is_not_the_person(session, fold, text):
    session.prompt(text).note("queue-operation", operation="enqueue", content=text)
    assert fold(session).messages == ()


def test_a_rewind_abandons_everything_after_the_fork(session, fold):
    fork = session.prompt("Export invoices").todos("Export").reply("Exported.").last
    session.prompt("Never use CSV.").todos("Port to XML").edit("xml.py").run("pytest", "1 failed").reply("Ported.")
    session.last = fork
    folded = fold(session.prompt("Add a header"))
    assert [text for _, text in words(folded)] == ["Export invoices", "Add a header"]
    assert [reply.text for reply in folded.replies] == ["Exported."]
    assert (tasks(folded), folded.edits, folded.checks, folded.rules) == ([("Export", "pending")], (), (), ())


def test_the_context_is_the_last_replys_and_drops_at_a_compaction(session, fold):
    assert fold(session.prompt("Export invoices")).tokens is None
    assert fold(session.reply(tokens=120_000)).tokens == 120_000
    session.record("assistant", message={"model": "<synthetic>", "content": [], "usage": {"input_tokens": 1}})
    assert fold(session).tokens == 120_000
    folded = fold(session.compact())
    assert [(sample.tokens, sample.compacted) for sample in folded.samples] == [(120_000, False), (9_000, True)]
    assert (folded.tokens, folded.epoch) == (9_000, session.handoffs[0])


def test_a_fold_pickled_at_any_point_comes_to_the_same_session(session):
    fork = session.prompt("Never push. Export invoices").task("Export").edit("a.py").reply().last
    session.prompt("You can push now").run("git commit -m x", "[main 1a2b3c4] x").compact(pending=["Docs"])
    session.last = fork
    session.prompt("Add a header").update_task(1, status="completed").run("pytest", "1 failed").compact()
    with session.path.open("rb") as file:
        events = list(Decoder().read(file, Cursor()))
    whole = Ledger()
    whole.take(events)
    for cut in range(len(events)):
        first = Ledger()
        first.take(events[:cut])
        second = pickle.loads(pickle.dumps(first))
        second.take(events[cut:])
        assert second.now() == whole.now()


def test_memory_stops_growing_and_the_opening_request_stays():
    def chatter(lines):
        for line in lines:
            at = Place(line, 0, "", "")
            yield (UserMessage(at, f"Don't rename column {line}") if line % 2 else Replied(at, f"Ok {line}"))

    folding = Ledger()
    folding.take([UserMessage(Place(1, 0, "", ""), "Export invoices as CSV"), *chatter(range(1000, 3200))])
    size = len(pickle.dumps(folding))
    folding.take(chatter(range(3200, 5400)))
    assert len(pickle.dumps(folding)) <= size * 1.02
    assert folding.now().messages[0].text == "Export invoices as CSV"


def test_a_request_after_a_long_paste_is_kept(session, fold):
    session.prompt("```\n" + "some log line\n" * 5000 + "```\nNever log the totals.")
    folded = fold(session)
    assert len(folded.messages[0].text) < 7000
    assert [rule.text for rule in folded.rules] == ["Never log the totals."]


def test_words_typed_beside_a_tools_result_are_the_persons(session, fold):
    result = {"type": "tool_result", "tool_use_id": "toolu_1", "content": "ok"}
    session.prompt("Export invoices").prompt([result, {"type": "text", "text": "and keep the header row"}])
    assert [said.text for said in fold(session).messages] == ["Export invoices", "and keep the header row"]
