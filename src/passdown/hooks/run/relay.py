"""What one hook call leaves for a later one: small private files named `<session>.<process>.<agent>.<kind>`.

They hold paths and counts, and no text of a session. A file that cannot be written is done without.
"""

import os
import time
from contextlib import suppress

from passdown.hooks.run.hook_input import HookInput
from passdown.host.folders import is_own, relay_dirs

# Each kind of file, and for how many seconds it counts.
_LIFETIMES = {
    "served": 1800,  # The event that was served last. See copies.py.
    "cleared": 60,  # The session ended with /clear. It holds the transcript's path.
    "unarchived": 40 * 86_400,  # A handoff is about to be written. It holds the transcript's size and path.
}
# The client writes a summary within this many seconds of the last hook.
_WRITTEN_WITHIN = 60


class Relay:
    """The files, as one call sees them. After `follow_clear`, `cleared` is the id and path of the session that a
    /clear has just ended. On a full disk that path is empty."""

    def __init__(self, given: HookInput) -> None:
        self._given = given
        self.cleared: tuple[str, str] | None = None
        self._prefix = ".".join(map(_as_name, (given.session, given.process, given.agent)))

    def open(self, kind: str) -> int | None:
        """A descriptor of this call's file of that kind, in the first folder that can hold it."""
        for folder in relay_dirs():
            with suppress(OSError):
                os.makedirs(os.path.dirname(folder), 0o700, exist_ok=True)
                os.makedirs(folder, 0o700, exist_ok=True)
                if is_own(folder):
                    return os.open(os.path.join(folder, f"{self._prefix}.{kind}"), os.O_RDWR | os.O_CREAT, 0o600)
        return None

    def follow_clear(self) -> None:
        """After a /clear, SessionStart is not told which session ended. Only the client's process joins the two."""
        given = self._given
        if not given.process or (given.event != "SessionEnd" and given.trigger != "clear"):
            return
        for file in self._files("cleared"):
            session, process, *_ = os.path.basename(file).split(".")
            if process == _as_name(given.process):
                self.cleared = session, _read(file)
                _remove(file)
        if (given.event, given.trigger) == ("SessionEnd", "clear"):
            self._write("cleared", given.transcript)

    def expect_handoff(self, path: str) -> None:
        """The summary is written only after the compaction's last hook, so a later call has to archive it."""
        self._write("unarchived", f"{size_of(path)} {path}")

    def unarchived(self) -> dict[str, tuple[str, int | None]]:
        """By file, the path and size of each transcript that has changed since its handoff was expected."""
        found = {}
        for file in self._files("unarchived"):
            size_then, _, path = _read(file).partition(" ")
            if path and size_then != str(size := size_of(path)):
                found[file] = path, size
        return found

    def archived(self, file: str, path: str, size: int | None) -> None:
        """What made the transcript grow to `size` may not have been the handoff yet, so a young file stays."""
        with suppress(OSError):
            made = os.stat(file).st_mtime
            if size is None or time.time() - made > _WRITTEN_WITHIN:
                _remove(file)
            else:
                _overwrite(os.open(file, os.O_WRONLY), f"{size} {path}")
                os.utime(file, (made, made))

    def _write(self, kind: str, text: str) -> None:
        if (descriptor := self.open(kind)) is not None:
            _overwrite(descriptor, text)

    def _files(self, kind: str) -> list[str]:
        """Files of any kind that are past their time are removed on the way."""
        found = []
        for folder in filter(is_own, relay_dirs()):
            with suppress(OSError):
                for name in os.listdir(folder):
                    file, its_kind = os.path.join(folder, name), name.rpartition(".")[2]
                    # Another copy of this call may be about to lock its own file, however old that is.
                    if name != f"{self._prefix}.served" and _age(file) > _LIFETIMES.get(its_kind, _WRITTEN_WITHIN):
                        _remove(file)
                    elif its_kind == kind:
                        found.append(file)
        return found


def size_of(path: str) -> int | None:
    with suppress(OSError, ValueError):
        return os.stat(path).st_size
    return None


def _age(file: str) -> float:
    with suppress(OSError):
        return abs(time.time() - os.stat(file).st_mtime)
    return 0


def _read(file: str) -> str:
    with suppress(OSError, ValueError), open(file, "rb") as opened:
        return opened.read().decode(errors="surrogatepass")
    return ""


def _overwrite(descriptor: int, text: str) -> None:
    with suppress(OSError), open(descriptor, "wb") as file:
        file.truncate()
        file.write(text.encode(errors="surrogatepass"))


def _remove(file: str) -> None:
    with suppress(OSError):
        os.unlink(file)


def _as_name(text: str) -> str:
    return "".join(c if c.isascii() and (c.isalnum() or c in "-_") else "_" for c in text[:64])
