"""Search, as you type: the handoffs that have the words, and under them the messages, as they are found."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from textual import events
from textual.timer import Timer
from textual.widgets import Input

from passdown.services.export import handoff_markdown
from passdown.services.search import recall
from passdown.services.search.handoffs import Excerpt, Match, Search
from passdown.services.search.hits import Hit
from passdown.services.search.query import Query, highlighter, terms
from passdown.services.search.scope import Scope
from passdown.text.display import counted
from passdown.transcript.search.prefilter import Speaker
from passdown.ui import keys
from passdown.ui.draw.results import hit_lines, match_lines, session_line
from passdown.ui.draw.spans import BLANK, Block, note, paragraph
from passdown.ui.pages.page import Copyable, Page
from passdown.ui.pages.transcript import TranscriptPage
from passdown.ui.state import AppState
from passdown.ui.widgets.picker import Picker

# Excerpts are made for this many results around the cursor.
_EXCERPTS = 24
_MOST_HITS = 50
# The transcripts are read only once typing has paused this long.
_PAUSE_SECONDS = 0.2
_MORE = "more"
# The choices of speaker, in the order that the key goes through them, with the field's title for each.
_TITLES: dict[Speaker | None, str] = {
    None: "Search",
    "user": "Search what you said",
    "assistant": "Search what Claude said",
}


class SearchPage(Page):
    """Letters are typed while the field has the focus, and are keys once the cursor has moved into the results."""

    BINDINGS = keys.bindings(keys.PAGES["search"])
    AUTO_FOCUS = "#query"

    def __init__(self, state: AppState, open_at: Callable[..., None]) -> None:
        self._open_at = open_at
        self._field = Input(placeholder='Words, or "a phrase"', id="query", select_on_focus=False)
        self._field.border_title = _TITLES[None]
        self._field.cursor_blink = False
        self._speaker: Speaker | None = None
        self._list = Picker(title="Results")
        self._search = Search(state.library.text)  # For the search queue alone.
        self._query = ""
        self._matches: Sequence[Match] = ()
        self._excerpts: dict[int, Excerpt] = {}
        self._all_matches = False
        self._hits: list[Hit] = []
        self._recalling = False
        self._pause: Timer | None = None
        self._rows: dict[object, Match | Hit] = {}
        super().__init__(state, self._field, self._list)

    def on_unmount(self) -> None:
        """The texts that the search keeps go now, though the page may wait long for the collector."""
        self._search = Search(self.state.library.text)

    def hint_ids(self) -> tuple[str, ...]:
        if self.focused is self._field:
            return "open_result", "result_down", "speaker", "leave"
        pin = ("pin_hit",) if self._hit() else ()
        return "open_result", *pin, "copy_item", "send_text", "switch_field", "leave", "help"

    def update_body(self) -> None:
        query = self._field.value
        catalog = self.state.snapshot.catalog
        if self._list.changed(query, self._speaker, len(catalog.handoffs), len(catalog.sessions)):
            work = partial(list[Match], self._handoff_matches())
            self.work(self.state.queues.search, work, partial(self._found, query), key="matches")

    def copyable(self) -> Copyable | None:
        row, library = self._rows.get(self._list.key), self.state.library
        if hit := self._hit():
            return Copyable("the message", lambda: hit.text)
        if isinstance(row, Match) and (handoff := row.handoff):
            return Copyable("the handoff", lambda: handoff_markdown(handoff, library.text(handoff)))
        return super().copyable()

    def on_input_changed(self) -> None:
        if self._pause:
            self._pause.stop()
        self._hits, self._all_matches = [], False
        self._recalling = bool(self._speaker or terms(self._field.value))
        self._pause = self.set_timer(_PAUSE_SECONDS, self._recall) if self._recalling else None
        self.update_body()

    def unbound(self, event: events.Key) -> None:
        """In the results, a letter that is no key goes on with the words."""
        if event.is_printable:
            self.set_focus(self._field)
            self._field.insert_text_at_cursor(event.character or "")

    def on_picker_moved(self) -> None:
        self._excerpt()
        self.update_hints()

    def on_picker_clicked(self) -> None:
        self.action_open_result()

    async def action_results(self, movement: str, direction: int) -> None:
        before = self._list.cursor
        await self._list.run_action(f"{movement}({direction})")
        at_top = direction < 0 and self._list.cursor == before
        self.set_focus(self._field if at_top or before is None else self._list)

    def action_speaker(self) -> None:
        speakers = list(_TITLES)
        self._speaker = speakers[(speakers.index(self._speaker) + 1) % len(speakers)]
        self._field.border_title = _TITLES[self._speaker]
        self.on_input_changed()

    def action_switch_field(self) -> None:
        self.set_focus(self._list if self.focused is self._field else self._field)

    def action_back(self) -> None:
        self.set_focus(self._field)

    def action_leave(self) -> None:
        super().action_back()

    def action_pin_hit(self) -> None:
        if (hit := self._hit()) and self.state.target:
            self.actions.pin_own_words(self.state.target, hit.text)
        else:
            self.state.complain("Only a message can be pinned")

    def action_open_result(self) -> None:
        """Waits for any search that is still running, so that Enter opens a result of what was typed."""
        query, search, matches = self._field.value, self._search, self._handoff_matches()
        row = self._rows.get(self._list.key) if query == self._query else None

        def work() -> tuple[Match, Excerpt] | None:
            match = row if isinstance(row, Match) else next(matches, None)
            return (match, search.excerpt(match, query)) if match else None

        def go(found: tuple[Match, Excerpt] | None) -> None:
            if found is None:
                self.state.complain("Nothing matches yet" if self._recalling else "Nothing matches")
            elif self.is_current:
                self.app.pop_screen()
                self._open_at(found[0].session, found[0].handoff, found[1].section, highlighter(query))

        if query == self._query and self._list.key == _MORE:
            self._all_matches = True
            self._draw()
            self._excerpt()
        elif isinstance(row, Hit) and row.from_history:
            self.state.complain(f"Its transcript is gone. {self.state.key_for('copy_item')} copies the whole message")
        elif isinstance(row, Hit):
            self.app.push_screen(TranscriptPage(self.state, row.session, row.at.offset, query))
        else:
            self.work(self.state.queues.search, work, go, key="open")

    def _hit(self) -> Hit | None:
        row = self._rows.get(self._list.key)
        return row if isinstance(row, Hit) else None

    def _handoff_matches(self) -> Iterator[Match]:
        """Nothing is read until the first is taken. A handoff has no speaker, so choosing one leaves them out."""
        return iter(()) if self._speaker else self._search.matches(self.state.snapshot.catalog, self._field.value)

    def _recall(self) -> None:
        state, query, speaker, hits = self.state, self._field.value, self._speaker, self._hits
        scope = Scope(catalog=state.snapshot.catalog)

        def outdated() -> bool:
            return self.closed or hits is not self._hits

        def take(hit: Hit | None) -> None:
            """None ends the search."""
            if not outdated():
                hits.extend([hit] if hit else [])
                self._recalling = hit is not None
                if query == self._query:
                    self._draw()

        def failed(why: str) -> None:
            take(None)
            state.complain(why)

        def work() -> None:
            for hit in recall.recall(state.library, Query(query, speaker), scope, _MOST_HITS, cancelled=outdated):
                state.deliver(partial(take, hit))

        self.work(state.queues.recall, work, take, key="recall", failed=failed)

    def _found(self, query: str, matches: Sequence[Match]) -> None:
        same, self._query, self._matches, self._excerpts = query == self._query, query, matches, {}
        self._draw(keep_place=same)
        self._excerpt()

    def _excerpt(self) -> None:
        matches, query, search = self._matches, self._query, self._search
        start = max(0, (self._list.cursor or 0) - _EXCERPTS)
        wanted = [n for n in range(start, min(self._listed, start + 2 * _EXCERPTS)) if n not in self._excerpts]

        def work() -> dict[int, Excerpt]:
            return {n: search.excerpt(matches[n], query) for n in wanted}

        def done(excerpts: dict[int, Excerpt]) -> None:
            if matches is self._matches:
                self._excerpts |= excerpts
                self._draw()

        if wanted and terms(query):
            self.work(self.state.queues.search, work, done, key="excerpts")

    @property
    def _listed(self) -> int:
        """Only the first few handoffs are listed at first, so that the messages are in sight."""
        few = max(1, self.app.size.height // 8)
        folded = terms(self._query) and not self._all_matches and len(self._matches) > few + 1
        return few if folded else len(self._matches)

    def _draw(self, *, keep_place: bool = True) -> None:
        pattern, listed, hits = highlighter(self._query), self._listed, self._hits
        self._rows, blocks = {}, []
        for n, match in enumerate(self._matches[:listed]):
            self._rows[key := match.handoff.id if match.handoff else n] = match
            blocks.append(Block(partial(match_lines, match, self._excerpts.get(n), pattern), key))
        if listed < len(self._matches):
            blocks.append(paragraph((f"▸ {len(self._matches) - listed:,} more", "accent"), key=_MORE))
        blocks += [BLANK, paragraph(("Messages", "accent bold"))] if blocks and hits else []
        for n, hit in enumerate(hits):
            self._rows["hit", n] = hit
            if not n or hit.session.id != hits[n - 1].session.id:
                blocks.append(Block(partial(session_line, hit)))
            blocks.append(Block(partial(hit_lines, hit, pattern), ("hit", n)))
        if len(hits) == _MOST_HITS:
            blocks.append(note("These are the newest. Add a word to find older ones."))
        handoffs = counted(sum(bool(match.handoff) for match in self._matches), "handoff")
        messages = counted(len(hits), "message") + ("…" if self._recalling else "")
        self._list.entitle(messages if self._speaker else f"{handoffs} · {messages}" if pattern else handoffs)
        nothing = "Reading the transcripts…" if self._recalling else "Nothing matches."
        self._list.show(blocks or [note(nothing)], keep_place=keep_place)
