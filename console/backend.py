"""What the console needs of a monitor, be that a state folder or workers behind Kafka."""

from collections.abc import Iterator
from typing import Protocol

from ..stream.alerts import Alert
from ..stream.controls import Ask, Erase, Rule
from ..stream.reports import AuthorReport
from .entries import Entry

CHUNK = 500  # records filed at a time, while pages wait


class Backend(Protocol):
    def close(self) -> None: ...

    def alerts(self) -> Iterator[list[Alert]]:
        """All that is stored on the first call, and on each later one what is new. For one thread."""
        ...

    def entries(self) -> Iterator[list[Entry]]:
        """Like `alerts`."""
        ...

    def record(self, entries: list[Entry]) -> None:
        """Returns once they are durable."""
        ...

    def forget(self, entries: list[Entry]) -> None: ...

    def control(self, record: Rule | Erase) -> None:
        """Returns once it is durable, which may be before it is applied."""
        ...

    def ask(self, ask: Ask) -> list[AuthorReport]: ...

    def tidy(self, now: float) -> None:
        """Called every few minutes, from the thread that reads."""
        ...
