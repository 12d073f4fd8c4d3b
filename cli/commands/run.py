from pathlib import Path

from ...connectors.source import Source
from ...stream.delivery.dispatch import Delivery
from .. import settings
from ..console_options import Pages, console_options
from ..delivery_options import delivery_options
from ..monitor import monitor
from ..service import Service, service_options
from ..source_options import source_options
from ..watch_options import DEFAULT_STATE, Watch, state_option, watch_options


@settings.command
@state_option
@settings.option("--once", is_flag=True, help="End with the input. Without --state, keep nothing.")
@watch_options
@service_options
@console_options
@delivery_options
@source_options
def command(
    sources: list[Source],
    state: Path | None,
    once: bool,
    watch: Watch,
    service: Service,
    pages: Pages,
    delivery: Delivery,
) -> None:
    """Run the whole monitor in one process, printing alerts and serving the console.

    A SOURCE is a file, - for standard input, or a live source such as bluesky.
    """
    monitor(sources, state or (None if once else DEFAULT_STATE), watch, service, pages, delivery, once)
