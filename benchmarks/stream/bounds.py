"""Memory, changelog size and recovery time with many authors, and memory under back-pressure."""

import argparse
import signal
import time
from pathlib import Path

import numpy as np

from tests.support.program import Service, wait_for
from tests.support.traffic import write_posts
from trollwatch.connectors.broker.cluster import Cluster
from trollwatch.connectors.broker.reader import TopicReader
from trollwatch.connectors.broker.topics import AUTHORS

from .traffic import blocks, fill, heavy_tailed, local_broker, posts_per_cpu_second, start_worker


def resident(service: Service) -> float:
    return service.metric("process_resident_memory_bytes")


def with_authors(cluster: Cluster, folder: Path, authors: np.ndarray, empty: float) -> None:
    fill(cluster, authors, packed=True)
    with start_worker(cluster, folder) as worker:
        rate = posts_per_cpu_second([worker], len(authors))
        done = time.time()
        wait_for(lambda: worker.metric("trollwatch_last_checkpoint_timestamp_seconds") > done)
        count, watched = worker.metric("trollwatch_authors"), worker.metric("trollwatch_authors_watched")
        memory = resident(worker)
    with TopicReader(cluster, AUTHORS) as reader:
        changelog = sum(len(record.value) for record in reader.backlog())
    started = time.monotonic()
    with start_worker(cluster, folder) as worker:  # includes the killed worker's session timeout
        wait_for(lambda: worker.get("/readyz")[0] == 200 and worker.metric("trollwatch_authors") == count, 600)
        recovery = time.monotonic() - started
    each = f" ({(memory - empty) / count:,.0f} bytes an author)" if count > 1 else ""
    print(
        f"{len(authors):,} posts by {count:,.0f} authors ({watched:,.0f} watched): {rate:,.0f} posts per CPU-second, "
        f"{memory / 1e6:,.0f} MB resident{each}, "
        f"changelog {changelog / 1e6:,.0f} MB, back {recovery:.1f} s after kill -9",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--authors", nargs="*", type=int, default=[1_000_000, 10_000_000])
    counts = parser.parse_args().authors
    with local_broker() as (broker, folder):
        cluster = Cluster(broker.address, "few")
        fill(cluster, np.arange(200_000) % 1_000, packed=True)
        with start_worker(cluster, folder) as worker:
            posts_per_cpu_second([worker], 200_000)
            empty = resident(worker)
        print(f"1,000 authors: {empty / 1e6:,.0f} MB resident", flush=True)
        with_authors(Cluster(broker.address, "hot"), folder, np.zeros(2_000_000, int), empty)
        for count in counts:
            with_authors(Cluster(broker.address, f"many-{count}"), folder, np.arange(count), empty)

        file = write_posts(
            folder / "posts.jsonl", [post for posts in blocks(heavy_tailed(2_000_000)) for post in posts]
        )
        with Service(folder, "ingest", file, "--broker", broker.address) as ingest:
            wait_for(lambda: ingest.metric("trollwatch_posts_total"))
            broker.process.send_signal(signal.SIGSTOP)
            time.sleep(2)
            before = resident(ingest)
            time.sleep(15)
            print(f"ingest with Kafka frozen for 15 s: {before / 1e6:.0f} MB, then {resident(ingest) / 1e6:.0f} MB")
            broker.process.send_signal(signal.SIGCONT)
            assert ingest.process.wait() == 0


if __name__ == "__main__":
    main()
