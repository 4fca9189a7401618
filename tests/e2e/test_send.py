import pytest

from passdown.host.send import Refused, send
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
