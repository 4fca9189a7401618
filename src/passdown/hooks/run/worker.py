"""Work that reads a transcript runs in a child process, since nothing else can be stopped inside a pattern.

The child sends answers as it finds them, each better than the last. The parent delivers the last that came in time.
"""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack

from passdown.hooks.run import log
from passdown.hooks.run.answer import Answer
from passdown.hooks.run.copies import Served
from passdown.hooks.run.hook_input import HookInput
from passdown.hooks.run.pins import pins_answer
from passdown.hooks.run.relay import Relay
from passdown.hooks.run.time_limit import OutOfTimeError, time_limit
from passdown.host.children import in_child

# Shares of the time: when the child stops reading and saves its place, and when the answer is delivered.
_READING = 0.78
_ANSWERING = 0.9
_CRASHED = "its process crashed, or was killed for lack of memory"


def work(
    given: HookInput, relay: Relay, previous: Served, deadline: float, deliver: Callable[[Answer], None]
) -> Answer:
    """Returns the answer that was delivered, with any troubles in storing things afterwards."""
    start = time.monotonic()
    reading, answering = (start + (deadline - start) * share for share in (_READING, _ANSWERING))

    def in_the_child() -> Iterator[Answer]:
        _detach(deadline)
        try:
            yield from _answers(given, relay, previous, lambda: time.monotonic() > reading)
        except Exception as error:
            yield _without_transcript(given).with_troubles(log.explained(error))

    best = Answer()
    with ExitStack() as stack:
        try:
            received = stack.enter_context(in_child(in_the_child()))
            with time_limit(answering):
                while not best.final and (better := next(received, None)):
                    best = better
            if not best.final:
                best = best.with_troubles(_CRASHED)
        except OutOfTimeError as error:
            best = best.with_troubles(str(error))
        except OSError as error:
            best = best.with_troubles(f"it could not start a process: {error.strerror}")
        deliver(best)
        try:
            return next(received, best.with_troubles(_CRASHED)) if best.final else best
        except OutOfTimeError:
            return best.with_troubles("it answered, but ran out of time archiving. A later call will do that")


def _answers(given: HookInput, relay: Relay, previous: Served, cancelled: Callable[[], bool]) -> Iterator[Answer]:
    """After the final answer comes one more, for the log."""
    reads_transcript = given.has_work and given.event in ("PreCompact", "SessionStart")
    if not reads_transcript:
        yield (answer := _without_transcript(given))
    # A compaction's hooks share a budget, so each loads only what its own event needs.
    from passdown.hooks.run.job import Job

    job = Job(given, relay, previous, cancelled)
    if reads_transcript and given.event == "PreCompact":
        from passdown.hooks.run.focus import focus_answers

        answer = yield from job.offer(focus_answers(job))
    elif reads_transcript:
        from passdown.hooks.run.note import brief_answers, note_answers

        answer = yield from job.offer(brief_answers(job) if given.trigger == "clear" else note_answers(job))
    job.finish()
    yield answer.with_troubles(*job.troubles)


def _without_transcript(given: HookInput) -> Answer:
    return (pins_answer(given) if given.starts_agent else Answer())._replace(final=True)


def _detach(deadline: float) -> None:
    """The child ends by itself if its parent is killed, and holds open nothing that Claude Code waits on."""
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, max(deadline - time.monotonic(), 0) + 1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(1, 2)
