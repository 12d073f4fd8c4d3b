"""The public data sets."""

import gzip
import os
from pathlib import Path
from typing import Any

import orjson

DATA = Path(os.environ.get("TROLLWATCH_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))


def read(name: str) -> list[dict[str, Any]]:
    with gzip.open(DATA / f"{name}.jsonl.gz") as file:
        return [orjson.loads(line) for line in file]
