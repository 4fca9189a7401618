"""What the person asks for that reaches outside: copying, sending, resuming, pinning and installing hooks."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from textual.app import App

from passdown.catalog.model import SessionEntry
from passdown.errors import PassdownError
from passdown.focus.model import Pin, Scope
from passdown.hooks.install import plan as install
from passdown.host import clipboard, tmux
from passdown.host.paths import tilde
from passdown.host.repos import path_parts
from passdown.services.brief import brief as brief_of
from passdown.services.live import resume
from passdown.services.live.send import Outcome, Sender
from passdown.services.overview import Overview
from passdown.text.display import HOOK_LIMIT, counted, harmless, listed, shorten
from passdown.ui.dialogs.ask import Ask
from passdown.ui.dialogs.choose import Choose
from passdown.ui.dialogs.selectable import Selectable
from passdown.ui.draw.spans import note, paragraph
from passdown.ui.internals import write_raw
from passdown.ui.state import LINE, AppState


class Actions:
    def __init__(self, app: App[Any], state: AppState) -> None:
        self._app, self._state, self._queue = app, state, state.queues.outside

    def copy(self, text: str, what: str, *, before: str = "", after: str = "", then: str = "") -> None:
        """`before` and `after` are warnings around the notice, and `then` is what to do next."""

        def report(copied: clipboard.Copied) -> None:
            if copied.routes:
                role = "warn" if before or after else "good"
                self._state.say(f"{before}Copied {what} to {copied.where}{after}{then}", role)
            else:
                write_raw(self._app, copied.escape)
                self._app.push_screen(Selectable(harmless(text), before))

        self._queue.submit(partial(clipboard.copy, text), report)

    def copy_text(self, what: str, text: Callable[[], str]) -> None:
        self._state.queues.texts.submit(text, partial(self.copy, what=what))

    def copy_line(self) -> None:
        self._state.with_overview(lambda _, now: self.copy(now.drafted.draft.line, LINE, after=_caveat(now)))

    def send_line(self) -> None:
        """It is drafted again just before the paste, which can come much later."""

        def start(entry: SessionEntry, _: Overview) -> None:
            load = self._state.loader(entry)
            self.send(entry, LINE, lambda: load().drafted.draft.line, command=True)

        self._state.with_overview(start)

    def send_text(self, what: str, text: Callable[[], str]) -> None:
        if entry := self._state.target:
            self._state.queues.texts.submit(text, lambda made: self.send(entry, what, lambda: made))
        else:
            self._state.complain("There is no session to send to yet")

    def cancel_text(self) -> bool:
        """Whether text was waiting for the target. The cursor may have left it since."""
        state = self._state
        waiting = state.waiting.get(state.target.id) if state.target else None
        if state.sender and waiting and waiting.what != LINE:
            state.sender.cancel(waiting.entry.id)
            return True
        return False

    def send(self, entry: SessionEntry, what: str, text: Callable[[], str], *, command: bool = False) -> None:
        state = self._state
        state.sender = state.sender or Sender(state.library, self._queue.submit, self._sent)
        state.sender.send(state.snapshot, entry, what, text, command)

    def _sent(self, outcome: Outcome) -> None:
        state, overview = self._state, self._state.overviews.get(outcome.session_id)
        caveat = _caveat(overview) if overview and outcome.what == LINE else ""
        if outcome.close:
            self._app.exit()
        elif outcome.state == "refused":
            self.copy(outcome.text, outcome.what, before=outcome.notice, after=caveat)
        elif outcome.state == "waiting":
            state.retry_sends()
            state.redraw()
        elif outcome.state == "sent":
            state.say(outcome.notice + caveat, "warn" if caveat else "good")
        else:
            state.say(outcome.notice, "warn" if outcome.state == "dropped" else "")

    def drop(self, entry: SessionEntry, key: object) -> None:
        """Unpin a pin, or leave a rule out of the line and the notes."""
        overview = self._state.overview(entry)
        item = overview and overview.item(key)
        if item and item.pin:
            self.unpin(item.pin)
        elif overview and item and (rule := overview.rule_of(item)):
            said = f"Left out, until you bring it back in You said: {shorten(item.text, 80)}"
            self._state.write(
                partial(self._state.library.store.leave_out, entry.id, rule.key), partial(self._state.say, said)
            )
        else:
            self._state.complain("Only a rule or a pin can be dropped")

    def pin(self, entry: SessionEntry | None, text: str) -> None:
        """Ask how widely, then pin."""
        if text:
            self._ask_scope("Pin", entry, text, partial(self.pin_for, entry, text))

    def pin_for(self, entry: SessionEntry | None, text: str, scope: Scope) -> None:
        add = partial(self._state.pin_editor.add, text, scope, _owner(entry, scope))
        self._state.write(add, partial(self._state.say, f"Pinned {_reach(entry, scope)}", "good"))

    def move_pin(self, entry: SessionEntry | None, pin: Pin) -> None:
        def move(scope: Scope) -> None:
            change = partial(self._state.pin_editor.move, pin.id, scope, _owner(entry, scope))
            self._state.write(change, partial(self._state.say, f"Now pinned {_reach(entry, scope)}", "good"))

        self._ask_scope("Pin it instead", entry, pin.text, move, without=pin.scope)

    def _ask_scope(
        self, title: str, entry: SessionEntry | None, text: str, then: Callable[[Scope], None], without: str = ""
    ) -> None:
        scopes: tuple[Scope, ...] = get_args(Scope) if entry else ("global",)
        if options := {_reach(entry, scope): partial(then, scope) for scope in scopes if scope != without}:
            self._app.push_screen(Choose(title, options, [note(shorten(text, 200))]))
        else:
            self._state.complain("There is no session or project to move it to yet")

    def unpin(self, pin: Pin) -> None:
        remove = partial(self._state.pin_editor.remove, pin.id)
        unpin = partial(self._state.write, remove, partial(self._state.say, "Unpinned"))
        self._app.push_screen(Choose("Unpin", {"Unpin it": unpin, "Keep it": None}, [note(pin.text)]))

    def pin_own_words(self, entry: SessionEntry | None, text: str = "") -> None:
        """Ask for a pin's words, starting from `text`, and then for its scope."""
        self._app.push_screen(Ask("Words to pin", partial(self.pin, entry), shorten(text, HOOK_LIMIT)))

    def go_to_pane(self, entry: SessionEntry) -> None:
        """In a popup, which would hide the pane, it then quits."""

        def go() -> bool:
            if self._state.library.sandboxed:
                raise PassdownError("The demo's sessions are made up, and have no pane")
            pane = running and tmux.pane_of(running, tmux.panes())
            if not (running and pane and tmux.go_to(pane)):
                where = f"is already running, as process {running.pid}, outside this tmux" if running else "has ended"
                raise PassdownError(f"It {where}")
            return tmux.in_popup()

        running = self._state.snapshot.running.get(entry.id)
        self._queue.submit(
            go, lambda popup: self._app.exit() if popup else self._state.say("Moved to its pane", "good")
        )

    def resume(self, entry: SessionEntry, brief: Callable[[], str] | None = None) -> None:
        """Offer to go on with it, or to start afresh from its brief. Given a `brief`, only the second."""
        if entry.id in self._state.snapshot.running:
            self.go_to_pane(entry)
        elif self._state.library.sandboxed:
            self._state.complain("The demo's sessions are made up, and cannot be resumed")
        elif entry.archived:
            self._state.complain("Its transcript is gone, so it cannot be resumed")
        else:
            self._queue.submit(lambda: tmux.inside() and os.path.isdir(entry.cwd), partial(self._offer, entry, brief))

    def _offer(self, entry: SessionEntry, brief: Callable[[], str] | None, in_window: bool) -> None:
        library, later = self._state.library, self._state.queues.texts.submit
        text = brief or (lambda: brief_of(library, entry.path).text)
        ways: dict[str, Callable[[], object] | None] = {}
        if in_window and not brief:
            ways["Resume it in a new tmux window"] = partial(later, partial(resume.resume_in_window, library, entry))
        if not brief:
            command = partial(resume.resume_command, library, entry)
            ways["Copy the command that resumes it"] = partial(self.copy_text, "the resume command", command)
        if in_window:
            fresh = partial(later, lambda: resume.fresh_in_window(library, entry, text()))
            ways["Start afresh from its brief, in a new window"] = fresh
        elif brief:
            self.copy_text("the brief", brief)
            return
        if brief:  # The command would make the brief again, without the person's ticks.
            ways["Copy the brief, to paste into a new session"] = partial(self.copy_text, "the brief", brief)
        else:
            command = partial(resume.fresh_command, library, entry)
            ways["Copy a command that starts from its brief"] = partial(self.copy_text, "the command", command)
        self._app.push_screen(Choose("Go on", ways, [note(f"{entry.title}, in {tilde(entry.cwd)}")]))

    def install_hooks(self) -> None:
        def offer(plan: install.Plan) -> None:
            if not plan.diff:
                self._state.say(f"The hooks are already in {tilde(plan.path)}", "good")
                return
            what = f"passdown will {listed(plan.changes)}."
            body = [*map(paragraph, (what, *install.WHAT_HOOKS_DO)), *map(note, plan.notes)]
            options = {"Leave it as it is": None, "Install the hooks": partial(self._install, plan)}
            if not plan.allows_recall:
                options["Install, and let the agent run passdown recall"] = partial(self._install, None)
            self._app.push_screen(Choose(f"Change {tilde(plan.path)}?", options, body))

        self._queue.submit(install.plan_install, offer)

    def _install(self, plan: install.Plan | None) -> None:
        """With no plan, it adds the permission too."""

        def done(_: object) -> None:
            self._state.say("Installed the hooks. If a running Claude Code ignores them, restart it", "good")
            self._state.check_hooks()

        self._queue.submit(lambda: install.apply(plan or install.plan_install(allow_recall=True)), done)


def _owner(entry: SessionEntry | None, scope: Scope) -> str:
    if entry is None or scope == "global":
        return ""
    return entry.id if scope == "session" else entry.project


def _reach(entry: SessionEntry | None, scope: Scope) -> str:
    """Where a pin applies. It gives names, since the target need not be the selected session."""
    if entry is None or scope == "global":
        return "everywhere"
    if scope == "session":
        return f"for the session {shorten(entry.title, 30)}"
    return f"for the project {''.join(path_parts(entry.project)[-1:])}"


def _caveat(overview: Overview) -> str:
    draft = overview.drafted.draft
    if overview.drafted.trouble:
        return f". It lacks your pins and edits: {overview.drafted.trouble}"
    if draft.pins_left_out:
        return f". It lacks {counted(draft.pins_left_out, 'pin')}"
    return ". The session has moved on since your edit" if draft.moved_on else ""
