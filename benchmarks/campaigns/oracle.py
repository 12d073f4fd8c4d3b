"""`campaigns` beside coordination-network-toolkit, on a viral event, and on one text by very many accounts."""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from tests.support.program import PROGRAM
from tests.support.rings import at, sentence
from trollwatch.connectors.post import Post
from trollwatch.models import BUNDLED_MODEL, load
from trollwatch.stream.campaigns.stage import Stage
from trollwatch.stream.columns import Columns
from trollwatch.stream.controls import Settings
from trollwatch.stream.core import Core
from trollwatch.stream.effects import Effects
from trollwatch.stream.state import State

from ..data import DATA

TROLLS = DATA / "trolls"


def timed(*command: object) -> tuple[bytes, float]:
    """Its output, and the CPU-seconds of the whole program, start-up included."""
    before = os.times()
    output = subprocess.run(list(map(str, command)), check=True, capture_output=True).stdout
    return output, sum(os.times()[2:4]) - sum(before[2:4])


def campaigns(file: Path) -> tuple[list[dict], float]:
    output, seconds = timed(PROGRAM, "campaigns", file)
    return list(map(json.loads, output.splitlines())), seconds


def lines_of(name: str) -> list[bytes]:
    return gzip.decompress((TROLLS / f"{name}.jsonl.gz").read_bytes()).splitlines()


def viral_event() -> None:
    accounts = len({json.loads(line)["author"] for line in lines_of("organic")})
    members = sum(len(each["authors"]) for each in campaigns(TROLLS / "organic.jsonl.gz")[0])
    print(f"viral event: {members} of {accounts:,} accounts in a campaign ({members / accounts:.3%})", flush=True)


def beside_the_toolkit(folder: Path) -> None:
    file, edges = folder / "originals.jsonl", folder / "edges.json"
    file.write_bytes(b"\n".join(line for line in lines_of("firehose") if not json.loads(line)["is_repost"]))
    found, ours = campaigns(file)
    _, theirs = timed(sys.executable, Path(__file__).with_name("toolkit.py"), file, folder / "toolkit.db", edges)
    linked = {
        frozenset((each["authors"][link["one"]], each["authors"][link["other"]]))
        for each in found
        for link in each["activity"]["links"]
    }
    directions = Counter(map(frozenset, json.loads(edges.read_text())))
    for name, least in ("both accounts", 2), ("either account", 1):
        pairs = {pair for pair, count in directions.items() if count >= least}
        print(f"pairs with three matching posts by {name}: {len(pairs & linked)} of {len(pairs)} linked")
    print(f"further links: {len(linked - set(directions))}")
    print(f"CPU-seconds: {ours:.1f} against the toolkit's {theirs:.1f} ({theirs / ours:.1f}x)", flush=True)


def one_text(accounts: int) -> float:
    """CPU-microseconds a post in the live stage, in batches of 2,000."""
    model, text = load(BUNDLED_MODEL), sentence(0)
    posts = [Post(str(n), str(n), text, created_at=at(n * 300 // accounts)) for n in range(accounts)]
    core, started = Core(State(Settings(model.id, campaigns=True)), lambda _: model), time.process_time()
    for start in range(0, accounts, 2_000):
        stage, batch = Stage(core, Effects()), posts[start : start + 2_000]
        stage.see(Columns.of(batch), np.full(len(batch), time.time()))
        stage.finish()
    return (time.process_time() - started) / accounts * 1e6


def main() -> None:
    viral_event()  # also fills numba's cache
    with tempfile.TemporaryDirectory() as folder:
        beside_the_toolkit(Path(folder))
    one_text(2_000)
    for accounts in 10_000, 100_000, 400_000:
        print(f"one text by {accounts:,} accounts: {one_text(accounts):.1f} µs a post", flush=True)


if __name__ == "__main__":
    main()
