"""The options that say where Kafka is and how to sign in."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .settings import gathered, option

if TYPE_CHECKING:
    from ..connectors.broker.cluster import Cluster

_PEM = click.Path(exists=True, dir_okay=False, path_type=Path)


def _cluster(
    broker: str | None,
    topic_prefix: str,
    partitions: int | None,
    tls: bool | None,
    tls_ca: Path | None,
    tls_cert: Path | None,
    tls_key: Path | None,
    sasl_mechanism: str,
    sasl_username: str | None,
    sasl_password: str | None,
) -> "Cluster | None":
    if broker is None:
        return None
    if not all(re.fullmatch(r"\s*(\[[\w:]+\]|[\w.-]+):\d{1,5}\s*", server) for server in broker.split(",")):
        raise click.BadParameter("write it as HOST:PORT, or several with commas", param_hint="--broker")
    if not re.fullmatch(r"[A-Za-z0-9._-]{1,200}", topic_prefix):
        raise click.BadParameter("use only Latin letters, digits, '.', '_' and '-'", param_hint="--topic-prefix")
    if (sasl_username is None) != (sasl_password is None):
        raise click.UsageError("SASL needs both --sasl-username and TROLLWATCH_SASL_PASSWORD.")
    if tls is None:
        tls = sasl_username is not None  # a password is never sent in the clear unasked
    from ..connectors.broker.cluster import Cluster

    return Cluster(
        broker, topic_prefix, partitions, tls, tls_ca, tls_cert, tls_key, sasl_mechanism, sasl_username, sasl_password
    )


_CONNECTION = (
    option("--topic-prefix", default="trollwatch", help="What every topic's name starts with."),
    option(
        "--partitions",
        type=click.IntRange(1, 4096),
        help="For new topics: the most workers that can share the load. It cannot change later.  [default: 8]",
    ),
    option("--tls/--no-tls", default=None, help="Reach Kafka over TLS.  [default: with SASL, --tls-ca or --tls-cert]"),
    option("--tls-ca", type=_PEM, help="The authority of the broker's certificate, if the system does not know it."),
    option("--tls-cert", type=_PEM, help="A client certificate."),
    option("--tls-key", type=_PEM, help="Its key, if that is in a file of its own."),
    option("--sasl-mechanism", type=click.Choice(["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"]), default="PLAIN"),
    option("--sasl-username", help="Sign in to Kafka with SASL."),
    option("--sasl-password", metavar="SECRET", help="Best given as TROLLWATCH_SASL_PASSWORD."),
)
_BROKER = {"metavar": "HOST:PORT", "help": "Kafka's address, or several with commas."}

# Both pass `cluster`; the second passes None without a --broker.
broker_options = gathered("cluster", _cluster, option("--broker", required=True, **_BROKER), *_CONNECTION)
optional_broker_options = gathered("cluster", _cluster, option("--broker", **_BROKER), *_CONNECTION)
