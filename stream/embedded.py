"""The whole monitor in one process. A batch's state, alerts and source position commit together in SQLite."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec.structs import replace

from ..connectors.source import Batch
from . import metrics
from .alerts import Alert
from .budget import DAY
from .bundles import ModelFile, model_finder
from .checkpoints import Chain
from .controls import Ask, Configure, Control, Settings, Tick
from .core import Core
from .database import Database
from .effects import Effects
from .observer import Observer
from .reports import AuthorReport
from .state import TICK_EVERY, State, StateError

_ANNOUNCED = "alerts announced"  # a position like a source's


class Runner:
    """The sink of `run` and `demo`. `announce` gets every alert at least once, after it is durable."""

    def __init__(
        self,
        folder: Path,
        model_file: ModelFile,
        settings: Settings,
        announce: Callable[[list[Alert]], None],
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._file, self._settings, self._announce, self._clock = model_file, settings, announce, clock
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._owner = FileLock(folder / "lock", thread_local=False)
        try:
            self._owner.acquire(blocking=False)
        except Timeout:
            raise StateError(f"Another trollwatch is using {folder}. Stop it, or give another --state.") from None
        self._database = Database(folder, create=True)
        self._chain = _restored(self._database, settings, model_file)
        self._lock, self._observer, self._usable = threading.Lock(), Observer(), True
        self._configure()

    def close(self) -> None:
        with self._lock:
            self._usable = False
            self._database.close()
            self._owner.release()

    def position(self, source: str) -> str | None:
        with self._lock:
            return self._database.position(source)

    def store(self, source: str, batch: Batch) -> None:
        with self._step() as (effects, now):
            self._chain.core.take(batch.posts, now, effects)
            if batch.position is not None:
                self._database.set_position(source, batch.position)

    def control(self, record: Control) -> Effects:
        with self._step() as (effects, now):
            self._chain.core.control(record, now, effects)
        return effects

    def attend(self) -> None:
        """Called every second or so: picks up a changed model file, and lets idle state expire."""
        if self._file.refresh():
            self._configure()
        elif self._clock() - self._chain.core.state.header.clock > TICK_EVERY:
            self.control(Tick())

    def _configure(self) -> None:
        model = self._file.model
        with self._step() as (effects, now):
            self._database.add_bundle(model.id, self._file.data)
            self._chain.core.control(Configure(replace(self._settings, model=model.id)), now, effects)
        metrics.show_model(model)

    @contextmanager
    def _step(self) -> Iterator[tuple[Effects, float]]:
        effects, database = Effects(), self._database
        with self._lock:
            if not self._usable:
                raise StateError("The monitor has stopped. Start it again to go on from the last stored post.")
            # After a failure, memory is ahead of the file, and must never be saved.
            self._usable, now, state = False, self._clock(), self._chain.core.state
            with database.transaction():
                yield effects, now
                self._chain.offset += 1
                checkpoint = self._chain.cut()
                assert checkpoint
                database.add_checkpoint(checkpoint)
                database.add_alerts(effects.alerts)
                if checkpoint.whole:
                    database.expire_alerts(now - state.header.settings.retention_days * DAY)
            self._usable = True
            if checkpoint.whole:
                database.flush_journal()
            self._observer.see(effects, self._clock() - now)
            metrics.show_states([state])
            metrics.LAST_CHECKPOINT.set(now)
            self._announce_new()

    def _announce_new(self) -> None:
        if new := dict(self._database.alerts(after=int(self._database.position(_ANNOUNCED) or 0))):
            self._announce(list(new.values()))
            with self._database.transaction():
                self._database.set_position(_ANNOUNCED, str(max(new)))


def stored_reports(folder: Path, ask: Ask) -> list[AuthorReport]:
    """Answers from the folder's last commit, whether or not a runner is using it."""
    effects = Effects()
    with closing(Database(folder)) as database, database.transaction():
        chain = _restored(database, Settings(model=""))
        chain.core.control(ask, 0, effects)
    return effects.replies[0].reports


def _restored(database: Database, settings: Settings, model_file: ModelFile | None = None) -> Chain:
    chain = Chain(Core(State(settings), model_finder(database.bundle, model_file)))
    for piece in database.pieces():
        chain.restore(piece)
    return chain
