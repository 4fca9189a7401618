import pickle

from passdown.transcript.decode.replays import Replays


def begin(session):
    session.prompt("Never push. Rebuild the index").todos("Rebuild").edit("index.py").run("pytest", "1 failed")
    return session.reply("Rebuilt.")


def is_only(folded, text):
    work = (folded.rules, folded.tasks, folded.files, folded.checks, folded.summaries)
    return [said.text for said in folded.messages] == [text] and not any(work)


def test_nothing_counts_from_before_a_clear_in_the_same_file(session, fold):
    begin(session).compact().note("pr-link", prNumber=8).command("clear").prompt("Export invoices")
    folded = fold(session)
    assert is_only(folded, "Export invoices") and (folded.tokens, folded.pull_request) == (None, None)


def test_a_new_root_is_a_rewind_once_the_client_points_into_it(session, fold):
    old = begin(session).last
    session.prompt("Export invoices", parentUuid=None).reply().note("last-prompt", leafUuid=old)
    assert len(fold(session).messages) == 2
    assert is_only(fold(session.note("last-prompt", leafUuid=session.last)), "Export invoices")


def test_a_long_replay_changes_nothing_and_what_follows_it_counts(session, fold):
    begin(session).note("queue-operation", operation="enqueue", content="and the cache", timestamp="2026-01-01T00:00Z")
    for _ in range(1200):
        session.run("ls")
    replayed = session.path.read_bytes()
    session.todos(("Rebuild", "completed")).run("rm index.py && pytest", "9 passed").prompt("Export invoices").reply()
    before = fold(session)
    assert fold(session.write(replayed)) == before
    assert [edit.path for edit in fold(session.edit("export.py")).files] == ["export.py"]


def test_a_new_message_is_never_taken_for_a_copy_by_its_time(session, fold):
    replayed = begin(session).path.read_bytes()
    for _ in range(1200):
        session.run("ls")
    session.clock -= 86_400
    assert fold(session.write(replayed).prompt("Export invoices")).messages[-1].text == "Export invoices"


def test_replays_are_known_in_bounded_memory_however_many_messages_there_were():
    replays, sizes = Replays(), []
    for number in range(30_000):
        replays.is_copy(f"uuid{number:06}", f"{number:06}", True)
        if number % 500 == 0:
            sizes.append(len(pickle.dumps(replays)))
    assert max(sizes[30:]) <= max(sizes[:30]) * 1.05
    assert all(replays.is_copy(f"uuid{number:06}", f"{number:06}", True) for number in range(30_000))
