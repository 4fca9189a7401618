"""Sending to a session now, or as soon as it is idle and its box is empty."""

import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Literal

from passdown.catalog.model import SessionEntry
from passdown.errors import PassdownError, describe_crash
from passdown.host import send as pasting
from passdown.host import tmux
from passdown.host.registry import Running, read_entry
from passdown.services.library import Library
from passdown.services.live.monitor import Snapshot
from passdown.text.display import shorten

# Claude Code is idle for a moment before it takes a queued prompt, and before it has written a compaction down.
_SETTLE_SECONDS = 0.7
_TITLE = 30
_COMPACTED = "it has compacted meanwhile"

State = Literal["sent", "waiting", "refused", "dropped", "cancelled"]


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of a send. A refused one has the `text` to copy instead. `close` tells a popup that it is done."""

    state: State
    session_id: str
    notice: str
    text: str = ""
    close: bool = False
    what: str = ""


@dataclass(slots=True)
class Waiting:
    """One send, from the key press to its outcome. `reason` is why it waits, and is empty during the first try."""

    what: str
    entry: SessionEntry
    running: Running | None
    text: Callable[[], str]
    command: bool
    reason: str = ""
    epoch: str = ""
    trying: bool = False
    withdrawn: threading.Event = field(default_factory=threading.Event)


@dataclass(frozen=True, slots=True)
class _Result:
    state: State
    detail: str
    text: str = ""
    in_popup: bool = False


class Sender:
    """Keeps each session's send. Its methods and `report` run on one thread; `submit` runs work on another."""

    def __init__(
        self,
        library: Library,
        submit: Callable[[Callable[[], _Result], Callable[[_Result], None]], object],
        report: Callable[[Outcome], object],
    ) -> None:
        self._library, self._submit, self._report = library, submit, report
        self._sends: dict[str, Waiting] = {}

    @property
    def waiting(self) -> Mapping[str, Waiting]:
        """The sends that wait, by session id."""
        return {session_id: send for session_id, send in self._sends.items() if send.reason}

    def send(
        self, snapshot: Snapshot, entry: SessionEntry, what: str, text: Callable[[], str], command: bool = False
    ) -> None:
        """`text` is asked for just before the paste. The same `what` cancels a send that waits; another replaces it."""
        if earlier := self._sends.get(entry.id):
            if earlier.what == what:
                self.cancel(entry.id)
                return
            earlier.withdrawn.set()
        self._sends[entry.id] = send = Waiting(what, entry, snapshot.running.get(entry.id), text, command)
        self._try(send)

    def cancel(self, session_id: str) -> None:
        if send := self.waiting.get(session_id):
            self._conclude(send, _Result("cancelled", ""))

    def update(self, snapshot: Snapshot) -> None:
        """Call it on every snapshot, and now and then while a send waits: emptying the box makes no snapshot."""
        for send in self.waiting.values():
            if send.trying or send.running is None:
                continue
            now = snapshot.running.get(send.entry.id)
            before, send.entry = send.entry, snapshot.catalog.session(send.entry.id) or send.entry
            if now is None or now.idle or now.pid != send.running.pid or before.handoffs != send.entry.handoffs:
                # A snapshot can lag, so the try reads the registry and the transcript itself.
                self._try(send)
            else:
                self._conclude(send, _Result("waiting", pasting.why_not_idle(now) or send.reason))

    def _try(self, send: Waiting) -> None:
        send.trying = True
        self._submit(partial(self._attempt, send), partial(self._conclude, send))

    def _conclude(self, send: Waiting, result: _Result) -> None:
        send.trying = False
        if self._sends.get(send.entry.id) is not send and result.state != "sent":
            return
        if result.state == "waiting":
            if result.detail == send.reason:
                return
            send.reason = result.detail
        elif self._sends.get(send.entry.id) is send:
            send.withdrawn.set()
            del self._sends[send.entry.id]
        close = result.in_popup and not self._sends
        self._report(Outcome(result.state, send.entry.id, _notice(send, result), result.text, close, send.what))

    def _attempt(self, send: Waiting) -> _Result:
        """Runs on the other thread. It never raises, because the send would then be left trying for ever."""
        try:
            return self._try_again(send) if send.reason else self._try_first(send)
        except PassdownError as error:
            return _Result("dropped", str(error))
        except Exception as error:
            return _Result("dropped", f"a bug stopped it: {describe_crash(error)}")

    def _try_first(self, send: Waiting) -> _Result:
        text = cache(send.text)
        try:
            if self._library.sandboxed:
                raise pasting.Refused("the demo has no Claude Code beside it")
            if send.running is None:
                raise pasting.Refused("this session is not running")
            pasting.ready_pane(send.running)
            return _paste(send, send.running, text(), focus=True)
        except pasting.NotFocused as error:
            return _Result("sent", f", but the focus stays here: {error}")
        except pasting.NotIdle as error:
            send.epoch = self._epoch(send)
            return _Result("waiting", str(error))
        except pasting.Refused as error:
            return _Result("refused", str(error), text())

    def _try_again(self, send: Waiting) -> _Result:
        assert send.running is not None
        now = read_entry(send.running.entry)
        if now and now.session_id == send.entry.id:
            if self._epoch(send) != send.epoch:
                return _Result("dropped", _COMPACTED)
            if now.idle and 0 <= time.time() - now.since < _SETTLE_SECONDS:
                return _Result("waiting", send.reason)
        try:
            pasting.ready_pane(send.running)
            text = send.text()
            return (
                _Result("cancelled", "") if send.withdrawn.is_set() else _paste(send, send.running, text, focus=False)
            )
        except pasting.Obstructed as error:
            return _Result("waiting", str(error))

    def _epoch(self, send: Waiting) -> str:
        return self._library.sessions.load(send.entry.path).epoch if send.entry.path else ""


def _paste(send: Waiting, running: Running, text: str, *, focus: bool) -> _Result:
    (pasting.send if send.command else pasting.send_text)(text, running, focus=focus)
    # Where the focus follows, the person sees which session it was.
    where = "" if focus else f" to {shorten(send.entry.title, _TITLE)}"
    effect = " to compact" if send.command and text.startswith("/compact") else ""
    return _Result("sent", f"{where}. Press Enter there{effect}", in_popup=tmux.in_popup())


def _notice(send: Waiting, result: _Result) -> str:
    title = shorten(send.entry.title, _TITLE)
    return {
        "sent": f"Sent {send.what}{result.detail}",
        "waiting": f"Waiting to send {send.what}: {result.detail}",
        "refused": f"Not sent: {result.detail}. ",
        "dropped": f"Not sent to {title}: {result.detail}",
        "cancelled": f"No longer waiting to send {send.what} to {title}",
    }[result.state]
