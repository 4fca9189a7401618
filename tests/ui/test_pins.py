import pytest

from passdown.services.pins import PinEditor


def stored(library):
    return [(pin.id, pin.text, pin.scope) for pin in library.store.pins()]


@pytest.fixture
def pinned(exporter, library):
    library.store.add_pin("Answer in English", "global")
    library.store.add_pin("Never touch [b]the migrations", "project", exporter.cwd)
    library.store.add_pin("Keep the cents", "session", exporter.id)
    library.store.add_pin("Use tabs", "project", "/srv/other")
    return stored(library)


async def test_the_page_shows_what_applies_by_scope_and_follows_the_store(navigator, pinned, library):
    async with navigator() as screen:
        await screen.press("c", "P")
        await screen.shows(
            "This session CSV exporter 3 Keep the cents This project invoices 2 Never touch [b]the migrations "
            "Everywhere 1 Answer in English 1 pin for other sessions or projects"
        )
        library.store.add_pin("Sign every commit", "global")
        await screen.shows("5 Sign every commit")
        assert screen.selected == "3 Keep the cents"
        await screen.press("P")
        await screen.lacks("This project")


async def test_every_change_keeps_the_number_and_can_be_undone_later(navigator, pinned, library):
    async with navigator() as screen:
        await screen.press("P")
        await screen.selects("Keep the cents")
        await screen.press("e")
        await screen.type("!")
        await screen.press("enter")
        await screen.selects("3 Keep the cents!")
        await screen.press("m", "G", "enter")
        await screen.shows("1 Answer in English 3 Keep the cents!")
        await screen.move_to("Never touch")
        await screen.press("x")
        await screen.shows("u undoes that")
        await screen.press("p")
        await screen.type("Hi")
        await screen.press("enter", "enter")
        await screen.selects("5 Hi")
        assert stored(library) == [pinned[0], (3, "Keep the cents!", "global"), pinned[3], (5, "Hi", "session")]
        await screen.press("escape", "P", *"uuuuu")
        await screen.shows("no change of a pin to undo")
        assert stored(library) == pinned


async def test_emptying_a_pin_does_not_remove_it(navigator, pinned, library):
    async with navigator() as screen:
        await screen.press("P")
        await screen.selects("Keep the cents")
        await screen.press("e", "ctrl+u", "enter")
        await screen.shows("A pin needs some text")
        assert stored(library) == pinned


async def test_with_no_session_a_pin_is_for_everywhere(navigator, projects, library):
    projects.mkdir(parents=True)
    async with navigator() as screen:
        await screen.press("P", "x")
        await screen.shows("There is no pin yet")
        await screen.press("p")
        await screen.type("Hi")
        await screen.press("enter", "enter")
        await screen.shows("Everywhere 1 Hi")


async def test_a_config_that_uses_the_pages_keys_keeps_them(navigator, exporter, copied):
    async with navigator(keys={"copy": "P", "compose": "u"}) as screen:
        await screen.press("P")
        await screen.until(lambda: copied)
        assert "This project" not in screen.text


def test_a_pin_that_becomes_the_same_as_another_joins_it_until_that_is_undone(library):
    editor = PinEditor(library.store)
    editor.add("Use tabs", "global", "")
    editor.add("Use tabs", "project", "/srv/shop")
    editor.add("Use tabs", "global", "")
    before = library.store.pins()
    editor.move(2, "global", "")
    assert library.store.pins() == before[:1]
    editor.undo()
    assert library.store.pins() == before
    editor.undo()
    assert library.store.pins() == before[:1]
