"""Posts per CPU-second of one worker, with campaigns off and on, beside Quix Streams and Bytewax."""

import argparse
import sys
import time
from contextlib import ExitStack
from itertools import product

from tests.support.program import PROGRAM
from trollwatch.connectors.broker.cluster import Cluster
from trollwatch.models import BUNDLED_MODEL, load

from .traffic import blocks, fill, heavy_tailed, local_broker, posts_per_cpu_second, start_worker

ENGINES = {
    "campaigns": (PROGRAM,),
    "trollwatch": (PROGRAM,),
    "quix": (sys.executable, "-m", "benchmarks.stream.on_quix"),
    "bytewax": (sys.executable, "-m", "benchmarks.stream.on_bytewax"),
}


def scorer_alone(total: int) -> float:
    model = load(BUNDLED_MODEL)
    batches = [[post.text for post in posts] for posts in blocks(heavy_tailed(total))]
    model.score(batches[0])
    started = time.process_time()
    for texts in batches:
        model.score(texts)
    return total / (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=2_000_000)
    parser.add_argument("--engines", nargs="*", choices=ENGINES, default=list(ENGINES))
    parser.add_argument("--forms", nargs="*", choices=["plain", "packed"], default=["plain", "packed"])
    parser.add_argument("--workers", nargs="*", type=int, default=[2, 4], help="also measure this many, packed")
    options = parser.parse_args()
    authors = heavy_tailed(options.posts)
    print(f"the scorer alone: {scorer_alone(options.posts):,.0f} posts per CPU-second", flush=True)

    # The delay lets workers that start together share the input from its first post.
    with local_broker({"group.initial.rebalance.delay.ms": 5_000}) as (broker, folder):
        for form, engine in product(options.forms, options.engines):
            # A topic each, since the campaign stage writes to it.
            cluster = Cluster(broker.address, f"{form}-{engine}")
            fill(cluster, authors, packed=form == "packed")
            flags = ["--campaigns"] if engine == "campaigns" else []
            with start_worker(cluster, folder, ENGINES[engine], *flags) as worker:
                print(f"{engine}, {form}: {posts_per_cpu_second([worker], options.posts):,.0f}", flush=True)
        for count in options.workers:
            cluster = Cluster(broker.address, f"workers-{count}")
            fill(cluster, authors, packed=True)
            with ExitStack() as stack:
                workers = [stack.enter_context(start_worker(cluster, folder)) for _ in range(count)]
                print(f"{count} workers, packed: {posts_per_cpu_second(workers, options.posts):,.0f}", flush=True)


if __name__ == "__main__":
    main()
