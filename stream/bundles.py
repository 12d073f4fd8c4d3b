"""Model bundles: the file that an operator may replace at any time, and the stored ones that the log refers to."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import structlog

from ..models import Model, ModelError, loads
from . import metrics

log = structlog.get_logger()


class ModelFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._seen = self._stamp()
        self.data = path.read_bytes()
        self.model = loads(self.data)

    def refresh(self) -> bool:
        """Loads the file if it has changed. A broken or missing one is refused, and the old model goes on."""
        stamp = self._stamp()
        if stamp == self._seen:
            return False
        self._seen = stamp
        try:
            data = self.path.read_bytes()
            self.model, self.data = loads(data), data
        except (ModelError, OSError) as error:
            metrics.MODELS_REFUSED.inc()
            log.error("model refused", path=str(self.path), reason=str(error), keeping=self.model.id)
            return False
        log.info("model loaded", path=str(self.path), model=self.model.id)
        return True

    def _stamp(self) -> tuple[int, int, int] | None:
        try:
            found = self.path.stat()
        except OSError:
            return None
        return found.st_ino, found.st_ctime_ns, found.st_size


def model_finder(stored: Callable[[str], bytes | None], file: ModelFile | None = None) -> Callable[[str], Model]:
    """Finds a model by id. After a change of model, a replay still needs the one before."""

    @lru_cache(maxsize=3)
    def find(model_id: str) -> Model:
        if file and file.model.id == model_id:
            return file.model
        if (data := stored(model_id)) is None:
            raise ModelError(f"Model {model_id} is not stored with the state. Start once with that bundle as --model.")
        return loads(data)

    return find
