from contextlib import ExitStack, closing
from pathlib import Path

from ...connectors.broker.cluster import Cluster
from ...console.kafka_tap import KafkaTap
from ...console.sink_tap import SinkTap
from .. import settings
from ..backend_options import opened_backend, retention_option
from ..broker_options import optional_broker_options
from ..console_options import Pages, console_options
from ..service import Service, service_options, stop_signal
from ..watch_options import state_option


@settings.command
@optional_broker_options
@state_option
@retention_option
@service_options
@console_options
def command(
    cluster: Cluster | None,
    state: Path | None,
    retention_days: int,
    service: Service,
    pages: Pages,
) -> None:
    """Serve the analyst's pages beside Kafka, or on the state folder of a finished `run`."""
    pages.require_safe(service)
    stop = stop_signal()
    with ExitStack() as stack:
        backend = stack.enter_context(opened_backend(state, cluster))
        tap = stack.enter_context(closing(KafkaTap(cluster))) if cluster and not state else SinkTap()
        stack.enter_context(pages.serving(service, backend, tap, retention_days))
        stop.wait()
