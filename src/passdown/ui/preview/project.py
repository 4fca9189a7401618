"""What the panes show for a project. A session's recap is read, off the UI thread, when it comes into view."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from passdown.catalog.model import Project, SessionEntry
from passdown.ui.draw.panes import PaneContent
from passdown.ui.draw.project import project_panes
from passdown.ui.state import AppState

if TYPE_CHECKING:
    from passdown.services.recap import Recap

_REMEMBERED = 500


class ProjectPreview:
    def __init__(self, state: AppState) -> None:
        self._state = state
        # By path: a recap or the reason for having none, and the entry that it was made for.
        self._recaps: dict[str, tuple[SessionEntry, Recap | str]] = {}
        self._reading: SessionEntry | None = None
        self._drawn_for: object = None
        self._contents: Sequence[PaneContent] = ()

    def contents(self, project: Project) -> Sequence[PaneContent]:
        running = set(self._state.snapshot.running)
        if (project, running) != self._drawn_for:
            self._drawn_for, self._contents = (project, running), project_panes(project, self._recap, running)
        return self._contents

    def leave(self) -> None:
        """Stop reading, since the cursor is no longer on a project."""
        self._reading = self._drawn_for = None

    def _recap(self, entry: SessionEntry) -> "Recap | str":
        """One session is read at a time. Its arrival redraws the pane, which then asks for the next in view."""
        made_for, recap = self._recaps.get(entry.path, (None, "Reading…"))
        if made_for != entry and self._reading is None:
            self._reading, keep = entry, partial(self._keep, entry)
            self._state.queues.recap.submit(partial(self._read, entry), keep, key="recap", failed=keep)
        return recap

    def _read(self, entry: SessionEntry) -> "Recap":
        from passdown.services.recap import recap_of  # The navigator's start-up has no time for the ledger.

        return recap_of(self._state.library, entry, lambda: self._reading is not entry)

    def _keep(self, entry: SessionEntry, recap: "Recap | str") -> None:
        if len(self._recaps) >= _REMEMBERED:
            del self._recaps[next(iter(self._recaps))]
        self._recaps[entry.path] = (entry, recap)
        if self._reading is entry:
            self._reading = None
        self._drawn_for = None
        self._state.redraw()
