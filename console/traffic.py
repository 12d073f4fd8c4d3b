"""What the watch knows of the stream of posts."""

import threading
from collections import Counter
from typing import Literal, NamedTuple, Protocol

from .reposts import Reposts

SILENT_SECONDS = 360  # longer than any source's default pause between polls
STEP_SECONDS, STEPS = 2, 150
_RATE_STEPS = 5


class SourceStatus(NamedTuple):
    name: str
    state: Literal["alive", "silent", "down", "ended"]
    last_post: float
    detail: str = ""


class Lag(NamedTuple):
    amount: str
    detail: str
    worrying: bool = False


class Traffic:
    """For any thread."""

    def __init__(self) -> None:
        self.reposts = Reposts()
        self._counts, self._lock = Counter[int](), threading.Lock()

    def count(self, posts: int, time: float) -> None:
        with self._lock:
            self._counts[step := int(time // STEP_SECONDS)] += posts
            if len(self._counts) > 2 * STEPS:
                self._counts = Counter({at: n for at, n in self._counts.items() if at >= step - STEPS})

    def course(self, now: float) -> list[float]:
        """Posts a second in each of the last whole steps."""
        step = int(now // STEP_SECONDS)
        with self._lock:
            return [self._counts[at] / STEP_SECONDS for at in range(step - STEPS, step)]

    def rate(self, now: float) -> float:
        return sum(self.course(now)[-_RATE_STEPS:]) / _RATE_STEPS


class Tap(Protocol):
    """A view of the posts on their way to the monitor. It never holds them up."""

    traffic: Traffic

    def listen(self) -> None:
        """Takes in what has come, waiting a moment at most. Called over and over by one thread."""
        ...

    def sources(self, now: float) -> list[SourceStatus]: ...

    def lag(self) -> Lag: ...
