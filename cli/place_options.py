"""Where the monitor is: in the --state folder of `run`, or behind a --broker."""

from pathlib import Path

import click
from click.core import ParameterSource

from ..connectors.broker.cluster import Cluster
from .broker_options import optional_broker_options
from .settings import gathered
from .watch_options import DEFAULT_STATE, state_option

Place = Path | Cluster
_STRONGEST_FIRST = ParameterSource.COMMANDLINE, ParameterSource.ENVIRONMENT, ParameterSource.DEFAULT_MAP


def _place(state: Path | None, cluster: Cluster | None) -> Place:
    if not (state and cluster):
        return cluster or state or DEFAULT_STATE
    source = click.get_current_context().get_parameter_source
    if source("state") == source("broker") == ParameterSource.COMMANDLINE:
        raise click.UsageError("Give --state or --broker, not both.")
    # Settings that name both are those of a monitor on Kafka, whose folder is `deliver`'s.
    return state if _STRONGEST_FIRST.index(source("state")) < _STRONGEST_FIRST.index(source("broker")) else cluster


place_options = gathered("place", _place, state_option, optional_broker_options)
