"""What the person asks for that reaches outside: copying, sending, resuming, pinning and installing hooks."""

import os
from functools import partial
from typing import TYPE_CHECKING, cast, get_args

from passdown.catalog.model import SessionEntry
from passdown.errors import PassdownError
from passdown.focus.model import Scope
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
from passdown.ui.pages.choose import Choose
from passdown.ui.pages.selectable import Selectable

if TYPE_CHECKING:
    from passdown.ui.app import PassdownApp

_HOOKS = "Claude Code will then ask passdown for a focus before every compaction, and for your pins after it."


class Errands:
    def __init__(self, app: "PassdownApp") -> None:
        self._app, self._desk = app, app.desk
        self._lane = app.desk.lanes["outside"]

    def copy(self, text: str, what: str, *, before: str = "", after: str = "") -> None:
        def report(copied: clipboard.Copied) -> None:
            if copied.routes:
                self._app.say(f"{before}Copied {what} to {copied.where}{after}", "warn" if before or after else "good")
            else:
                self._app.write_raw(copied.escape)
                self._app.push_screen(Selectable(harmless(text), before))

        self._lane.submit(partial(clipboard.copy, text), report)

    def copy_line(self) -> None:
        self._desk.with_present(lambda _, present: self._copy_line(present))

    def send_line(self) -> None:
        def attempt(entry: SessionEntry, present: Present) -> None:
            running = self._desk.snapshot.running.get(entry.id)

            def work() -> tuple[bool, str]:
                try:
                    if self._desk.library.sandboxed:
                        raise Refused("the demo has no Claude Code beside it")
                    if running is None:
                        raise Refused("this session is not running")
                    pane = send(present.drafted.draft.line, running)
                    return True, f"Sent to pane {pane.index}. Press Enter there to compact"
                except NotFocused as error:
                    return True, f"Sent, but the focus stays here: {error}"
                except Refused as error:
                    return False, f"Not sent: {error}. "

            def report(outcome: tuple[bool, str]) -> None:
                if outcome[0]:
                    self._app.say(outcome[1] + _caveat(present), "good")
                else:
                    self._copy_line(present, outcome[1])

            self._lane.submit(work, report)

        self._desk.with_present(attempt)

    def pin(self, entry: SessionEntry, text: str) -> None:
        """Ask how widely, then pin."""
        scopes = {scope: _reach(entry, scope) for scope in get_args(Scope)}
        dialog = Choose("Pin", scopes, [note(shorten(text, 200))])
        self._app.push_screen(dialog, lambda scope: self.pin_for(entry, text, cast(Scope, scope)) if scope else None)

    def pin_for(self, entry: SessionEntry, text: str, scope: Scope) -> None:
        owner = entry.id if scope == "session" else entry.project
        said = f"Pinned {_reach(entry, scope)}"
        self._desk.write(
            partial(self._desk.library.store.add_pin, text, scope, owner), lambda: self._app.say(said, "good")
        )

    def pin_own_words(self, entry: SessionEntry) -> None:
        from passdown.ui.pages.ask import Ask

        dialog = Ask("Words to keep in every focus line")
        self._app.push_screen(dialog, lambda text: self.pin(entry, text) if text else None)

    def resume(self, entry: SessionEntry) -> None:
        if self._desk.library.sandboxed:
            self._app.complain("The demo's sessions are made up, and cannot be resumed")
        elif running := self._desk.snapshot.running.get(entry.id):

            def go() -> None:
                pane = tmux.pane_of(running, tmux.panes())
                if pane is None or not tmux.go_to(pane):
                    raise PassdownError(f"It is already running, as process {running.pid}, outside this tmux")

            self._lane.submit(go, lambda _: self._app.say("It is already running: moved to its pane", "good"))
        elif entry.archived:
            self._app.complain("Its transcript is gone, so it cannot be resumed")
        else:
            self._lane.submit(partial(resume_command, entry.id, entry.cwd), partial(self._offer_resume, entry))

    def install_hooks(self) -> None:
        def offer(plan: install.Plan) -> None:
            if not plan.diff:
                self._app.say(f"The hooks are already in {tilde(plan.path)}", "good")
                return
            body = [paragraph(_HOOKS), *map(note, plan.notes), BLANK, *markdown(f"```diff\n{plan.diff.rstrip()}\n```")]
            dialog = Choose(
                f"Change {tilde(plan.path)}?", {"no": "Leave it as it is", "yes": "Install the hooks"}, body
            )
            self._app.push_screen(dialog, lambda answer: self._install(plan) if answer == "yes" else None)

        self._lane.submit(install.plan_install, offer)

    def _install(self, plan: install.Plan) -> None:
        def done(_: object) -> None:
            self._app.say("Installed the hooks. If a running Claude Code ignores them, restart it", "good")
            self._desk.check_hooks()

        self._lane.submit(partial(install.apply, plan), done)

    def _copy_line(self, present: Present, before: str = "") -> None:
        self.copy(present.drafted.draft.line, "the line", before=before, after=_caveat(present))

    def _offer_resume(self, entry: SessionEntry, command: str) -> None:
        def chosen(way: str | None) -> None:
            if way == "window":
                self._lane.submit(partial(resume_in_window, entry.id, entry.cwd))
            elif way:
                self.copy(command, "the resume command")

        if tmux.inside() and os.path.isdir(entry.cwd):
            ways = {"window": "Open it in a new tmux window", "copy": "Copy the command"}
            self._app.push_screen(Choose("Resume", ways, [note(command)]), chosen)
        else:
            chosen("copy")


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
