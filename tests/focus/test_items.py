"""What a session's draft says."""

import pytest

from passdown.demo.writer import summary
from passdown.focus.draft import draft
from passdown.focus.render import TYPED_ASK

GOAL = "Export invoices as CSV for the accountant"
KEY = "q7Zp2Lk9Xw4Rt8Vb3Nm6Yc1Hd5"
SPEC = "The exporter must meet all of these requirements:\n" + "\n".join(
    f"{number}. The column for field {number} is quoted, trimmed and never left empty." for number in range(1, 10)
)


@pytest.fixture
def line(session, fold):
    return lambda: draft(fold(session)).line


@pytest.fixture
def texts(session, fold):
    def of(kind, ticked=True):
        return [item.text for item in draft(fold(session)).items if item.kind == kind and item.ticked == ticked]

    return of


def test_a_working_session_reads_as_sentences(session, line):
    session.branch = "csv-export"
    session.prompt(f"{GOAL}. Never use floats for money.").edit("export.py")
    session.todos(("Round the totals", "in_progress"), "Write the docs")
    session.prompt("ok, can you add a `VAT` column to the invoices?").edit("export.py")
    session.run("pytest", "1 failed in 0.1s").reply("`round_half` drops a cent. Let me fix the rounding helper:")
    assert line() == (
        "/compact In the summary, keep these open tasks: Round the totals; Write the docs. "
        'Keep my latest message and where that work stands: "ok, can you add a `VAT` column to the invoices?" '
        "Keep the message that began this work, any change to it and where it stands: "
        f'"{GOAL}. Never use floats for money." '
        'Keep my words, and any later change to them: "Never use floats for money." '
        "Keep a note that this failed when last run: pytest. "
        f"Keep the names of the files last edited: export.py. {TYPED_ASK}"
    )


def test_last_words_and_a_branch_are_offered_only_if_they_say_something(session, texts):
    session.prompt(GOAL).edit("export.py").reply().prompt("ok").reply("Done.").prompt("run it").run("ls").reply("Done.")
    assert texts("state", ticked=False) == texts("latest", ticked=False) == []
    session.branch = "csv-export"
    session.reply("The helper truncates every total.")
    assert texts("state", ticked=False) == ["The helper truncates every total.", "branch csv-export"]


def test_a_chinese_session_is_drafted_too(session, texts):
    session.prompt("请把发票导出为CSV文件。永远不要用浮点数。").todos("修复税额计算。")
    assert texts("goal") == ["请把发票导出为CSV文件。永远不要用浮点数。"]
    assert (texts("rule"), texts("task")) == (["永远不要用浮点数。"], ["修复税额计算"])


def test_a_long_message_gets_a_pointer(session, line):
    session.prompt(SPEC).edit("export.py").reply().prompt("No, start with the login page instead")
    assert 'Keep in full my message that begins "The exporter must meet all of these requirements:"' in line()
    assert "field 2" not in line()


def test_a_long_request_is_pointed_to_once(session, line):
    session.prompt(SPEC)
    assert line().count("The exporter must") == line().count("in full") == 1


def test_no_pointer_goes_to_a_message_that_the_context_no_longer_holds(session, line):
    session.prompt(SPEC).edit("export.py").reply().compact().prompt("No, start with the login page instead")
    assert "in full" not in line()


def test_a_long_message_that_was_called_off_is_only_listed(session, line, texts):
    session.prompt(SPEC).reply().prompt("Forget that. Fix the login redirect.")
    assert "exporter" not in line()
    assert texts("latest", ticked=False) == ["The exporter must meet all of these requirements:"]


def test_a_task_that_has_waited_is_not_called_open(session, line):
    session.prompt(GOAL).task("Document the flags")
    for number in range(3):
        session.prompt(f"Fix login page {number}").edit("login.py").reply()
    assert "what is still on the task list, and whether it is done: Document the flags." in line()


def test_committed_files_and_those_edited_long_ago_are_only_listed(session, texts):
    session.prompt(GOAL).edit("a.py")
    for _ in range(20):
        session.reply("Reading on.")
    session.edit("b.py")
    assert texts("file") == ["b.py"]
    session.run("git commit -am Export", "[main 1a2b3c4] Export\n 2 files changed")
    assert texts("file") == []


def test_a_failure_lasts_until_it_passes(session, texts):
    session.prompt(GOAL).edit("tax.py").run("pytest tests/tax -q", "1 failed in 0.1s")
    assert texts("problem") == ["pytest tests/tax -q"]
    session.run("pytest -v", "9 passed in 0.1s")
    assert texts("problem") == []


def test_rewound_work_is_left_out(session, line):
    fork = session.prompt(GOAL).reply().last
    session.prompt("Port the exporter to XML").todos("Write the XML schema").edit("xml.py")
    session.last = fork
    session.prompt("Add a header row")
    assert "xml" not in line().lower()


def test_no_item_of_any_kind_holds_a_secret(session, fold):
    session.prompt(f"Deploy the exporter with {KEY} today. Always log in with {KEY}.").todos(f"Rotate {KEY} soon")
    session.edit(f"{KEY}.txt").run(f"pytest --key {KEY}", "1 failed in 1s").reply(f"The server rejects {KEY} as stale.")
    drafted = draft(fold(session))
    masked = {item.kind for item in drafted.items if "[secret]" in item.text}
    assert masked >= {"goal", "rule", "task", "file", "problem", "state"}
    assert KEY not in repr(drafted) + "".join(item.key for item in drafted.items)


def test_a_secret_on_the_line_after_its_name_is_masked(session, line):
    session.prompt("Test the staging login with this password:\nswordfish")
    assert "with this password:" in line() and "swordfish" not in line()


def test_a_file_that_a_commit_passed_over_is_not_in_play(session, texts):
    session.prompt(GOAL).edit("notes.md", "a.py").run("git add a.py")
    session.run("git commit -m Export", "[main 1a2b3c4] Export\n 1 file changed").edit("b.py")
    assert texts("file") == ["b.py"]


def test_a_short_reply_comes_with_the_question_before_it(session, line):
    session.prompt(GOAL).reply("Shall I delete the rounding helpers?").prompt("Yeah, but not before Monday")
    assert '"Yeah, but not before Monday" (said after your "Shall I delete the rounding helpers?").' in line()


def test_a_waiting_question_comes_with_the_request_that_led_to_it(session, line):
    session.prompt("Why are credit notes exported twice?").reply("The join repeats them. Fix it?")
    assert '"Why are credit notes exported twice?" Keep your question that awaits my answer: "Fix it?"' in line()


def test_a_rule_is_ticked_only_while_what_came_after_it_is_in_view(session, line, texts):
    session.prompt("Always write the changelog in German.").reply().prompt("change of plan, changelog in English")
    assert 'and any later change to them: "Always write the changelog in German."' in line()
    session.reply().compact().prompt(GOAL)
    assert "German" not in line() and texts("rule", ticked=False) == ["Always write the changelog in German."]


def test_a_rule_that_only_a_handoff_vouches_for_is_offered_unticked(session, line, texts):
    standing = '\n\n10. Standing:\n   - Rule: "use uv for the packages"'
    session.prompt(GOAL).reply().prompt("use uv for the packages").reply().compact(summary() + standing)
    session.prompt("Add a header row")
    assert "uv" not in line() and texts("rule", ticked=False) == ["use uv for the packages"]


def test_a_request_keeps_a_sentence_that_looks_like_a_rule_or_lifts_one(session, line):
    request = "You can push to main now. Never use floats for money. Then round the totals."
    session.prompt("Never push to main.").reply().prompt(request)
    assert f'"{request}"' in line()


def test_a_message_that_is_only_a_rule_is_said_once(session, line):
    session.prompt("Never use floats for money.")
    assert line().count("floats") == 1


@pytest.mark.parametrize("padding", range(415, 460, 11))
def test_a_secret_is_masked_before_a_long_request_is_cut(session, line, padding):
    session.prompt(f"Deploy {'x' * padding} with {KEY} " + "and so on " * 40)
    assert KEY[:6] not in line()


def test_a_rule_that_is_wrapped_over_two_lines_is_whole(session, texts):
    session.prompt("Never edit the files under vendor, which belong to the\nimport job, except for its README")
    session.prompt("never push to main\nalways use cents")
    wrapped = "Never edit the files under vendor, which belong to the import job, except for its README"
    assert set(texts("rule")) == {wrapped, "never push to main", "always use cents"}


def test_a_command_that_is_only_switched_is_no_request(session, line):
    session.prompt(GOAL).edit("export.py").command("loop", "stop").run("ls")
    assert "/loop" not in line() and GOAL in line()
