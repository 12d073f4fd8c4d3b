"""The files that a command writes are checked before its long work, not after."""

import os
from pathlib import Path
from typing import Any

import click


class _Output(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(str(super().convert(value, param, ctx)))
        if not (path.exists() or (path.parent.is_dir() and os.access(path.parent, os.W_OK))):
            self.fail(f"{path.parent} is not a folder that you can write to.", param, ctx)
        return path


OUTPUT = _Output(dir_okay=False, writable=True, readable=False)


def refuse_to_overwrite_inputs(name: str, *, but: str = "") -> None:
    """The running command's parameter of this name must share no file with its others, `but` one that it may update."""
    given = {key: _files(value) for key, value in click.get_current_context().params.items() if key != but}
    for output in given.pop(name):
        if any(output.samefile(file) for files in given.values() for file in files):
            raise click.UsageError(f"That would overwrite the input {output}. Choose another name for the result.")


def _files(value: object) -> list[Path]:
    values = value if isinstance(value, tuple) else (value,)
    return [each for each in values if isinstance(each, Path) and each.is_file()]
