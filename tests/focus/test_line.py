"""The line's limits, and the person's pins, ticks, heading and edits."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passdown.demo.writer import summary
from passdown.focus.advice import advise
from passdown.focus.draft import draft
from passdown.focus.model import Choices, Pin
from passdown.focus.render import TYPED_ASK
from passdown.ledger.ledger import Ledger
from passdown.ledger.session import Session
from passdown.text.display import utf16_length
from passdown.transcript import events


def pins(*texts):
    return [Pin(number, text, "global", "", 0) for number, text in enumerate(texts)]


def item(drafted, start):
    return next(item for item in drafted.items if item.text.startswith(start))


@pytest.fixture
def small(session, fold):
    return fold(session.prompt("Export invoices as CSV").todos("Write the tests"))


@pytest.fixture
def crowded(session, fold):
    reasons = " ".join(
        f"The {part} has to stay readable for the accountant." for part in ("date", "sum", "tax", "name")
    )
    session.prompt(f"Export invoices as CSV. {reasons}").edit("export.py")
    return fold(session.todos(*(f"Convert ledger number {number} to the new layout" for number in range(25))))


def test_an_empty_session_gives_a_useful_line():
    assert (
        draft(Session()).line
        == f"/compact In the summary, keep any work in progress and what is still open. {TYPED_ASK}"
    )


def test_items_go_in_whole_and_the_lowest_go_first(crowded):
    drafted = draft(crowded)
    tasks = [item for item in drafted.items if item.kind == "task"]
    assert [task.included for task in tasks] == sorted((task.included for task in tasks), reverse=True)
    assert tasks[0].included and not tasks[-1].included
    assert all((item.text in drafted.line) == item.included for item in drafted.items)


def test_more_room_gives_more_items_under_the_same_keys(crowded):
    tight, roomy = draft(crowded), draft(crowded, room=2000)
    assert sum(item.included for item in roomy.items) > sum(item.included for item in tight.items)
    assert [item.key for item in roomy.items] == [item.key for item in tight.items]


def test_a_tick_by_hand_outranks_the_defaults(crowded):
    last = item(draft(crowded), "Convert ledger number 24")
    assert last.text in draft(crowded, choices=Choices(ticks={last.key: True})).line


def test_an_unticked_item_stays_out_as_the_session_grows(session, fold, small):
    choices = Choices(ticks={item(draft(small), "Write the tests").key: False})
    session.todos(("Write the tests", "in_progress"), "Document the flags").reply()
    assert "this open task: Document the flags." in draft(fold(session), choices=choices).line


def test_a_ticked_request_and_file_stay_when_newer_ones_push_them_out(session, fold, small):
    drafted = draft(fold(session.reply().prompt("Can you add a VAT column too?").edit("vat.py")))
    choices = Choices(ticks={item(drafted, "Can you add").key: True, item(drafted, "vat.py").key: True})
    for number in range(14):
        session.prompt(f"Quote export field {number}").edit(f"field{number}.py")
    assert "vat" not in draft(fold(session)).line.lower()
    line = draft(fold(session), choices=choices).line
    assert "Can you add a VAT column too?" in line and "vat.py" in line


def test_tasks_with_no_room_are_counted_and_the_ask_stays(crowded):
    drafted = draft(crowded, choices=Choices(ticks={f"note:{TYPED_ASK}": False}))
    left_out = sum(item.kind == "task" and not item.included for item in drafted.items)
    assert f"; and {left_out} more." in drafted.line and drafted.line.endswith(TYPED_ASK)


def test_ticks_stored_under_older_wordings_apply(session, fold):
    task = "Rewrite `round_half` so that it rounds to even, because the totals drift otherwise."
    session.prompt("ok, can you add a **VAT** column?").todos(task, "Write the docs").prompt("Never use floats.")
    keys = (
        "goal:can you add a VAT column?",
        "task:Rewrite round_half so that it rounds to even",
        "rule:Never use floats",
    )
    line = draft(fold(session), choices=Choices(ticks=dict.fromkeys(keys, False))).line
    assert line == f"/compact In the summary, keep this open task: Write the docs. {TYPED_ASK}"


def test_an_unticked_request_stays_out_as_the_goal_and_as_a_pointer(session, fold):
    session.prompt("Export invoices as CSV. " + "\n- Every column is quoted and trimmed." * 20)
    choices = Choices(ticks={item(draft(fold(session)), "Export invoices").key: False})
    for later in ("Export the invoices nightly", "No, fix the login redirect"):
        session.edit("export.py").reply().prompt(later)
        assert "as CSV" in draft(fold(session)).line and "as CSV" not in draft(fold(session), choices=choices).line


def test_a_pin_removed_from_an_older_draft_stays_out(small):
    older = Choices(edited="/compact Keep it", edited_from='/compact The goal: "x". Word for word: "Use cents". Keep')
    assert draft(small, pins("Use cents"), older).line == "/compact Keep it"


def test_the_heading_leads_the_line(small):
    line = draft(small, choices=Choices(heading="Next I add\nPDF export")).line
    assert line.startswith('/compact In the summary, keep where I am heading next: "Next I add PDF export". Keep this')


def test_pins_go_in_word_for_word_before_anything_else(crowded):
    text = "Keep `tax_rate` as **is**: " + "really " * 80 + "please"
    drafted = draft(crowded, pins(text))
    assert text in drafted.line
    assert (drafted.items[0].kind, drafted.pins_left_out) == ("pin", 0)


def test_a_pinned_text_is_said_once(small):
    drafted = draft(small, pins("Write the tests", "Write the tests"))
    assert drafted.line.count("Write the tests") == 1
    assert "task" not in {item.kind for item in drafted.items}


def test_pins_that_overflow_are_counted(small):
    drafted = draft(small, pins("a" * 500, "b" * 500, "Keep the ledger"))
    assert [item.included for item in drafted.items if item.pin] == [True, False, True]
    assert drafted.pins_left_out == 1


def test_an_edit_is_the_line_and_says_when_the_session_has_moved_on(session, fold, small):
    choices = Choices(edited="Keep the\nrounding \\", edited_from=draft(small).drafted)
    drafted = draft(small, choices=choices)
    assert (drafted.line, drafted.edited, drafted.moved_on) == ("/compact Keep the rounding", True, False)
    later = draft(fold(session.todos("Document the flags")), choices=choices)
    assert (later.line, later.moved_on) == (drafted.line, True)


def test_a_pin_added_after_an_edit_joins_the_line(small):
    choices = Choices(edited="/compact Keep the rounding", edited_from=draft(small).drafted)
    drafted = draft(small, pins("Write the tests"), choices)
    assert drafted.line == '/compact Keep the rounding. Keep word for word: "Write the tests".'
    assert drafted.pins_left_out == 0


def test_a_pin_that_an_edit_removed_or_has_no_room_for_is_counted(small):
    pinned = pins("Use cents")
    removed = Choices(edited="/compact Keep the rounding", edited_from=draft(small, pinned).drafted)
    for choices in (removed, Choices(edited="word " * 300)):
        drafted = draft(small, pinned, choices)
        assert ("Use cents" in drafted.line, drafted.pins_left_out) == (False, 1)


PIECES = [
    *[
        "Never use ",
        "Let me fix the ",
        "can you add ",
        "yes",
        "Next steps:\n- ",
        "\n- ",
        "## Step 1: ",
        "export totals ",
    ],
    *[
        "you can ",
        "Want me to ",
        "Now the ",
        "永远不要",
        "。",
        ". ",
        "?",
        ":",
        "\n",
        "\\",
        '"',
        "`",
        "```",
        "**",
        "(",
        "/compact ",
    ],
    *["\x1b[31m", "\x00", "\u2028", "\u202e", "\u200b", "\ud83d", "\U00020000" * 150, "long words " * 40, "token="],
]
MAKERS = [
    *(
        lambda at, a, b, via=via: events.UserMessage(at, a, via, b)
        for via in ("prompt", "answer", "command", "refusal")
    ),
    lambda at, a, b: events.Replied(at, a + b),
    lambda at, a, b: events.Planned(at, a + b),
    lambda at, a, b: events.Edited(at, a),
    lambda at, a, b: events.Located(at, a, b, ""),
    lambda at, a, b: events.TodosWritten(at, ((a, "pending"), (b, "in_progress"))),
    lambda at, a, b: events.Ran(at, f"pytest {a}", "1 failed in 1s", "error"),
    lambda at, a, b: events.Ran(at, "git commit", "[main 1a2b3c4] x", "finished"),
    lambda at, a, b: events.Summarized(at, summary(intent=a, pending=b, next=a)),
]


@settings(max_examples=150)
@given(st.randoms(use_true_random=True))
def test_any_session_gives_one_printable_line_that_fits(rng):
    """Plain random choices, because drawing these nested texts from strategies took ten times as long as drafting."""

    def text():
        characters = [chr(rng.randrange(limit)) for limit in (0x80, 0x80, 0x3000, 0x110000)]
        return "".join(rng.choices([*PIECES, *characters * 3], k=rng.randrange(9)))

    happenings = [(rng.choice(MAKERS), text(), text()) for _ in range(rng.randrange(11))]
    pinned, heading, edited = [text() for _ in range(rng.randrange(4))], text(), rng.choice([None, text()])
    ticked, room = rng.choice([None, True, False]), rng.choice([800, 800, 60, 2000])
    folding = Ledger()
    folding.take(make(events.Place(line, 0, "", ""), a, b) for line, (make, a, b) in enumerate(happenings, 1))
    session = folding.now()
    ticks = {} if ticked is None else {item.key: ticked for item in draft(session).items}
    drafted = draft(session, pins(*pinned), Choices(ticks, heading, edited), room)
    for line in (drafted.line, drafted.drafted):
        assert line.startswith("/compact ") and line.isprintable() and not line.endswith("\\")
        assert utf16_length(line) <= room
    assert all(item.text and item.text.isprintable() for item in drafted.items)
    assert drafted.pins_left_out >= sum(bool(item.pin) and item.text not in drafted.line for item in drafted.items)
    assert not advise(session, drafted.items).clear or session.checks
