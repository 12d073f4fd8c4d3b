from pathlib import Path

import click

from ...connectors.broker.cluster import Cluster
from ...connectors.broker.topics import ensure_topics
from ...stream.database import Database
from ...stream.delivery.dispatch import Delivery
from ...stream.delivery.drill import raise_test_alert
from .. import settings
from ..broker_options import optional_broker_options
from ..delivery_options import delivery_options
from ..messages import note
from ..service import Service, service_options, stop_signal
from ..watch_options import DEFAULT_STATE, state_option


@settings.command
@delivery_options
@click.option("--test", is_flag=True, help="Raise a test alert for whatever is delivering, and end.")
@settings.option("--once", is_flag=True, help="Deliver what is due, and end. Fail if anything is left waiting.")
@state_option
@optional_broker_options
@service_options
def command(
    delivery: Delivery, test: bool, once: bool, state: Path | None, cluster: Cluster | None, service: Service
) -> None:
    """Send alerts to webhooks, Slack, Telegram and Alertmanager.

    Alerts come from --broker, or else from the --state folder of `run`. What has been sent is noted in --state.
    To try receivers where nothing is running yet, give --test and --once together.
    """
    from ...stream.probes import probes

    folder = state or DEFAULT_STATE
    if once and not delivery.receivers:
        raise click.UsageError("There is nobody to deliver to. Give a receiver, such as --webhook-url.")
    if cluster:
        ensure_topics(cluster)
    elif test and once:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        Database(folder, create=True).close()
    else:
        Database(folder).close()  # a wrong folder fails here, not in a courier's thread

    if test:
        alert = raise_test_alert(cluster or folder)
        note(f"Raised {alert.id}." + ("" if once else " A running `deliver` or `run` now sends it to its receivers."))
    if once:
        with delivery.delivering(folder, cluster):
            pass
        if problem := delivery.problem():
            raise click.ClickException(problem)
        note("Delivered all that was due.")
    elif not test:
        stop = stop_signal()
        if not delivery.receivers:
            note("No receivers are set up, so nothing is sent. See `trollwatch deliver --help`.")
        with delivery.delivering(folder, cluster, finish=False), service.serving(probes(readiness=delivery.problem)):
            stop.wait()
