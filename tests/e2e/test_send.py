import pytest

from passdown.catalog.model import SessionEntry
from passdown.host import processes
from passdown.host.registry import running_sessions
from passdown.host.send import Refused, ready_pane, send, send_text
from passdown.services.live.resume import fresh_in_window
from passdown.text.display import utf16_length
from tests.e2e.client import recent

pytestmark = recent

HINTS = {"CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION": "1"}
LONGEST = "/compact " + ('Keep "naïve" 請求書 𠮷 $HOME `id` #{pane_id} a\\b; ' * 20)[:740]
LONGEST += "x" * (799 - utf16_length(LONGEST)) + ";"


def focus_of(line):
    return line.strip().removeprefix("/compact ")


def test_a_copied_line_runs_as_compact_and_arrives_whole(claude):
    claude.start()
    claude.work()
    line = claude.passdown("draft", "--copy")
    claude.tmux("paste-buffer", "-p", "-t", claude.pane)
    claude.until(lambda: line[:40] in claude.screen)
    assert focus_of(line) in claude.run_compaction()


def test_a_sent_line_of_800_units_waits_for_enter_and_arrives_whole(claude):
    claude.start()
    claude.work()
    assert utf16_length(LONGEST) == 800
    send(LONGEST, claude.running)
    claude.until(lambda: "xx;" in claude.screen)
    assert claude.running.status == "idle"
    assert not claude.model.asked("compaction")
    assert focus_of(LONGEST) in claude.run_compaction()
    claude.until(lambda: claude.handoffs()[0]["focus"] == focus_of(LONGEST))


@pytest.mark.parametrize("environment", [HINTS, HINTS | {"NO_COLOR": "1"}], ids=["colour", "no colour"])
def test_the_opening_hint_is_no_obstacle(claude, environment):
    claude.start(environment=environment)
    claude.until(lambda: 'Try "' in claude.screen)
    send("/compact keep the dialect", claude.running)
    claude.until(lambda: "/compact keep the dialect" in claude.screen)


def test_a_suggestion_and_vim_normal_mode_are_no_obstacle(claude):
    claude.start(editorMode="vim", environment=HINTS)
    claude.work()
    claude.say("Add a flag for the delimiter")
    claude.until(lambda: claude.model.SUGGESTION in claude.screen)
    claude.tmux.press("Escape")
    claude.until(lambda: "INSERT" not in claude.screen)
    send("/compact dd keep the dialect", claude.running)
    claude.until(lambda: "dd keep the dialect" in claude.screen)
    assert "dd keep the dialect" in claude.run_compaction()


@pytest.mark.parametrize(
    "environment",
    [{}, {"NO_COLOR": "1"}, {"CLAUDE_CODE_NO_FLICKER": "0"}],
    ids=["full screen", "no colour", "scrolling"],
)
def test_only_an_empty_box_takes_the_line(claude, environment):
    claude.start(environment=environment)
    send("/compact keep the dialect", claude.running)
    claude.until(lambda: "/compact keep the dialect" in claude.screen)
    with pytest.raises(Refused, match="holds text"):
        send("/compact again", claude.running)

    claude.tmux.press("C-u")
    claude.until(lambda: "dialect" not in claude.screen)
    claude.work()
    for opening, sign, closing, reason in [
        ("!", "shell mode", "BSpace", "shell mode"),
        ("C-o", "detailed transcript", "C-o", "covers its input box"),
        ("C-r", "history|search prompts", "C-c", "covers its input box"),
    ]:

        def showing(sign=sign):
            return any(words in claude.screen for words in sign.split("|"))

        claude.tmux.press(opening)
        claude.until(showing)
        with pytest.raises(Refused, match=reason):
            send("/compact again", claude.running)
        claude.tmux.press(closing)
        claude.until(lambda: not showing())
    assert "again" not in claude.screen
    send("/compact at last", claude.running)
    claude.until(lambda: "/compact at last" in claude.screen)


def test_a_long_prompt_that_has_scrolled_in_a_small_pane_is_left_alone(claude):
    claude.start()
    claude.tmux("resize-window", "-x", 40, "-y", 12)
    claude.tmux.press("-l", f"{'word ' * 140}end")
    claude.until(lambda: "end" in claude.screen.split() and "❯" not in claude.screen)
    with pytest.raises(Refused, match="no empty input box"):
        send("/compact keep the dialect", claude.running)


def test_any_text_waits_for_enter_and_reaches_the_model_as_text(claude):
    (claude.project / "private.txt").write_text("What the file holds")
    (claude.project / "chart.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(50))
    claude.start()
    session = claude.running.session_id
    for text in [
        "/clear",
        "!touch ran",
        "!touch ran\none\ntwo\nthree",
        "exit",
        "@private.txt is not to be read",
        f"{claude.project}/chart.png",
        "It lies in C:\\",
        "\n".join(f"Requirement {number}: keep 請求書 whole" for number in range(3000)),
    ]:
        asked = len(claude.model.asked("turn"))
        send_text(text, claude.running)
        claude.until(lambda: not is_ready(claude))
        assert len(claude.model.asked("turn")) == asked
        claude.enter()
        claude.until(lambda asked=asked: len(claude.model.asked("turn")) > asked and is_ready(claude))
        assert text in claude.model.asked("turn")[-1].newest
    assert "What the file holds" not in claude.model.asked("turn")[-1].everything
    assert not (claude.project / "ran").exists()
    assert claude.running.session_id == session


def is_ready(claude):
    try:
        return ready_pane(claude.running)
    except Refused:
        return False


def test_clear_is_sent_as_a_command_while_a_shell_runs_in_the_background(claude):
    claude.start()
    claude.tmux.press("!")
    claude.type("sleep 120")
    claude.until(lambda: claude.tmux.press("Enter") or "background" in claude.screen)
    claude.tmux.press("C-b")
    claude.until(lambda: claude.running.status == "shell")
    before = claude.running
    claude.until(lambda: is_ready(claude))
    send("/clear", before)
    claude.until(lambda: not is_ready(claude))
    claude.enter()
    claude.until(lambda: claude.running.session_id != before.session_id)


@pytest.mark.parametrize("has_proc", [True, False], ids=["Linux", "no /proc"])
@pytest.mark.parametrize(("editor", "sign"), [("editor", "editing"), ("code", "close the editor")])
def test_nothing_is_pasted_while_an_editor_is_open(claude, home, monkeypatch, has_proc, editor, sign):
    """Claude Code takes one that is called `code` to have a window of its own."""
    monkeypatch.setattr(processes, "HAS_PROC", has_proc)
    (home / editor).write_text(f"#!/bin/sh\necho editing\nuntil [ -e {home}/closed ]; do sleep 0.1; done\n")
    (home / editor).chmod(0o755)
    claude.start(environment={"EDITOR": home / editor})
    claude.tmux.press("C-g")
    claude.until(lambda: sign in claude.screen)
    with pytest.raises(Refused, match="no empty input box"):
        send_text("one\ntwo", claude.running)
    (home / "closed").touch()
    claude.until(lambda: is_ready(claude))
    send("/compact keep the dialect", claude.running)
    claude.until(lambda: "/compact keep the dialect" in claude.screen)


def test_a_fresh_start_has_the_brief_in_its_box_and_waits_for_enter(claude, library):
    claude.start()
    # A new window has the server's environment, where a person's would have their login.
    login = processes.launch_of(claude.running.pid, ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "TMPDIR"))
    for name, value in login.environment.items():
        claude.tmux("set-environment", "-g", name, value)
    brief = "\n".join(f"Rule {number}: never run $(touch ran) on 請求書" for number in range(200))
    fresh_in_window(library, SessionEntry("", "", "", "", str(claude.project)), brief)
    claude.pane = "%1"
    claude.until(lambda: "Rule 199" in claude.screen and len(running_sessions([claude.folder])) == 2)
    assert (claude.model.asked("turn"), claude.tmux("list-buffers")) == ([], "")
    claude.until(lambda: claude.tmux.press("Enter", pane="%1") or claude.model.asked("turn"))
    assert brief in claude.model.asked("turn")[0].everything
    assert not (claude.project / "ran").exists()
