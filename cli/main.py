"""The `trollwatch` program."""

import importlib
import pkgutil
import sys

import click

from . import commands
from .messages import explained_errors


class Commands(click.Group):
    """Imports a command's module only when it is called, which keeps start-up short."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return importlib.import_module(f"{commands.__name__}.{cmd_name}").command

    def invoke(self, ctx: click.Context) -> object:
        with explained_errors():
            return super().invoke(ctx)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="trollwatch")
def main() -> None:
    """Says which accounts write like known troll groups, with the evidence, for a person to judge.

    Every option can also be set as a TROLLWATCH_* variable, or in the TOML file given as --config.
    """
    if sys.stderr.isatty() and "numba" in sys.modules:  # the command has been imported by now
        from .compiling import announce_compiling

        announce_compiling()
