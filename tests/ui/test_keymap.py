import pytest

from passdown.config import Config
from passdown.errors import PassdownError
from passdown.ui import keys
from passdown.ui.keymap import first_key, keymap


@pytest.mark.parametrize("key", ["b", "B", "S", "D", "o", "plus", "equals_sign"])
@pytest.mark.parametrize("name", ["copy", "down", "audit", "heading"])
def test_a_key_that_the_config_already_uses_stays_with_its_action(name, key):
    chosen = keymap(Config(keys={name: key}))
    assert chosen[name] == key
    assert all(keys.ACTIONS[other].gives_way for other in chosen.keys() - {name})


def test_only_an_action_on_the_same_page_gives_way_and_only_that_key():
    assert "board" not in keymap(Config(keys={"heading": "b"}))
    assert first_key(keymap(Config(keys={"audit": "b"})), "board") == "ctrl+p"
    assert (
        keymap(Config(keys={"tick": "t", "open": "o", "read_on": "w", "unfold": "o", "copy": "space"}))["gained"]
        == "enter"
    )


def test_two_keys_that_the_config_chose_still_cannot_be_the_same():
    with pytest.raises(PassdownError, match="taken by"):
        keymap(Config(keys={"audit": "w", "board": "w"}))


async def test_an_action_without_its_key_stays_in_the_palette(navigator, exporter, copied):
    async with navigator(keys={"audit": "b", "copy": "+"}) as screen:
        await screen.press("plus", "b")
        await screen.shows("Audit of handoff 2")
        await screen.until(lambda: copied)
        await screen.press("escape", "ctrl+p")
        await screen.type("board")
        await screen.shows("Show or leave the board")
        await screen.lacks("Zoom")
        await screen.press("enter")
        await screen.shows("0 sessions running")


@pytest.mark.parametrize("page", ["d", "t", "i", "a"])
async def test_a_key_that_does_nothing_says_so(navigator, exporter, page):
    async with navigator() as screen:
        await screen.press(page, "z")
        await screen.shows("z does nothing here. esc goes back")
        await screen.press("w")
        await screen.shows("w does nothing here. ? lists the keys")
