"""The help, the completion and the manual agree with the program."""

import subprocess
from pathlib import Path

import pytest

from passdown import __version__
from passdown.cli.root import passdown
from passdown.ui import keys
from tests.tools.scratch import PASSDOWN

DOCS = Path(__file__).parents[2] / "docs"


def test_version(cli):
    assert cli("--version").out == f"passdown {__version__}\n"


@pytest.mark.parametrize("command", passdown.list_commands(None))
def test_every_command_has_help_and_is_in_the_manual(cli, command):
    assert cli(command, "--help").out.startswith(f"Usage: passdown {command}")
    assert f"`{command}" in (DOCS / "commands.md").read_text()


def test_every_binding_id_is_in_the_manual():
    manual = (DOCS / "keys.md").read_text()
    tables = (keys.EVERYWHERE, keys.MOVING, *keys.PAGES.values())
    assert [name for table in tables for name in table if f"`{name}`" not in manual] == []


def test_a_usage_error_is_one_line(cli):
    result = cli("list", "--nope")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert "passdown list --help" in result.err


def test_the_shell_can_complete_commands(cli, monkeypatch):
    assert "_PASSDOWN_COMPLETE" in cli("completion", "zsh").out
    for name, value in {"_PASSDOWN_COMPLETE": "bash_complete", "COMP_WORDS": "passdown dr", "COMP_CWORD": "1"}.items():
        monkeypatch.setenv(name, value)
    assert subprocess.run([PASSDOWN], capture_output=True, text=True).stdout == "plain,draft\n"
