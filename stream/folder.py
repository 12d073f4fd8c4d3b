"""The embedded runner's state folder, which one process owns and any other may read or leave a message in."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from .budget import DAY
from .bundles import ModelFile, model_finder
from .checkpoints import Chain
from .controls import Ask, Control, Settings
from .core import Core
from .database import Database
from .effects import Effects
from .reports import AuthorReport
from .state import State, StateError


class FolderInUse(StateError):
    pass


class OwnedFolder:
    def __init__(self, folder: Path, settings: Settings, model_file: ModelFile | None = None) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._lock = FileLock(folder / "lock", thread_local=False)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise FolderInUse(f"Another trollwatch is using {folder}. Stop it, or give another --state.") from None
        self.database = Database(folder, create=True)
        self._chain = _restored(self.database, settings, model_file)
        self.core, self._usable = self._chain.core, True

    def close(self) -> None:
        self._usable = False
        self.database.close()
        self._lock.release()

    @contextmanager
    def step(self) -> Iterator[Effects]:
        """The core's changes, their alerts and whatever else is written meanwhile commit together."""
        if not self._usable:
            raise StateError("The monitor has stopped. Start it again to go on from the last stored post.")
        # After a failure, memory is ahead of the file, and must never be saved.
        self._usable, effects, header = False, Effects(), self.core.state.header
        with self.database.transaction():
            yield effects
            self._chain.offset += 1
            checkpoint = self._chain.cut()
            assert checkpoint
            self.database.add_checkpoint(checkpoint)
            self.database.add_alerts(effects.alerts)
            if checkpoint.whole:
                self.database.expire_alerts(header.clock - header.settings.retention_days * DAY)
        if checkpoint.whole:
            self.database.flush_journal()
        self._usable = True

    def read_inbox(self, now: float, effects: Effects) -> None:
        for number, record in self.database.inbox().items():
            self.core.control(record, now, effects)
            self.database.remove_from_inbox(number)


def stored_reports(folder: Path, ask: Ask) -> list[AuthorReport]:
    """Answers from the folder's last commit."""
    effects = Effects()
    with closing(Database(folder)) as database, database.transaction(writing=False):
        _restored(database, Settings(model="")).core.control(ask, 0, effects)
    return effects.replies[0].reports


def stored_settings(folder: Path) -> Settings:
    with closing(Database(folder)) as database, database.transaction(writing=False):
        return _restored(database, Settings(model="")).core.state.header.settings


def submit(folder: Path, record: Control) -> None:
    """Returns once the record is applied: by the folder's runner, or here if it has none."""
    with closing(Database(folder)) as database:
        with database.transaction():
            number = database.add_to_inbox(record)
        while number in database.inbox():
            try:
                with closing(OwnedFolder(folder, Settings(model=""))) as owned, owned.step() as effects:
                    owned.read_inbox(time.time(), effects)
            except FolderInUse:
                time.sleep(0.2)


def _restored(database: Database, settings: Settings, model_file: ModelFile | None = None) -> Chain:
    chain = Chain(Core(State(settings), model_finder(database.bundle, model_file)))
    for piece in database.pieces():
        chain.restore(piece)
    return chain
