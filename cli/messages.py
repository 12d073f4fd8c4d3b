"""What goes to standard error: notes, progress and errors."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

stderr = Console(stderr=True, markup=False, highlight=False, emoji=False)

# Control characters and direction overrides would let a post rewrite the terminal.
_UNSAFE = [*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_AS_SPACES = dict.fromkeys(_UNSAFE, " ")


def printable(text: str) -> str:
    return text.translate(_AS_SPACES)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def note(message: str) -> None:
    stderr.print(printable_lines(message), soft_wrap=True)


@contextmanager
def progress() -> Iterator[Callable[[str, float | None], None]]:
    """Yields `report(step, fraction done or None)`, drawn as a bar on a terminal."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=stderr, transient=True, redirect_stdout=False, disable=not stderr.is_terminal
    ) as bar:
        task = bar.add_task("", total=None)

        def report(step: str, done: float | None) -> None:
            bar.update(task, description=printable(step), completed=done, total=None if done is None else 1)

        yield report


@contextmanager
def explained_errors() -> Iterator[None]:
    """Turns the errors that a user can mend into one message without a traceback."""
    try:
        yield
    except BrokenPipeError:
        raise  # click ends quietly when the reader of our output has gone
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise click.ClickException(printable_lines(f"{where}{error.strerror or error}")) from error
    except Exception as error:
        if type(error).__module__.startswith("trollwatch."):
            raise click.ClickException(printable_lines(str(error))) from error
        raise
