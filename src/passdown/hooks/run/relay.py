"""What one hook call leaves for the next: small private files, named `<session>.<process>.<label>.<kind>`.

After a /clear, SessionStart is not told which session ended. A file that cannot be written or read costs the brief.
"""

import os
import time
from contextlib import suppress

from passdown.hooks.run.request import Request
from passdown.host.folders import relay_dir

# Each kind of file, and for how many seconds it counts.
_LIFETIMES = {
    "compacting": 1800,  # The session is compacting.
    "cleared": 60,  # The session ended with /clear.
    "answered": 10,  # SessionStart has been answered. A second copy of the hook stays silent.
    "unarchived": 40 * 86_400,  # A handoff is about to be written. It holds the transcript's size and path.
}
# The client writes a summary within moments of the last hook.
_WRITTEN_WITHIN = 60


class Relay:
    """As one call finds it. After `advance`, `cleared` is the session that a /clear ended,
    and it `follows_on` if an earlier hook of the same compaction has run."""

    def __init__(self, request: Request) -> None:
        self._request, self._folder = request, relay_dir()
        self._session, self._process = _safe(request.session), _safe(request.process)
        self.cleared: str | None = None
        self.follows_on = False

    def advance(self) -> bool:
        """Take this event's step. Returns whether the event needs anything more."""
        request = self._request
        # Earlier releases installed an entry for SubagentStop.
        if request.event == "SubagentStop" or request.agent:
            return False
        if request.event == "SessionStart":
            return self._resumed() if request.trigger == "compact" else request.trigger == "clear" and self._began()
        earlier = [*self._own("compacting"), *self._own("answered")]
        self._remove(*earlier)
        if request.event == "PostCompact":
            self.follows_on = bool(earlier)
        elif request.event == "PreCompact":
            self._write(self._name("compacting"))
        elif request.event == "SessionEnd":
            self._remove(*self._cleared())
            if request.trigger == "clear" and self._process:
                self._write(self._name("cleared"))
        return True

    def cancel(self) -> None:
        self._remove(self._name("compacting"))

    def unarchived(self) -> dict[str, tuple[str, int | None]]:
        """By mark, the path and size of each transcript that has changed since its handoff was about to be written."""
        found = {}
        for name in self._names("unarchived"):
            before, _, path = self._read(name).partition(" ")
            if before != str(size := size_of(path)):
                found[name] = path, size
        return found

    def archived(self, mark: str, size: int | None) -> None:
        """What made the transcript grow to `size` may not have been the handoff yet, so a young mark stays."""
        with suppress(OSError):
            made = os.stat(self._path(mark)).st_mtime
            if size is None or time.time() - made > _WRITTEN_WITHIN:
                self._remove(mark)
            else:
                self._write(mark, f"{size} {self._read(mark).partition(' ')[2]}")
                os.utime(self._path(mark), (made, made))

    def _resumed(self) -> bool:
        request = self._request
        size = size_of(request.transcript)
        answered = self._name("answered", request.prompt or str(size))
        if self._claim(self._own("compacting"), answered):
            self.follows_on = True
        elif answered in self._own("answered"):
            return False
        if size is not None:
            self._write(self._name("unarchived"), f"{size} {os.path.abspath(request.transcript)}")
        return True

    def _began(self) -> bool:
        ended = self._cleared()
        if self._claim(ended, self._name("answered")):
            self.cleared = ended[0].partition(".")[0]
            return True
        return not self._own("answered")

    def _cleared(self) -> list[str]:
        return [name for name in self._names("cleared") if name.split(".")[1] == self._process]

    def _claim(self, names: list[str], answered: str) -> bool:
        """Of two copies of the hook that run at once, only one can rename the file."""
        with suppress(OSError, IndexError):
            os.utime(self._path(names[0]))
            os.rename(self._path(names[0]), self._path(answered))
            return True
        return False

    def _name(self, kind: str, label: str = "") -> str:
        return f"{self._session}.{self._process}.{_safe(label)}.{kind}"

    def _own(self, kind: str) -> list[str]:
        return [name for name in self._names(kind) if name.startswith(f"{self._session}.{self._process}.")]

    def _names(self, kind: str) -> list[str]:
        """Files of every kind that are past their time are removed on the way."""
        found = []
        with suppress(OSError):
            for name in os.listdir(self._folder):
                its_kind = name.rpartition(".")[2]
                if self._age(name) > _LIFETIMES.get(its_kind, _WRITTEN_WITHIN):
                    self._remove(name)
                elif its_kind == kind:
                    found.append(name)
        return found

    def _path(self, name: str) -> str:
        return os.path.join(self._folder, name)

    def _age(self, name: str) -> float:
        with suppress(OSError):
            return abs(time.time() - os.stat(self._path(name)).st_mtime)
        return 0

    def _read(self, name: str) -> str:
        with suppress(OSError, ValueError), open(self._path(name), "rb") as file:
            return file.read().decode(errors="surrogatepass")
        return ""

    def _write(self, name: str, text: str = "") -> None:
        """Whole or not at all."""
        partial = f"{name}.{os.getpid()}"
        try:
            for folder in (os.path.dirname(self._folder), self._folder):
                os.makedirs(folder, 0o700, exist_ok=True)
            with open(os.open(self._path(partial), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
                file.write(text.encode(errors="surrogatepass"))
            os.replace(self._path(partial), self._path(name))
        except OSError:
            self._remove(partial)

    def _remove(self, *names: str) -> None:
        for name in names:
            with suppress(OSError):
                os.unlink(self._path(name))


def size_of(path: str) -> int | None:
    with suppress(OSError, ValueError):
        return os.stat(path).st_size
    return None


def _safe(text: str) -> str:
    """As part of a file's name."""
    return "".join(c if c.isascii() and (c.isalnum() or c in "-_") else "_" for c in text[:80])
