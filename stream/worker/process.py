"""Runs a worker until it is told to stop."""

import asyncio
import gc
import os
import signal
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import structlog
import uvloop

from ...connectors.broker.publisher import Publisher
from ..bundles import ModelFile
from ..controls import Settings
from .watchdog import Watchdog, fatal_errors
from .worker import Worker

log = structlog.get_logger()
_GOODBYE_SECONDS = 20


def run_worker(publisher: Publisher, file: ModelFile, settings: Settings, watchdog: Watchdog, session: float) -> None:
    async def main() -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()

        def begin_stopping() -> None:
            stop.set()
            signal.alarm(_GOODBYE_SECONDS)  # with Kafka down, Faust would wait for ever

        for number in signal.SIGINT, signal.SIGTERM:
            loop.add_signal_handler(number, begin_stopping)
        with fatal_errors(), tempfile.TemporaryDirectory(prefix="trollwatch-") as scratch:
            worker = Worker(publisher, file, settings, watchdog, session, Path(scratch))
            await worker.run(stop)
            with suppress(TimeoutError):
                await asyncio.wait_for(worker.app.stop(), 5)  # leaves the group, so that others take over at once
        log.info("stopped")
        os._exit(0)  # Faust leaves threads and tasks behind that block a normal exit

    # A batch makes thousands of short-lived objects and no cycles, and each full sweep walks every dossier.
    gc.set_threshold(200_000, 50, 100)
    gc.freeze()
    threading.Thread(target=watchdog.run, name="watchdog", daemon=True).start()
    uvloop.run(main())
