"""Creates the topics with the given --partitions, ahead of a command that would use the default."""

from trollwatch.cli import settings
from trollwatch.cli.broker_options import broker_options, partitions_option
from trollwatch.cli.messages import explained_errors
from trollwatch.connectors.broker.cluster import Cluster
from trollwatch.connectors.broker.topics import ensure_topics


@settings.command
@broker_options
@partitions_option
def create_topics(cluster: Cluster, partitions: int | None) -> None:
    with explained_errors():
        ensure_topics(cluster, partitions)


create_topics.main()
