"""Which records are no part of the conversation: those that were rewound, and those of another session."""

import pytest

from passdown.demo.writer import Writer, summary


@pytest.fixture
def said(session, fold):
    return lambda: [message.text for message in fold(session).messages]


def compact(session, parent, trigger="manual", direction="", **metadata):
    fields = {"parentUuid": None, "logicalParentUuid": parent, "compactMetadata": {"trigger": trigger, **metadata}}
    session.record("system", subtype="compact_boundary", **fields)
    session.prompt(summary(), isCompactSummary=True, summarizeMetadata={"direction": direction})


@pytest.fixture
def fork(session):
    """The record to which the person goes back."""
    return session.prompt("one").reply().last


def test_a_prompt_taken_back_before_a_compaction_is_gone(session, said, fork):
    compact(session.prompt("two").record("attachment"), fork)
    assert said() == ["one"]


@pytest.mark.parametrize("trigger", ["manual", "auto"])
def test_turns_rewound_before_a_compaction_are_gone(session, said, fold, fork, trigger):
    compact(session.prompt("two").edit("a.py").reply().prompt("three").reply(), fork, trigger)
    assert (said(), fold(session).files) == (["one"], ())


def test_a_rewind_shows_through_records_that_are_no_prompt(session, said, fork):
    session.prompt("two").reply().last = fork
    session.record("system", subtype="informational").command("effort", "high").prompt("three").reply()
    second = session.last
    session.prompt("four").reply().last = second
    session.record("system", subtype="local_command", content="<command-name>/model</command-name>")
    assert said() == ["one", "three"]


def test_a_rewind_may_go_to_before_a_shell_command(session, said, fork):
    session.prompt("<bash-input>ls</bash-input>").prompt("two").reply().prompt("three", parentUuid=fork)
    assert said() == ["one", "three"]


def test_a_stray_record_rewinds_nothing(session, said, fork):
    prompt = session.prompt("two").last
    stray = session.record("system", subtype="stop_hook_summary", parentUuid=fork).last
    session.last = prompt
    session.reply().prompt("three", parentUuid=stray)
    assert said() == ["one", "two", "three"]


@pytest.mark.parametrize("parent", [None, "in no file", 7])
def test_a_boundary_with_an_unknown_parent_rewinds_nothing(session, said, fork, parent):
    compact(session.prompt("two").reply(), parent)
    assert said() == ["one", "two"]


def test_the_prompt_that_set_off_a_compaction_stays(session, said, fork):
    compact(session.prompt("two"), fork, "auto")
    assert said() == ["one", "two"]


@pytest.mark.parametrize("direction", ["from", "up_to"])
def test_turns_that_a_partial_summary_covers_or_leaves_stay(session, said, fork, direction):
    compact(session.prompt("two").reply(), fork, direction=direction)
    assert said() == ["one", "two"]


def test_turns_that_a_compaction_kept_stay_and_those_rewound_after_them_do_not(session, said, fork):
    kept = [session.prompt("two").last, session.reply().last]
    compact(session.prompt("three").reply(), fork, preservedMessages={"uuids": kept})
    assert said() == ["one", "two"]


@pytest.fixture
def other(session, projects):
    """Another session, which writes into the first one's file."""
    other = Writer(projects, "/home/dev/cache")
    other.path = session.path
    return other


@pytest.mark.parametrize("parent", [None, "in its own file"])
def test_another_sessions_records_count_for_nothing(session, other, said, fold, parent):
    session.prompt("one").reply()
    other.prompt("foreign", parentUuid=parent).edit("cache.py").queue("enqueue", "also foreign").compact()
    other.note("last-prompt", leafUuid=other.reply().last)
    assert said() == ["one"]
    folded = fold(session.prompt("two"))
    assert (said(), folded.files, folded.summaries) == (["one", "two"], (), ())


def test_they_may_come_first_in_the_file(session, other, said):
    other.prompt("foreign").reply()
    session.prompt("one").reply()
    other.prompt("foreign again")
    assert said() == ["one"]


@pytest.mark.parametrize("link", ["reply", "progress"])
def test_a_session_that_goes_on_under_another_id_is_one_conversation(session, other, said, link):
    session.last = other.prompt("before the resume").reply().last
    session.prompt("resumed").reply()
    session.record(link).id = "in the background"
    session.prompt("backgrounded").queue("enqueue", "mid-turn").compact().prompt("after a compaction")
    assert said() == ["before the resume", "resumed", "backgrounded", "mid-turn", "after a compaction"]
