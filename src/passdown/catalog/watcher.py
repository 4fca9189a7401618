"""File events under the projects directories. They are only hints: whoever listens must also sweep now and then."""

import os
import threading
from collections.abc import Callable, Sequence

# watchfiles reports one to two steps after a change, and waking at every step is most of what idling costs.
_STEP_MS = 80
_LONGEST_BATCH_MS = 1
_ROOT_CHECK_MS = 1000
_RETRY_SECONDS = 30


class Watcher(threading.Thread):
    """Calls `hint` with the transcripts that changed, or with None when anything may have."""

    def __init__(self, roots: Sequence[str], hint: Callable[[set[str] | None], None]) -> None:
        super().__init__(name="watcher", daemon=True)
        self._roots, self._hint = roots, hint
        self._stopping = threading.Event()
        # Why events cannot be relied on at present.
        self.trouble = ""

    def stop(self) -> None:
        self._stopping.set()
        if self.is_alive():
            self.join(2)

    def run(self) -> None:
        lenient = False
        while not self._stopping.is_set():
            try:
                self._watch(lenient)
                lenient = False
            except FileNotFoundError:
                self._stopping.wait(_ROOT_CHECK_MS / 1000)
            except (OSError, RuntimeError, ValueError) as error:
                limited = "limit" in str(error).lower() or "too many" in str(error).lower()
                self.trouble = "the system's limit on watches is reached" if limited else "a folder cannot be watched"
                self._hint(None)
                # Being lenient watches the readable folders, but also hides every other set-up error.
                lenient = isinstance(error, PermissionError) and not lenient
                self._stopping.wait(0 if lenient else _RETRY_SECONDS)

    def _watch(self, lenient: bool) -> None:
        """Pass on events until a root appears, vanishes or is replaced. `lenient` skips unreadable folders."""
        roots = self._identities()
        if not roots:
            self._hint(None)  # A sweep may have seen a root that came and went between two checks.
            self._stopping.wait(_ROOT_CHECK_MS / 1000)
            return
        import watchfiles  # The navigator's start-up has no time for it.

        batches = watchfiles.watch(
            *roots,
            watch_filter=None,
            debounce=_LONGEST_BATCH_MS,
            step=_STEP_MS,
            stop_event=self._stopping,
            rust_timeout=_ROOT_CHECK_MS,
            yield_on_timeout=True,
            force_polling=False,
            ignore_permission_denied=lenient,
        )
        for number, batch in enumerate(batches):
            paths = {path for _, path in batch}
            if not lenient:
                self.trouble = ""
            replaced = any(change == watchfiles.Change.deleted and path in roots for change, path in batch)
            # The first batch makes up for what happened before the watch was set.
            if number == 0 or replaced or any(map(_may_be_folder, paths)):
                self._hint(None)
            elif paths:
                self._hint(paths)
            if replaced or self._identities() != roots:
                self._hint(None)
                return

    def _identities(self) -> dict[str, int]:
        found = {}
        for root in self._roots:
            try:
                found[root] = os.stat(root).st_ino
            except OSError:
                continue
        return found


def _may_be_folder(path: str) -> bool:
    return "." not in os.path.basename(path) or os.path.isdir(path)
