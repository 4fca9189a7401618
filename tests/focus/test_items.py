"""What a session's draft says."""

import pytest

from passdown.focus.draft import draft
from passdown.focus.render import ASK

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
    session.prompt(f"{GOAL}. Never use floats for money.").todos(("Round the totals", "in_progress"), "Write the docs")
    session.prompt("ok, can you add a `VAT` column to the invoices?").edit("export.py")
    session.run("pytest", "1 failed in 0.1s").reply("`round_half` drops a cent. Let me fix the rounding helper:")
    assert line() == (
        "/compact In the summary, keep these open tasks: Round the totals; Write the docs. "
        'Keep my latest request and where it stands: "ok, can you add a `VAT` column to the invoices?" '
        f'Keep the request that began this work, and where it stands: "{GOAL}. […]". '
        'Keep these words of mine: "Never use floats for money." '
        f"Keep a note that this failed when last run: pytest. {ASK}"
    )


def test_last_words_and_the_branch_are_listed_unticked(session, texts):
    session.prompt(GOAL).reply("Let me read the helper.")
    assert (texts("state"), texts("state", ticked=False)) == ([], ["Let me read the helper.", "branch main"])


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


def test_uncommitted_files_stand_in_for_tasks(session, texts):
    session.prompt(GOAL).edit("a.py", "b.py")
    assert texts("file") == ["b.py", "a.py"]
    session.todos("Quote the fields")
    assert (texts("file"), texts("file", ticked=False)) == ([], ["b.py", "a.py"])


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


def test_a_doubtful_rule_is_only_suggested(session, line, texts):
    session.prompt("Avoid new dependencies.").compact().prompt(GOAL)
    assert texts("rule", ticked=False) == ["Avoid new dependencies."]
    assert "dependencies" not in line()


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
    assert "password: [secret]" in line()


def test_a_file_that_a_commit_passed_over_is_not_in_play(session, texts):
    session.prompt(GOAL).edit("notes.md", "a.py").run("git add a.py")
    session.run("git commit -m Export", "[main 1a2b3c4] Export\n 1 file changed").edit("b.py")
    assert texts("file") == ["b.py"]


def test_files_of_earlier_turns_or_of_another_worktree_are_not_in_play(session, texts):
    session.prompt(GOAL).edit("old.py").reply()
    for page in ("login", "logout", "signup"):
        session.prompt(f"Explain the {page} page").reply()
    assert texts("file") == []
    session.edit(".worktrees/vat/a.py", ".worktrees/pdf/b.py")
    assert texts("file") == [".worktrees/pdf/b.py"]


def test_a_remark_is_not_called_a_request(session, line):
    session.prompt("The credit notes come out a cent short")
    assert 'what I last told you, and where that work stands: "The credit notes' in line()


def test_a_yes_before_a_paste_names_the_offer_and_not_the_lead_in(session, line):
    session.prompt(GOAL).reply("Shall I compare the rounding helpers first?")
    session.prompt("Yes. Use the staging data.\n\nAlso, here's the log of last night:\n```\nERROR 12\n```")
    assert 'my yes to your question, and where that work stands: "Shall I compare the rounding helpers' in line()
    assert '"Yes. Use the staging data. […]"' in line() and "last night" not in line()


def test_a_hedged_yes_approves_nothing(session, line):
    session.prompt(GOAL).reply("Shall I delete the rounding helpers?").prompt(
        "Yeah, but leave those for Monday's release"
    )
    assert "my yes" not in line()


@pytest.mark.parametrize("choice", ["2", "let's go with option 2. Mind the header row"])
def test_a_chosen_option_is_quoted_until_it_is_reported(session, line, choice):
    session.prompt(GOAL).reply("Two ways:\n1. Stream the rows\n2. **Buffer** the whole file\nWhich?").prompt(choice)
    assert 'the option of yours that I chose: "2. Buffer the whole file"' in line()
    session.edit("export.py").reply()
    assert "Buffer" not in line()


def test_a_number_that_two_lists_have_chooses_nothing(session, line):
    session.prompt(GOAL).reply("Faults:\n1. Totals are short\nWays:\n1. Stream the rows\nWhich?").prompt("1")
    assert "option" not in line()
