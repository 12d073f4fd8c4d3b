from contextlib import nullcontext

from ...connectors.broker.cluster import Cluster
from ...connectors.broker.topics import ensure_topics
from ...stream.remote import read_alerts
from .. import settings
from ..alert_output import write_alerts
from ..broker_options import broker_options
from ..service import Service, service_options, stop_signal


@settings.command
@broker_options
@settings.option("--from-start", is_flag=True, help="With --follow, print the stored alerts first.")
@settings.option("--follow", is_flag=True, help="Print new alerts as they come, until stopped.")
@service_options
def command(cluster: Cluster, from_start: bool, follow: bool, service: Service) -> None:
    """Read the alerts topic. Without --follow, print the stored alerts and end."""
    ensure_topics(cluster)
    stop = stop_signal()
    with service.serving() if follow else nullcontext():
        for alerts in read_alerts(cluster, from_start=from_start or not follow, follow=follow):
            write_alerts(alerts)
            if stop.is_set():
                break
