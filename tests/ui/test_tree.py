import shutil
import time

from passdown.demo.writer import Writer
from tests.tools.registry import register


def older(projects, title, cwd="/home/dev/invoices", days=3):
    return (
        Writer(projects, cwd, clock=time.time() - days * 86_400).title(title).prompt(f"Please see to {title}").reply()
    )


async def test_it_opens_on_the_newest_sessions_now(navigator, projects, exporter):
    older(projects, "Fix login")
    async with navigator() as screen:
        await screen.selects("Now · 2 open")
        await screen.shows("Open · 2", "Write the tests", "invoices › CSV exporter", "/800", "Fix login")


async def test_it_prefers_the_newest_session_of_this_directory(navigator, projects, exporter, home):
    older(projects, "Work in this folder", str(home))
    async with navigator() as screen:
        await screen.shows("› Work in this folder")


async def test_keys_move_and_fold(navigator, projects, exporter):
    older(projects, "Landing page", "/home/dev/website")
    async with navigator() as screen:
        for key, row in [("j", "2 auto"), ("down", "1 focused"), ("k", "2 auto"), ("up", "Now"), ("G", "▸ website")]:
            await screen.press(key)
            await screen.selects(row)
        for key, row in [("l", "▾ website"), ("right", "▸ Landing page"), ("enter", "▾ Landing"), ("h", "▸ Landing")]:
            await screen.press(key)
            await screen.selects(row)
        for key, row in [("left", "▾ website"), ("enter", "▸ website"), ("g", "▾ invoices"), ("pagedown", "website")]:
            await screen.press(key)
            await screen.selects(row)
        await screen.press("pageup")
        await screen.selects("invoices")
        await screen.shows("/home/dev/invoices", "Sessions by day · 1")


async def test_a_new_handoff_appears_and_is_announced_without_moving_the_cursor(navigator, exporter):
    async with navigator() as screen:
        await screen.press("j")
        await screen.shows("Handoff 2 of 2")
        selected = screen.selected
        exporter.edit("forgotten.py").compact(pending=["Write the tests", "Document the flags"])
        await screen.shows("3 auto", "Handoff 2 of 3", "New handoff in CSV exporter: 1 to check")
        assert screen.selected == selected


async def test_a_live_change_leaves_folds_and_scroll_alone(navigator, projects, session):
    session.prompt("Export invoices").compact(pending=[f"Task number {n}" for n in range(60)])
    async with navigator() as screen:
        await screen.press("j")
        await screen.shows("Handoff 1 of 1")
        await screen.press("7", "G")
        await screen.shows("Task number 59")
        session.title("Renamed while reading").reply()
        older(projects, "Landing page", "/home/dev/website")
        await screen.shows("Renamed while reading", "Task number 59")
        assert "Pending" in screen.focused
        await screen.press("escape")
        await screen.shows("▸ website", "↕ more")


async def test_sessions_and_projects_come_move_and_go(navigator, projects, exporter):
    async with navigator(archive=False) as screen:
        fresh = Writer(projects, "/home/dev/website").title("Landing page").prompt("Redo the landing page")
        await screen.shows("website", "Landing page")
        (projects / "-home-dev-elsewhere").mkdir()
        exporter.path = exporter.path.rename(projects / "-home-dev-elsewhere" / exporter.path.name)
        exporter.note("relocated", relocatedCwd="/home/dev/elsewhere")
        await screen.shows("elsewhere")
        await screen.selects("Now")
        shutil.rmtree(fresh.path.parent)
        await screen.lacks("website")


async def test_a_missing_directory_is_explained_and_picked_up_again_and_again(navigator, projects):
    async with navigator(archive=False) as screen:
        await screen.shows("~/.claude/projects does not exist", "passdown demo")
        for key in "ycsadtrfuxYv[":
            screen.app.state.say("")
            await screen.press(key)
            await screen.until(lambda: screen.app.state.notice, f"a reason why {key} cannot act")
        for title in ("First try", "Second try"):
            Writer(projects).title(title).prompt("Start the work")
            await screen.shows(f"› {title}")
            shutil.rmtree(projects)
            await screen.shows("No sessions yet")


async def test_a_directory_that_goes_before_it_was_ever_watched_leaves_the_tree(navigator, projects, monkeypatch):
    monkeypatch.setattr("passdown.catalog.watcher.Watcher._identities", lambda _: {})
    async with navigator(archive=False) as screen:
        Writer(projects).title("Brief visit").prompt("Start the work")
        await screen.shows("› Brief visit")
        shutil.rmtree(projects)
        await screen.shows("No sessions yet")


async def test_changes_still_show_when_the_watch_limit_is_reached(navigator, exporter, monkeypatch):
    def refuse(*_, **__):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr("watchfiles.watch", refuse)
    async with navigator() as screen:
        await screen.shows("limit on watches is reached")
        exporter.compact()
        await screen.shows("3 auto")


async def test_a_missed_event_is_made_up_for(navigator, exporter, monkeypatch):
    monkeypatch.setattr("passdown.catalog.watcher.Watcher.run", lambda _: None)
    monkeypatch.setattr("passdown.services.live.monitor._SWEEP_SECONDS", 0)
    async with navigator() as screen:
        exporter.compact()
        await screen.shows("3 auto")


async def test_a_deleted_transcripts_handoffs_stay_marked_as_archived(navigator, exporter, cli):
    assert len(cli("list", "--json").json) == 2
    async with navigator() as screen:
        await screen.press("j")
        exporter.path.unlink()
        await screen.shows("Handoff 2 of 2 · auto · archived", "Write the tests", "transcript is gone")
        await screen.press("t")
        await screen.shows("only the handoff was archived")


async def test_a_subagent_nests_under_its_session_which_stays_the_target(navigator, exporter):
    exporter.subagent().prompt("Survey the tax rules").compact(pending=["Read the Swiss rules"])
    async with navigator() as screen:
        await screen.press("G")
        await screen.selects("agent Survey the tax rules")
        await screen.shows("Read the Swiss rules", "invoices › CSV exporter")


async def test_a_running_session_comes_first_with_its_status(navigator, projects, exporter):
    slow = older(projects, "Landing page", "/home/dev/website")
    register(slow, status="busy")
    async with navigator() as screen:
        await screen.shows("◐ busy")
        assert "website" in screen.rows[2]
        register(slow, status="waiting")
        await screen.shows("◆ waiting")
        register(slow, procStart="1", startedAt=0)
        await screen.lacks("waiting")


async def test_nearing_auto_compaction_warns_once(navigator, exporter):
    register(exporter)
    async with navigator() as screen:
        exporter.model = "claude-sonnet-5"
        exporter.reply(tokens=300_000)
        await screen.shows("CSV exporter is nearing auto-compaction", "! 300k of ~367k")
        screen.app.state.say("")
        exporter.reply(tokens=310_000)
        await screen.shows("310k")
        assert screen.app.state.notice is None


async def test_f_holds_the_target_and_follows_it_through_clear(navigator, projects, exporter):
    older(projects, "Fix login")
    register(exporter)
    async with navigator() as screen:
        await screen.press("f", "G")
        await screen.selects("Fix login")
        await screen.shows("Focus for CSV exporter · followed")
        register(cleared := Writer(projects))
        await screen.shows("Focus for New session · followed", "began another session", "Now · Fix login")
        cleared.title("After clearing").prompt("Something else")
        await screen.shows("Focus for After clearing")
        await screen.press("f")
        await screen.shows("invoices › Fix login", "Following")
        await screen.press("f", "g")
        await screen.shows("Focus for After clearing")
        assert "followed" not in screen.text


async def test_after_clear_the_panes_go_on_to_the_new_session(navigator, projects, exporter):
    register(exporter)
    async with navigator() as screen:
        await screen.press("j", "k", "enter")
        await screen.shows("Write the tests")
        register(Writer(projects).title("After clearing").prompt("Translate the site"))
        await screen.shows("invoices › After clearing", "Translate the site")
        await screen.lacks("Write the tests")


async def test_clear_leaves_a_handoff_that_is_being_read_and_says_whose_it_is(navigator, projects, exporter):
    register(exporter)
    async with navigator() as screen:
        await screen.press("f", "j", "enter")
        register(Writer(projects).title("After clearing").prompt("Translate the site"))
        await screen.shows("invoices › After clearing", "Handoff 2 of 2 · CSV exporter", "Write the tests")


async def test_skipped_lines_are_counted_quietly(navigator, exporter):
    exporter.write(b'{"type":"user","mess\n').reply()
    async with navigator() as screen:
        await screen.shows("1 line skipped")


async def test_the_mouse_selects_folds_and_presses_keys(navigator, exporter, copied):
    async with navigator() as screen:
        await screen.click("2 auto")
        await screen.shows("Handoff 2 of 2")
        await screen.click("8 Current ")
        await screen.focuses("Current Work")
        await screen.click("esc back")
        await screen.click("▾ CSV")
        await screen.lacks("2 auto")
        await screen.click("y copy")
        await screen.until(lambda: copied)


async def test_now_has_the_last_exchange_once(navigator, session):
    session.prompt("Export invoices as CSV for the accountant").reply("The rows are there. Should it take a quarter?")
    async with navigator((80, 40)) as screen:
        await screen.shows("The rows are there.")
        recent = screen.prose.partition("─ 3 Recent")[2].partition("Focus /compact")[0]
        assert (recent.count("Export invoices"), recent.count("take a quarter")) == (1, 1)
        assert "No task is known to be open." in screen.text and screen.app.navigator.sessions.outer_size.height == 5


async def test_with_no_task_surely_open_now_names_those_that_were_and_the_uncommitted_files(navigator, session):
    session.prompt("Export invoices").compact(pending=["Document the flags"]).edit(*(f"m{n}.py" for n in range(9)))
    async with navigator() as screen:
        await screen.shows("may be done by now", "? Document the flags", "No commit was seen for 9 edited files.")
