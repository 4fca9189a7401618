"""The time limit. The work runs in a child process, since nothing else can be stopped inside a pattern or a lock.

The child sends answers as it finds them, each better than the last. The parent prints the last one that came in time.
"""

import json
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from passdown.errors import PassdownError
from passdown.hooks.run.relay import Relay
from passdown.hooks.run.request import Request, read_before

# Shares of the time: when the child stops reading and saves its place, and when the answer is printed.
_READING, _ANSWERING = 0.78, 0.9


def serve(request: Request, relay: Relay, deadline: float, *, needed: bool) -> None:
    """A call that is not `needed` only archives what earlier ones could not."""
    start = time.monotonic()
    reading, answering = (start + (deadline - start) * share for share in (_READING, _ANSWERING))

    def work(send: Callable[[str, bool], None]) -> None:
        from passdown.hooks.run.call import Call

        call = Call(request, relay, lambda: time.monotonic() > reading)
        output = call.answer(lambda better: send(better, False)) if needed else ""
        send(output, True)
        call.finish(output, needed=needed)

    def record_late(_: object) -> None:
        from passdown.hooks.run.call import Call

        Call(request, relay, bool).record(output)

    output, final = "", False
    with _child(work, deadline) as pipe:
        for output, final in _messages(pipe, answering):  # noqa: B007
            if final:
                break
        _print(output)
        if final and read_before(pipe, deadline) is not None:
            return
    if needed and not final:
        with _child(record_late, deadline) as pipe:
            read_before(pipe, deadline)
    raise PassdownError("it ran out of time" + (", and gave what it had" if output and not final else ""))


@contextmanager
def _child(work: Callable[[Callable[[str, bool], None]], None], deadline: float) -> Iterator[int]:
    """Gives the pipe on which it sends, which closes when it ends. It is killed on leaving."""
    try:
        reader, writer = os.pipe()
        pid = os.fork()
    except OSError as error:
        raise PassdownError(f"it could not start a process: {error.strerror}") from None
    if pid == 0:
        try:
            # It ends by itself if the parent is killed, and holds open nothing that Claude Code waits on.
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_REAL, max(deadline - time.monotonic(), 0) + 1)
            os.close(reader)
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            os.dup2(1, 2)
            work(lambda *message: _write(writer, json.dumps(message)))
        finally:
            os._exit(0)
    os.close(writer)
    try:
        yield reader
    finally:
        os.close(reader)
        # One that is stuck on a disk cannot be waited for.
        with suppress(OSError):
            os.kill(pid, signal.SIGKILL)
            for _ in range(200):
                if os.waitpid(pid, os.WNOHANG)[0]:
                    break
                time.sleep(0.001)


def _messages(pipe: int, deadline: float) -> Iterator[tuple[str, bool]]:
    unread = b""
    while piece := read_before(pipe, deadline):
        *lines, unread = (unread + piece).split(b"\n")
        yield from map(json.loads, lines)


def _print(output: str) -> None:
    # Not through sys.stdout, whose failure to flush at exit changes the exit status.
    try:
        if output:
            _write(1, output)
    except OSError as error:
        raise PassdownError(f"its answer was not taken: {error.strerror}") from None


def _write(descriptor: int, line: str) -> None:
    unsent = f"{line}\n".encode(errors="replace")
    while unsent:
        unsent = unsent[os.write(descriptor, unsent) :]
