from passdown.audit.diff import compare
from passdown.demo.writer import summary


def changes(older, newer):
    return [(change.section, change.verdict, change.text) for change in compare(summary(**older), summary(**newer))]


def test_tasks_vanish_arrive_finish_or_carry_on():
    older = {"pending": ["Write the exporter tests", "Document the flags", "Fix the rounding", "Email the accountant"]}
    newer = {"pending": ["Document the new CLI flags", "Fix the rounding (done)", "Add a progress bar"]}
    newer["solving"] = "Added tests for the exporter."
    assert [change[1:] for change in changes(older, newer) if change[0] == "pending"] == [
        ("vanished", "Email the accountant"),
        ("new", "Add a progress bar"),
        ("finished", "Write the exporter tests"),
        ("finished", "Fix the rounding"),
        ("carried", "Document the new CLI flags"),
    ]


def test_similar_tasks_are_told_apart():
    older, newer = {"pending": ["Test the CSV exporter"]}, {"pending": ["Test the PDF importer"]}
    assert [verdict for _, verdict, _ in changes(older, newer)] == ["vanished", "new"]


def test_a_task_that_became_the_next_step_is_carried():
    older, newer = {"pending": ["Document the flags"]}, {"next": "Go on to document the flags."}
    assert changes(older, newer) == [("pending", "carried", "Document the flags")]


def test_a_task_said_to_be_unfinished_is_not_finished():
    older, newer = {"pending": ["Fix the rounding"]}, {"current": "The rounding is not fixed yet."}
    assert changes(older, newer)[0] == ("pending", "carried", "Fix the rounding")


def test_files_are_compared_by_name_however_they_are_spelt():
    older = {"files": "- `/home/dev/my shop/export.py`\n  - Calls os.getcwd\n- **src/legacy.py** - old"}
    newer = {"files": "1. **`export.py`** (edited)\n```python\nimport.this\n```\n2. `docs/flags.md`"}
    assert changes(older, newer) == [("files", "lost", "src/legacy.py"), ("files", "gained", "docs/flags.md")]


def test_rules_are_gained_and_lost_once():
    older = {"messages": ['"Never touch the migrations."', '"Always use integer cents."']}
    newer = {"concepts": ["Amounts use integer cents", "Never push on Fridays"]}
    assert changes(older, newer) == [
        ("rules", "lost", "Never touch the migrations."),
        ("rules", "gained", "Never push on Fridays"),
    ]


def test_other_sections_change_by_item_and_a_move_is_no_change():
    older = {"errors": ["Encoding error in the header row"], "concepts": ["Banker's rounding", "Streaming writer"]}
    newer = {"solving": ["The header row had an encoding error"], "concepts": ["Streaming writer", "Locale detection"]}
    assert changes(older, newer) == [
        ("concepts", "lost", "Banker's rounding"),
        ("concepts", "gained", "Locale detection"),
    ]


def test_chinese_tasks_are_matched():
    older, newer = {"pending": ["编写导出功能的文档", "修复金额问题"]}, {"pending": ["为导出功能编写文档"]}
    assert changes(older, newer) == [
        ("pending", "vanished", "修复金额问题"),
        ("pending", "carried", "为导出功能编写文档"),
    ]


def test_the_transcript_shows_what_was_finished_unsaid(session, cli):
    session.prompt("Go").task("Email the accountant").compact(pending=["Email the accountant", "Run the tests", "Push"])
    session.update_task(1, status="completed").run("pytest", "3 passed in 1s").compact()
    assert cli("diff", "--json").json == {
        "id": session.handoffs[1],
        "before": session.handoffs[0],
        "changes": [
            {"section": "pending", "verdict": "vanished", "text": "Push"},
            {"section": "pending", "verdict": "finished", "text": "Email the accountant"},
            {"section": "pending", "verdict": "finished", "text": "Run the tests"},
        ],
    }


def test_archived_handoffs_are_still_compared(session, cli):
    session.prompt("Go").reply().compact(pending=["Email the accountant"]).reply().compact()
    cli("list")
    session.path.unlink()
    first, second = (identity[:8] for identity in session.handoffs)
    assert (
        cli("diff", second).out
        == f"Handoff {second} against {first}\n\nPending Tasks\n  vanished  Email the accountant\n"
    )


def test_a_first_handoff_has_nothing_before_it(session, cli):
    session.prompt("Go").reply().compact()
    assert cli("diff", "--json").json == {"id": session.handoffs[0], "before": None, "changes": []}
    assert "nothing to compare" in cli("diff").out


def test_a_handoff_abandoned_by_a_rewind_is_not_the_one_before(session, cli):
    fork = session.prompt("Go").reply().compact().reply().last
    session.prompt("More").reply().compact().reply()
    session.last = fork
    session.prompt("Again").reply().compact()
    assert cli("diff", "--json").json["before"] == session.handoffs[0]


def test_a_task_that_the_agent_reported_done_is_finished(session, cli):
    session.prompt("Go").compact(pending=["Add a VAT column to the export", "Rotate the certificate"])
    session.edit("export.py").reply("I added the VAT column to the export.").prompt("Now the login page").compact()
    assert [(change["verdict"], change["text"]) for change in cli("diff", "--json").json["changes"]] == [
        ("vanished", "Rotate the certificate"),
        ("finished", "Add a VAT column to the export"),
    ]


def test_a_comparison_that_leaves_tasks_out_says_so(session, cli):
    session.prompt("Go").compact(pending=[f"Port module {number}" for number in range(201)]).reply().compact()
    assert "Only the first 200 pending tasks" in cli("diff").out


def test_a_long_task_that_is_all_over_the_account_of_the_work_is_finished(session, cli):
    task = "Phase 2: wire the quota check into `upload.py`, with a daily limit and a friendly notice"
    session.prompt("Go").compact(pending=[task, "Phase 3: rotate the signing certificate of the upload host"])
    session.edit("upload.py").compact(files="- `upload.py`\n  - quota check\n  - daily limit of 5 GB")
    changes = cli("diff", "--json").json["changes"]
    assert [change["verdict"] for change in changes if change["section"] == "pending"] == ["vanished", "finished"]


def test_a_commits_subject_shows_a_task_finished(session, cli):
    session.prompt("Finish the exporter").compact(pending=["Add a VAT column"])
    session.edit("export.py").run("git commit -aF message", "[main 1a2b3c4] Add the VAT column").compact()
    changes = cli("diff", session.handoffs[-1], "--json").json["changes"]
    assert [change["verdict"] for change in changes if "VAT" in change["text"]] == ["finished"]
