from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from ...connectors.broker.cluster import Cluster
from ...connectors.broker.publisher import Publisher
from ...connectors.pump import pump
from ...connectors.source import Batch, Source
from ...stream import metrics
from .. import settings
from ..broker_options import broker_options
from ..messages import note, progress
from ..service import Service, service_options, stop_signal
from ..source_options import source_options


class _Counting(NamedTuple):
    publisher: Publisher
    published: Counter[str]
    report: Callable[[str, float | None], None]

    def position(self, source: str) -> str | None:
        return self.publisher.position(source)

    def store(self, source: str, batch: Batch) -> None:
        self.publisher.store(source, batch)
        for platform, count in Counter([post.platform for post in batch.posts]).items():
            metrics.count_posts(platform, "published", count)
        self.published[source] += len(batch.posts)
        self.report(f"Published {self.published.total():,} posts", None)


@settings.command
@broker_options
@service_options
@source_options
def command(sources: list[Source], cluster: Cluster, service: Service) -> None:
    """Publish posts to Kafka.

    A SOURCE is a file, - for standard input, or a live source such as bluesky. A restart goes on where it stopped.
    """
    metrics.SOURCE_HEALTH.sources = sources
    published = Counter[str]()
    with Publisher(cluster) as publisher, service.serving(), progress() as report:
        pump(sources, _Counting(publisher, published, report), stop_signal())
    note(f"Posts published to {cluster.topic('posts')}: {published.total():,}.")
