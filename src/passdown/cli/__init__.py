"""The command line."""

import atexit
import gc
import os
import sys


def main() -> None:
    # Commands make many objects and few cycles, so the collector would only rescan them, and again at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # The hook must exit 0 whatever its arguments are, so it never meets the argument parser. It has a
    # start-up budget too, so each side imports only its own.
    if sys.argv[1:2] == ["hook"] and "--help" not in sys.argv[2:]:
        from passdown.hooks.run.entry import run

        run()
        # It has written everything itself, and tidying the interpreter would be a tenth of an idle call.
        os._exit(0)
    from passdown.cli.root import passdown
    from passdown.errors import describe_crash

    try:
        passdown(prog_name="passdown")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        sys.exit(f"passdown: a bug stopped it: {describe_crash(error)}. Please report that line")
