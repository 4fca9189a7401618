import shlex

import pytest

from passdown.text.patterns import lazy

_COMMAND = lazy(r"\b((?:recall|show) [^\]\n]*)\]")


@pytest.fixture
def note(cli):
    """The text of the note for a writer's last handoff."""
    return lambda session: cli("restore", session.handoffs[-1], "--json").json["text"]


@pytest.fixture
def printed(cli):
    """What the commands in a note's marks print."""
    return lambda text: "".join(cli(*shlex.split(command)).out for command in _COMMAND.findall(text))
