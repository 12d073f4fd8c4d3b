import click

from ...connectors.broker.cluster import Cluster
from ...connectors.broker.publisher import Publisher
from .. import settings
from ..broker_options import broker_options
from ..service import Service, service_options
from ..watch_options import Watch, watch_options


@settings.command
@broker_options
@watch_options
@settings.option(
    "--session-timeout",
    type=click.FloatRange(1, 300),
    default=10,
    metavar="SECONDS",
    help="How long a silent worker keeps its partitions. Kafka's own lower limit is usually 6.",
)
@settings.option(
    "--stall-timeout",
    type=click.FloatRange(min=2),
    default=60,
    metavar="SECONDS",
    help="A worker that makes no progress for this long fails /healthz, and exits after twice as long.",
)
@service_options
def command(
    cluster: Cluster,
    watch: Watch,
    session_timeout: float,
    stall_timeout: float,
    service: Service,
) -> None:
    """Score the posts topic and publish alerts. Start more workers to share the load.

    Replace the --model file to change models while running.
    """
    from ...stream.probes import probes
    from ...stream.worker.process import run_worker
    from ...stream.worker.watchdog import Watchdog

    watchdog = Watchdog(cluster, stall_timeout)
    app = probes(lambda: watchdog.problem, lambda: None if watchdog.pulse.ready else "restoring state")
    with service.serving(app), Publisher(cluster) as publisher:
        run_worker(publisher, watch.file, watch.settings, watchdog, session_timeout)
