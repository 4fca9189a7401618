import pytest

from tests.e2e.client import recent
from tests.e2e.model import Turn
from tests.tools.scratch import PASSDOWN

pytestmark = recent


class Navigator:
    """passdown in a split beside Claude Code, with the tmux focus."""

    def __init__(self, claude):
        self._tmux = claude.tmux
        self.pane = claude.tmux.split("-l", 90, "-c", claude.project, PASSDOWN)
        self.shows("Focus for CSV exporter")
        self.shows("/compact ")

    def press(self, key):
        self._tmux.press(key, pane=self.pane)

    def shows(self, text):
        self._tmux.shows(text, self.pane)

    @property
    def has_focus(self):
        return self._tmux("display", "-p", "-t", self.pane, "#{pane_active}").strip() == "1"


@pytest.fixture
def navigator(claude):
    claude.passdown("hooks", "install")
    claude.start()
    claude.work()
    return Navigator(claude)


def test_the_open_navigator_shows_each_new_handoff_and_whose_focus_it_had(claude, navigator):
    claude.fill_up()
    navigator.shows("1 auto")
    claude.say("Add a flag for the delimiter")
    claude.compact("keep the dialect")
    navigator.shows("2 focused")


def test_a_line_copied_with_y_runs(claude, navigator):
    navigator.press("y")
    navigator.shows("Copied")
    line = claude.tmux("show-buffer")
    claude.tmux("paste-buffer", "-p", "-t", claude.pane)
    claude.until(lambda: line[:30] in claude.screen)
    assert line.removeprefix("/compact ") in claude.run_compaction()


def test_a_line_sent_with_s_runs_when_the_person_presses_enter(claude, navigator):
    line = claude.passdown("draft").strip()
    navigator.press("s")
    navigator.shows("Sent")
    claude.until(lambda: line[:30] in claude.screen)
    assert not navigator.has_focus
    assert not claude.model.asked("compaction")
    assert line.removeprefix("/compact ") in claude.run_compaction()


def test_s_at_a_permission_prompt_waits_until_it_is_answered(claude, navigator):
    claude.say("Mark it as shipped", shell="touch shipped")
    claude.until(lambda: "1. Yes" in claude.screen)
    navigator.press("s")
    navigator.shows("The line waits")
    assert claude.running.status == "waiting"
    assert "/compact" not in claude.screen
    claude.tmux.press("Escape")
    claude.until(lambda: "/compact" in claude.screen)
    assert navigator.has_focus
    assert not (claude.project / "shipped").exists()


def test_s_leaves_a_half_typed_prompt_alone(claude, navigator):
    claude.type("and another thing")
    navigator.press("s")
    navigator.shows("Not sent")
    assert navigator.has_focus
    claude.enter()
    claude.until(lambda: "and another thing" in claude.model.asked("turn")[-1].newest)
    assert "/compact" not in claude.model.asked("turn")[-1].newest


@pytest.mark.parametrize(
    "text",
    ["/clear is not to be run", "!touch ran", "\n".join(f"Requirement {number} stays whole." for number in range(400))],
    ids=["slash", "bang", "long"],
)
def test_a_turn_sent_with_capital_s_arrives_as_text_when_the_person_presses_enter(claude, navigator, text):
    claude.model.script.append(Turn(text))
    claude.type("Say it")
    claude.enter()
    claude.until(lambda: claude._written(text[-20:]) and claude.running.idle)
    asked = len(claude.model.asked("turn"))
    navigator.press("t")
    navigator.shows("Say it" if len(text) < 100 else "stays whole")
    navigator.press("G")
    navigator.press("S")
    navigator.shows("Sent")
    assert (navigator.has_focus, len(claude.model.asked("turn"))) == (False, asked)
    claude.enter()
    claude.until(lambda: len(claude.model.asked("turn")) > asked)
    assert text in claude.model.asked("turn")[-1].newest
    assert not (claude.project / "ran").exists()
