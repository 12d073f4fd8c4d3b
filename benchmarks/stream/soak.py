"""The whole stack under a steady load, with each process's memory along the way."""

import argparse
import subprocess
import time
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from itertools import cycle, islice

import msgspec
import numpy as np

from tests.delivery.standins import SECRET, Subscriber
from tests.support.program import Service
from trollwatch.connectors.files import read_posts
from trollwatch.connectors.post import Post

from ..data import DATA
from .traffic import local_broker

PAGES = "/", "/cases", "/campaigns", "/metrics"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=20)
    parser.add_argument("--rate", type=int, default=1_500, help="posts a second")
    options = parser.parse_args()
    # The same accounts again and again, since each new author takes memory by design.
    files = DATA / "trolls/train.jsonl.gz", DATA / "trolls/dev.jsonl.gz"
    real = [post for file in files for batch in read_posts(file) for post in batch]
    np.random.default_rng(0).shuffle(real)
    stream = enumerate(cycle(real))

    with local_broker() as (broker, folder), ExitStack() as stack:
        subscriber, kafka = stack.enter_context(closing(Subscriber())), ("--broker", broker.address)
        webhook = "--webhook-url", subscriber.fields()["url"], "--webhook-secret", SECRET
        commands = {
            "worker 1": ("worker", *kafka, "--campaigns"),
            "worker 2": ("worker", *kafka, "--campaigns"),
            "ingest": ("ingest", "-", *kafka),
            "console": ("console", *kafka),
            "deliver": ("deliver", *kafka, *webhook, "--state", folder / "delivery"),
            "run": ("run", "-", "--campaigns", "--state", folder / "state"),
        }
        running = {
            name: stack.enter_context(Service(folder, *command, stdin=subprocess.PIPE)).ready()
            for name, command in commands.items()
        }
        print("resident MB at minute", *running, "notices", sep="\t")
        start = time.monotonic()
        for second in range(1, 60 * options.minutes + 1):
            now, numbered = datetime.now(UTC), islice(stream, options.rate)
            posts = [Post(str(number), post.author, post.text, created_at=now) for number, post in numbered]
            for name in "ingest", "run":
                running[name].process.stdin.write(msgspec.json.Encoder().encode_lines(posts))
                running[name].process.stdin.flush()
            for name in "console", "run":
                assert running[name].get(PAGES[second % len(PAGES)])[0] == 200
            if second % 60 == 0:
                memory = (each.metric("process_resident_memory_bytes") / 1e6 for each in running.values())
                print(second // 60, *map(round, memory), len(subscriber.accepted), sep="\t", flush=True)
            time.sleep(max(0, start + second - time.monotonic()))
        read = sum(running[name].metric("trollwatch_posts_total") for name in ("worker 1", "worker 2"))
        print(f"sent {second * options.rate:,} posts, of which the workers have read {read:,.0f}")


if __name__ == "__main__":
    main()
