"""Runs a courier for each receiver, each in a thread of its own."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import structlog
from filelock import FileLock, Timeout

from ...connectors.broker.cluster import BrokerError, Cluster
from ..state import StateError
from . import metrics
from .courier import Courier, open_courier
from .receivers import DeliveryError, Receiver

_LOOK_EVERY, _REOPEN_AFTER = 0.5, 5.0
_FINISHING_PATIENCE = 3.0  # the longest wait worth staying for, which allows three attempts
_STOPPING_SECONDS = 5.0
log = structlog.get_logger()


@dataclass
class Delivery:
    receivers: list[Receiver]
    console: str | None = None
    problems: dict[str, str] = field(default_factory=dict)  # by receiver: why it cannot read alerts or has not got all

    def problem(self) -> str | None:
        return " ".join(f"Receiver {name}: {problem}" for name, problem in self.problems.copy().items()) or None

    @contextmanager
    def delivering(self, folder: Path, cluster: Cluster | None = None, *, finish: bool = True) -> Iterator[None]:
        """Delivers the folder's alerts, or the cluster's, while open. The folder's database must exist by then.

        With `finish`, leaving waits for all that is due. Whatever is left goes out after the next start.
        """
        if not self.receivers:
            yield
            return
        with _sole_use(folder):
            leaving, stop = threading.Event(), threading.Event()
            threads = [
                threading.Thread(target=self._serve, args=(each, cluster or folder, folder, leaving, stop), daemon=True)
                for each in self.receivers
            ]
            for thread in threads:
                thread.start()
            try:
                yield
                if finish:
                    leaving.set()
                    for thread in threads:
                        thread.join()
            finally:
                stop.set()
                deadline = time.monotonic() + _STOPPING_SECONDS
                for thread in threads:
                    thread.join(max(0, deadline - time.monotonic()))

    def _serve(
        self, receiver: Receiver, source: Cluster | Path, folder: Path, leaving: threading.Event, stop: threading.Event
    ) -> None:
        metrics.show_receiver(receiver.name)
        while True:
            try:
                with open_courier(receiver, source, folder, self.console) as courier:
                    self._drive(receiver.name, courier, leaving, stop)
                return
            except Exception as error:
                # A courier starts again from its ledger, so an outage of Kafka or the disk loses nothing.
                expected = isinstance(error, BrokerError | StateError)
                self.problems[receiver.name] = str(error) if expected else f"{type(error).__name__}. See the log."
                log.error("delivery is interrupted", receiver=receiver.name, reason=str(error), exc_info=not expected)
            if leaving.is_set() or stop.wait(_REOPEN_AFTER):
                return

    def _drive(self, name: str, courier: Courier, leaving: threading.Event, stop: threading.Event) -> None:
        while not stop.is_set():
            finishing = leaving.is_set()
            wait = courier.step(finishing)
            self.problems.pop(name, None)
            if finishing and wait > _FINISHING_PATIENCE:
                if courier.waiting:
                    self.problems[name] = f"{courier.waiting:,} still waiting. The log above says why."
                    log.warning("notices are still waiting", receiver=name, waiting=courier.waiting)
                return
            stop.wait(min(wait, _LOOK_EVERY))


@contextmanager
def _sole_use(folder: Path) -> Iterator[None]:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / "delivery.lock").acquire(blocking=False)
    except Timeout:
        raise DeliveryError(f"Another trollwatch is delivering from {folder}. Stop it first.") from None
    with lock:
        yield
