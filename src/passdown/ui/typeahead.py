"""Keys that arrive together take effect one after the other.

Textual sends each key to the widget that has the focus when it arrives, and acts on it later. So in a burst, as over a
slow link, the words typed after `/` would miss the search field, and Enter would overtake them.
"""

import asyncio
from collections import deque
from typing import Any

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

# A widget that closes drops what was sent to it.
_PATIENCE = 0.25
_MOST_ROUNDS = 4


class Typeahead:
    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._waiting: deque[events.Event] = deque()
        self._released: events.Event | None = None
        self._feeder: asyncio.Task[None] | None = None

    @property
    def idle(self) -> bool:
        return self._feeder is None or self._feeder.done()

    def holds(self, event: events.Event) -> bool:
        """Whether the app is to leave this event for now. It is posted again when its turn comes."""
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded or event is self._released:
            return False
        if not self.idle:
            self._waiting.append(event)
            return True
        self._feeder = asyncio.create_task(self._feed())
        return False

    async def _feed(self) -> None:
        await self._settled()
        while self._waiting and self._app.is_running:
            self._released = self._waiting.popleft()
            self._app.post_message(self._released)
            await self._settled()

    async def _settled(self) -> None:
        """Follow the key from the focused widget up to the app, and then what it caused, until the focus rests."""
        await _drained(self._app)
        before = None
        for _ in range(_MOST_ROUNDS):
            if not (self._app.is_running and self._app.screen_stack):
                return
            start = self._app.focused or self._app.screen
            for node in start.ancestors_with_self:
                await _drained(node)
            if start is before:
                return
            before = start


async def _drained(pump: MessagePump) -> None:
    done = asyncio.Event()
    if pump.call_later(done.set):
        await asyncio.wait([waiter := asyncio.ensure_future(done.wait())], timeout=_PATIENCE)
        waiter.cancel()
