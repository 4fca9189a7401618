"""What the person asks for that reaches outside: copying, sending, resuming, pinning and installing hooks."""

import os
from functools import partial
from typing import Any, get_args

from textual.app import App

from passdown.catalog.model import SessionEntry
from passdown.errors import PassdownError
from passdown.focus.model import Pin, Scope
from passdown.hooks import install
from passdown.host import clipboard, tmux
from passdown.host.paths import tilde
from passdown.host.repos import path_parts
from passdown.host.resume import resume_command, resume_in_window
from passdown.host.send import NotFocused, Refused, send
from passdown.services.now import Present
from passdown.text.display import counted, harmless, shorten
from passdown.ui.draw.markdown import markdown
from passdown.ui.draw.spans import BLANK, note, paragraph
from passdown.ui.internals import write_raw
from passdown.ui.pages.choose import Choose
from passdown.ui.pages.selectable import Selectable
from passdown.ui.state import AppState

_HOOKS = "Claude Code will then ask passdown for a focus before every compaction, and for your pins after it."


class Actions:
    def __init__(self, app: App[Any], state: AppState) -> None:
        self._app, self._state, self._queue = app, state, state.queues.outside

    def copy(self, text: str, what: str, *, before: str = "", after: str = "") -> None:
        def report(copied: clipboard.Copied) -> None:
            if copied.routes:
                self._state.say(
                    f"{before}Copied {what} to {copied.where}{after}", "warn" if before or after else "good"
                )
            else:
                write_raw(self._app, copied.escape)
                self._app.push_screen(Selectable(harmless(text), before))

        self._queue.submit(partial(clipboard.copy, text), report)

    def copy_line(self) -> None:
        self._state.with_present(lambda _, present: self._copy_line(present))

    def send_line(self) -> None:
        def attempt(entry: SessionEntry, present: Present) -> None:
            running = self._state.snapshot.running.get(entry.id)

            def work() -> str:
                if self._state.library.sandboxed:
                    raise Refused("the demo has no Claude Code beside it")
                if running is None:
                    raise Refused("this session is not running")
                try:
                    return (
                        f"Sent to pane {send(present.drafted.draft.line, running).index}. Press Enter there to compact"
                    )
                except NotFocused as error:
                    return f"Sent, but the focus stays here: {error}"

            self._queue.submit(
                work,
                lambda sent: self._state.say(sent + _caveat(present), "good"),
                failed=lambda why: self._copy_line(present, f"Not sent: {why}. "),
            )

        self._state.with_present(attempt)

    def pin(self, entry: SessionEntry, text: str) -> None:
        """Ask how widely, then pin."""
        scopes = {_reach(entry, scope): partial(self.pin_for, entry, text, scope) for scope in get_args(Scope)}
        if text:
            self._app.push_screen(Choose("Pin", scopes, [note(shorten(text, 200))]))

    def unpin(self, pin: Pin) -> None:
        remove = partial(self._state.library.store.remove_pin, pin.id)
        unpin = partial(self._state.write, remove, partial(self._state.say, "Unpinned"))
        self._app.push_screen(Choose("Unpin", {"Unpin it": unpin, "Keep it": None}, [note(pin.text)]))

    def pin_for(self, entry: SessionEntry, text: str, scope: Scope) -> None:
        owner = entry.id if scope == "session" else entry.project
        add = partial(self._state.library.store.add_pin, text, scope, owner)
        self._state.write(add, partial(self._state.say, f"Pinned {_reach(entry, scope)}", "good"))

    def pin_own_words(self, entry: SessionEntry) -> None:
        from passdown.ui.pages.ask import Ask

        self._app.push_screen(Ask("Words to keep in every focus line", partial(self.pin, entry)))

    def resume(self, entry: SessionEntry) -> None:
        if self._state.library.sandboxed:
            self._state.complain("The demo's sessions are made up, and cannot be resumed")
        elif running := self._state.snapshot.running.get(entry.id):

            def go() -> None:
                pane = tmux.pane_of(running, tmux.panes())
                if pane is None or not tmux.go_to(pane):
                    raise PassdownError(f"It is already running, as process {running.pid}, outside this tmux")

            self._queue.submit(go, lambda _: self._state.say("It is already running: moved to its pane", "good"))
        elif entry.archived:
            self._state.complain("Its transcript is gone, so it cannot be resumed")
        else:
            self._queue.submit(partial(resume_command, entry.id, entry.cwd), partial(self._offer_resume, entry))

    def install_hooks(self) -> None:
        def offer(plan: install.Plan) -> None:
            if not plan.diff:
                self._state.say(f"The hooks are already in {tilde(plan.path)}", "good")
                return
            body = [paragraph(_HOOKS), *map(note, plan.notes), BLANK, *markdown(f"```diff\n{plan.diff.rstrip()}\n```")]
            options = {"Leave it as it is": None, "Install the hooks": partial(self._install, plan)}
            self._app.push_screen(Choose(f"Change {tilde(plan.path)}?", options, body))

        self._queue.submit(install.plan_install, offer)

    def _install(self, plan: install.Plan) -> None:
        def done(_: object) -> None:
            self._state.say("Installed the hooks. If a running Claude Code ignores them, restart it", "good")
            self._state.check_hooks()

        self._queue.submit(partial(install.apply, plan), done)

    def _copy_line(self, present: Present, before: str = "") -> None:
        self.copy(present.drafted.draft.line, "the line", before=before, after=_caveat(present))

    def _offer_resume(self, entry: SessionEntry, command: str) -> None:
        copy = partial(self.copy, command, "the resume command")
        if tmux.inside() and os.path.isdir(entry.cwd):
            window = partial(self._queue.submit, partial(resume_in_window, entry.id, entry.cwd))
            ways = {"Open it in a new tmux window": window, "Copy the command": copy}
            self._app.push_screen(Choose("Resume", ways, [note(command)]))
        else:
            copy()


def _reach(entry: SessionEntry, scope: Scope) -> str:
    """By name, since the target need not be the selected session."""
    project = "".join(path_parts(entry.project)[-1:])
    return {"session": f"for the session {shorten(entry.title, 30)}", "project": f"for the project {project}"}.get(
        scope, "everywhere"
    )


def _caveat(present: Present) -> str:
    draft = present.drafted.draft
    if present.drafted.trouble:
        return f". It lacks your pins and edits: {present.drafted.trouble}"
    if draft.pins_left_out:
        return f". It lacks {counted(draft.pins_left_out, 'pin')}"
    return ". The session has moved on since your edit" if draft.moved_on else ""
