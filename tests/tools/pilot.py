"""The navigator under Textual's pilot, seen as a person sees it."""

import asyncio
import re
import time
from contextlib import asynccontextmanager, suppress

from textual.events import Key
from textual.keys import _character_to_key, key_to_character
from textual.widgets import Input, TextArea

from passdown.ui.app import PassdownApp


class Seen:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app
        self._painted = asyncio.Event()
        self.app.post_display_hook = self._painted.set

    @property
    def rows(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.rows)

    @property
    def prose(self):
        """The screen as running text, so that a phrase is found across a line break."""
        return " ".join(re.sub(r"[│▌┃]", " ", self.text).split())

    @property
    def selected(self):
        """The row that the cursor is on. While the panes have the focus, it is theirs and not the tree's."""
        panes = self.app.navigator.panes
        start = panes.region.x if self.app.focused is panes else 0
        rows = (row[start:] for row in self.rows)
        return next((" ".join(row.split("▌")[1].split("│")[0].split()) for row in rows if "▌" in row), "")

    @property
    def focused(self):
        """The title of what has the focus."""
        focused = self.app.focused
        return focused.content.title if focused is self.app.navigator.panes else focused.border_title

    @property
    def matches(self):
        """What is highlighted."""
        segments = (segment for strip in self.app.screen._compositor.render_strips() for segment in strip)
        return [segment.text for segment in segments if segment.style and segment.style.reverse]

    @property
    def colours(self):
        return {segment.style for strip in self.app.screen._compositor.render_strips() for segment in strip}

    async def until(self, condition, what="the condition"):
        deadline = time.monotonic() + 20
        while not condition():
            assert self.app.is_running, self.app.crash
            assert time.monotonic() < deadline, f"waited in vain for {what}:\n{self.text}"
            # Reading the screen costs as much as painting it, so this looks again when there is a new frame.
            self._painted.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._painted.wait(), 0.05)

    async def shows(self, *texts):
        await self.until(lambda: all(map(self.prose.__contains__, texts)), texts)

    async def lacks(self, text):
        await self.until(lambda: text not in self.prose, f"{text!r} to go")

    async def selects(self, text):
        await self.until(lambda: text in self.selected, f"the cursor on {text!r}")

    async def focuses(self, title):
        await self.until(lambda: title in (self.focused or ""), f"the focus on {title!r}")

    async def press(self, *keys):
        """Each key has taken effect when this returns. Textual's own pilot would also sleep after each."""
        for key in keys:
            name = _character_to_key(key) if len(key) == 1 else key
            handled = asyncio.Event()
            self.app.post_message(Key(name, key if len(key) == 1 else key_to_character(name)))
            if self.app.call_later(handled.set):
                await handled.wait()
            while not self.app.typeahead.idle:
                await asyncio.sleep(0.001)
        await self.pilot.pause(0)

    async def move_to(self, text):
        """Take the cursor from the top down to that row."""
        await self.shows(text)
        await self.press("g")
        for _ in range(30):
            if text in self.selected:
                return
            await self.press("j")
        raise AssertionError(f"the cursor never came to {text!r}:\n{self.text}")

    async def type(self, text):
        await self.until(lambda: isinstance(self.app.focused, Input | TextArea), "a text field")
        await self.press(*text)

    async def click(self, text):
        await self.shows(text)
        y, row = next((y, row) for y, row in enumerate(self.rows) if text in row)
        await self.pilot.click(offset=(row.index(text), y))

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.until(lambda: (len(self.rows), self.app.screen.size.width) == (height, width))


@asynccontextmanager
async def piloted(library, size=(60, 40), drafted=True):
    """The navigator, once it has its tree and, if `drafted`, its focus line."""
    async with PassdownApp(library).run_test(size=size) as pilot:
        screen = Seen(pilot)
        await screen.until(lambda: screen.app.state.snapshot.indexed)
        if drafted:
            await screen.lacks("Drafting…")
        yield screen
