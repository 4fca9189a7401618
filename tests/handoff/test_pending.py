import pytest

from passdown.handoff.lists import list_entries
from passdown.handoff.pending import pending_items, says_nothing


def states(body):
    return [(item.text, item.state) for item in pending_items(body)]


def still_open(body):
    return [item.text for item in pending_items(body) if item.state == "open"]


@pytest.mark.parametrize("bullet", ["- ", "* ", "• ", "1. ", "1) ", "1、", ""])
def test_any_kind_of_list_gives_items(bullet):
    assert still_open(f"{bullet}Write the tests\n{bullet}**Document** the flags") == [
        "Write the tests",
        "Document the flags",
    ]


def test_nested_lines_and_code_are_details():
    [item] = pending_items("- Fix the rounding\n  - in tax.py\n    - line 4\n```\n- round(x)\n```")
    assert (item.text, item.details) == ("Fix the rounding", ("in tax.py", "line 4", "- round(x)"))


def test_a_lead_in_is_no_item():
    assert still_open("The user asked for these:\n- Write the tests") == ["Write the tests"]


@pytest.mark.parametrize(
    "line",
    [
        "✅ Write the tests",
        "[x] Write the tests",
        "~~Write the tests~~",
        "Write the tests - COMPLETED",
        "Write the tests (done)",
        "Task 1 [completed]: Write the tests",
        "All the requested work has been completed.",
        "编写测试（已完成）",
    ],
)
def test_finished_work_is_done(line):
    assert [item.state for item in pending_items(f"- {line}")] == ["done"]


@pytest.mark.parametrize(
    "line",
    [
        "Commit once the tests are done",
        "Verify that the migration is complete",
        "Export (done, but still needs tests)",
        "None of the flags are documented",
        "Show completed invoices in grey",
        "None, except the changelog",
    ],
)
def test_open_work_may_speak_of_being_done(line):
    assert still_open(f"- {line}") == [line]


def test_work_listed_under_none_is_done():
    assert still_open("None. Everything was completed:\n- Exporter\n- Flags") == []


def test_groups_give_their_state_to_their_items():
    body = "**Completed:**\n- Exporter\n\n**Remaining:**\n- Flags"
    assert states(body) == [("Exporter", "done"), ("Flags", "open")]


def test_open_tasks_nested_under_a_finished_one_are_not_lost():
    body = "- Task 1 [completed]: Exporter\n  - Task 2 [pending]: Flags\n  - see cli.py\n  - [ ] Docs"
    assert still_open(body) == ["Task 2 [pending]: Flags", "[ ] Docs"]


@pytest.mark.parametrize("body", ["", "None.", "- N/A", "There are no explicit pending tasks.", "无。", "特になし"])
def test_a_section_can_say_that_there_is_nothing(body):
    assert says_nothing(body)
    assert still_open(body) == []


def test_a_task_that_starts_with_no_says_something():
    assert not says_nothing("No header is written for empty files")


def test_endless_nesting_loses_no_line():
    [entry] = list_entries("\n".join(f"{' ' * depth}- step {depth}" for depth in range(1500)))
    assert len(entry.details) == 1499
