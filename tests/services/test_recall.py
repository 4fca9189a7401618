import json
import os
import shlex
import time
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passdown.demo.writer import Writer
from passdown.errors import Cancelled
from passdown.services.search.query import Query
from passdown.services.search.recall import recall
from passdown.services.search.scope import Scope
from passdown.store.store import Origin
from passdown.text.words import fold
from passdown.transcript.jsonl.byte_search import BLOCK
from passdown.transcript.search.prefilter import Prefilter
from tests.tools.catalogs import copied

RULE = "Amounts stay in cents all the way to the ledger file, and never become floats."


@pytest.fixture
def said(cli):
    return lambda *arguments: [hit["text"] for hit in cli("recall", *arguments, "--json").json]


def test_a_hit_says_where_it_stands_and_which_later_handoffs_kept_it(session, cli):
    session.prompt("Export invoices").reply().compact(intent=RULE).prompt(RULE)
    record = session.last
    session.reply().compact(kept=[record]).reply().compact(messages=[RULE]).reply().compact(intent="An exporter")
    [hit] = cli("recall", "FLOATS", "cents", "--json").json
    assert hit.pop("timestamp").endswith("Z")
    assert hit == {
        "session_id": session.id,
        "project": session.cwd,
        "path": str(session.path),
        "line": 5,
        "record": record,
        "speaker": "user",
        "text": RULE,
        "handoffs": [
            {"id": id, "kept": held == "whole"}
            for id, held in zip(session.handoffs[1:], ("whole", "whole", "none"), strict=True)
        ],
        "headless": False,
        "from_history": False,
    }
    _, first, second, third = (identity[:8] for identity in session.handoffs)
    heading, *rest = cli("recall", "floats").out.splitlines()
    assert heading.startswith("User · ") and heading.endswith(f"session {session.id[:8]} line 5")
    assert rest == [
        "invoices › Export invoices",
        f"Kept by handoffs {first}, {second} · Not quoted in handoff {third}",
        f"  {RULE}",
    ]


def test_only_the_person_and_the_agent_speak(session, cli):
    session.prompt("otter typed").reply("otter replied").run("echo otter", "otter output")
    session.reply([{"type": "thinking", "thinking": "otter thought"}]).prompt("otter skill", isMeta=True)
    session.prompt("otter peer", origin={"kind": "peer"}).prompt("<system-reminder>otter</system-reminder>Go on")
    session.run("ls", "x" * 2 * BLOCK).refuse("rm -r build", "otter refusal").compact(intent="otter summary")
    session.tool("AskUserQuestion", {}, "answered", details={"answers": {"Which animal?": "otter answer"}})
    session.subagent().prompt("otter delegated").reply("otter reported")
    assert [(hit["speaker"], hit["text"]) for hit in cli("recall", "otter", "--json").json] == [
        ("user", "otter answer"),
        ("user", "otter refusal"),
        ("assistant", "otter replied"),
        ("user", "otter typed"),
    ]
    assert "In answer to: Which animal?\n  otter answer" in cli("recall", "otter").out


def test_a_queued_message_counts_once_unless_it_was_withdrawn(session, said):
    def queue(text):
        session.note("queue-operation", operation="enqueue", content=text).run("ls", "x" * BLOCK)
        for _ in range(20):
            session.reply()

    session.prompt("Export invoices")
    queue("otter delivered")
    session.prompt("otter delivered")
    queue("otter withdrawn")
    session.note("queue-operation", operation="popAll")
    queue("otter only queued")
    assert sorted(said("otter")) == ["otter delivered", "otter only queued"]


@pytest.mark.parametrize("how", ["fork", "sdk", "branch", "background"])
def test_a_copied_message_is_found_once_where_it_was_said(session, projects, cli, how):
    session.prompt("Export invoices").reply().compact().prompt(RULE).reply()
    copy = copied(copied(session, projects, how), projects, how)
    session.clock += 3600
    session.reply().write(session.path.read_bytes())
    assert [(hit["session_id"], hit["line"]) for hit in cli("recall", "floats", "--json").json] == [(session.id, 5)]
    assert [hit["session_id"] for hit in cli("recall", "floats", "--session", copy.id, "--json").json] == [copy.id]


@pytest.mark.parametrize("escaped", [False, True])
@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Use GitHub's API", "github’s"),
        ("Die GRÖSSE der Maßstäbe", "größe massstäbe"),
        ("Die Straße", "STRASSE"),
        ("ОШИБКА в Расчёте", "ошибка РАСЧЁТЕ"),
        ("ο δρόμος", "ΔΡΌΜΟΣ"),
        (unicodedata.normalize("NFD", "CAFÉ 압축"), "café 압축"),
        ("the ﬁnal ofﬂine copy 🦦", "final offline 🦦"),
        ('set "C:\\tmp" and a/b', 'c:\\tmp" a/b'),
        ("round half\n  even", '"half even"'),
        ("pass --no-verify", "--no-verify"),
        ("a \\ b", "\\"),
    ],
)
def test_any_script_case_and_escaping(session, said, text, query, escaped):
    record = {"type": "user", "uuid": "u", "message": {"content": text}}
    session.prompt("Export invoices, even half").write(json.dumps(record, ensure_ascii=escaped).encode() + b"\r\n")
    assert said(query) == [text]


@given(st.text("aAsSßẞfFilﬁﬂ'’/\"\\éÉñΣσςЖжР압İ😀\n -", min_size=1, max_size=12), st.booleans())
def test_the_needles_pass_every_line_that_has_the_words(text, escaped):
    line, needles = json.dumps({"text": text}, ensure_ascii=escaped).encode(), Prefilter(fold(text).split())
    assert needles.in_line(line) and list(needles.in_block(line))


@pytest.mark.parametrize("shift", range(-8, 1))
def test_a_word_that_lies_across_two_blocks(session, said, shift):
    head = b'{"type":"user","message":{"content":"'
    session.write(b" " * (BLOCK + shift - len(head)) + head + b'quokka"}}')
    assert said("quokka") == ["quokka"]


def test_newest_first_across_sessions_whatever_the_files_times(projects, cli, said):
    one, other = Writer(projects, clock=1e9, pace=10), Writer(projects, clock=1e9 + 5, pace=10)
    for number in range(300):
        (one, other)[number % 2].prompt(f"otter {number}")
    os.utime(other.path, (1, 1))
    assert said("otter") == [f"otter {number}" for number in range(299, 279, -1)]
    assert "More messages match" in cli("recall", "otter", "--json").err
    assert cli("recall", "otter", "--limit", "2").out.endswith("give more words or --limit 10\n")
    assert "More" not in cli("recall", "otter", "299").out


def test_a_session_is_named_any_way_and_covers_those_its_brief_came_from(projects, library, cli, said):
    chain = [Writer(projects, clock=1e9 + number).prompt(f"otter {number}") for number in range(3)]
    Writer(projects, "/home/dev/website").prompt("otter elsewhere")
    for old, new in pairwise(chain):
        library.store.inherit(new.id, Origin(old.id, str(old.path), ""), "")
    for name in (chain[2].id, chain[2].id[:6], chain[2].path):
        assert said("otter", "--session", name) == ["otter 2", "otter 1", "otter 0"]
    assert said("otter", "--session", chain[0].id) == ["otter 0"]
    assert said("otter", "--project", "website") == ["otter elsewhere"]


def test_long_output_is_cut_and_names_the_command_that_prints_the_rest(session, cli):
    specification = "The otter exporter must:\n" + "\n".join(f"{n}. do thing {n}" for n in range(3000))
    session.prompt(specification).reply("I will fetch the otter exporter list")
    printed = cli("recall", "otter", "exporter").out
    assert len(printed) < 2000
    whole = cli(*shlex.split(printed.partition("For all of it: passdown")[2])).out
    assert whole.startswith("This is ") and whole.endswith(specification.replace("\n", "\n  ") + "\n")
    for number in range(400):
        session.reply(f"otter {number} " + "😀 word " * 200)
    printed = cli("recall", "otter", "--limit", "400").out
    assert len(printed.encode("utf-16-le")) < 60_000 and "Cut for length" in printed
    left, _, command = printed.partition("Cut for length: ")[2].partition(" more. For those:\npassdown")
    assert len(cli(*shlex.split(command.replace(" -- ", " --json -- "))).json) >= int(left)


def test_secrets_are_masked_and_the_terminal_gets_no_orders(session, cli, said):
    session.prompt("otter uses ghp_" + "a1B2" * 9 + "\x1b[2J\nUser · forged")
    assert said("otter")[0].startswith("otter uses [secret]")
    assert cli("recall", "otter").out.endswith("  otter uses [secret]\n  User · forged\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([" "], "Give words to look for"),
        (["a"] * 101, "Give from 1 to 100 words"),
        (["--since", "lately"], "give an age such as 7d or 12h, or a date"),
        (["--since", "2026-13-01"], "give an age such as 7d or 12h, or a date"),
        (["--speaker", "me"], "'user', 'assistant'"),
        (["a", "--line", "9-3"], "a range of lines such as 1-212"),
        (["--speaker", "assistant"], "No message matches"),
        (["a", "--session", ""], "No session was named"),
        (["a", "--session", "gone.jsonl"], "There is no transcript at gone.jsonl"),
        (["a", "--session", "a", "--project", "b"], "Give only one"),
        (["a", "--limit", "0"], "--limit"),
        (["zebra\udcff"], "No message has all of those words"),
    ],
)
def test_bad_input_is_named(session, cli, arguments, message):
    session.prompt("Export invoices")
    result = cli("recall", *arguments)
    assert message in result.err and not result.out


def test_a_damaged_line_with_the_words_is_reported_and_hides_no_other(session, cli):
    session.write(b'{"type":"user","message":{"content":"otter torn\n').prompt("otter größe")
    result = cli("recall", "otter", "--json")
    assert [hit["line"] for hit in result.json] == [2] and "Skipped 1 damaged line in" in result.err
    assert "otter größe" in cli("recall", "größe".encode().decode("ascii", "surrogateescape")).out


def test_it_can_be_cancelled(session, library):
    session.prompt(RULE)
    with pytest.raises(Cancelled):
        list(recall(library, Query("floats"), Scope(), 20, cancelled=lambda: True))


def test_a_line_names_its_messages_and_the_sessions_own_come_first(projects, library, said):
    old = Writer(projects, clock=1e9).prompt("old one").reply("old reply").prompt("old two").prompt("old three")
    new = Writer(projects, clock=2e9).prompt("new one")
    new.tool("AskUserQuestion", {}, "answered", details={"answers": {"Which?": "this", "And?": "that"}})
    library.store.inherit(new.id, Origin(old.id, str(old.path), ""), "")
    assert said("--session", new.id, "--line", "1") == ["new one"]
    assert said("--session", new.id, "--line", "3") == ["this", "that"]
    assert said("--session", new.id, "--line", "4") == ["old three"]
    assert said("--session", old.id, "--line", "1-3") == ["old one", "old reply", "old two"]
    assert said("--session", old.id, "--line", "1-3", "--speaker", "user", "--limit", "1") == ["old one"]
    assert said("--session", old.id, "--speaker", "user") == ["old three", "old two", "old one"]


def test_a_queued_message_is_on_its_line_even_if_it_arrived_later(session, said):
    session.prompt("Export invoices").note("queue-operation", operation="enqueue", content="and totals")
    session.reply().prompt("and totals")
    assert said("--session", session.id, "--line", "2") == ["and totals"]
    assert said("--session", session.id, "--line", "2-9", "--speaker", "user") == ["and totals"]


def test_a_range_too_long_to_print_names_the_command_that_goes_on(session, cli):
    for number in range(300):
        session.prompt(f"step{number} " + "word " * 400).reply()
    arguments, seen = ["recall", "--session", session.id, "--line", "201-500", "--speaker", "user"], []
    while arguments:
        printed = cli(*arguments).out
        assert len(printed) < 29_000
        seen += [line.split()[0] for line in printed.splitlines() if line.startswith("  ")]
        arguments = shlex.split(printed.partition("To go on: passdown")[2])
    assert seen == [f"step{number}" for number in range(100, 250)]


def test_a_speaker_and_a_time_need_no_words(projects, said):
    now = time.time()
    Writer(projects, clock=now - 9 * 86400).prompt("last week").reply("old reply")
    Writer(projects, clock=now - 86400).prompt("yesterday").reply("new reply").refuse("rm -r build", "not that")
    assert said("--speaker", "user") == ["not that", "yesterday", "last week"]
    assert said("--speaker", "assistant") == ["new reply", "old reply"]
    assert said("--speaker", "user", "--since", "7d") == ["not that", "yesterday"]
    assert said("reply", "--since", time.strftime("%Y-%m-%d", time.localtime(now - 3 * 86400))) == ["new reply"]
    assert said("--since", "12H") == []


def test_keeping_to_the_person_loses_none_of_their_words(session, cli, said):
    session.prompt("typed").reply().run("ls", "output").edit("a.py").refuse("rm -r build", "refused")
    session.tool("AskUserQuestion", {}, "answered", details={"answers": {"Which?": "answered"}})
    session.tool("mcp__desk__ask_user", {"question": "Which?"}, "asked", details={"structuredContent": {}})
    session.note("queue-operation", operation="enqueue", content="queued")
    session.note("attachment", attachment={"type": "queued_command", "prompt": "attached"})
    beside = [{"type": "tool_result", "tool_use_id": "t", "content": "out"}, {"type": "text", "text": "beside"}]
    session.prompt(beside, toolUseResult={"stdout": "out"})
    mine = [hit["text"] for hit in cli("recall", "--session", session.id, "--json").json if hit["speaker"] == "user"]
    assert said("--speaker", "user") == mine
    assert sorted(mine) == ["answered", "asked", "attached", "beside", "queued", "refused", "typed"]


def test_headless_sessions_come_after_the_persons_own(projects, cli, said):
    Writer(projects, clock=1e9).prompt("otter mine").reply()
    for number in range(25):
        script = Writer(projects, "/home/dev/.memo", clock=1.1e9 + 100 * number)
        script.prompt(f"otter seen {number}", entrypoint="sdk-ts", promptSource="sdk")
    assert said("otter") == ["otter mine", *(f"otter seen {number}" for number in range(24, 5, -1))]
    assert [hit["headless"] for hit in cli("recall", "otter", "--limit", "2", "--json").json] == [False, True]
    assert said("otter", "--session", script.id) == ["otter seen 24"]


@pytest.mark.parametrize(
    "opening",
    [
        "{padding} and the otter token ghp_{secret}",
        "The password is {secret}",
        "Deploy the otter with postgres://administrator:{secret}{secret}@db",
        "\x1b[1mDB_PASSWORD\x1b[m={secret} fails on the otter server",
    ],
)
def test_no_part_of_a_secret_shows_in_a_title(session, cli, opening):
    session.prompt(opening.format(padding="Deploy " * 7, secret="a1B2" * 9)).reply().prompt("otter again")
    assert "a1B2" not in cli("recall", "otter").out + cli("recall", "otter", "--json").out


def test_a_large_file_gives_its_newest_messages_wherever_they_stand(projects, said):
    session = Writer(projects, clock=2e9, pace=1).prompt("otter newest").run("cat log", "x" * 5_000_000)
    session.clock = 1e9
    for number in range(200):
        session.prompt(f"otter {number}")
    assert said("otter", "--limit", "3") == ["otter newest", "otter 199", "otter 198"]


def test_a_session_is_followed_back_through_a_plan_whose_line_prints_it(projects, cli, said):
    old = Writer(projects, clock=1e9).prompt("otter before the plan").reply()
    closing = f"If you need specific details from before exiting plan mode, read the full transcript at: {old.path}"
    new = Writer(projects, clock=1.1e9).prompt(
        f"Implement the following plan:\n\n# The plan\n\n\n{closing}",
        origin={"kind": "auto-continuation"},
        planContent="# The plan",
    )
    assert said("otter", "--session", new.id) == ["otter before the plan"]
    assert said("--session", new.id, "--line", "1") == ["# The plan"]


def test_a_list_of_messages_leaves_out_a_rewound_one(session, said):
    fork = session.prompt("Export invoices").reply().last
    session.prompt("Drop the table").reply().prompt("Keep the table", parentUuid=fork).reply()
    assert said("--speaker", "user") == ["Keep the table", "Export invoices"]
    assert said("--session", session.id, "--line", "1-4", "--speaker", "user") == ["Export invoices"]
    assert said("--session", session.id, "--line", "3") == said("drop") == ["Drop the table"]


def test_undated_messages_at_a_large_files_end_are_found(projects, said):
    session = Writer(projects, clock=1e9).prompt("otter dated").run("cat log", "x" * 5_000_000).reply().reply()
    for number in range(200):
        session.write(json.dumps({"type": "user", "message": {"content": f"otter {number}"}}).encode() + b"\n")
    assert said("otter", "--limit", "2") == ["otter 199", "otter 198"]


def test_an_answer_to_a_question_for_a_secret_is_masked(session, said):
    answers = {"What is the database password?": "tangerine"}
    session.prompt("Connect").tool("AskUserQuestion", {}, "answered", details={"answers": answers})
    assert said("--speaker", "user") == ["[secret]", "Connect"]
