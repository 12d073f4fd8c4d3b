"""The monitor in one process, as `run` and `demo` start it."""

import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from pathlib import Path

from ..connectors.pump import pump
from ..connectors.source import Source
from ..console.folder_backend import FolderBackend
from ..console.sink_tap import SinkTap
from ..stream import metrics
from ..stream.delivery.dispatch import Delivery
from ..stream.embedded import Runner
from .alert_output import write_alerts
from .console_options import NEEDS_PASSWORD, Pages
from .messages import note
from .service import Service, stop_signal
from .watch_options import Watch


def monitor(
    sources: list[Source],
    state: Path | None,
    watch: Watch,
    service: Service,
    pages: Pages,
    delivery: Delivery,
    once: bool,
    notice: str = "",
) -> None:
    """Without a `state` folder, nothing is kept."""
    stop = stop_signal()
    metrics.SOURCE_HEALTH.sources = sources
    with ExitStack() as stack:
        folder = state or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="trollwatch-")))
        runner = stack.enter_context(closing(Runner(folder, watch.file, watch.settings, write_alerts)))
        stack.enter_context(delivery.delivering(folder, finish=once))
        tap = None
        if not once and pages.access.is_safe_on(service.host):
            tap, backend = SinkTap(runner, sources), stack.enter_context(closing(FolderBackend(folder, runner)))
            stack.enter_context(pages.serving(service, backend, tap, watch.settings.retention_days, notice))
        elif not once or service.port is not None:
            stack.enter_context(service.serving())
            if not once:
                note(f"Serving only metrics and probes. {NEEDS_PASSWORD}")
        pumping = stack.enter_context(ThreadPoolExecutor(1)).submit(pump, sources, tap or runner, stop)
        stack.callback(stop.set)
        while wait([pumping], timeout=1).not_done:
            runner.attend()
        pumping.result()
        if tap:
            tap.ended = True
        note(f"Posts read: {sum(source.health.posts for source in sources):,}.")
        if not once and not stop.is_set():
            note("The input has ended. Still serving: Ctrl-C stops, and --once would have.")
            while not stop.wait(1):
                runner.attend()
