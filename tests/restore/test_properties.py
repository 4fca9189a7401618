"""What holds of the note for any messages, any summary and any cache."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from passdown.config import Config
from passdown.demo.writer import Writer, summary
from passdown.ledger.ledger import Ledger
from passdown.restore.note import restore_note
from passdown.restore.recall import Recall
from passdown.restore.record import MessageRecord
from passdown.services import sessions
from passdown.services.library import Library
from passdown.services.restore import restore, restore_now
from passdown.text import notes
from passdown.text.display import HOOK_LIMIT, utf16_length
from passdown.transcript.events import Place, Replied, UserMessage
from tests.restore.test_note import LOG, SPEC, quoted

PARTS = st.sampled_from(["Never push to main.", "ok", SPEC, LOG, notes.MESSAGES, "> [x]", "😀" * 900, "以后都用中文。"])
WORDS = st.text(st.characters(categories=("L", "P", "Zs")), max_size=40)
TEXTS = st.lists(PARTS | WORDS, max_size=4).map("\n".join)
# Each text some times over, so that a few draws fill a note.
SESSIONS = st.lists(st.tuples(TEXTS, st.sampled_from([1, 1, 5, 60])), min_size=1, max_size=8)


def numbered(drawn):
    texts = [text for text, times in drawn for _ in range(times)]
    return [f"Start {number}.\n{text}\nEnd {number}." for number, text in enumerate(texts)]


@given(SESSIONS, st.booleans())
@settings(max_examples=60)
def test_messages_come_back_in_order_and_unbroken_or_are_counted(drawn, with_replies):
    messages, ledger = numbered(drawn), Ledger("s")
    for number, text in enumerate(messages):
        ledger.take([UserMessage(Place(2 * number + 1, 0, "", ""), text)])
        ledger.take([Replied(Place(2 * number + 2, 0, "", ""), "It is there. Shall I go on?")])
    record = MessageRecord(ledger.now(), lambda message: message, Recall(["passdown"], "s"), replies=with_replies)
    made = restore_note(record, [])
    above, _, text = made.text.partition(f"\n\n{notes.MESSAGES}\n\n")
    counted = re.match(r"\[The oldest (\d+) message", text)
    wanted = [str(number) for number in range(int(counted[1]) if counted else 0, len(messages))]
    assert re.findall(r"(?m)^> Start (\d+)\.$", text) == re.findall(r"(?m)^> End (\d+)\.$", text) == wanted != []
    assert "\n> " not in above.partition(notes.SAVED)[0] and utf16_length(made.text) <= HOOK_LIMIT
    assert all(line[:1] in ">[" for line in text.partition(f"\n\n{notes.RECALL}")[0].split("\n"))
    for item in (item for item in made.items if item.kind == "message" and item.included):
        assert item.given in text and ("recall --line" in item.given if item.cut else quoted(item.text) in item.given)


@given(st.lists(TEXTS, min_size=1, max_size=5), st.lists(PARTS | WORDS, max_size=3))
@settings(max_examples=15)
def test_the_note_is_the_same_with_any_summary_and_any_cache(tmp_path_factory, monkeypatch, messages, lines):
    monkeypatch.setattr(sessions, "_WORTH_A_CHECKPOINT", 1)
    projects = tmp_path_factory.mktemp("projects")
    session = Writer(projects)
    for message in messages:
        session.prompt(f"Look:\n{message}").run("pytest", "1 failed in 1s").reply("Shall I go on?")
        Library(Config(), [projects]).sessions.load(str(session.path))
    before = restore_now(Library(Config(), [projects]), str(session.path)).text
    standing = "".join(f'\n   - Rule: "{line}"\n   - Decided: {line}' for line in lines)
    session.compact(f"{summary(messages=lines)}\n\n10. Standing:{standing}")
    for config in (Config(), Config(archive=False)):
        library = Library(config, [projects])
        assert restore(library, library.scanner.scan().handoffs[0]).text == before
