"""Opens the monitor that --state or --broker names, for the commands that work on its cases."""

from contextlib import closing
from pathlib import Path

import click

from ..console.backend import Backend
from ..console.desk import DEFAULT_RETENTION_DAYS
from ..console.folder_backend import FolderBackend
from ..console.kafka_backend import KafkaBackend
from ..stream.controls import MAX_RETENTION_DAYS
from ..stream.folder import stored_settings
from .place_options import Place
from .settings import option

retention_option = option(
    "--retention-days",
    type=click.IntRange(1, MAX_RETENTION_DAYS),
    help=f"Leave out older cases.  [default: as the folder's `run` had it, or {DEFAULT_RETENTION_DAYS} with Kafka]",
)


def usual_retention_days(place: Place) -> int:
    return stored_settings(place).retention_days if isinstance(place, Path) else DEFAULT_RETENTION_DAYS


def opened_backend(place: Place) -> closing[Backend]:
    """For the cases: `with opened_backend(place) as backend, read_cases(backend) as book`."""
    return closing(FolderBackend(place) if isinstance(place, Path) else KafkaBackend(place))
