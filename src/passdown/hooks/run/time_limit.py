"""A time limit on waiting: for input, for a lock, or for a child process."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

from passdown.errors import PassdownError

# The alarm repeats, in case the clean-up after it gets stuck too.
_REPEAT_SECONDS = 0.2


class OutOfTimeError(PassdownError):
    pass


@contextmanager
def time_limit(deadline: float, cause: str = "it ran out of time") -> Iterator[None]:
    """Raises OutOfTimeError inside the block once `time.monotonic()` passes the deadline. Limits may be nested."""

    def ring(*_: object) -> None:
        raise OutOfTimeError(cause)

    def seconds_to(moment: float) -> float:
        return max(moment - time.monotonic(), 0.001)  # Zero would switch the timer off.

    start = time.monotonic()
    outer_handler = signal.signal(signal.SIGALRM, ring)
    outer_seconds, outer_repeat = signal.setitimer(signal.ITIMER_REAL, seconds_to(deadline), _REPEAT_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, outer_handler)
        if outer_seconds:
            signal.setitimer(signal.ITIMER_REAL, seconds_to(start + outer_seconds), outer_repeat)
