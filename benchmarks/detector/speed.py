"""Speed on one core beside fastText, in processor time, on the English originals of the firehose."""

import gzip
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import orjson

from trollwatch.models import BUNDLED_MODEL, Model, load
from trollwatch.models.training.pipeline import train
from trollwatch.models.training.settings import Settings

from ..data import DATA
from .inputs import corpus, heading, row
from .peers import tokenised, train_fasttext

PROGRAM = Path(sys.executable).with_name("trollwatch")
ONE_CORE = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
BATCH = 5_000


def race(contestants: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Each one's best processor time, its children's included, taking turns so that all meet the same noise."""
    best = dict.fromkeys(contestants, np.inf)
    for _ in range(rounds):
        for name, run in contestants.items():
            start = time.process_time() + sum(os.times()[2:4])
            run()
            best[name] = min(best[name], time.process_time() + sum(os.times()[2:4]) - start)
    return best


def report(title: str, seconds: dict[str, float], posts: int) -> None:
    heading(title, "Posts a second", "Against fastText")
    for name, taken in seconds.items():
        row(name, f"{round(posts / taken, -3):,.0f}", f"{seconds['fastText'] / taken:.2f}x")


def program(*arguments: object) -> Callable[[], object]:
    return partial(subprocess.run, list(map(str, arguments)), check=True, capture_output=True, env=ONE_CORE)


def in_batches(score: Callable[[list[str]], object], texts: list[str]) -> Callable[[], object]:
    return lambda: [score(texts[first : first + BATCH]) for first in range(0, len(texts), BATCH)]


def fifty_groups() -> Model:
    """The troll accounts dealt into 50 groups: meaningless, but with a dictionary as large as the real one."""
    training = corpus("trolls/train")
    label = np.where(training.label > 0, np.cumsum(training.author_label > 0)[training.author] % 50 + 1, 0)
    classes = (training.classes[0], *map(str, range(50)))
    return train(replace(training, label=label, classes=classes), Settings(rivals=False))


def main(folder: Path) -> None:
    with gzip.open(DATA / "trolls/firehose.jsonl.gz") as file:
        posts = [post for post in map(orjson.loads, file) if post["lang"] == "en" and not post["is_repost"]]
    texts, training = [post["text"] for post in posts], corpus("trolls/train")
    peer = train_fasttext(list(map(tokenised, training.texts)), training.label)
    peer.save_model(str(folder / "fasttext.bin"))

    million, ten = folder / "million.jsonl", folder / "ten.jsonl"
    with million.open("wb") as file:
        for number in range(1_000_000):
            lap, at = divmod(number, len(posts))
            file.write(orjson.dumps(posts[at] | {"id": str(number), "author": f"{posts[at]['author']}-{lap}"}) + b"\n")
    ten.write_bytes(b"\n".join(map(orjson.dumps, posts[:10])))
    commands = {
        "fastText": program(
            sys.executable, Path(__file__).with_name("fasttext_script.py"), folder / "fasttext.bin", million
        ),
        "`score --by author`": program(PROGRAM, "score", million, "--by", "author"),
    }
    report("Whole command, a million posts", race(commands, 3), 1_000_000)
    print(f"\n`score` on 10 lines: {race({'': program(PROGRAM, 'score', ten)}, 4)['']:.2f} s", flush=True)

    # fastText is spared its tokenising, while our time includes normalising.
    scorers = {
        "fastText": in_batches(peer.predict, list(map(tokenised, texts))),
        "trollwatch, 5 groups": in_batches(load(BUNDLED_MODEL).score, texts),
        "trollwatch, 50 groups": in_batches(fifty_groups().score, texts),
    }
    report("Scorer", race(scorers, 10), len(texts))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
