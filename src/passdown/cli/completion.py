"""The `completion` command."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@click.command()
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a shell's completion script.

    \b
    Examples:
      eval "$(passdown completion bash)"    in ~/.bashrc
      eval "$(passdown completion zsh)"     in ~/.zshrc
      passdown completion fish > ~/.config/fish/completions/passdown.fish
    """
    click.echo(_SHELLS[shell](context.find_root().command, {}, "passdown", "_PASSDOWN_COMPLETE").source())
