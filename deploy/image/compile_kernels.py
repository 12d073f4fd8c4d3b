"""Fills NUMBA_CACHE_DIR by doing once what the services do: routing a post, scoring, and alerting."""

from trollwatch.cli.main import main
from trollwatch.connectors.broker.partitioning import partitions_of

partitions_of(["an author"], partitions=1)
main(["demo", "--once", "--host", "127.0.0.1", "--port", "0"])
