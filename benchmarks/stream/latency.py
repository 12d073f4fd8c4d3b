"""From publishing a post to reading its alert, on a trickle and at half of a worker's capacity."""

import argparse
import threading
import time

import numpy as np
from confluent_kafka import Producer

from tests.support.traffic import posts_by
from trollwatch.connectors.broker.cluster import Cluster
from trollwatch.connectors.broker.reader import TopicReader
from trollwatch.connectors.broker.topics import ALERTS, POSTS, ensure_topics
from trollwatch.connectors.post import Post
from trollwatch.stream.alerts import decode_alert

from .traffic import fill, heavy_tailed, local_broker, posts_per_cpu_second, real_texts, records, start_worker

STEP_SECONDS = 0.05


def steps(rate: float, seconds: float) -> list[list[Post]]:
    """Background posts, and in each step ten posts that get a new author an alert."""
    texts, per_step = real_texts(), int(rate * STEP_SECONDS)
    authors, planned = iter(heavy_tailed(int(rate * seconds)).tolist()), []
    for step in range(int(seconds / STEP_SECONDS)):
        numbers = range(step * per_step, (step + 1) * per_step)
        posts = [Post(str(n), f"account-{next(authors)}", texts[n % len(texts)]) for n in numbers]
        planned.append(posts + posts_by(f"probe-{rate:.0f}-{step}", "outrage", 10))
    return planned


def measure(cluster: Cluster, planned: list[list[Post]], packed: bool) -> np.ndarray:
    partitions, producer = ensure_topics(cluster), Producer({"bootstrap.servers": cluster.broker, "linger.ms": 1})
    encoded, sent, read = [records(posts, partitions, packed) for posts in planned], {}, {}

    def publish() -> None:
        start = time.time()
        for step, batch in enumerate(encoded):
            # The planned time, so that a publisher who falls behind hides no delay.
            sent[planned[step][-1].author] = due = start + step * STEP_SECONDS
            time.sleep(max(0, due - time.time()))
            for partition, key, value in batch:
                producer.produce(cluster.topic(POSTS), value, key, partition)
            producer.poll(0)
        producer.flush()

    with TopicReader(cluster, ALERTS, at_end=True) as reader:
        threading.Thread(target=publish).start()
        while len(read) < len(planned):
            for alert in (decode_alert(record.value) for record in reader.poll()):
                if alert.author in sent:
                    read.setdefault(alert.author, time.time())
    return np.array([read[author] - sent[author] for author in read])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20)
    seconds = parser.parse_args().seconds
    with local_broker() as (broker, folder):
        for form in "plain", "packed":
            cluster, packed = Cluster(broker.address, form), form == "packed"
            fill(cluster, heavy_tailed(1_000_000), packed)
            with start_worker(cluster, folder) as worker:
                capacity = posts_per_cpu_second([worker], 1_000_000)
                for rate in 0, capacity / 2:
                    delays = measure(cluster, steps(rate, seconds), packed)
                    median, worst = np.percentile(delays, [50, 99])
                    print(f"{form}, {rate + 10 / STEP_SECONDS:,.0f} posts/s: median {median:.3f} s, p99 {worst:.3f} s")


if __name__ == "__main__":
    main()
