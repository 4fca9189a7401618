"""What `status` says that a session needs."""

import pytest

from tests.tools.registry import calls, fails, register

KEY = "sk-ant-api03-" + "Zq8Lw2Xn7Rk4" * 4
CHOICE = {"question": "Which delimiter?", "options": [{"label": "Comma"}, {"label": "Tab"}]}


@pytest.fixture
def need(session, cli):
    session.prompt("Export the invoices").run("ls").reply("On it.")

    def read(status="waiting", waiting_for="permission prompt"):
        register(session, status=status, waitingFor=waiting_for if status == "waiting" else None)
        (row,) = cli("status", "--json").json
        assert row["status"] == status
        assert cli("status").out.startswith("!" if row["need"] else " ")
        return row["need"], row["need_detail"]

    return read


@pytest.mark.parametrize(
    ("use", "expected"),
    [
        (("Bash", {"description": "Ship", "command": "git push"}), ("permission prompt", "Bash: git push")),
        (("Edit", {"file_path": "/w/a.py", "old_string": "a"}), ("permission prompt", "Edit: /w/a.py")),
        (("mcp__db__vacuum", {"full": True}), ("permission prompt", "vacuum")),
        (("ExitPlanMode", {"plan": "# Export\n1. Round"}), ("plan to approve", "# Export\n1. Round")),
        (("ExitPlanMode", {}), ("plan to approve", None)),
        (("AskUserQuestion", {"questions": [CHOICE]}), ("asks a question", "Which delimiter? (Comma / Tab)")),
    ],
)
def test_a_waiting_session_says_what_for(session, need, use, expected):
    calls(session, use)
    assert need() == expected


def test_of_parallel_calls_the_first_without_a_result_is_the_one(session, need):
    calls(session, *(("Bash", {"command": f"touch {name}"}) for name in "abc"))
    assert need()[1] == "Bash: touch a"
    session.prompt([{"type": "tool_result", "tool_use_id": "call-0", "content": ""}])
    assert need()[1] == "Bash: touch b"


def test_a_call_with_a_very_long_result_is_not_taken_for_the_waiting_one(session, need):
    calls(session, ("Read", {"file_path": "/w/shot.png"}), ("Bash", {"command": "git push"}))
    session.prompt([{"type": "tool_result", "tool_use_id": "call-0", "content": "A" * (2 << 20)}])
    assert need()[1] == "Bash: git push"


def test_a_call_is_not_asked_about_behind_a_menu_at_work_or_from_an_earlier_turn(session, need):
    calls(session, ("Bash", {"command": "sleep 99"}))
    assert need(waiting_for="dialog open") == ("dialog open", None)
    assert need("busy") == need("idle") == (None, None)
    session.prompt("Never mind").run("ls")
    assert need() == ("permission prompt", None)


def test_a_subagents_call_is_shown_only_if_no_other_could_be_the_one(session, need):
    calls(session, ("Agent", {"description": "Clean up"}))
    calls(session.subagent("one").prompt("Clean up"), ("Bash", {"command": "rm -r build"}))
    assert need()[1] == "Bash: rm -r build"
    calls(session.subagent("two").prompt("Test"), ("Bash", {"command": "make test"}))
    assert need() == ("permission prompt", None)


def test_a_command_is_masked_harmless_and_never_stored(session, need, cli, library):
    calls(session, ("Bash", {"command": f"quokka #(id) \x1b[31m{KEY[:30]}\x1b[0m{KEY[30:]}\n{'x ' * 9000}"}))
    detail, line = need()[1], cli("status").out
    assert "quokka ＃(id)" in line and line.count("\n") == 1 and detail.endswith("…")
    assert "Zq8Lw2" not in detail + line and "\x1b" not in detail
    assert b"quokka" not in library.index.path.read_bytes()


@pytest.mark.parametrize(
    ("text", "error", "reason"),
    [
        ("Resets at 15:00", "rate_limit", "usage limit"),
        ("5-hour limit reached", None, "usage limit"),
        ("Invalid API key", "authentication_failed", "login needed"),
        ("Token expired. Please run /login", "unknown", "login needed"),
        ("API Error: 529", "server_error", "API error"),
    ],
)
def test_an_error_needs_you_until_the_session_goes_on(session, need, text, error, reason):
    fails(session.reply("Shall I push?").prompt("Yes"), text, error=error)
    assert need("idle") == need(waiting_for="dialog open") == (reason, text)
    session.command("login", "", "Login successful")
    assert need("idle") == (reason, text)
    session.prompt("Go on")
    assert need("idle") == (None, None)
    fails(session, text, error=error).reply()
    assert need("idle") == (None, None)


def test_a_subagents_error_in_the_sessions_file_stops_nothing(session, need):
    fails(session, "API Error: 529", isSidechain=True)
    assert need("idle") == (None, None)
