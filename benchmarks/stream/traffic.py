"""The load that the stream benchmarks share: real posts, with authors drawn from a million, on a real broker."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
from confluent_kafka import Producer

from tests.support.kafka_broker import Broker
from tests.support.program import PROGRAM, Service
from trollwatch.connectors.broker.cluster import Cluster
from trollwatch.connectors.broker.partitioning import partitions_of
from trollwatch.connectors.broker.topics import ensure_topics
from trollwatch.connectors.broker.wire import pack
from trollwatch.connectors.files import read_posts
from trollwatch.connectors.post import Post

from ..data import DATA

BLOCK = 4_000  # about 500 posts a record, over eight partitions


@contextmanager
def local_broker(settings: dict[str, int] | None = None) -> Iterator[tuple[Broker, Path]]:
    with tempfile.TemporaryDirectory(prefix="trollwatch-benchmark-") as folder:
        broker = Broker(folder, settings=settings)
        try:
            yield broker, Path(folder)
        finally:
            broker.kill()


@cache
def real_texts() -> list[str]:
    files = DATA / "trolls/train.jsonl.gz", DATA / "trolls/dev.jsonl.gz"
    texts = [post.text for file in files for batch in read_posts(file) for post in batch]
    np.random.default_rng(0).shuffle(texts)
    return texts


def heavy_tailed(total: int) -> np.ndarray:
    return (np.random.default_rng(1).random(total) ** 3 * 1e6).astype(int)


def blocks(authors: np.ndarray) -> Iterator[list[Post]]:
    texts = real_texts()
    for start in range(0, len(authors), BLOCK):
        numbered = enumerate(authors[start : start + BLOCK].tolist(), start)
        yield [Post(str(n), f"account-{author}", texts[n % len(texts)]) for n, author in numbered]


def records(posts: list[Post], partitions: int, packed: bool) -> list[tuple[int, str, bytes]]:
    """Partition, key and value."""
    if packed:
        return [(partition, str(partition), record) for partition, record in pack(posts, partitions)]
    owners = partitions_of([post.author for post in posts], partitions).tolist()
    return [(owner, post.author, msgspec.json.encode(post)) for owner, post in zip(owners, posts, strict=True)]


def fill(cluster: Cluster, authors: np.ndarray, packed: bool) -> None:
    """With librdkafka, as kafka-python would take minutes over plain records."""
    partitions, producer = ensure_topics(cluster), Producer({"bootstrap.servers": cluster.broker, "linger.ms": 50})
    for number, posts in enumerate(blocks(authors)):
        for partition, key, value in records(posts, partitions, packed):
            producer.produce(cluster.topic("posts"), value, key, partition)
        if number % 10 == 0:
            producer.flush()
    producer.flush()


def start_worker(cluster: Cluster, folder: Path, program: tuple = (PROGRAM,), *options: str) -> Service:
    where = "--broker", cluster.broker, "--topic-prefix", cluster.prefix
    return Service(folder, "worker", *where, *options, program=program, env=os.environ | {"TMPDIR": str(folder)})


def progress(workers: list[Service]) -> tuple[float, float]:
    """Posts read and CPU-seconds used, from one scrape of each worker."""
    assert all(worker.process.poll() is None for worker in workers), [worker.log()[-2000:] for worker in workers]
    samples = [sample for worker in workers for sample in worker.samples()]
    names = "trollwatch_posts_total", "process_cpu_seconds_total"
    posts, seconds = (sum(sample.value for sample in samples if sample.name == name) for name in names)
    return posts, seconds


def is_saved(workers: list[Service], since: float) -> bool:
    """Whether our workers have checkpointed all that they had read. The peers are not made to finish."""
    stamps = [worker.metric("trollwatch_last_checkpoint_timestamp_seconds") for worker in workers]
    return not any(0 < stamp < since for stamp in stamps)


def finish_campaigns(workers: list[Service]) -> None:
    """The campaign stage's messages queue behind the posts, so its work ends later than theirs."""
    names, before, still = ("trollwatch_campaign_marks", "trollwatch_campaign_matches_total"), None, 0
    while still < 6:
        samples = [sample for worker in workers for sample in worker.samples()]
        if not (now := sum(sample.value for sample in samples if sample.name in names)):
            break
        if now != before or any(sample.value for sample in samples if sample.name == "trollwatch_lag_records"):
            before, still = now, 0
        still += 1
        time.sleep(1)


def posts_per_cpu_second(workers: list[Service], total: int) -> float:
    """From the first tenth of the input, which leaves out start-up, until all is durable."""
    marks = []
    for goal in total / 10, total:
        while (mark := progress(workers))[0] < goal:
            time.sleep(0.25)
        marks.append(mark)
    finish_campaigns(workers)
    done = time.time()
    while not is_saved(workers, done):
        time.sleep(1)
    (first_posts, first_seconds), (posts, seconds) = marks[0], progress(workers)
    return (posts - first_posts) / (seconds - first_seconds)
