"""Opens the monitor that --state or --broker names, for the commands that work on its cases."""

from contextlib import closing
from pathlib import Path

import click

from ..connectors.broker.cluster import Cluster
from ..console.backend import Backend
from ..console.desk import DEFAULT_RETENTION_DAYS
from ..console.folder_backend import FolderBackend
from ..console.kafka_backend import KafkaBackend
from .settings import option
from .watch_options import DEFAULT_STATE

retention_option = option(
    "--retention-days", type=click.IntRange(1, 3650), default=DEFAULT_RETENTION_DAYS, help="Leave out older cases."
)


def opened_backend(state: Path | None, cluster: Cluster | None) -> closing[Backend]:
    """For the cases: `with opened_backend(state, cluster) as backend, read_cases(backend) as book`."""
    if cluster and not state:
        return closing(KafkaBackend(cluster))
    return closing(FolderBackend(state or DEFAULT_STATE))
