"""What a hook has to say: to the agent, to the person and to the log."""

import json
import os
from typing import NamedTuple

from passdown.errors import PassdownError
from passdown.hooks.run.hook_input import HookInput
from passdown.text.display import counted, shorten


class Answer(NamedTuple):
    """`text` is for the model. `deed` says what was done, as in "gave back your 2 pins", and quotes no session.

    An answer that is not `final` stands in for a better one, and `remedy` tells how to get that one by hand.
    """

    text: str = ""
    deed: str = ""
    troubles: tuple[str, ...] = ()
    final: bool = False
    remedy: str = "For more, run: passdown doctor"

    def with_troubles(self, *troubles: str) -> "Answer":
        return self._replace(troubles=tuple(dict.fromkeys((*self.troubles, *troubles))))

    @property
    def line(self) -> str:
        """For the person. It is empty when nothing went to the agent and nothing went wrong."""
        if not self.troubles:
            return f"passdown {self.deed}" if self.text else ""
        deed, trouble = self.deed if self.text else "gave the agent nothing", shorten(self.troubles[0], 300)
        return f"passdown {deed}. {trouble[:1].upper()}{trouble[1:]}. {self.remedy}"


def pins_without_room(count: int) -> tuple[str, ...]:
    """The trouble to report, if there are any."""
    return (f"it had no room for {counted(count, 'pin')}. Shorten or remove some: passdown pin list",) if count else ()


def output_for(given: HookInput, text: str, line: str, *, as_json: bool) -> str:
    """PreCompact's output is always taken literally, and SubagentStart's is heard only as JSON."""
    if not given.starts_agent or not (as_json or given.event == "SubagentStart"):
        return text
    fields: dict[str, object] = {}
    if text:
        fields["hookSpecificOutput"] = {"hookEventName": given.event, "additionalContext": text}
    if line and as_json:
        fields["systemMessage"] = line
    return json.dumps(fields, ensure_ascii=False) if fields else ""


def print_output(output: str) -> None:
    """It bypasses sys.stdout, whose failure to flush at exit would change the exit status."""
    unsent = f"{output}\n".encode(errors="replace") if output else b""
    try:
        while unsent:
            unsent = unsent[os.write(1, unsent) :]
    except OSError as error:
        raise PassdownError(f"its answer was not taken: {error.strerror}") from None
