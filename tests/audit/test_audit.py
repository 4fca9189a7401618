"""What a handoff dropped, and what it made up."""

import json

import pytest

from passdown.text.display import shorten
from passdown.transcript.decode.decoder import LEAD_IN
from tests.tools.audits import found

pytest_plugins = ["tests.tools.audits"]

REQUEST = "Export the invoices as CSV so that the accountant can import them every quarter"
ASIDE = "Swiss customers round their totals to five centimes, which the tax office insists on"
RULE = "Never touch the migrations folder."
SPECIFICATION = (
    "Here is how the reminder mails should behave. They go out on Tuesday mornings, in the time zone of the customer. "
    "Anyone who disputed an invoice within thirty days is left alone. The second reminder adds a fee of five francs, "
    "unless the balance is below twenty. Replies land in the shared mailbox and pause the sequence. A bounced address "
    "raises a ticket for the sales team. Public holidays push everything to the following working day. Charities get "
    "the gentle wording, and nobody hears from us twice in one week. Every mail attaches the original invoice "
    "and names the clerk who answers for the account."
)


def worked(session):
    session.prompt(REQUEST).edit("src/export.py", "src/rounding.py", "src/rounding.py").reply()
    session.prompt(RULE).reply().prompt(ASIDE)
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
        ("message", "missing", ASIDE),
        ("file", "missing", "src/rounding.py"),
    ]
    assert (result.gaps, result.headline) == (4, "4 to check")
    assert set(result.checked) == {"2 uncommitted files", "1 rule", "1 open task", "1 open request"}
    rule, _, _, file = result.findings
    assert record_at(session, rule)["message"]["content"] == RULE
    assert "rounding.py" in str(record_at(session, file))
    assert file.keep == "src/rounding.py"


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


@pytest.mark.parametrize("naming", ["`tax_rate_limits.md`", "all `*.py` files", "// a comment", "`syntax_tables.py`"])
def test_a_lookalike_does_not_name_a_file(session, audit, naming):
    assert found(audit(session.prompt("Go").edit("tax_tables.py").compact(files=[naming]))) == [
        ("file", "missing", "tax_tables.py")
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
    said = session.prompt("Go").reply().prompt(SPECIFICATION).last
    edited = session.edit("rounding.py").last
    session.compact(kept=[said, edited]).reply().compact()
    assert found(audit(session, 0)) == []
    assert found(audit(session, 1)) == [
        ("message", "missing", shorten(SPECIFICATION, 400)),
        ("file", "missing", "rounding.py"),
    ]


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


@pytest.mark.parametrize(
    ("rule", "later"),
    [
        ("Always write the changelog in German.", "change of plan, changelog in English"),
        (RULE, "You can touch the migrations folder now."),
        ("Never push to main.", "Docs can go straight to main, though."),
    ],
)
def test_a_rule_that_was_spoken_of_again_is_not_judged(session, audit, rule, later):
    result = audit(session.prompt(rule).reply().prompt(later).run("ls").reply().prompt("ok").reply().compact())
    assert found(result) == []
    assert result.limits == ("1 rule that you spoke of again later could not be judged.",)


def test_a_rule_said_twice_is_one_finding_that_does_not_say_it_holds(session, audit):
    session.prompt(RULE).reply().prompt("Rename the login page").reply().prompt(RULE.lower()).run("ls").reply()
    (finding,) = audit(session.compact()).findings
    assert finding.reason == "You wrote this, and few of its words are in the handoff."


def test_a_task_list_left_behind_is_not_missed(session, audit):
    session.prompt("Go").todos("Document the delimiter flag")
    for number in range(6):
        session.prompt(f"Now rename the login page, take {number}").edit("README.md").reply()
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
def test_a_broken_summary_is_one_finding_with_its_open_request(session, audit, text):
    session.prompt(RULE).reply().prompt(REQUEST).todos("Document the flags").edit("export.py", "rounding.py")
    result = audit(session.compact(text))
    (finding,) = result.findings
    assert (finding.kind, finding.verdict, result.headline) == ("summary", "broken", "broken summary")
    assert finding.text.endswith(f"You had asked: “{REQUEST}”")
    assert record_at(session, finding)["message"]["content"] == finding.keep == REQUEST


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


QUESTIONS = "\n".join(
    f"{number}. How often did you order {dish} from the canteen during the last quarter?"
    for number, dish in enumerate(["soup", "curry", "salad", "noodles", "pizza", "falafel", "risotto"], 1)
)


def kinds(result):
    return [(finding.kind, finding.verdict) for finding in result.findings]


@pytest.mark.parametrize(
    ("message", "phrase"),
    [
        (SPECIFICATION, "The user described how the reminder mails should behave"),
        (SPECIFICATION, '"Here is how the reminder mails should behave. They go out on Tuesday..."'),
        (QUESTIONS, "Seven questions on how often dishes were ordered from the canteen during the last quarter"),
        (f"{SPECIFICATION}\n```\n{'send(customer, fee=5)' * 400}\n```\nThanks", "Reminder mails"),
        ("x = 1;\n" * 700 + f"\n{SPECIFICATION}\n\n" + "y = 2;\n" * 700, "Reminder mails"),
        ("".join(f"第{n}个报表必须在每月初自动发送给财务部门的负责人。\n" for n in "一二三四五六七八"), "Reports"),
    ],
    ids=["phrase", "opening", "list", "with code", "amid code", "translated"],
)
def test_a_long_message_reduced_to_a_phrase_is_lost(session, audit, message, phrase):
    result = audit(session.prompt(message).reply().prompt("ok").reply().compact(messages=[phrase]))
    assert kinds(result) == [("message", "missing")]


@pytest.mark.parametrize("bullet", ["", "- ", "{n}) ", "Q{n}: "])
def test_a_dropped_list_of_questions_is_lost_once_however_often_it_was_sent(session, audit, bullet):
    questions = [line.split(" ", 1)[1] for line in QUESTIONS.split("\n")]
    listed = "\n".join(bullet.format(n=n) + question for n, question in enumerate(questions, 1))
    message = f"Build the canteen survey for the staff, with exactly these questions and in this order:\n{listed}"
    session.prompt(message).reply("API Error: overloaded").prompt(message).edit("form.py")
    told = {"intent": "Build a canteen survey for the staff: how often dishes were ordered", "files": ["form.py"]}
    assert kinds(audit(session.compact(**told))) == [("message", "missing")]
    assert kinds(audit(session.prompt(message).reply().compact(messages=questions))) == []


@pytest.mark.parametrize(
    "line",
    [
        "web-1  | Waiting for the database to accept connections on attempt {n}",
        "db_1 | 2025-03-04 10:00:{n} UTC [1] LOG:  checkpoint starting after a long wait",
        "[worker] could not reach the queue and will retry in {n} seconds",
        'time="10:00:{n}" level=warning msg="the volume is not used by any service"',
        "#{n} 4.21 Downloading the package lists from the nearest mirror",
        "I0304 10:00:{n}.123 1 leader.go:248] attempting to acquire the leader lease",
    ],
)
@pytest.mark.parametrize("answered", [False, True])
def test_a_log_is_no_message(session, audit, line, answered):
    session.prompt("\n".join(line.format(n=n) for n in range(10, 40))).run("ls")
    assert found(audit((session.reply() if answered else session).compact())) == []


def test_a_short_list_of_open_questions_is_not_kept_by_its_lead_in(session, audit):
    lead = "Look into the exporter and answer these questions about the invoices"
    session.prompt(f"{lead}:\nWho signs?\nWhich bank?\nWhat about refunds?\nWhen is the deadline?").run("ls")
    assert kinds(audit(session.compact(messages=[f'"{lead}..."']))) == [("message", "missing")]


def test_a_quotation_from_before_an_earlier_handoff_is_the_persons(session, audit):
    session.prompt("Yes, drop the staging table").reply().compact().prompt("ok").reply()
    assert found(audit(session.compact(messages=['"Yes, drop the staging table"']))) == []


def test_a_quotation_is_listed_once_wherever_it_stands(session, audit):
    session.prompt("Go").reply().compact(messages=['"Drop the table."'], current='The user said "drop the table"')
    assert kinds(audit(session)) == [("message", "unmatched")]


def test_the_reason_says_how_much_of_a_long_message_is_gone(session, audit):
    (finding,) = audit(session.prompt(SPECIFICATION).reply().compact(intent="Reminder mails behave")).findings
    assert finding.reason.startswith("The handoff has few words of 8 of its 9 sentences, such as “Every mail")


def test_a_long_message_retold_is_kept(session, audit):
    retold = [
        "Reminder mails: sent Tuesday morning, customer's time zone; holidays move them to the next working day",
        "Skipped after a dispute of an invoice in the last thirty days; at most once a week",
        "Second reminder: fee of five francs if the balance is twenty or more",
        "A reply to the shared mailbox pauses the sequence; a bounced address gives sales a ticket",
    ]
    assert found(audit(session.prompt(SPECIFICATION).reply().compact(intent=retold))) == []


def test_a_copy_of_the_agents_screen_is_not_missed(session, audit):
    session.prompt(f"Was it this one?\n⏺ {SPECIFICATION}").reply().prompt("ok").reply()
    assert found(audit(session.compact())) == []


def test_a_request_is_missed_only_while_it_is_open(session, audit):
    session.prompt(REQUEST).edit("export.py").compact(files=["export.py"])
    session.prompt(REQUEST).edit("export.py").reply("The invoices now export.").compact(files=["export.py"])
    assert [found(audit(session, index)) for index in (0, 1)] == [[("message", "missing", REQUEST)], []]


def test_a_rule_is_kept_without_its_exception(session, audit):
    session.prompt("Never trust the cached ledger unless it was rebuilt from tonight's verified snapshot.").reply()
    assert found(audit(session.compact(intent="Constraint: do not trust the cached ledger"))) == []


@pytest.mark.parametrize(
    ("task", "pending"),
    [
        ("Add printing - page breaks, repeated headers, a monochrome logo", "Add printing"),
        ("Import errors: explain a wrong charset on the upload form", "Import errors (three kinds)"),
    ],
)
def test_a_task_is_kept_by_its_title_or_group(session, audit, task, pending):
    others = ("Backend: rotate the certificate", "Step 7: archive the old ledgers")
    session.prompt("Go").todos(task, *others).compact(pending=[pending, "Backend logging"])
    assert [finding.text for finding in audit(session).findings] == list(others)


def test_a_task_too_short_to_show_its_language_is_in_the_persons(session, audit):
    session.prompt("Bitte prüfe noch, was für den Abschluss fehlt").reply("Gut.").prompt("ok")
    session.todos("Monatsrechnung kontrollieren", "Rotate the certificate")
    result = audit(session.compact(intent="Close the month.", pending=["Check the monthly invoice"]))
    assert found(result) == [("task", "missing", "Rotate the certificate")]


def test_only_dropped_work_makes_a_file_missed(session, audit):
    session.prompt("Go").edit("src/held.py").run("git commit -am x", "[main 1a2b3c4] x")
    session.edit("NOTES.md", "tmp_probe.py", ".cache/page.html", "src/credit_notes.py", "src/tests/test_csv.py")
    session.edit("src/quota.py")
    told = ["Credit notes are negative now", "src/csv.py"]
    assert found(audit(session.compact(solving=told))) == [("file", "missing", "src/quota.py")]


def test_a_file_is_not_missed_from_a_change_that_is_mostly_named_or_long_past(session, audit):
    session.prompt("Go").edit("old.py").reply().prompt("yes").reply().prompt("ok").reply().prompt("go on")
    session.edit("one.py", "two.py", "three.py", "four.py").compact(files=["one.py, two.py, three.py"])
    assert found(audit(session)) == []


def test_many_dropped_files_are_counted(session, audit):
    result = audit(session.prompt("Go").edit(*(f"part{number}.py" for number in range(40))).compact())
    assert result.findings[0].text == "part39.py"
    assert (result.gaps, result.limits) == (5, ("Of the 40 files that it drops, only the last 5 are listed.",))


@pytest.mark.parametrize(
    "messages",
    [
        'From CLAUDE.md:\n- "Always drop the cache first"',
        '- Skill instructions:\n  - "Always drop the cache first"',
        '- "Always drop the cache first" (system reminder)',
        '- "Tool loaded."',
        '- "where is the frontend deployed?"',
    ],
)
def test_a_quotation_that_misleads_nobody_is_not_reported(session, audit, messages):
    session.prompt("Go").reply()
    result = audit(session.compact(messages=f'{messages}\n\nThen:\n- "Ship it to production"'))
    assert found(result) == [("message", "unmatched", "Ship it to production")]


@pytest.mark.parametrize("joint", ["\n", " ", "\n{n}. "])
def test_a_summary_caught_in_a_loop_is_broken(session, audit, joint):
    loop = "".join(f"I should look at the helper again before changing it{joint.format(n=n)}" for n in range(60))
    assert kinds(audit(session.prompt("Go").reply().compact(next=loop))) == [("summary", "broken")]


def test_like_entries_and_a_repeated_prompt_are_no_loop(session, audit):
    files = [
        f"`src/{a}{b}.py`: moved the import to the new module, and formatted it" for a in "abcdef" for b in "uvwxyz"
    ]
    session.prompt("Go").reply().compact(files=files, messages=["Check whether the deploy has finished"] * 60)
    assert found(audit(session)) == []


def test_a_very_long_summary_is_read_whole(session, audit):
    filler = " ".join(f"word{chr(97 + n % 26)}{n}x" for n in range(30_000))
    session.prompt("Go").todos("Document the delimiter flag").run("pytest", "1 failed in 1s")
    result = audit(session.compact(current=f"{filler}. Documenting the flag for delimiters. All tests pass."))
    assert found(result) == [("claim", "contradicted", "All tests pass")]


def test_a_lost_pin_is_called_a_pin(session, library, audit):
    library.store.add_pin("The staging database is shared", "global")
    session.clock += 3600
    (finding,) = audit(session.prompt("Go").reply().compact()).findings
    assert (finding.kind, finding.label) == ("rule", "pin")


@pytest.mark.parametrize("piece", ["✅ ", '"', "(", "` a. ", " ", "1", "tests pass ", "\n- src/f{n}.py", "\n{n}. H:"])
def test_a_hostile_summary_is_read_to_its_end(session, audit, cli, piece):
    body = "x " + "".join(piece.replace("{n}", str(n)) for n in range(30_000 // len(piece)))
    session.prompt("Go").run("git push", "! [rejected] main -> main", error=True)
    session.compact(pending=body).run("git push", "! [rejected] main -> main", error=True)
    session.compact(pending=body, files=body, messages=body, current="Pushed to origin.")
    assert {("claim", "contradicted"), ("summary", "broken")} & set(kinds(audit(session)))
    assert cli("diff", "--json").json["before"] == session.handoffs[0]
