"""Moves batches from sources to a sink."""

import threading
import time
from collections.abc import Sequence
from queue import Empty, SimpleQueue

from .source import Sink, Source

_GLANCE_SECONDS = 0.1
_LAST_STORE_SECONDS = 5.0


def pump(sources: Sequence[Source], sink: Sink, stop: threading.Event) -> None:
    """Stores every source's batches until all have ended, one has failed or `stop` is set.

    The first error of a source or of the sink is raised here. No store begins after this returns, and one under
    way gets a few seconds to finish, so the caller may close the sink.
    """
    endings: SimpleQueue[BaseException | None] = SimpleQueue()
    halted = threading.Event()
    storing = [threading.Lock() for _ in sources]

    def drain(source: Source, lock: threading.Lock) -> None:
        try:
            for batch in source.batches(sink.position(source.name)):
                with lock:
                    if halted.is_set() or stop.is_set():
                        break
                    if batch.posts or batch.position is not None:
                        sink.store(source.name, batch)
        except BaseException as error:
            endings.put(error)
        else:
            endings.put(None)

    # Daemons, because a source may be blocked on a read that nothing can interrupt.
    for source, lock in zip(sources, storing, strict=True):
        threading.Thread(target=drain, args=(source, lock), name=source.name, daemon=True).start()
    try:
        _await_endings(endings, len(sources), stop)
    finally:
        halted.set()
        deadline = time.monotonic() + _LAST_STORE_SECONDS
        for lock in storing:
            if lock.acquire(timeout=max(0, deadline - time.monotonic())):
                lock.release()


def _await_endings(endings: SimpleQueue[BaseException | None], running: int, stop: threading.Event) -> None:
    while running and not (stop.is_set() and endings.empty()):
        try:
            error = endings.get(timeout=_GLANCE_SECONDS)
        except Empty:
            continue
        if error:
            raise error
        running -= 1
