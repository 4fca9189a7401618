"""`passdown hook`. Whatever happens, it exits 0 in time, having printed its whole answer or nothing."""

import os
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass

from passdown.errors import PassdownError, describe_crash

# Well inside the timeout in the settings, which also has to cover starting Python on a busy machine.
PATIENCE = 7.0


@dataclass(slots=True)
class _Attempt:
    """How far the worker got."""

    event: str = "unknown"
    output: str = ""
    detail: str = "no complete input arrived in time"
    ok: bool = False


def run(patience: float = PATIENCE) -> None:
    with suppress(BaseException):
        if os.isatty(0):
            os.write(2, b"passdown: Claude Code calls this, with JSON on stdin. See: passdown hook --help\n")
            return
        attempt = _Attempt()
        # A signal cannot break into SQLite's wait for a lock, but a thread can be left behind.
        worker = threading.Thread(target=_work, args=(attempt,), daemon=True)
        worker.start()
        worker.join(patience)
        if not worker.is_alive():
            _finish(attempt)
            return
        try:
            _finish(_Attempt(attempt.event, detail=attempt.detail))
        finally:
            os._exit(0)


def _work(attempt: _Attempt) -> None:
    try:
        from passdown.hooks.request import read_request

        if sys.argv[2:]:
            raise PassdownError("it was given arguments, and takes none. Run: passdown hooks install")
        request = read_request(0)
        attempt.event, attempt.detail = request.event, "it ran out of time"
        from passdown.hooks.events import answer

        attempt.output, attempt.detail, attempt.ok = answer(request)
    except PassdownError as error:
        attempt.detail = str(error)
    except BaseException as error:
        attempt.detail = f"a bug stopped it: {describe_crash(error)}. Please report that line"


def _finish(attempt: _Attempt) -> None:
    from passdown.hooks.log import record

    # Not through sys.stdout, whose failure to flush at exit changes the exit status.
    unsent = f"{attempt.output}\n".encode(errors="replace") if attempt.output else b""
    try:
        while unsent:
            unsent = unsent[os.write(1, unsent) :]
    except OSError as error:
        attempt.detail, attempt.ok = f"its answer was not taken: {error.strerror}", False
    record(attempt.event, attempt.detail, ok=attempt.ok)
