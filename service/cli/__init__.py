"""The `fairtable` command. Each module in `commands` is a subcommand."""

import importlib
import pkgutil

import click

from domain.values.errors import Refusal
from service.cli import commands


class _Subcommands(click.Group):
    """Imports only the subcommand that runs, so that offline ones start without the server."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = (module.name for module in pkgutil.iter_modules(commands.__path__))
        return sorted(name.replace("_", "-") for name in modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = importlib.import_module(f"{commands.__name__}.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        command.name = cmd_name
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(refusal.message) from None


@click.group(cls=_Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="fairtable")
def main() -> None:
    """A turn-based game server that can prove what happened in any match."""
