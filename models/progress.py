"""How long work says how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, float | None], None]  # the step, and the share done if that is known


def quietly(step: str, done: float | None) -> None:
    """For a caller who shows no progress."""
