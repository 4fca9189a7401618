from passdown.demo.writer import Writer


async def line(screen, copied):
    count = len(copied)
    await screen.press("y")
    await screen.until(lambda: len(copied) > count)
    return copied[-1]


async def test_ticks_change_the_line_and_last_until_the_next_compaction(navigator, exporter, copied):
    async with navigator() as screen:
        await screen.press("c")
        await screen.move_to("task Document the flags")
        assert "task list · now" in screen.prose
        await screen.press("space")
        await screen.selects("[ ]")
        assert "Document the flags" not in await line(screen, copied)
    async with navigator() as screen:
        assert "Document the flags" not in await line(screen, copied)
        exporter.compact(pending=["Document the flags"])
        assert "Document the flags" in await line(screen, copied)


async def test_the_heading_leads_the_line_and_reset_drops_it(navigator, exporter, copied):
    async with navigator() as screen:
        drafted = await line(screen, copied)
        await screen.press("c", "h")
        await screen.type("quarterly")
        await screen.press("enter")
        headed = await line(screen, copied)
        assert headed.index("quarterly") < headed.index("accountant")
        await screen.shows("[x] heading quarterly")
        await screen.press("r")
        await screen.shows("This drops your ticks")
        await screen.press("enter")
        assert await line(screen, copied) == drafted


async def test_an_edit_survives_live_updates_and_says_when_the_session_moves_on(navigator, exporter, copied):
    async with navigator() as screen:
        drafted = await line(screen, copied)
        await screen.press("c", "e")
        await screen.type(" yes")
        exporter.todos("Add a date range")
        await screen.until(lambda: "date range" in screen.app.state.overviews[exporter.id].drafted.draft.drafted)
        await screen.press("enter")
        await screen.shows("edited ·", "moved on")
        assert await line(screen, copied) == f"{drafted} yes"
        await screen.press("h")
        await screen.shows("Your edited line would not change")


async def test_an_edit_past_the_limit_is_not_taken(navigator, exporter, copied):
    async with navigator() as screen:
        drafted = await line(screen, copied)
        await screen.press("c", "e")
        await screen.type("x")
        screen.app.focused.insert("x" * (801 - len(drafted)))
        await screen.press("enter")
        await screen.shows("802/800 · 2 too long")
        await screen.press("escape")
        assert await line(screen, copied) == drafted


async def test_an_item_can_be_pinned_for_the_project_and_unpinned(navigator, exporter, projects, cli):
    async with navigator() as screen:
        await screen.press("c")
        await screen.move_to("task Document the flags")
        await screen.press("p")
        await screen.shows("for the project invoices")
        await screen.press("j", "enter")
        await screen.shows("Pinned for the project invoices", "[x] pin Document the flags")
        sibling = Writer(projects, clock=1e9).prompt("Other work")
        assert "Document the flags" in cli("draft", sibling.path).out
        await screen.move_to("[x] pin")
        await screen.press("space")
        await screen.shows("A pin is always kept")
        await screen.press("p")
        await screen.shows("Unpin it")
        await screen.press("enter")
        await screen.shows("Unpinned")
        assert cli("pin", "list", "--json").json == []


async def test_own_words_can_be_pinned_from_the_tree_and_the_composer(navigator, exporter, library):
    async with navigator() as screen:
        for keys, words, choice in ((["p"], "one", []), (["c", "n"], "two", ["G"])):
            await screen.press(*keys)
            await screen.type(words)
            await screen.press("enter")
            await screen.shows("everywhere")
            await screen.press(*choice, "enter")
        await screen.shows("Pinned everywhere")
        assert [(pin.text, pin.scope) for pin in library.store.pins()] == [("one", "session"), ("two", "global")]


async def test_pins_added_elsewhere_show_and_their_overflow_is_said(navigator, exporter, library):
    async with navigator() as screen:
        for letter in "abc":
            library.store.add_pin(f"{letter}word " * 50, "global")
        await screen.shows("the line lacks 1 pin")


async def test_finished_and_committed_work_is_offered_clear(navigator, session, copied):
    session.prompt("Fix the typo in the footer").edit("footer.html")
    session.run("git commit -am 'Fix the typo'", "[main 1a2b3c4] Fix the typo").reply("Committed.")
    async with navigator() as screen:
        await screen.shows("/clear may serve better")
        await screen.press("c")
        await screen.shows("/clear may serve better", "committed", "B carries a brief")
        await screen.press("x")
        await screen.until(lambda: copied == ["/clear"])


async def test_it_says_compact_or_clear_and_lists_only_what_might_be_ticked(navigator, session):
    session.prompt("Export invoices as CSV").edit("export.py").reply().prompt("ok").reply("Done.")
    async with navigator() as screen:
        await screen.press("c")
        await screen.shows("/compact, not /clear: 1 edited file is not committed.", "[x] file export.py")
        assert [row.split("]")[1].split()[0] for row in screen.rows if "] " in row] == ["heading", "goal", "file"]
        session.run("git commit -am Export", "[main 1a2b3c4] Export\n 1 file changed").reply()
        await screen.shows("/clear may serve better: nothing is open")
