"""The public data sets, and the tables that the benchmarks print."""

import os
from pathlib import Path

from trollwatch.connectors.files import read_labelled
from trollwatch.models.evaluation.corpus import Corpus

DATA = Path(os.environ.get("TROLLWATCH_DATA", Path(__file__).resolve().parents[3] / "shared" / "data"))


def corpus(name: str) -> Corpus:
    return Corpus.of(read_labelled(DATA / f"{name}.jsonl.gz"))


def heading(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
