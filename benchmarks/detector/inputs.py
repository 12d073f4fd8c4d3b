"""The public data sets, and the tables that the benchmarks print."""

from trollwatch.connectors.files import read_labelled
from trollwatch.models.evaluation.corpus import Corpus

from ..data import DATA


def corpus(name: str) -> Corpus:
    return Corpus.of(read_labelled(DATA / f"{name}.jsonl.gz"))


def heading(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
