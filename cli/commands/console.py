from contextlib import ExitStack, closing

from ...connectors.broker.cluster import Cluster
from ...console.kafka_tap import KafkaTap
from ...console.sink_tap import SinkTap
from .. import settings
from ..backend_options import opened_backend, retention_option, usual_retention_days
from ..console_options import Pages, console_options
from ..place_options import Place, place_options
from ..service import Service, service_options, stop_signal


@settings.command
@place_options
@retention_option
@service_options
@console_options
def command(place: Place, retention_days: int | None, service: Service, pages: Pages) -> None:
    """Serve the analyst's pages beside Kafka, or on the state folder of a finished `run`."""
    pages.require_safe(service)
    stop = stop_signal()
    with ExitStack() as stack:
        backend = stack.enter_context(opened_backend(place))
        tap = stack.enter_context(closing(KafkaTap(place))) if isinstance(place, Cluster) else SinkTap()
        stack.enter_context(pages.serving(service, backend, tap, retention_days or usual_retention_days(place)))
        stop.wait()
