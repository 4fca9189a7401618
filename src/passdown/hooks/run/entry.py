"""`passdown hook`. Whatever happens, it exits 0 in time, having printed one whole answer or nothing."""

import os
import sys
import time
from contextlib import suppress

from passdown.errors import PassdownError
from passdown.hooks import JSON_FLAG, is_switched_off
from passdown.hooks.run.hook_input import read_input
from passdown.hooks.run.relay import Relay
from passdown.hooks.run.time_limit import time_limit

# Well inside the timeout in the settings, which also has to cover starting Python on a busy machine.
_SECONDS = 7.0


def run(seconds: float = _SECONDS) -> None:
    deadline = time.monotonic() + seconds
    event, arguments = "unknown", sys.argv[2:]
    with suppress(BaseException):
        if os.isatty(0):
            os.write(2, b"passdown: Claude Code calls this, with JSON on stdin. See: passdown hook --help\n")
            return
        # An idle call has a start-up budget, so the rest is imported only when there is work or a failure.
        try:
            with time_limit(deadline, "no complete input arrived in time"):
                given = read_input()
            if is_switched_off(os.environ):
                return
            if arguments not in ([], [JSON_FLAG]):
                raise PassdownError(f"it takes no argument but {JSON_FLAG}", "Run: passdown hooks install")
            event, relay = given.event, Relay(given)
            if given.has_work or given.starts_agent or relay.unarchived():
                from passdown.hooks.run.serve import serve

                with time_limit(deadline):
                    serve(given, relay, deadline, as_json=bool(arguments))
        except Exception as error:
            from passdown.hooks.run import log

            if not is_switched_off(os.environ):
                log.record(event, log.explained(error), ok=False)
