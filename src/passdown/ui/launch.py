"""Running the app in a terminal, and leaving that terminal clean."""

import asyncio
import gc
import os
import signal
import sys

from passdown.errors import PassdownError
from passdown.host import heap
from passdown.services.library import Library

# A thread that indexes gives way to the one that paints this often. Python's own 5 ms adds up to visible lag.
_SWITCH_SECONDS = 0.0005
_TERMINAL_CHECK_SECONDS = 1


def _tune_for_running() -> None:
    """What start-up made lives on. From here, garbage has to be collected as it comes."""
    gc.freeze()
    gc.set_threshold(5_000, 10, 10)
    gc.enable()
    sys.setswitchinterval(_SWITCH_SECONDS)


def launch(library: Library) -> None:
    gc.disable()  # Until the first screen is painted.
    # Textual reads these as it is imported. A frame waits for the next tick, and Escape for a sequence to follow.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    os.environ.setdefault("ESCDELAY", "30")
    from passdown.ui.app import PassdownApp  # Late, so that start-up has the settings above.

    heap.keep_small()
    app = PassdownApp(library, painted=_tune_for_running)

    def leave_with_the_terminal() -> None:
        """A closed terminal sends SIGHUP only to the program that it started. `make` does not pass it on."""
        if sys.stdin.isatty():
            asyncio.get_running_loop().call_later(_TERMINAL_CHECK_SECONDS, leave_with_the_terminal)
        else:
            app.exit()

    async def run() -> None:
        loop = asyncio.get_running_loop()
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            loop.add_signal_handler(number, app.exit)
        leave_with_the_terminal()
        await app.run_async()

    try:
        asyncio.run(run())
    finally:
        app.stop_threads()
    if app.crash:
        raise PassdownError(f"a bug stopped it: {app.crash}. Please report that line")
