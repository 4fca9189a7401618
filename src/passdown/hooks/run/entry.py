"""`passdown hook`. Whatever happens, it exits 0 in time, having printed one whole answer or nothing.

Most calls have nothing to do, and end before anything but the request and the relay is imported.
"""

import os
import sys
import time
from contextlib import suppress

from passdown.errors import PassdownError
from passdown.hooks.run.relay import Relay
from passdown.hooks.run.request import read_request

# Well inside the timeout in the settings, which also has to cover starting Python on a busy machine.
PATIENCE = 7.0


def run(patience: float = PATIENCE) -> None:
    with suppress(BaseException):
        if os.isatty(0):
            os.write(2, b"passdown: Claude Code calls this, with JSON on stdin. See: passdown hook --help\n")
            return
        event, deadline = "unknown", time.monotonic() + patience
        try:
            if sys.argv[2:]:
                raise PassdownError("it was given arguments, and takes none. Run: passdown hooks install")
            request = read_request(0, deadline)
            event, relay = request.event, Relay(request)
            if (needed := relay.advance()) or relay.unarchived():
                from passdown.hooks.run.worker import serve

                serve(request, relay, deadline, needed=needed)
        except Exception as error:
            from passdown.hooks.run.log import explained, record

            record(event, explained(error), ok=False)
