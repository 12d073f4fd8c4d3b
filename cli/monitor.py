"""The monitor in one process, as `run` and `demo` start it."""

import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from pathlib import Path

from ..connectors.pump import pump
from ..connectors.source import Source
from ..stream import metrics
from ..stream.embedded import Runner
from .alert_output import write_alerts
from .messages import note
from .service import Service, stop_signal
from .watch_options import Watch


def monitor(sources: list[Source], state: Path | None, watch: Watch, service: Service, once: bool) -> None:
    """Without a `state` folder, nothing is kept."""
    stop = stop_signal()
    metrics.SOURCE_HEALTH.sources = sources
    with ExitStack() as stack:
        folder = state or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="trollwatch-")))
        runner = stack.enter_context(closing(Runner(folder, watch.file, watch.settings, write_alerts)))
        if not once or service.port is not None:
            stack.enter_context(service.serving())
        pumping = stack.enter_context(ThreadPoolExecutor(1)).submit(pump, sources, runner, stop)
        stack.callback(stop.set)
        while wait([pumping], timeout=1).not_done:
            runner.attend()
        pumping.result()
        note(f"Read {sum(source.health.posts for source in sources):,} posts.")
        if not once and not stop.is_set():
            note("The input has ended. Still serving: Ctrl-C stops, and --once would have.")
            while not stop.wait(1):
                runner.attend()
