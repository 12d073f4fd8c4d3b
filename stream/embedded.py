"""The whole monitor in one process. A batch's state, alerts and source position commit together in SQLite."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from ..connectors.source import Batch
from . import metrics
from .alerts import Alert
from .bundles import ModelFile
from .campaigns.stage import Stage
from .controls import Configure, Control, Settings, Tick
from .effects import Effects
from .folder import OwnedFolder
from .observer import Observer

_ANNOUNCED = "alerts announced"  # a position like a source's


class Runner:
    """The sink of `run` and `demo`, for any thread. `announce` gets every alert at least once, after it is durable."""

    def __init__(
        self,
        folder: Path,
        model_file: ModelFile,
        settings: Settings,
        announce: Callable[[list[Alert]], None],
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._file, self._settings, self._announce, self._clock = model_file, settings, announce, clock
        self._folder = OwnedFolder(folder, settings, model_file)
        self._core, self._database = self._folder.core, self._folder.database
        self._lock, self._observer = threading.RLock(), Observer()
        self._configure()

    def close(self) -> None:
        with self._lock:
            self._folder.close()

    def position(self, source: str) -> str | None:
        with self._lock:
            return self._database.position(source)

    def store(self, source: str, batch: Batch) -> None:
        with self._step() as (effects, now):
            self._core.take(batch.posts, now, effects)
            Stage(self._core, effects).finish()
            if batch.position is not None:
                self._database.set_position(source, batch.position)

    def control(self, record: Control) -> Effects:
        with self._step() as (effects, now):
            self._core.control(record, now, effects)
        return effects

    def attend(self) -> None:
        """Called every second or so: picks up a changed model file and the inbox, and lets idle state expire."""
        if self._file.refresh():
            self._configure()
        with self._lock:
            if self._database.inbox():
                with self._step() as (effects, now):
                    self._folder.read_inbox(now, effects)
        if self._core.state.wants_tick(self._clock()):
            self.control(Tick())

    def _configure(self) -> None:
        model = self._file.model
        with self._step() as (effects, now):
            self._database.add_bundle(model.id, self._file.data)
            self._core.control(Configure(replace(self._settings, model=model.id)), now, effects)
        metrics.show_model(model)

    @contextmanager
    def _step(self) -> Iterator[tuple[Effects, float]]:
        with self._lock:
            now = self._clock()
            with self._folder.step() as effects:
                yield effects, now
            self._observer.see(effects, self._clock() - now)
            metrics.show_states([self._core.state])
            metrics.LAST_CHECKPOINT.set(now)
            if new := dict(self._database.alerts(after=int(self._database.position(_ANNOUNCED) or 0))):
                self._announce(list(new.values()))
                with self._database.transaction():
                    self._database.set_position(_ANNOUNCED, str(max(new)))
