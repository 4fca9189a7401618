"""The You said pane of a session's Now or of a handoff, prepared off the UI thread.

Its services are imported when first used, since the start-up budget has no room for them.
"""

from collections.abc import Callable, Hashable
from functools import partial

from passdown.catalog.model import SessionEntry
from passdown.errors import Cancelled
from passdown.handoff.model import Handoff
from passdown.services.library import Library
from passdown.ui.draw.panes import YOU_SAID, PaneContent
from passdown.ui.draw.said import Said, key_of, said_pane
from passdown.ui.draw.spans import BLANK, note
from passdown.ui.state import AppState

# The record of a long session takes half a megabyte.
_REMEMBERED = 4
# While it is read, the pane is as tall as a long record, so that its neighbours stay where they are.
_WAITING_ROWS = 8


class Records:
    """A record is kept by its subject: a handoff, or for Now the session's id. It shows until a newer one is ready."""

    def __init__(self, state: AppState) -> None:
        self._state = state
        # A record, or why there is none.
        self._known: dict[Hashable, Said | str] = {}

    def get(self, subject: Hashable) -> Said | None:
        known = self._known.get(subject)
        return None if isinstance(known, str) else known

    def read_now(self, entry: SessionEntry) -> None:
        keep = partial(self._keep, entry.id)
        self._state.queues.selected.submit(partial(_of_now, self._state.library, entry), keep, key="said", failed=keep)

    def read_handoff(self, handoff: Handoff, cancelled: Callable[[], bool]) -> None:
        keep, work = partial(self._keep, handoff), partial(_of_handoff, self._state.library, handoff, cancelled)
        self._state.queues.audit.submit(work, keep, key="said", failed=keep)

    def version(self, subject: Hashable) -> object:
        """Differs whenever `pane` would."""
        return self._known.get(subject), self._state.hooks.state

    def given_back(self, handoff: Handoff) -> str:
        """`14 messages given back`, if a hook gave just these."""
        said = self.get(handoff)
        return f"{said.messages} given back" if said and said.note.count("message") and said.went_back else ""

    def pane(self, subject: Hashable, key: str, *, exact: bool) -> PaneContent:
        """With `exact`, it shows the note's text, with all that passdown adds."""
        from passdown.ui.draw.handoff import note_blocks

        known = self._known.get(subject)
        if known is None or isinstance(known, str):
            blocks = [note(known)] if known else [note("Reading the transcript…"), *[BLANK] * _WAITING_ROWS]
            return PaneContent(key, YOU_SAID, YOU_SAID, blocks)
        if exact:
            return PaneContent(key, YOU_SAID, YOU_SAID, note_blocks(known.note.text), known.note.text, facts="the note")
        facts, remark = self._fate(subject, known)
        whole = f"{self._state.key_for('raw')} shows the whole note, with its opening."
        return said_pane(known, key, facts if known.note.count("message") else "", [remark, whole])

    def _fate(self, subject: Hashable, said: Said) -> tuple[str, str]:
        """What became of it or will: in a few words for the title, and in a sentence."""
        state = self._state
        if isinstance(subject, Handoff):
            if said.went_back:
                return self.given_back(subject), "The agent got these messages after the compaction."
            if subject.restored:
                return said.messages, "The note that went back at the time was different: see Given back."
            return said.messages, f"No hook gave this back. {state.key_for('note')} copies it as a note."
        if not state.library.config.restore:
            return "", "With restore = false in the config, only pins go back."
        if state.hooks.state in ("off", "broken"):
            offer = f"The palette ({state.key_for('palette')}) installs them."
            return said.messages, f"With the hooks, this goes back after each compaction. {offer}"
        return f"{said.messages} to give back", "This goes back to the agent after the next compaction."

    def _keep(self, subject: Hashable, said: Said | str) -> None:
        if self._known.get(subject) != said:
            others = [pair for pair in self._known.items() if pair[0] != subject]
            self._known = dict([*others, (subject, said)][-_REMEMBERED:])
            self._state.redraw()


def _of_now(library: Library, entry: SessionEntry) -> Said:
    from passdown.services.restore import pins_note, restore_now

    made = restore_now(library, entry.path) if entry.path else pins_note(library, entry.id, entry.cwd)
    return Said(made, {})


def _of_handoff(library: Library, handoff: Handoff, cancelled: Callable[[], bool]) -> Said:
    from passdown.audit.losses import kept_of
    from passdown.audit.summary import Summary
    from passdown.services.restore import restore

    made = restore(library, handoff, cancelled)
    if cancelled():
        raise Cancelled
    summary = Summary(library.text(handoff))
    messages = (item for item in made.items if item.kind == "message" and item.included)
    return Said(made, {key_of(item): kept_of(summary, item.text) for item in messages}, handoff.restored or "")
