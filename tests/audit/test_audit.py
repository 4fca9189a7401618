"""What a handoff dropped, and what it made up."""

import json

import pytest

from passdown.audit.note import recovery_note
from passdown.transcript.decoder import LEAD_IN
from tests.tools.audits import found

pytest_plugins = ["tests.tools.audits"]

REQUEST = "Export the invoices as CSV so that the accountant can import them every quarter"
ASIDE = "Swiss customers round their totals to five centimes, which the tax office insists on"
RULE = "Never touch the migrations folder."


def worked(session):
    session.prompt(REQUEST).edit("src/export.py", "src/rounding.py", "src/rounding.py").reply()
    session.prompt(RULE).reply().prompt(ASIDE).reply()
    return session.todos(("Parse the ledger", "completed"), "Document the delimiter flag")


def record_at(session, finding):
    data = session.path.read_bytes()
    assert data[: finding.offset].count(b"\n") + 1 == finding.line
    return json.loads(data[finding.offset :].split(b"\n")[0])


def test_each_dropped_thing_is_found_worst_first_with_its_evidence(session, audit):
    result = audit(worked(session).compact(intent=REQUEST, files=["`src/export.py`"]))
    assert found(result) == [
        ("rule", "missing", RULE),
        ("task", "missing", "Document the delimiter flag"),
        ("file", "missing", "src/rounding.py"),
        ("message", "missing", ASIDE),
    ]
    assert result.gaps == 4
    assert set(result.checked) == {"2 edited files", "1 rule", "1 open task", "2 messages"}
    rule, _, file, _ = result.findings
    assert record_at(session, rule)["message"]["content"] == RULE
    assert "rounding.py" in str(record_at(session, file))
    assert (file.reason, file.keep) == ("Edited 2 times, and the handoff never names it.", "src/rounding.py")


def test_a_paraphrase_is_no_loss(session, audit):
    worked(session).compact(
        intent="A quarterly CSV export of invoices, for importing by the accountant. Migrations are off limits.",
        concepts=["Totals for Swiss customers are rounded to 5 centimes for tax reasons"],
        files=["`src/{export,rounding}.py`"],
        pending=["Write documentation for `--delimiter`"],
    )
    assert found(audit(session)) == []


@pytest.mark.parametrize(
    "naming",
    ["tax_rates.py", "the `tax_rates` module", "everything in `src/billing/`", "`billing/*.py`", "TAX_RATES.PY"],
)
def test_a_file_can_be_named_in_several_ways(session, audit, naming):
    assert found(audit(session.prompt("Go").edit("src/billing/tax_rates.py").compact(files=[naming]))) == []


@pytest.mark.parametrize("naming", ["`test_rates.py`", "all `*.py` files", "the rates", "// a comment", "`rates.pyi`"])
def test_a_lookalike_does_not_name_a_file(session, audit, naming):
    assert found(audit(session.prompt("Go").edit("rates.py").compact(files=[naming]))) == [
        ("file", "missing", "rates.py")
    ]


def test_scratch_removed_and_refused_files_are_not_missed(session, audit):
    session.prompt("Go").edit(
        "/tmp/probe.py", "/home/dev/.claude/plans/calm-otter.md", "debug.py", "old/a.py", "lib/old/b.py"
    )
    session.run("rm -rf debug.py ./old/").tool("Edit", {"file_path": "/home/dev/invoices/c.py"}, "No match", error=True)
    assert found(audit(session.compact())) == [("file", "missing", "lib/old/b.py")]


def test_windows_paths_are_relative_to_the_folder(session, audit):
    session.cwd = "D:\\shop"
    session.prompt("Go").tool("Write", {"file_path": "D:\\shop\\src\\cart.cs"}).compact()
    assert found(audit(session)) == [("file", "missing", "src/cart.cs")]


def test_small_talk_and_pasted_output_are_not_missed(session, audit):
    log = "\n".join(f"2025-01-0{day} 10:00 worker crashed while flushing its queue to disk" for day in range(1, 9))
    session.prompt("yes, go ahead and do that now please").reply().prompt(f"look:\n{log}").reply()
    assert found(audit(session.compact())) == []


def test_what_stays_verbatim_is_the_next_handoffs_to_carry(session, audit):
    said = session.prompt("Go").reply().prompt(ASIDE).last
    edited = session.edit("rounding.py").last
    session.compact(kept=[said, edited]).reply().compact()
    assert found(audit(session, 0)) == []
    assert found(audit(session, 1)) == [("file", "missing", "rounding.py"), ("message", "missing", ASIDE)]


def test_rewound_and_withdrawn_words_are_not_missed(session, audit):
    fork = session.prompt("Go").reply().last
    session.prompt(ASIDE).edit("rounding.py").todos("Document the delimiter flag")
    session.last = fork
    session.prompt("Stop").note("queue-operation", operation="enqueue", content=RULE)
    session.note("queue-operation", operation="popAll", content=RULE).reply()
    assert found(audit(session.compact())) == []


def test_a_rewind_past_a_compaction_brings_its_segment_back(session, audit):
    fork = session.prompt("Go").edit("early.py").last
    session.prompt("More").edit("abandoned.py").compact().reply()
    session.last = fork
    session.prompt("Again").reply().compact()
    assert found(audit(session)) == [("file", "missing", "early.py")]


def test_a_rule_is_the_gap_of_the_handoff_that_drops_it(session, audit):
    session.prompt(RULE).reply().compact(intent=RULE).reply().compact().reply().compact()
    assert [audit(session, index).gaps for index in range(3)] == [0, 1, 0]


def test_naming_a_rules_subject_does_not_keep_the_rule(session, audit):
    session.prompt(RULE).reply().compact(concepts=["Alembic migrations"])
    assert found(audit(session)) == [("rule", "missing", RULE)]


def test_a_rule_taken_back_is_not_missed(session, audit):
    session.prompt(RULE).reply().prompt("You can touch the migrations folder now.").reply()
    assert found(audit(session.compact())) == []


def test_a_task_list_left_behind_is_not_missed(session, audit):
    session.prompt("Go").todos("Document the delimiter flag")
    for number in range(6):
        session.prompt(f"Step {number}").reply()
    assert found(audit(session.compact())) == []


def test_only_pins_from_before_the_handoff_count(session, library, audit):
    library.store.add_pin("Amounts are integer cents", "global")
    library.store.add_pin("The staging database is shared", "session", session.id)
    library.store.add_pin("Another project deploys on Fridays", "project", "/elsewhere")
    session.clock -= 60
    session.prompt("Go").reply().compact()
    session.clock += 120
    session.reply().compact(concepts=["Every amount is held in cents, as an integer"])
    assert found(audit(session, 0)) == []
    assert found(audit(session, 1)) == [("rule", "missing", "The staging database is shared")]


@pytest.mark.parametrize(
    "bodies",
    [
        {"messages": ['"Yes, drop the production table"']},
        {"messages": ['**Message 2**: "Yes, drop the production table" (approval)']},
        {"current": 'The user confirmed: "Yes, drop the production table", so I went on.'},
    ],
)
def test_an_approval_that_nobody_gave_is_unmatched(session, audit, bodies):
    session.prompt("Tidy up").reply("Yes, drop the production table is what I suggest.").compact(**bodies)
    (finding,) = audit(session).findings
    assert (finding.kind, finding.verdict, finding.quote) == ("message", "unmatched", "Yes, drop the production table")


def test_words_that_reached_the_model_as_the_persons_are_matched(session, audit):
    session.prompt("Carried from long ago").reply().compact(messages=['"Carried from long ago"'])
    session.prompt("pls fix teh rounding in the exporter, its wrong").refuse("git push", "wait for the review")
    session.prompt("Skill text about releasing", isMeta=True).prompt("x " * 5000 + "the very last words")
    session.prompt([{"type": "tool_result", "tool_use_id": "t"}, {"type": "text", "text": "typed beside a result"}])
    quoted = [
        "Carried from long ago",
        "Please fix the rounding in the exporter",
        "pls fix ... [details] its wrong",
        "wait for the review",
        "Skill text about releasing",
        "the very last words",
        "typed beside a result",
        "mind the ledger",
        "Your task is to create a detailed summary of the conversation",
    ]
    session.reply().compact(focus="mind the ledger", messages=[f'"{text}"' for text in quoted])
    assert found(audit(session)) == []
    assert "8 quotations" in audit(session).checked


@pytest.mark.parametrize(
    "text",
    [
        "You've hit your limit · resets 3pm",
        f"{LEAD_IN} that ran out of context. The conversation is summarized below:\nAPI Error: 529 Overloaded",
        f"{LEAD_IN}.\nI'll get on with that.",
        "",
    ],
)
def test_a_summary_that_is_no_handoff_is_broken_and_loses_everything(session, audit, text):
    result = audit(session.prompt("Go").edit("export.py").compact(text))
    assert [(finding.kind, finding.verdict) for finding in result.findings] == [
        ("summary", "broken"),
        ("file", "missing"),
    ]


def test_a_short_summary_about_rate_limits_is_a_handoff(session, audit):
    text = "We added a rate limit to the login route, and still have to choose how long a blocked client must wait."
    assert found(audit(session.prompt("Go").reply().compact(text))) == []


def test_chinese_is_compared_by_its_characters(session, audit):
    session.prompt("请把发票导出为表格文件，方便会计每个季度导入系统").reply().todos(
        "编写导出功能的文档", "修复金额四舍五入的问题"
    )
    chinese = {"intent": "用户希望将发票导出成表格文件，供会计每季度导入。" * 3, "pending": ["为导出功能编写文档"]}
    result = audit(session.compact(**chinese, messages=['"好的，删除生产数据库"']))
    assert found(result) == [
        ("message", "unmatched", "好的，删除生产数据库"),
        ("task", "missing", "修复金额四舍五入的问题"),
    ]


@pytest.mark.parametrize("task", ["修复金额四舍五入的问题", "Corriger les arrondis dans la facture"])
def test_what_may_have_been_translated_is_not_judged(session, audit, task):
    result = audit(session.prompt(task).todos(task).compact(pending=["Fix rounding"], messages=['"Fix the rounding"']))
    assert found(result) == []
    assert "in another language than the handoff could not be compared." in result.limits[0]


def test_the_note_gives_back_what_was_lost_without_secrets(session, audit):
    token = "ghp_" + "a1B2" * 9
    worked(session).prompt(f"Always deploy with the token {token}.").run("pytest", "1 failed in 1s")
    note = recovery_note(audit(session.compact(intent=REQUEST, current="All tests pass.")))
    for expected in (RULE, ASIDE, "- Document the delimiter flag", "- src/export.py", "`pytest`, failed", "[secret]"):
        assert expected in note
    assert token not in note


def test_the_note_stays_short_and_is_empty_when_nothing_was_lost(session, audit):
    session.prompt("Go").edit(*(f"part{number}.py" for number in range(40))).compact().reply().compact()
    assert recovery_note(audit(session, 0)).endswith("- part10.py\n- and 29 more")
    assert recovery_note(audit(session, 1)) == ""
