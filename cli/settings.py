"""Options that come from a flag, a TROLLWATCH_* variable or one TOML file, in that order."""

import functools
import inspect
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])


class Setting(click.Option):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.key = self.opts[0].removeprefix("--").replace("-", "_")
        self.envvar = f"TROLLWATCH_{self.key.upper()}"


def option(*names: str, **attributes: Any) -> Callable[[F], F]:
    return click.option(*names, cls=Setting, **attributes)


def command(function: Callable[..., None]) -> click.Command:
    """Makes a command that also takes --config."""
    config = option(
        "--config",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        is_eager=True,
        expose_value=False,
        callback=_read_config,
        help="A TOML file of settings.",
    )
    summary = (function.__doc__ or "").partition("\n")[0]  # click would cut it to fit one line
    return click.command(short_help=summary)(config(function))


def _read_config(context: click.Context, _: click.Parameter, path: Path | None) -> None:
    if path is None:
        return
    try:
        file = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise click.BadParameter(f"{path} is not valid TOML: {error}") from error
    settings = {key.replace("-", "_"): value for key, value in file.items()}
    own = _settings_of(context.command)
    # One file serves every command, so only a key that none of them knows is a mistake.
    if unknown := settings.keys() - own.keys() and settings.keys() - _all_keys(context):
        raise click.BadParameter(f"{path} has unknown settings: {', '.join(sorted(unknown))}. See --help for names.")
    context.default_map = {name: settings[key] for key, name in own.items() if key in settings}


def _settings_of(command: click.Command | None) -> dict[str, str]:
    parameters = command.params if command else []
    return {each.key: str(each.name) for each in parameters if isinstance(each, Setting)}


def _all_keys(context: click.Context) -> set[str]:
    group = context.find_root().command
    assert isinstance(group, click.Group)
    return {key for name in group.list_commands(context) for key in _settings_of(group.get_command(context, name))}


def gathered(name: str, build: Callable[..., object], *options: Callable[[Any], Any]) -> Callable[[F], F]:
    """Adds several options to a command, which gets what `build` makes of them as one argument."""
    parameters = inspect.signature(build).parameters

    def decorate(function: Any) -> Any:
        @functools.wraps(function)
        def call(**values: Any) -> None:
            built = build(**{parameter: values.pop(parameter) for parameter in parameters})
            function(**values, **{name: built})

        return functools.reduce(lambda decorated, add: add(decorated), reversed(options), call)

    return decorate
