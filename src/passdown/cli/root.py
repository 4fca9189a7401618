"""The `passdown` command: it opens the navigator, and finds every other command when it is asked for."""

import sys
from importlib import import_module
from typing import Any, NoReturn

import click

from passdown import __version__
from passdown.cli.common import open_library, projects_option, warn
from passdown.errors import PassdownError

# Each command's module and function, in the order of the help.
_COMMANDS = {
    "demo": "navigator.demo",
    "list": "handoffs.list_handoffs",
    "show": "handoffs.show",
    "search": "handoffs.search",
    "recall": "recall.recall",
    "draft": "draft.draft",
    "restore": "restore.restore",
    "brief": "restore.brief",
    "pin": "pin.pin",
    "audit": "audit.audit",
    "diff": "audit.diff",
    "status": "status.status",
    "stats": "stats.stats",
    "export": "archive.export",
    "forget": "archive.forget",
    "hooks": "hooks.hooks",
    "hook": "hooks.hook",
    "plugin": "plugin.plugin",
    "doctor": "doctor.doctor",
    "completion": "completion.completion",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, function = _COMMANDS[cmd_name].split(".")
        command: click.Command = getattr(import_module(f"passdown.cli.{module}"), function)
        return command

    def main(self, *args: Any, **kwargs: Any) -> Any:
        """Every error is one line on stderr."""
        try:
            sys.exit(super().main(*args, **{**kwargs, "standalone_mode": False}))
        except click.exceptions.NoArgsIsHelpError as error:
            click.echo(error.format_message())
        except click.UsageError as error:
            message, command = error.format_message(), error.ctx.command_path if error.ctx else "passdown"
            _fail(f"{message}{'' if message.endswith(('.', '?', '.)', '?)')) else '.'} See: {command} --help", 2)
        except click.ClickException as error:
            _fail(error.format_message(), 1)
        except PassdownError as error:
            _fail(str(error), 1)
        except click.Abort:
            sys.exit(130)


def _fail(message: str, status: int) -> NoReturn:
    warn(message)
    sys.exit(status)


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@projects_option
@click.version_option(__version__, message="passdown %(version)s")
@click.pass_context
def passdown(context: click.Context, projects: tuple[str, ...]) -> None:
    """Keep what you told Claude Code from getting lost when it compacts.

    passdown shows each handoff, drafts a focus for the next one, and gives back what was lost. With no command it
    opens the navigator. There, ? lists the keys.

    \b
    Examples:
      passdown hooks install                give lost words back by themselves
      tmux split-window -h -l 60 passdown   open it beside Claude Code
      passdown demo                         try it on made-up sessions
      passdown draft --copy                 copy the current session's focus line
      passdown restore                      what the last handoff lost
      passdown recall decimal comma         find what was said, in any session
    """
    context.obj = projects
    if context.invoked_subcommand is None:
        from passdown.cli.navigator import navigate  # Late, so that other commands start without asyncio.

        navigate(open_library(projects, must_exist=False))
