"""The running console: the desk and the tap, each kept current by a thread."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import structlog

from . import metrics
from .desk import Desk
from .entries import Subject, fingerprint
from .traffic import Tap

log = structlog.get_logger()
_PAUSE_SECONDS, _RETRY_SECONDS, _TIDY_SECONDS, _GAUGE_SECONDS = 0.25, 3, 300, 2


class Console:
    def __init__(self, desk: Desk, tap: Tap) -> None:
        self.desk, self.tap = desk, tap
        self.problems = {"cases": "The cases are still loading, so these pages are incomplete."}
        self._stop = threading.Event()
        self._loaded = False
        self._tidy_at = self._gauges_at = 0.0
        self._erasures: list[tuple[str, str]] = []

    def readiness(self) -> str | None:
        """Once loaded, the pages are worth serving even while the monitor is out of reach."""
        return None if self._loaded else self.problems.get("cases")

    @contextmanager
    def running(self) -> Iterator[None]:
        work = {"cases": self._follow, "posts": self.tap.listen}
        threads = [threading.Thread(target=self._repeat, args=job, name=job[0], daemon=True) for job in work.items()]
        with closing(self.desk):
            for thread in threads:
                thread.start()
            try:
                yield
            finally:
                self._stop.set()
                for thread in threads:
                    thread.join(timeout=5)

    def _repeat(self, name: str, step: Callable[[], None]) -> None:
        while not self._stop.is_set():
            try:
                step()
                self.problems.pop(name, None)
            except Exception as error:  # the pages say so, and go on showing what they have
                if not self._stop.is_set():
                    self.problems[name] = f"New {name} cannot be read. {error}"
                    log.error(f"the console cannot read {name}", reason=str(error))
                self._stop.wait(_RETRY_SECONDS)

    def _follow(self) -> None:
        for _ in self.desk.catching_up():
            if self._stop.is_set():
                return
        self._loaded = True
        self.problems.pop("cases", None)
        book, now = self.desk.book, time.monotonic()
        if (erasures := book.erasures()) != self._erasures:
            self._erasures, self._tidy_at = erasures, 0
        if now >= self._gauges_at:
            metrics.OPEN_CASES.set(book.statuses().get("open", 0))
            metrics.HELD_ALERTS.set(sum(flood.held for flood in book.floods()))
            self._gauges_at = now + _GAUGE_SECONDS
        if now >= self._tidy_at or self.desk.owes_rulings:
            self._tidy_at = now + _TIDY_SECONDS
            self._forget_reposts()
            self.desk.tidy()
        self._stop.wait(_PAUSE_SECONDS)

    def _forget_reposts(self) -> None:
        def erased(subject: Subject) -> bool:
            author = fingerprint(subject.author)
            return (subject.platform, author) in marks or ("", author) in marks

        if marks := set(self._erasures):
            self.tap.traffic.reposts.forget(erased)
